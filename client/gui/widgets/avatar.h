#pragma once

#include <QWidget>

namespace sotto::gui {

/// Someone's initials on a colour that their name decides, with a dot while they are online.
void paintAvatar(QPainter& painter, const QRect& rect, const QString& name, bool online);

class Avatar : public QWidget {
public:
    explicit Avatar(int size);

    void setPerson(const QString& name, bool online);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString m_name;
    bool m_online = false;
};

} // namespace sotto::gui
