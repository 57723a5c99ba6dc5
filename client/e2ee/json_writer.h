#pragma once

#include "common/base/bytes.h"

namespace sotto::e2ee {

/// Appends compact JSON to one buffer, without the cost of building a QJsonObject first. The caller
/// balances brackets, and gives keys that need no escaping.
class JsonWriter {
public:
    explicit JsonWriter(qsizetype capacity) : m_json(capacity, Qt::Uninitialized) {}

    JsonWriter& open(char bracket);
    JsonWriter& close(char bracket);
    JsonWriter& key(QLatin1StringView name);

    JsonWriter& string(const QString& text);
    /// A string that needs no escaping.
    JsonWriter& word(QLatin1StringView text);
    JsonWriter& hex(ByteView bytes);
    /// A value that is JSON already.
    JsonWriter& raw(ByteView json);
    JsonWriter& number(qint64 value);
    JsonWriter& boolean(bool value);

    QByteArray take();

private:
    /// Writes the comma that the next key or value needs.
    void separate();
    /// The place for `size` more bytes, which the caller fills.
    char* extend(qsizetype size);
    void put(char character);
    void put(ByteView bytes);

    /// Longer than what is written: QByteArray::append() costs ten times what a short copy does.
    QByteArray m_json;
    qsizetype m_written = 0;
    bool m_needsComma = false;
};

} // namespace sotto::e2ee
