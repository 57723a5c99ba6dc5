#pragma once

#include "common/base/bytes.h"

#include <QJsonObject>

#include <simdjson.h>

#include <vector>

namespace sotto::e2ee {

/// A value within a ParsedJson, or none. Its methods are QJsonValue's, and give the same defaults.
class JsonView {
public:
    JsonView() = default;
    explicit JsonView(simdjson::dom::element element) : m_element(element) {}

    bool isUndefined() const { return !m_element; }
    bool isString() const { return m_element && m_element->is_string(); }
    bool isArray() const { return m_element && m_element->is_array(); }
    bool isObject() const { return m_element && m_element->is_object(); }

    bool toBool() const;
    qint64 toInteger() const;
    /// The UTF-8 of a string.
    ByteView toBytes() const;
    QString toString() const;
    std::vector<JsonView> toArray() const;
    QJsonObject toObject() const;
    /// How many fields an object has.
    qsizetype size() const;
    /// Of two fields with one name, the last.
    JsonView operator[](QLatin1StringView name) const;

private:
    std::optional<simdjson::dom::element> m_element;
};

/// Reads a message with simdjson, several times faster than Qt would. A thread has one at a time.
class ParsedJson {
public:
    explicit ParsedJson(ByteView json);
    Q_DISABLE_COPY_MOVE(ParsedJson)
    ~ParsedJson();

    /// Undefined unless it was JSON.
    const JsonView& root() const { return m_root; }

private:
    struct Workspace;

    Workspace& m_workspace;
    std::size_t m_size;
    JsonView m_root;
};

} // namespace sotto::e2ee
