#include "client/gui/features/files/picture_view.h"

#include "client/gui/images/pictures.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace sotto::gui {
namespace {

constexpr double LargestZoom = 16;

} // namespace

void PictureView::setPicture(const QImage& picture) {
    if (std::exchange(m_picture, picture).size() != picture.size())
        zoomBy(0);
    m_shrunk = {};
    update();
}

QSizeF PictureView::shownSize() const {
    const QSizeF natural = m_picture.size();
    return natural.scaled(natural.boundedTo(size()), Qt::KeepAspectRatio) * m_zoom;
}

void PictureView::zoomBy(double factor, QPointF around) {
    const double before = std::exchange(m_zoom, std::clamp(m_zoom * factor, 1.0, LargestZoom));
    setCursor(m_zoom > 1 ? Qt::OpenHandCursor : Qt::ArrowCursor);
    panBy((QRectF(rect()).center() + m_offset - around) * ((m_zoom / before) - 1));
}

void PictureView::panBy(QPointF distance) {
    const QSizeF room = ((shownSize() - size()) / 2).expandedTo({0, 0});
    m_offset = {std::clamp(m_offset.x() + distance.x(), -room.width(), room.width()),
                std::clamp(m_offset.y() + distance.y(), -room.height(), room.height())};
    update();
}

void PictureView::paintEvent(QPaintEvent* /*event*/) {
    if (m_picture.isNull())
        return;
    QRectF target({}, shownSize());
    target.moveCenter(QRectF(rect()).center() + m_offset);
    const QSize pixels = (shownSize() * devicePixelRatio()).toSize();
    const bool shrinks = pixels.width() * 3 < m_picture.width() * 2;
    if (shrinks && m_shrunk.size() != pixels)
        m_shrunk = m_picture.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    QPainter painter(this);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.fillRect(target.adjusted(1, 1, -1, -1), backdropFor(m_picture));
    painter.drawImage(target, shrinks ? m_shrunk : m_picture);
}

void PictureView::wheelEvent(QWheelEvent* event) {
    zoomBy(std::pow(1.002, event->angleDelta().y()), event->position());
}

void PictureView::mousePressEvent(QMouseEvent* event) {
    m_dragged = event->position();
}

void PictureView::mouseMoveEvent(QMouseEvent* event) {
    panBy(event->position() - std::exchange(m_dragged, event->position()));
}

void PictureView::mouseDoubleClickEvent(QMouseEvent* event) {
    zoomBy(m_zoom > 1 ? 0 : 2.5, event->position());
}

} // namespace sotto::gui
