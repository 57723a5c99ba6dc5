#pragma once

#include "common/protocol/frame.h"
#include "common/protocol/json_writer.h"

#include <QJsonObject>

#include <chrono>

namespace sotto::protocol {

/// Writes one JSON object from fields, as FieldReader reads them, without the cost of a
/// QJsonObject.
class ObjectWriter {
public:
    /// A thread uses one at a time.
    ObjectWriter();

    /// `name` needs no escaping.
    template <typename T>
    void operator()(QLatin1StringView name, const T& value, qint64 /*limit*/ = 0) {
        write(name);
        write(value);
    }
    template <typename T>
    void operator()(QLatin1StringView name, const std::optional<T>& value) {
        if (value)
            (*this)(name, *value);
    }

    void unlessEmpty(QLatin1StringView name, const QByteArray& bytes) {
        if (!bytes.isEmpty())
            (*this)(name, bytes);
    }

    QByteArray finish();
    /// For what holds no secret.
    QByteArray finishAsFrame(FrameType type);

private:
    template <typename T>
    void write(const T& value) {
        if constexpr (std::is_same_v<T, bool>) {
            m_json.Bool(value);
        } else if constexpr (std::is_integral_v<T>) {
            m_json.Int64(static_cast<qint64>(value));
        } else if constexpr (requires { T::Size; }) {
            write(QLatin1StringView(QByteArray::fromRawData(value.view().data(), T::Size).toHex()));
        } else {
            m_json.StartObject();
            // fields() takes what it may fill, and a writer only reads.
            fields(*this, const_cast<T&>(value));
            m_json.EndObject();
        }
    }
    template <typename T>
    void write(const std::vector<T>& values) {
        m_json.StartArray();
        for (const T& value : values)
            write(value);
        m_json.EndArray();
    }
    void write(QLatin1StringView word) { m_json.word({word.data(), word.size()}); }
    void write(const QString& text);
    void write(const QByteArray& bytes) { m_json.base64(bytes); }
    void write(std::chrono::seconds duration) { m_json.Int64(duration.count()); }
    void write(const QJsonObject& object);

    JsonWriter& m_json;
};

} // namespace sotto::protocol
