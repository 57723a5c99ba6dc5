#include "client/e2ee/body_writer.h"

#include <QJsonDocument>

namespace sotto::e2ee {

void BodyWriter::write(const QString& text) {
    const QByteArray utf8 = text.toUtf8();
    if (!text.startsWith(QChar(QChar::ByteOrderMark))) {
        write(QLatin1StringView(utf8));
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
