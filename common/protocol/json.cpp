#include "common/protocol/json.h"

#include "common/protocol/object_writer.h"

#include <QJsonDocument>

#include <algorithm>

namespace sotto::protocol {
namespace {

struct WireError {
    ErrorCode code;
    QLatin1StringView name;
};

constexpr std::array WireErrors{
    WireError{ErrorCode::Malformed, "malformed"_L1},
    WireError{ErrorCode::TooLarge, "too_large"_L1},
    WireError{ErrorCode::BadSignature, "bad_signature"_L1},
    WireError{ErrorCode::BadKey, "bad_key"_L1},
    WireError{ErrorCode::UnsupportedVersion, "unsupported_version"_L1},
    WireError{ErrorCode::UnknownRequest, "unknown_request"_L1},
    WireError{ErrorCode::InviteUnknown, "invite_unknown"_L1},
    WireError{ErrorCode::InviteUsed, "invite_used"_L1},
    WireError{ErrorCode::InviteExpired, "invite_expired"_L1},
    WireError{ErrorCode::NameTaken, "name_taken"_L1},
    WireError{ErrorCode::UnknownUser, "unknown_user"_L1},
    WireError{ErrorCode::UnknownDevice, "unknown_device"_L1},
    WireError{ErrorCode::Removed, "removed"_L1},
    WireError{ErrorCode::StaleDeviceList, "stale_device_list"_L1},
    WireError{ErrorCode::ForkedDeviceList, "forked_device_list"_L1},
    WireError{ErrorCode::MissingPrekey, "no_prekeys"_L1},
    WireError{ErrorCode::RateLimited, "rate_limited"_L1},
    WireError{ErrorCode::ServerStorage, "storage"_L1},
    WireError{ErrorCode::LinkUnknown, "link_unknown"_L1},
    WireError{ErrorCode::NotPrimary, "not_primary"_L1},
    WireError{ErrorCode::FileTooLarge, "file_too_large"_L1},
    WireError{ErrorCode::FileQuota, "file_quota"_L1},
    WireError{ErrorCode::UnknownFile, "unknown_file"_L1},
    WireError{ErrorCode::CallFull, "call_full"_L1},
    WireError{ErrorCode::UnknownCall, "unknown_call"_L1},
    WireError{ErrorCode::NoTeam, "no_team"_L1},
    WireError{ErrorCode::TeamExists, "team_exists"_L1},
    WireError{ErrorCode::NotTheFounder, "not_founder"_L1},
    WireError{ErrorCode::NotATeamAdmin, "not_admin"_L1},
    WireError{ErrorCode::NotTheTeamOwner, "not_owner"_L1},
    WireError{ErrorCode::IsTheTeamOwner, "is_owner"_L1},
    WireError{ErrorCode::NotAColleague, "not_colleague"_L1},
    WireError{ErrorCode::AlreadyAColleague, "already_colleague"_L1},
    WireError{ErrorCode::InviteRevoked, "invite_revoked"_L1},
    WireError{ErrorCode::InviteForAnother, "invite_for_another"_L1},
    WireError{ErrorCode::TeamBehind, "team_behind"_L1},
    WireError{ErrorCode::UnknownGroup, "unknown_room"_L1},
    WireError{ErrorCode::NotInGroup, "not_in_room"_L1},
    WireError{ErrorCode::NotAnAdmin, "not_room_admin"_L1},
    WireError{ErrorCode::RoomBehind, "room_behind"_L1},
    WireError{ErrorCode::RoomQuota, "room_quota"_L1},
    WireError{ErrorCode::RoomFull, "room_full"_L1},
    WireError{ErrorCode::RoomArchived, "room_archived"_L1},
    WireError{ErrorCode::TeamFull, "team_full"_L1},
    WireError{ErrorCode::NoMajority, "no_majority"_L1},
    WireError{ErrorCode::RecoveryUnknown, "recovery_unknown"_L1},
    WireError{ErrorCode::RecoveryLinkExists, "recovery_exists"_L1},
    WireError{ErrorCode::BackupQuota, "backup_quota"_L1},
};

QByteArray jsonFrame(FrameType type, const QJsonObject& object) {
    return encodeFrame(type, QJsonDocument(object).toJson(QJsonDocument::Compact));
}

} // namespace

std::optional<QJsonObject> parseJsonObject(ByteView body) {
    const auto document = QJsonDocument::fromJson(QByteArray::fromRawData(body.data(), body.size()));
    return document.isObject() ? std::optional(document.object()) : std::nullopt;
}

QByteArray requestFrame(const QString& id, QLatin1StringView op, QJsonObject fields) {
    fields["id"_L1] = id;
    fields["op"_L1] = op;
    return jsonFrame(FrameType::Request, fields);
}

QByteArray replyFrame(const QString& id, QJsonObject fields) {
    fields["id"_L1] = id;
    return jsonFrame(FrameType::Reply, fields);
}

QByteArray replyFrameOfText(const QString& id, ByteView fields) {
    ObjectWriter field;
    field("id"_L1, id);
    // {"id":"7"} and {"a":1} become {"id":"7","a":1}.
    const QByteArray bare = field.finish();
    return beginFrame(FrameType::Reply, bare.size() + fields.size() - 1)
        .raw(ByteView(bare).chopped(1))
        .u8(',')
        .raw(fields.sliced(1))
        .take();
}

QByteArray errorFrame(const QString& id, ErrorCode code) {
    const auto* found = std::ranges::find(WireErrors, code, &WireError::code);
    return replyFrame(id, {{u"error"_s, found == WireErrors.end() ? WireErrors.front().name : found->name}});
}

QByteArray eventFrame(QLatin1StringView event, QJsonObject fields) {
    fields["event"_L1] = event;
    return jsonFrame(FrameType::Event, fields);
}

Result<QJsonObject> replyResult(const QJsonObject& reply) {
    if (!reply.contains("error"_L1))
        return reply;
    const QString name = reply["error"_L1].toString();
    const auto* found =
        std::ranges::find_if(WireErrors, [&](const WireError& row) { return row.name == name; });
    return found == WireErrors.end() ? Error{ErrorCode::Refused, name.left(40)} : Error{found->code, {}};
}

QString toBase64(ByteView bytes) {
    return QString::fromLatin1(crypto::base64Of(bytes));
}

QByteArray fromBase64(const QJsonValue& value) {
    const auto decoded =
        QByteArray::fromBase64Encoding(value.toString().toLatin1(), QByteArray::AbortOnBase64DecodingErrors);
    return decoded ? *decoded : QByteArray();
}

std::optional<std::uint32_t> parseDecimal(const QJsonValue& value) {
    bool ok = false;
    const std::uint32_t number = value.toString().toUInt(&ok);
    return ok ? std::optional(number) : std::nullopt;
}

} // namespace sotto::protocol
