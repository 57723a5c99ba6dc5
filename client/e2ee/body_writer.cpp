#include "client/e2ee/body_writer.h"

#include "common/base/per_thread.h"

#include <QJsonDocument>

namespace sotto::e2ee {

namespace {

protocol::JsonWriter& threadsWriter() {
    return perThread<protocol::JsonWriter>();
}

} // namespace

BodyWriter::BodyWriter() : m_json(threadsWriter()) {
    m_json.StartObject();
}

QByteArray BodyWriter::finish() {
    m_json.EndObject();
    QByteArray json = m_json.take();
    // The buffer outlives the message.
    wipe(m_json.buffer().stack_.Bottom<char>(), json.size());
    return json;
}

void BodyWriter::write(const QString& text) {
    const QByteArray utf8 = text.toUtf8();
    if (!text.startsWith(QChar(QChar::ByteOrderMark))) {
        m_json.String(utf8.data(), static_cast<rapidjson::SizeType>(utf8.size()));
        return;
    }
    // Qt's parser drops a byte order mark that starts a string, unless it is escaped.
    constexpr qsizetype MarkSize = 3;
    rapidjson::StringBuffer rest;
    rapidjson::Writer<rapidjson::StringBuffer>(rest).String(
        utf8.data() + MarkSize, static_cast<rapidjson::SizeType>(utf8.size() - MarkSize));
    const QByteArray escaped = QByteArray(rest.GetString()).insert(1, "\\ufeff");
    m_json.RawValue(escaped.data(), escaped.size(), rapidjson::kStringType);
}

void BodyWriter::write(const QJsonObject& object) {
    const QByteArray json = QJsonDocument(object).toJson(QJsonDocument::Compact);
    m_json.RawValue(json.data(), json.size(), rapidjson::kObjectType);
}

} // namespace sotto::e2ee
