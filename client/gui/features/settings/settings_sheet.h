#pragma once

#include "client/gui/state/preferences.h"
#include "client/gui/state/workspace.h"
#include "client/gui/widgets/sheet.h"

#include <QButtonGroup>

namespace sotto::gui {

/// One page with a list of sections.
class SettingsSheet : public Sheet {
    Q_OBJECT

public:
    SettingsSheet(Workspace& workspace, Preferences& preferences, QWidget* parent);

    /// `name` is that of its button.
    void addSection(const QString& title, const QString& name, const std::function<Sheet*()>& make);
    void open() override;

private:
    void showSection(Sheet* section);

    /// Few of them in a line where the window is narrow, and else one.
    int m_columns;
    QGridLayout* m_list;
    QWidget* m_page;
    QButtonGroup m_buttons;
    QPointer<Sheet> m_section;
};

} // namespace sotto::gui
