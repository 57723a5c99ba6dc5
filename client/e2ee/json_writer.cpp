#include "client/e2ee/json_writer.h"

#include <algorithm>
#include <charconv>

namespace sotto::e2ee {

inline char* JsonWriter::extend(qsizetype size) {
    if (size > m_json.size() - m_written) [[unlikely]]
        m_json.resize(2 * (m_written + size));
    return m_json.data() + std::exchange(m_written, m_written + size);
}

inline void JsonWriter::put(char character) {
    *extend(1) = character;
}

inline void JsonWriter::put(ByteView bytes) {
    std::copy_n(bytes.data(), bytes.size(), extend(bytes.size()));
}

inline void JsonWriter::separate() {
    if (std::exchange(m_needsComma, true))
        put(',');
}

QByteArray JsonWriter::take() {
    m_json.truncate(std::exchange(m_written, 0));
    return std::move(m_json);
}

JsonWriter& JsonWriter::open(char bracket) {
    separate();
    put(bracket);
    m_needsComma = false;
    return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
    put(bracket);
    m_needsComma = true;
    return *this;
}

JsonWriter& JsonWriter::key(QLatin1StringView name) {
    word(name);
    put(':');
    m_needsComma = false;
    return *this;
}

JsonWriter& JsonWriter::string(const QString& text) {
    separate();
    put('"');
    // Qt's parser drops a byte order mark that starts a string, unless it is escaped.
    const bool startsWithMark = text.startsWith(QChar(QChar::ByteOrderMark));
    if (startsWithMark)
        put("\\ufeff");
    const QByteArray utf8 = QStringView(text).sliced(startsWithMark ? 1 : 0).toUtf8();

    const auto needsEscape = [](unsigned char byte) { return byte < ' ' || byte == '"' || byte == '\\'; };
    for (const char* rest = utf8.begin(); rest != utf8.end();) {
        const char* special = std::find_if(rest, utf8.end(), needsEscape);
        put({rest, special});
        if (special == utf8.end())
            break;
        put('\\');
        if (*special == '\n')
            put('n');
        else if (*special >= ' ')
            put(*special);
        else
            put("u00"_ba + QByteArray(1, *special).toHex());
        rest = special + 1;
    }
    put('"');
    return *this;
}

JsonWriter& JsonWriter::word(QLatin1StringView text) {
    separate();
    char* quoted = extend(text.size() + 2);
    *quoted = '"';
    *std::copy_n(text.data(), text.size(), quoted + 1) = '"';
    return *this;
}

JsonWriter& JsonWriter::hex(ByteView bytes) {
    return word(QLatin1StringView(QByteArray::fromRawData(bytes.data(), bytes.size()).toHex()));
}

JsonWriter& JsonWriter::raw(ByteView json) {
    separate();
    put(json);
    return *this;
}

JsonWriter& JsonWriter::number(qint64 value) {
    std::array<char, 20> digits{};
    const char* end = std::to_chars(digits.begin(), digits.end(), value).ptr;
    separate();
    put({digits.data(), end - digits.data()});
    return *this;
}

JsonWriter& JsonWriter::boolean(bool value) {
    separate();
    put(value ? ByteView("true") : ByteView("false"));
    return *this;
}

} // namespace sotto::e2ee
