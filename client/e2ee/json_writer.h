#pragma once

#include "common/base/bytes.h"

namespace sotto::e2ee {

/// Appends compact JSON to one buffer, without the cost of building a QJsonObject first. The caller
/// balances brackets, and gives keys that need no escaping.
class JsonWriter {
public:
    explicit JsonWriter(qsizetype capacity) { m_json.reserve(capacity); }

    JsonWriter& open(char bracket);
    JsonWriter& close(char bracket);
    JsonWriter& key(QLatin1StringView name);

    JsonWriter& string(const QString& text);
    /// A string that needs no escaping.
    JsonWriter& word(QLatin1StringView text);
    JsonWriter& hex(ByteView bytes);
    JsonWriter& number(qint64 value);
    JsonWriter& boolean(bool value);

    QByteArray take() { return std::move(m_json); }

private:
    /// The buffer, after the comma that the next key or value needs.
    QByteArray& next();

    QByteArray m_json;
    bool m_needsComma = false;
};

} // namespace sotto::e2ee
