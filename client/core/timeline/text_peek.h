#pragma once

#include "common/base/bytes.h"

#include <QStringDecoder>

#include <optional>
#include <vector>

namespace sotto::core {

/// Reads the text of a message without building its objects, which would take most of a search's time.
class TextPeek {
public:
    /// The text or the file's name, valid until the next call. Nothing for any other message, or if it takes
    /// Message::fromJson() to tell.
    std::optional<QStringView> textOf(ByteView json);

private:
    QStringDecoder m_decoder{QStringDecoder::Utf8,
                             QStringDecoder::Flag::Stateless | QStringDecoder::Flag::ConvertInitialBom};
    std::vector<char> m_json;
    std::vector<QChar> m_text;
};

} // namespace sotto::core
