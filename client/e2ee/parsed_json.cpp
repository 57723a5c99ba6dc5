#include "client/e2ee/parsed_json.h"

#include "common/base/per_thread.h"
#include "common/protocol/json.h"

#include <QStringDecoder>

namespace sotto::e2ee {

struct ParsedJson::Workspace {
    std::vector<char> input;
    simdjson::dom::parser parser;
    simdjson::dom::document document;
};

ParsedJson::ParsedJson(ByteView json) : m_workspace(perThread<Workspace>()), m_size(json.size()) {
    auto& [input, parser, document] = m_workspace;
    input.resize(std::max(input.size(), m_size + simdjson::SIMDJSON_PADDING));
    std::copy_n(json.data(), json.size(), input.data());
    simdjson::dom::element root;
    if (parser.parse_into_document(document, input.data(), m_size, false).get(root) == simdjson::SUCCESS)
        m_root = JsonView(root);
}

/// The workspace outlives the message. With their lengths, its strings take up to 5 bytes for 3 of JSON.
ParsedJson::~ParsedJson() {
    wipe(m_workspace.input.data(), m_size);
    if (const auto& document = m_workspace.document; document.string_buf && document.capacity() >= m_size)
        wipe(document.string_buf.get(), (m_size * 5 / 3) + simdjson::SIMDJSON_PADDING);
}

bool JsonView::toBool() const {
    return m_element && m_element->is_bool() && m_element->get_bool().value_unsafe();
}

qint64 JsonView::toInteger() const {
    if (m_element && m_element->is_int64())
        return m_element->get_int64().value_unsafe();
    return m_element && m_element->is_number()
               ? QJsonValue(m_element->get_double().value_unsafe()).toInteger()
               : 0;
}

ByteView JsonView::toBytes() const {
    return m_element && m_element->is_string() ? ByteView(m_element->get_string().value_unsafe())
                                               : ByteView();
}

QString JsonView::toString() const {
    using Flag = QStringDecoder::Flag;
    return QStringDecoder(QStringDecoder::Utf8, Flag::Stateless | Flag::ConvertInitialBom)(toBytes());
}

std::vector<JsonView> JsonView::toArray() const {
    std::vector<JsonView> items;
    if (simdjson::dom::array array; m_element && m_element->get(array) == simdjson::SUCCESS) {
        for (const simdjson::dom::element item : array)
            items.emplace_back(item);
    }
    return items;
}

QJsonObject JsonView::toObject() const {
    const std::string text = m_element ? simdjson::minify(*m_element) : std::string();
    return protocol::parseJsonObject(ByteView(text)).value_or(QJsonObject());
}

qsizetype JsonView::size() const {
    simdjson::dom::object object;
    return m_element && m_element->get(object) == simdjson::SUCCESS ? static_cast<qsizetype>(object.size())
                                                                    : 0;
}

JsonView JsonView::operator[](QLatin1StringView name) const {
    JsonView found;
    if (simdjson::dom::object object; m_element && m_element->get(object) == simdjson::SUCCESS) {
        for (auto field = object.begin(), end = object.end(); field != end; ++field) {
            if (field.key_equals({name.data(), static_cast<std::size_t>(name.size())}))
                found = JsonView(field.value());
        }
    }
    return found;
}

} // namespace sotto::e2ee
