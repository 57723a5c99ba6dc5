#include "common/base/text.h"

#include <QStringDecoder>

namespace sotto {

std::optional<QString> decodeUtf8(ByteView bytes) {
    QStringDecoder decoder(QStringDecoder::Utf8,
                           QStringDecoder::Flag::Stateless | QStringDecoder::Flag::ConvertInitialBom);
    QString text = decoder(bytes);
    return decoder.hasError() ? std::nullopt : std::optional(std::move(text));
}

std::optional<QString> decodeText(ByteView bytes) {
    return bytes.contains('\0') ? std::nullopt : decodeUtf8(bytes);
}

ByteView withoutByteOrderMark(ByteView bytes) {
    constexpr ByteView Mark("\xef\xbb\xbf");
    return bytes.startsWith(Mark) ? bytes.sliced(Mark.size()) : bytes;
}

} // namespace sotto
