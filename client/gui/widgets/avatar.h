#pragma once

#include <QWidget>

namespace sotto::gui {

/// What stands for a person or a group.
struct Face {
    /// A user name or a group's id, which decides the colour.
    QString name;
    /// Gives the initials, if there is no picture.
    QString title;
    QImage picture;
    bool online = false;
};

void paintAvatar(QPainter& painter, const QRect& rect, const Face& face);

/// For someone of whom only the name is at hand.
inline void paintAvatar(QPainter& painter, const QRect& rect, const QString& name, bool online) {
    paintAvatar(painter, rect, {name, name, {}, online});
}

class Avatar : public QWidget {
public:
    explicit Avatar(int size);

    void setFace(Face face);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Face m_face;
};

} // namespace sotto::gui
