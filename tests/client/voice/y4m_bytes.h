#pragma once

#include "profiling/footage/footage.h"

namespace sotto::test {

/// The first frames of stampedFrame(), as a file.
inline QByteArray y4mBytes(const bench::Footage& footage, int frames) {
    const QSize size = footage.front().size();
    QByteArray bytes =
        u"YUV4MPEG2 W%1 H%2 F30:1 Ip A1:1 C420mpeg2\n"_s.arg(size.width()).arg(size.height()).toUtf8();
    for (int number = 0; number < frames; ++number)
        bytes.append("FRAME\n").append(bench::stampedFrame(footage, number).bytes());
    return bytes;
}

} // namespace sotto::test
