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
    void word(ByteView text) {
        Prefix(rapidjson::kStringType);
        m_buffer.Put('"');
        std::copy_n(text.data(), text.size(), m_buffer.Push(text.size()));
        m_buffer.Put('"');
    }

    void base64(ByteView bytes) {
        Prefix(rapidjson::kStringType);
        m_buffer.Put('"');
        const qsizetype size = crypto::base64Size(bytes.size());
        char* text = m_buffer.Push(size + 1);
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
    rapidjson::StringBuffer m_buffer;
};

} // namespace sotto::protocol
