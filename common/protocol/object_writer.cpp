#include "common/protocol/object_writer.h"

#include "common/base/per_thread.h"

#include <QJsonDocument>
#include <QStringEncoder>
#include <QVarLengthArray>

namespace sotto::protocol {

ObjectWriter::ObjectWriter() : m_json(perThread<JsonWriter>()) {
    m_json.StartObject();
}

QByteArray ObjectWriter::finish() {
    m_json.EndObject();
    QByteArray json = m_json.take();
    // The buffer outlives the message.
    wipe(m_json.buffer().stack_.Bottom<char>(), json.size());
    return json;
}

QByteArray ObjectWriter::finishAsFrame(FrameType type) {
    m_json.EndObject();
    QByteArray frame = encodeFrame(type, m_json.written());
    m_json.clear();
    return frame;
}

void ObjectWriter::write(const QString& text) {
    QStringEncoder encoder(QStringEncoder::Utf8, QStringEncoder::Flag::Stateless);
    QVarLengthArray<char, 1024> utf8(encoder.requiredSpace(text.size()));
    const char* end = encoder.appendToBuffer(utf8.data(), text);
    m_json.String(utf8.data(), static_cast<rapidjson::SizeType>(end - utf8.data()));
}

void ObjectWriter::write(const QJsonObject& object) {
    const QByteArray json = QJsonDocument(object).toJson(QJsonDocument::Compact);
    m_json.RawValue(json.data(), json.size(), rapidjson::kObjectType);
}

} // namespace sotto::protocol
