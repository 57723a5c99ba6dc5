#include "client/core/search/text_peek.h"

#include "client/e2ee/parsed_json.h"
#include "common/protocol/json.h"

namespace sotto::core {

std::optional<QStringView> TextPeek::textOf(ByteView json) {
    const e2ee::ParsedJson parsed(json);
    const e2ee::JsonView body = parsed.root()["body"_L1];
    const e2ee::JsonView text = body["text"_L1];
    if (parsed.root()["type"_L1].toBytes() != ByteView("text") || !text.isString() ||
        !body["formatted"_L1].isUndefined())
        return std::nullopt;
    m_time = WallTime(protocol::naturalNumber(parsed.root()["time"_L1]));
    m_importedAuthor.resize(0);
    m_importedAuthor.append(body["imported"_L1]["author"_L1].toBytes());
    m_text.resize(std::max<std::size_t>(m_text.size(), text.toBytes().size() + 1));
    return QStringView(m_text.data(), m_decoder.appendToBuffer(m_text.data(), text.toBytes()));
}

} // namespace sotto::core
