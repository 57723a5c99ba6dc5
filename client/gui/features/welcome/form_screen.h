#pragma once

#include "client/gui/widgets/controls.h"

namespace sotto::gui {

/// A screen before the chats: the logo, a title and a narrow column, which scrolls in a small window.
class FormScreen : public QWidget {
    Q_OBJECT

public:
    FormScreen(const QString& name, const QString& title, const QString& advice);

    QBoxLayout& form() { return *m_form; }

private:
    QBoxLayout* m_form;
};

} // namespace sotto::gui
