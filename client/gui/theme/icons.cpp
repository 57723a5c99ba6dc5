#include "client/gui/theme/icons.h"

#include "common/base/literals.h"

#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace sotto::gui {
namespace {

QPixmap renderSvg(const QString& name, QSize size) {
    QPixmap pixmap(size);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    QSvgRenderer(u":/icons/%1.svg"_s.arg(name)).render(&painter);
    painter.end();
    return pixmap;
}

QPixmap tintedSvg(const QString& name, QSize size, const QColor& color) {
    const QString key = name + color.name() + QString::number(size.width());
    QPixmap pixmap;
    if (!size.isEmpty() && !QPixmapCache::find(key, &pixmap)) {
        pixmap = renderSvg(name, size);
        QPainter painter(&pixmap);
        painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
        painter.fillRect(pixmap.rect(), color);
        painter.end();
        QPixmapCache::insert(key, pixmap);
    }
    return pixmap;
}

class ThemedIconEngine : public QIconEngine {
public:
    ThemedIconEngine(QString name, theme::ColorRole color) : m_name(std::move(name)), m_color(color) {}

    QIconEngine* clone() const override { return new ThemedIconEngine(m_name, m_color); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
        paintIcon(*painter, rect, m_name, color(mode));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
        return tintedSvg(m_name, size, color(mode));
    }

private:
    QColor color(QIcon::Mode mode) const {
        return theme::colors().*(mode == QIcon::Disabled ? &theme::Colors::outline : m_color);
    }

    QString m_name;
    theme::ColorRole m_color;
};

void paintLogoBadge(QPixmap& logo, int unread) {
    const int side = logo.width() * 5 / 8;
    const QRect badge(logo.width() - side, 0, side, side);
    QPainter painter(&logo);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme::Light.danger);
    painter.drawEllipse(badge);
    QFont font = theme::strongFont(painter.font());
    font.setPixelSize(side * 2 / 3);
    painter.setFont(font);
    painter.setPen(theme::Light.onAccent);
    painter.drawText(badge, Qt::AlignCenter, QString::number(std::min(unread, 99)));
}

} // namespace

QIcon themedIcon(const QString& name, theme::ColorRole color) {
    return QIcon(new ThemedIconEngine(name, color));
}

QIcon logoIcon(int unread) {
    QIcon icon;
    for (const int side : {32, 56, 112}) {
        QPixmap logo = renderSvg(u"sotto"_s, {side, side});
        if (unread > 0)
            paintLogoBadge(logo, unread);
        icon.addPixmap(logo);
    }
    return icon;
}

void paintIcon(QPainter& painter, const QRect& rect, const QString& name, const QColor& color) {
    painter.drawPixmap(rect, tintedSvg(name, rect.size() * painter.device()->devicePixelRatio(), color));
}

} // namespace sotto::gui
