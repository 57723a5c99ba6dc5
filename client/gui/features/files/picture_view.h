#pragma once

#include <QWidget>

namespace sotto::gui {

/// A picture that fits the widget until it is zoomed, by the wheel or a double click, and then can be
/// dragged.
class PictureView : public QWidget {
    Q_OBJECT

public:
    /// One of the same size keeps the zoom.
    void setPicture(const QImage& picture);
    /// 1 fits.
    double zoom() const { return m_zoom; }
    void zoomBy(double factor, QPointF around);
    void zoomBy(double factor) { zoomBy(factor, QRectF(rect()).center()); }
    void panBy(QPointF distance);

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    QSizeF shownSize() const;

    QImage m_picture;
    /// Smoothly shrunk to the size that it has now, where that is much smaller.
    QImage m_shrunk;
    double m_zoom = 1;
    /// Of its middle, from the widget's.
    QPointF m_offset;
    QPointF m_dragged;
};

} // namespace sotto::gui
