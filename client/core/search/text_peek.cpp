#include "client/core/search/text_peek.h"

#include <string_view>

namespace sotto::core {

std::optional<QStringView> TextPeek::textOf(ByteView json) {
    // The body is the message's only inner object.
    constexpr std::string_view Lead = R"("type":"text","body":)";
    constexpr std::string_view Opening = R"({"text":")";
    std::string_view rest(json.data(), json.size());
    const std::size_t body = rest.find('{', 1);
    if (body == std::string_view::npos || !rest.substr(0, body).ends_with(Lead) ||
        !rest.substr(body).starts_with(Opening))
        return std::nullopt;
    rest.remove_prefix(body + Opening.size());

    if (m_text.size() < rest.size())
        m_text.resize(rest.size());
    QChar* end = m_text.data();
    for (std::size_t quote = rest.find('"'); quote != std::string_view::npos;) {
        const std::size_t plain = std::min(rest.substr(0, quote).find('\\'), quote);
        end = m_decoder.appendToBuffer(end, ByteView(rest.data(), static_cast<qsizetype>(plain)));
        if (plain == quote)
            return QStringView(m_text.data(), end);

        const char escaped = rest[plain + 1];
        if (escaped != 'n' && escaped != '"' && escaped != '\\')
            break;
        *end++ = QLatin1Char(escaped == 'n' ? '\n' : escaped);
        rest.remove_prefix(plain + 2);
        quote = plain + 1 == quote ? rest.find('"') : quote - (plain + 2);
    }
    return std::nullopt;
}

} // namespace sotto::core
