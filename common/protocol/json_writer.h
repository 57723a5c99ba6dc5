#pragma once

#include "common/base/secret.h"
#include "common/crypto/base64.h"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

namespace sotto::protocol {

/// RapidJSON's writer with its buffer, for what is written too often to build a QJsonObject first. Keep one,
/// so that it allocates nothing. Do not define RAPIDJSON_SSE2: it then leaves U+001A to U+001F unescaped.
class JsonWriter : public rapidjson::Writer<rapidjson::StringBuffer> {
public:
    JsonWriter() { Reset(m_buffer); }

    /// A key or string that needs no escaping. Looking for some costs more than the copy.
    void word(ByteView text) { *std::copy_n(text.data(), text.size(), openString(text.size())) = '"'; }

    void base64(ByteView bytes) {
        const qsizetype size = crypto::base64Size(bytes.size());
        char* text = openString(size);
        crypto::writeBase64(bytes, text);
        text[size] = '"';
    }

    rapidjson::StringBuffer& buffer() { return m_buffer; }
    ByteView written() const {
        return {m_buffer.stack_.Bottom<char>(), static_cast<qsizetype>(m_buffer.GetSize())};
    }

    /// The next value may follow.
    void clear() {
        m_buffer.Clear();
        Reset(m_buffer);
    }

    QByteArray take() {
        QByteArray json = written().toByteArray();
        clear();
        return json;
    }

private:
    /// Room for `size` characters and the closing quote.
    char* openString(qsizetype size) {
        Prefix(rapidjson::kStringType);
        char* quote = m_buffer.Push(size + 2);
        *quote = '"';
        return quote + 1;
    }

    rapidjson::StringBuffer m_buffer;
};

} // namespace sotto::protocol
