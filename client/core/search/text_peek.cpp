#include "client/core/search/text_peek.h"

#include <rapidjson/reader.h>

#include <string_view>

namespace sotto::core {
namespace {

/// Notes a message's `type` and `time`, its body's `text`, and the `author` of an import.
class TextFinder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TextFinder> {
public:
    std::optional<std::string_view> found() const {
        return m_type == "text" && m_isPlain ? m_text : std::nullopt;
    }
    WallTime time() const { return m_time; }
    std::string_view importedAuthor() const { return m_author; }

    // NOLINTBEGIN(readability-identifier-naming): RapidJSON's names.
    bool StartObject() { return ++m_depth <= DeepestMessage; }
    bool EndObject(rapidjson::SizeType /*count*/) { return --m_depth >= 0; }
    bool StartArray() { return StartObject(); }
    bool EndArray(rapidjson::SizeType count) { return EndObject(count); }
    bool Key(const char* start, rapidjson::SizeType size, bool /*copy*/) {
        m_key = {start, size};
        if (m_depth == 1)
            m_isInBody = m_key == "body";
        else if (m_depth == 2)
            m_isInImport = m_isInBody && m_key == "imported";
        m_isPlain = m_isPlain && m_key != "formatted";
        return true;
    }
    bool String(const char* start, rapidjson::SizeType size, bool /*copy*/) {
        if (m_depth == 1 && m_key == "type")
            m_type = {start, size};
        else if (m_depth == 2 && m_isInBody && m_key == "text")
            m_text = {start, size};
        else if (m_depth == 3 && m_isInImport && m_key == "author")
            m_author = {start, size};
        return true;
    }
    bool Uint(unsigned number) { return Uint64(number); }
    bool Uint64(std::uint64_t number) {
        if (m_depth == 1 && m_key == "time")
            m_time = WallTime(number);
        return true;
    }
    // NOLINTEND(readability-identifier-naming)

private:
    static constexpr int DeepestMessage = 8;

    int m_depth = 0;
    bool m_isInBody = false;
    std::string_view m_key;
    std::string_view m_type;
    std::optional<std::string_view> m_text;
    bool m_isInImport = false;
    bool m_isPlain = true;
    std::string_view m_author;
    WallTime m_time{};
};

} // namespace

std::optional<QStringView> TextPeek::textOf(ByteView json) {
    // The reader works in place, stops at a zero, and reads up to 15 bytes beyond it.
    m_json.resize(std::max<std::size_t>(m_json.size(), json.size() + 16));
    *std::ranges::copy(json, m_json.begin()).out = 0;
    rapidjson::InsituStringStream stream(m_json.data());
    TextFinder finder;
    if (!rapidjson::Reader().Parse<rapidjson::kParseInsituFlag>(stream, finder))
        return std::nullopt;
    const auto text = finder.found();
    if (!text)
        return std::nullopt;
    m_time = finder.time();
    m_importedAuthor = ByteView(finder.importedAuthor());
    m_text.resize(std::max(m_text.size(), text->size() + 1));
    return QStringView(m_text.data(), m_decoder.appendToBuffer(m_text.data(), ByteView(*text)));
}

} // namespace sotto::core
