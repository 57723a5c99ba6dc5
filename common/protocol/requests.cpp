#include "common/protocol/requests.h"

#include "common/protocol/json_fields.h"
#include "common/protocol/limits.h"
#include "common/protocol/object_writer.h"
#include "common/protocol/signed_prekey.h"
#include "common/protocol/signed_record.h"
#include "common/protocol/user_name.h"

namespace sotto::protocol {
namespace {

constexpr ByteView JoinProofLabel("Sotto join proof");

QByteArray joinProofBody(const JoinRequest& join, const crypto::Digest& authority) {
    const ByteView token = join.token ? join.token->view() : ByteView();
    return Writer()
        .raw(authority)
        .text(join.name)
        .bytes(token)
        .bytes(join.deviceList)
        .u32(join.device)
        .take();
}

template <typename T>
std::optional<T> readFields(const QJsonObject& json, bool (*isSound)(const T&) = nullptr) {
    T value;
    if (!FieldReader<QJsonValue>::readAll(json, value) || (isSound != nullptr && !isSound(value)))
        return std::nullopt;
    return value;
}

} // namespace

void JoinRequest::prove(const crypto::RsaPrivateKey& deviceKey, const crypto::Digest& authority) {
    proof = SignedRecord::signatureOf(deviceKey, JoinProofLabel, joinProofBody(*this, authority));
}

Result<DeviceList> JoinRequest::verify(const crypto::Provider& crypto,
                                       const crypto::Digest& authority) const {
    auto list = DeviceList::verify(crypto, deviceList);
    if (!list)
        return list;
    const DeviceRecord* record = list->find(device);
    if (record == nullptr)
        return ErrorCode::Malformed;
    const QByteArray body = joinProofBody(*this, authority);
    if (const auto proved =
            SignedRecord{body, proof}.verify(crypto, record->keys.get(KeyType::RsaSigning), JoinProofLabel);
        !proved)
        return proved.error();
    if (const auto prekey = SignedPrekey::verify(crypto, signedPrekey, list->account(crypto), *record);
        !prekey)
        return prekey.error();
    return list;
}

void fields(auto& field, DeviceAddress& address) {
    field("account"_L1, address.account);
    field.decimal("device"_L1, address.device);
}

void fields(auto& field, JoinRequest& join) {
    field("name"_L1, join.name);
    field("token"_L1, join.token);
    field("device_list"_L1, join.deviceList);
    field.decimal("device"_L1, join.device);
    field("signed_prekey"_L1, join.signedPrekey);
    field("proof"_L1, join.proof);
    field("team_record"_L1, join.teamRecord);
    field("guest"_L1, join.guest);
    field.unlessEmpty("sealed_identity"_L1, join.sealedIdentity);
}

QJsonObject JoinRequest::toJson() const {
    return FieldWriter::writeAll(*this);
}

std::optional<JoinRequest> JoinRequest::fromJson(const QJsonObject& json) {
    return readFields<JoinRequest>(
        json, [](const JoinRequest& join) { return isUserName(join.name) && join.device != 0; });
}

void fields(auto& field, PrekeyStock& stock) {
    field.required("suite"_L1, stock.suite);
    field("signed_hash"_L1, stock.signedHash);
    field.required("one_time"_L1, stock.oneTime);
}

QJsonObject PrekeyStock::toJson() const {
    return FieldWriter::writeAll(*this);
}

std::optional<PrekeyStock> PrekeyStock::fromJson(const QJsonObject& json) {
    return readFields<PrekeyStock>(json);
}

void fields(auto& field, LoginReply& reply) {
    field("name"_L1, reply.name);
    fields(field, reply.address);
    field.required("list_number"_L1, reply.listNumber);
    field("mark"_L1, reply.mark);
    field("went_back"_L1, reply.wentBack);
    field("prekeys"_L1, reply.prekeys);
    field("step"_L1, reply.step);
}

QJsonObject LoginReply::toJson() const {
    return FieldWriter::writeAll(*this);
}

std::optional<LoginReply> LoginReply::fromJson(const QJsonObject& json) {
    return readFields<LoginReply>(json);
}

void fields(auto& field, ClientInfo& info) {
    field("name"_L1, info.name);
    field("online"_L1, info.online);
    field("device_list"_L1, info.deviceList);
    field.unlessEmpty("former_list"_L1, info.formerList);
    field.unlessEmpty("proof"_L1, info.proof);
}

QJsonObject ClientInfo::toJson() const {
    return FieldWriter::writeAll(*this);
}

QByteArray ClientInfo::toReplyFrame(const QString& id) const {
    ObjectWriter writer;
    writer("id"_L1, id);
    // fields() takes what it may fill, and a writer only reads.
    fields(writer, const_cast<ClientInfo&>(*this));
    return writer.finishAsFrame(FrameType::Reply);
}

std::optional<ClientInfo> ClientInfo::fromJson(const QJsonObject& json) {
    return readFields<ClientInfo>(json, [](const ClientInfo& info) { return isUserName(info.name); });
}

void fields(auto& field, PublishPrekeysRequest& request) {
    field("signed_prekey"_L1, request.signedPrekey);
    field("one_time"_L1, request.oneTime, MaxOneTimePrekeys);
    field("replace"_L1, request.replace);
}

QJsonObject PublishPrekeysRequest::toJson() const {
    return FieldWriter::writeAll(*this);
}

std::optional<PublishPrekeysRequest> PublishPrekeysRequest::fromJson(const QJsonObject& json) {
    return readFields<PublishPrekeysRequest>(json, [](const PublishPrekeysRequest& request) {
        return std::ranges::none_of(request.oneTime, [](const QByteArray& key) {
            return key.isEmpty() || key.size() > MaxOneTimePrekeySize;
        });
    });
}

void fields(auto& field, FetchPrekeysRequest& request) {
    fields(field, request.owner);
    field.required("suite"_L1, request.suite);
}

QJsonObject FetchPrekeysRequest::toJson() const {
    return FieldWriter::writeAll(*this);
}

std::optional<FetchPrekeysRequest> FetchPrekeysRequest::fromJson(const QJsonObject& json) {
    return readFields<FetchPrekeysRequest>(json);
}

void fields(auto& field, PrekeyBundle& bundle) {
    field("signed_prekey"_L1, bundle.signedPrekey);
    field.unlessEmpty("one_time"_L1, bundle.oneTime);
}

QJsonObject PrekeyBundle::toJson() const {
    return FieldWriter::writeAll(*this);
}

PrekeyBundle PrekeyBundle::fromJson(const QJsonObject& json) {
    return readFields<PrekeyBundle>(json).value_or(PrekeyBundle());
}

} // namespace sotto::protocol
