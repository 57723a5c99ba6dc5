#pragma once

// A type lists its JSON fields once, in a `void fields(auto& field, T& value)` of its namespace. These visit
// it.

#include "common/protocol/json.h"

#include <chrono>

namespace sotto::protocol {

/// A missing number or flag reads as zero or false. Anything else that is missing or unfit fails the whole.
/// Json is QJsonValue, or a type with its methods.
template <typename Json>
class FieldReader {
public:
    template <typename T>
    static bool readAll(const Json& json, T& value) {
        FieldReader reader(json);
        fields(reader, value);
        return reader.m_ok;
    }

    template <typename T>
    void operator()(QLatin1StringView name, T& value) {
        m_ok = m_ok && read(m_json[name], value);
    }

    /// `limit` counts bytes, of UTF-8 for a text, items or seconds.
    template <typename T>
    void operator()(QLatin1StringView name, T& value, qint64 limit) {
        (*this)(name, value);
        if constexpr (std::is_same_v<T, QString>)
            m_ok = m_ok && (value.size() <= limit / 3 || value.toUtf8().size() <= limit);
        else if constexpr (std::is_same_v<T, std::chrono::seconds>)
            m_ok = m_ok && value.count() <= limit;
        else
            m_ok = m_ok && std::ssize(value) <= limit;
    }

    template <typename T>
    void operator()(QLatin1StringView name, std::optional<T>& value) {
        if (!m_json[name].isUndefined())
            (*this)(name, value.emplace(T()));
    }

    /// A number that must be there.
    template <typename T>
    void required(QLatin1StringView name, T& value) {
        (*this)(name, value);
        m_ok = m_ok && std::cmp_equal(value, m_json[name].toInteger(-1));
    }
    /// A device's id, which is a decimal string.
    void decimal(QLatin1StringView name, std::uint32_t& value) {
        const auto number = parseDecimal(m_json[name]);
        value = number.value_or(0);
        m_ok = m_ok && number;
    }
    void unlessEmpty(QLatin1StringView name, QByteArray& bytes) { bytes = fromBase64(m_json[name]); }

private:
    explicit FieldReader(const Json& json) : m_json(json) {}

    template <typename T>
    static bool read(const Json& json, T& value) {
        if constexpr (std::is_same_v<T, bool>) {
            value = json.toBool();
            return true;
        } else if constexpr (std::is_integral_v<T>) {
            value = static_cast<T>(naturalNumber(json));
            return std::cmp_equal(value, naturalNumber(json));
        } else if constexpr (requires { T::Size; }) {
            const auto parsed = T::fromHex(json.toString());
            value = parsed.value_or(T{});
            return parsed.has_value();
        } else {
            return readAll(json, value);
        }
    }

    template <typename T>
    static bool read(const Json& json, std::vector<T>& values) {
        const auto array = json.toArray();
        return json.isArray() && std::all_of(array.begin(), array.end(), [&](const Json& item) {
                   return read(item, values.emplace_back());
               });
    }

    static bool read(const Json& json, QString& text) {
        text = json.toString();
        return json.isString();
    }

    static bool read(const Json& json, QByteArray& bytes) {
        bytes = fromBase64(json.toString());
        return json.isString();
    }

    static bool read(const Json& json, std::chrono::seconds& duration) {
        duration = std::chrono::seconds(naturalNumber(json));
        return true;
    }

    static bool read(const Json& json, QJsonObject& object) {
        object = json.toObject();
        return json.isObject();
    }

    const Json& m_json;
    bool m_ok = true;
};

class FieldWriter {
public:
    template <typename T>
    static QJsonObject writeAll(const T& value) {
        FieldWriter writer;
        // fields() takes what it may fill, and a writer only reads.
        fields(writer, const_cast<T&>(value));
        return writer.m_json;
    }

    template <typename T>
    void operator()(QLatin1StringView name, const T& value, qint64 /*limit*/ = 0) {
        m_json.insert(name, written(value));
    }
    template <typename T>
    void operator()(QLatin1StringView name, const std::optional<T>& value) {
        if (value)
            (*this)(name, *value);
    }
    void required(QLatin1StringView name, qint64 value) { m_json.insert(name, value); }
    void decimal(QLatin1StringView name, std::uint32_t value) { m_json.insert(name, QString::number(value)); }
    void unlessEmpty(QLatin1StringView name, const QByteArray& bytes) {
        if (!bytes.isEmpty())
            (*this)(name, bytes);
    }

private:
    template <typename T>
    static QJsonValue written(const T& value) {
        if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, QString>)
            return value;
        else if constexpr (std::is_integral_v<T>)
            return static_cast<qint64>(value);
        else if constexpr (std::is_same_v<T, QByteArray>)
            return toBase64(value);
        else if constexpr (requires { T::Size; })
            return value.toHex();
        else
            return writeAll(value);
    }
    template <typename T>
    static QJsonValue written(const std::vector<T>& values) {
        QJsonArray array;
        for (const T& value : values)
            array.append(written(value));
        return array;
    }

    QJsonObject m_json;
};

} // namespace sotto::protocol
