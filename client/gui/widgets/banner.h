#pragma once

#include "client/gui/widgets/controls.h"

namespace sotto::gui {

/// A warning across the window or a chat. It is hidden while it has no text.
class Banner : public QWidget {
public:
    Banner(const QString& icon, const QString& name);

    void setText(const QString& text);
    void addButton(QAbstractButton* button);

private:
    QLabel* m_text;
};

} // namespace sotto::gui
