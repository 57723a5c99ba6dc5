#pragma once

#include "common/base/bytes.h"

#include <QStringDecoder>

#include <optional>
#include <vector>

namespace sotto::core {

/// Reads the text of a message without parsing all of its JSON, which would take most of a search's time.
class TextPeek {
public:
    /// The text or the file's name, valid until the next call, if `json` is laid out as this program writes
    /// it. Nothing if it takes the parser to tell.
    std::optional<QStringView> textOf(ByteView json);

private:
    QStringDecoder m_decoder{QStringDecoder::Utf8,
                             QStringDecoder::Flag::Stateless | QStringDecoder::Flag::ConvertInitialBom};
    std::vector<QChar> m_text;
};

} // namespace sotto::core
