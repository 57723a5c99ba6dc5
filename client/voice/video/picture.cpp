#include "client/voice/video/picture.h"

#include <libyuv/convert_argb.h>
#include <libyuv/scale.h>

namespace sotto::voice {

bool isVideoSize(QSize size) {
    return !size.isEmpty() && std::max(size.width(), size.height()) <= LongestVideoSide &&
           qint64{size.width()} * size.height() <= MostVideoPixels;
}

Picture::Picture(QSize size) : m_size(size), m_bytes(offsetOf(Planes), Qt::Uninitialized) {}

QSize Picture::sizeOf(int plane) const {
    return plane == 0 ? m_size : QSize((m_size.width() + 1) / 2, (m_size.height() + 1) / 2);
}

qsizetype Picture::offsetOf(int plane) const {
    qsizetype offset = 0;
    for (int before = 0; before < plane; ++before)
        offset += qsizetype{sizeOf(before).width()} * sizeOf(before).height();
    return offset;
}

void Picture::limitRange() {
    const auto squeeze = [](MutableBytes bytes, unsigned span) {
        for (std::uint8_t& value : bytes)
            value = static_cast<std::uint8_t>(16 + (value * span + 127) / 255);
    };
    squeeze(writable().first(offsetOf(1)), 219);
    squeeze(writable().subspan(offsetOf(1)), 224);
}

Picture Picture::scaled(QSize size) const {
    if (size == m_size)
        return *this;
    Picture result(size);
    libyuv::I420Scale(plane(0), stride(0), plane(1), stride(1), plane(2), stride(2), m_size.width(),
                      m_size.height(), result.writablePlane(0), result.stride(0), result.writablePlane(1),
                      result.stride(1), result.writablePlane(2), result.stride(2), size.width(),
                      size.height(), libyuv::kFilterBox);
    return result;
}

void Picture::toRgb(std::uint8_t* pixels, qsizetype lineSize) const {
    libyuv::I420ToARGB(plane(0), stride(0), plane(1), stride(1), plane(2), stride(2), pixels,
                       static_cast<int>(lineSize), m_size.width(), m_size.height());
}

} // namespace sotto::voice
