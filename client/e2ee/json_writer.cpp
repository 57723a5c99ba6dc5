#include "client/e2ee/json_writer.h"

#include <algorithm>
#include <charconv>

namespace sotto::e2ee {

QByteArray& JsonWriter::next() {
    if (std::exchange(m_needsComma, true))
        m_json += ',';
    return m_json;
}

JsonWriter& JsonWriter::open(char bracket) {
    next() += bracket;
    m_needsComma = false;
    return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
    m_json += bracket;
    m_needsComma = true;
    return *this;
}

JsonWriter& JsonWriter::key(QLatin1StringView name) {
    word(name);
    m_json += ':';
    m_needsComma = false;
    return *this;
}

JsonWriter& JsonWriter::string(const QString& text) {
    next() += '"';
    // Qt's parser drops a byte order mark that starts a string, unless it is escaped.
    const bool startsWithMark = text.startsWith(QChar(QChar::ByteOrderMark));
    if (startsWithMark)
        m_json += "\\ufeff";
    const QByteArray utf8 = QStringView(text).sliced(startsWithMark ? 1 : 0).toUtf8();

    const auto needsEscape = [](unsigned char byte) { return byte < ' ' || byte == '"' || byte == '\\'; };
    for (const char* rest = utf8.begin(); rest != utf8.end();) {
        const char* special = std::find_if(rest, utf8.end(), needsEscape);
        m_json.append(rest, special - rest);
        if (special == utf8.end())
            break;
        if (*special == '\n')
            m_json += "\\n";
        else if (*special >= ' ')
            m_json.append('\\').append(*special);
        else
            m_json.append("\\u00").append(QByteArray(1, *special).toHex());
        rest = special + 1;
    }
    m_json += '"';
    return *this;
}

JsonWriter& JsonWriter::word(QLatin1StringView text) {
    next().append('"').append(text.data(), text.size()).append('"');
    return *this;
}

JsonWriter& JsonWriter::hex(ByteView bytes) {
    return word(QLatin1StringView(QByteArray::fromRawData(bytes.data(), bytes.size()).toHex()));
}

JsonWriter& JsonWriter::number(qint64 value) {
    std::array<char, 20> digits{};
    const char* end = std::to_chars(digits.begin(), digits.end(), value).ptr;
    next().append(digits.data(), end - digits.data());
    return *this;
}

JsonWriter& JsonWriter::boolean(bool value) {
    next() += value ? "true" : "false";
    return *this;
}

} // namespace sotto::e2ee
