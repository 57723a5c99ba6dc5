#pragma once

#include "common/base/secret.h"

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

    rapidjson::StringBuffer& buffer() { return m_buffer; }

    /// What has been written. The next value may follow.
    QByteArray take() {
        QByteArray json(m_buffer.GetString(), static_cast<qsizetype>(m_buffer.GetSize()));
        m_buffer.Clear();
        Reset(m_buffer);
        return json;
    }

private:
    rapidjson::StringBuffer m_buffer;
};

} // namespace sotto::protocol
