#pragma once

#include "common/base/bytes.h"
#include "common/base/clock.h"

#include <QStringDecoder>

#include <optional>
#include <vector>

namespace sotto::core {

/// Reads the text of a message without building its objects, which would take most of a search's time.
class TextPeek {
public:
    /// Valid until the next call. Nothing unless it is a text without markup, or if it takes
    /// Message::fromJson() to tell.
    std::optional<QStringView> textOf(ByteView json);
    // Of the last that had a text.
    WallTime time() const { return m_time; }
    ByteView importedAuthor() const { return m_importedAuthor; }

private:
    QStringDecoder m_decoder{QStringDecoder::Utf8,
                             QStringDecoder::Flag::Stateless | QStringDecoder::Flag::ConvertInitialBom};
    WallTime m_time{};
    QByteArray m_importedAuthor;
    std::vector<QChar> m_text;
};

} // namespace sotto::core
