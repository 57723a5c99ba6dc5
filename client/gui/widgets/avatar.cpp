#include "client/gui/widgets/avatar.h"

#include "client/gui/theme/theme.h"
#include "common/base/literals.h"

#include <QPainter>
#include <QPainterPath>
#include <QRegularExpression>

namespace sotto::gui {
namespace {

QString initialsOf(const QString& name) {
    static const QRegularExpression separators(u"[._-]"_s);
    QString initials;
    for (const QString& word : name.split(separators, Qt::SkipEmptyParts))
        initials += word.front();
    return initials.left(2).toUpper();
}

/// Unlike qHash(), the same on every machine.
QColor colorOf(const QString& name) {
    std::size_t sum = 0;
    for (const QChar character : name)
        sum = ((sum * 257) + character.unicode()) % 1009;
    return theme::AvatarColors.at(sum % theme::AvatarColors.size());
}

} // namespace

void paintAvatar(QPainter& painter, const QRect& rect, const QString& name, bool online) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    QPainterPath disc;
    disc.addEllipse(rect);
    if (online) {
        const qreal radius = rect.width() * 0.12;
        const QPointF centre = QRectF(rect).bottomRight() - QPointF(radius + 1, radius + 1);
        QPainterPath gap;
        gap.addEllipse(centre, radius + 2, radius + 2);
        disc = disc.subtracted(gap);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme::colors().online);
        painter.drawEllipse(centre, radius, radius);
    }
    painter.fillPath(disc, colorOf(name));

    QFont font = theme::strongFont(painter.font());
    font.setPixelSize(rect.height() * 2 / 5);
    painter.setFont(font);
    painter.setPen(theme::colors().onAccent);
    painter.drawText(rect, Qt::AlignCenter, initialsOf(name));
    painter.restore();
}

Avatar::Avatar(int size) {
    setFixedSize(size, size);
}

void Avatar::setPerson(const QString& name, bool online) {
    m_name = name;
    m_online = online;
    update();
}

void Avatar::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintAvatar(painter, rect(), m_name, m_online);
}

} // namespace sotto::gui
