#pragma once

// JSON frames, and how bytes and ids are spelled in them.

#include "common/protocol/frame.h"
#include "common/protocol/limits.h"

#include <QJsonArray>
#include <QJsonObject>

namespace sotto::protocol {

/// Nothing unless `body` is one JSON object.
std::optional<QJsonObject> parseJsonObject(ByteView body);

QByteArray requestFrame(const QString& id, QLatin1StringView op, QJsonObject fields = {});
QByteArray replyFrame(const QString& id, QJsonObject fields = {});
/// `fields` is a JSON object that is not empty.
QByteArray replyFrameOfText(const QString& id, ByteView fields);
/// A code with no name on the wire is sent as "malformed".
QByteArray errorFrame(const QString& id, ErrorCode code);
QByteArray eventFrame(QLatin1StringView event, QJsonObject fields = {});

/// The reply itself, or the error that it carries.
Result<QJsonObject> replyResult(const QJsonObject& reply);

QString toBase64(ByteView bytes);
/// Empty unless `value` is a string of valid base64.
QByteArray fromBase64(const QJsonValue& value);

/// A decimal string, as device ids are. Nothing for anything else.
std::optional<std::uint32_t> parseDecimal(const QJsonValue& value);

/// Zero for anything but a whole number that JSON holds exactly.
qint64 naturalNumber(const auto& value) {
    const qint64 number = value.toInteger();
    return number >= 0 && number <= MaxJsonInteger ? number : 0;
}

} // namespace sotto::protocol
