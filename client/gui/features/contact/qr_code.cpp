#include "client/gui/features/contact/qr_code.h"

#include <QPainter>

#include <qrencode.h>

#include <memory>

namespace sotto::gui {
namespace {

constexpr int QrSide = 132;
/// The white modules that the standard asks for on each side.
constexpr int QuietZone = 4;

} // namespace

QrCode::QrCode() {
    setFixedSize(QrSide, QrSide);
}

void QrCode::setText(const QString& text) {
    const std::unique_ptr<QRcode, decltype(&QRcode_free)> code(
        QRcode_encodeString(text.toUtf8().constData(), 0, QR_ECLEVEL_M, QR_MODE_8, 1), &QRcode_free);
    const int width = code ? code->width : 0;
    m_modules = QImage(width, width, QImage::Format_RGB32);
    for (int module = 0; module < width * width; ++module)
        m_modules.setPixelColor(module % width, module / width,
                                (code->data[module] & 1) != 0 ? Qt::black : Qt::white);
    update();
}

void QrCode::paintEvent(QPaintEvent* /*event*/) {
    if (m_modules.isNull())
        return;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(Qt::white);
    painter.drawRoundedRect(rect(), 8, 8);
    const int side = QrSide / (m_modules.width() + (2 * QuietZone)) * m_modules.width();
    painter.drawImage(QRect((QrSide - side) / 2, (QrSide - side) / 2, side, side), m_modules);
}

} // namespace sotto::gui
