#pragma once

#include "client/gui/state/workspace.h"
#include "client/gui/widgets/controls.h"

namespace sotto::gui {

/// The latest pinned message of the open chat, above its timeline. It is hidden while there is none.
class PinnedBar : public QWidget {
    Q_OBJECT

public:
    explicit PinnedBar(Workspace& workspace);

    void open(const QString& name);

Q_SIGNALS:
    void chosen(const sotto::core::Entry& entry);

protected:
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    void noteChanges(const QList<core::Entry>& entries);
    void load();
    void showPins(const QList<core::Entry>& pins);

    Workspace& m_workspace;
    QString m_name;
    QList<core::Entry> m_pins;
    QLabel* m_text;
    QPushButton* m_all;
};

} // namespace sotto::gui
