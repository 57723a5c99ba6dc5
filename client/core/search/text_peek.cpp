#include "client/core/search/text_peek.h"

#include <string_view>

namespace sotto::core {
namespace {

/// All of `json` from the first character of the text or the file's name, or nothing.
std::string_view fromStartOfText(std::string_view json) {
    constexpr std::string_view Text = R"({"text":")";
    constexpr std::string_view FileName = R"(,"name":")";
    // The first inner object is the body.
    const std::string_view head = json.substr(0, json.find('{', 1));
    const std::string_view body = json.substr(head.size());
    if (head.ends_with(R"("type":"text","body":)") && body.starts_with(Text))
        return body.substr(Text.size());
    if (!head.ends_with(R"("type":"file","body":)"))
        return {};
    const std::size_t name = body.find(FileName);
    return name == std::string_view::npos ? std::string_view() : body.substr(name + FileName.size());
}

} // namespace

std::optional<QStringView> TextPeek::textOf(ByteView json) {
    std::string_view rest = fromStartOfText(std::string_view(json.data(), json.size()));
    if (m_text.size() < rest.size())
        m_text.resize(rest.size());
    QChar* end = m_text.data();
    for (std::size_t quote = rest.find('"'); quote != std::string_view::npos;) {
        const std::size_t plain = std::min(rest.substr(0, quote).find('\\'), quote);
        end = m_decoder.appendToBuffer(end, ByteView(rest.substr(0, plain)));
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
