#include "common/protocol/requests.h"

#include "common/protocol/limits.h"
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

std::optional<SuiteId> suiteOf(const QJsonObject& json) {
    const int suite = json["suite"_L1].toInt(-1);
    return std::in_range<SuiteId>(suite) ? std::optional(static_cast<SuiteId>(suite)) : std::nullopt;
}

std::optional<DeviceAddress> addressOf(const QJsonObject& json) {
    const auto account = AccountId::fromHex(json["account"_L1].toString());
    const auto device = parseDecimal(json["device"_L1]);
    return account && device ? std::optional(DeviceAddress{*account, *device}) : std::nullopt;
}

QJsonObject withAddress(const DeviceAddress& address, QJsonObject json) {
    json["account"_L1] = address.account.toHex();
    json["device"_L1] = QString::number(address.device);
    return json;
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

QJsonObject JoinRequest::toJson() const {
    QJsonObject json{{u"name"_s, name},
                     {u"device_list"_s, toBase64(deviceList)},
                     {u"device"_s, QString::number(device)},
                     {u"signed_prekey"_s, toBase64(signedPrekey)},
                     {u"proof"_s, toBase64(proof)}};
    if (token)
        json["token"_L1] = token->toHex();
    return json;
}

std::optional<JoinRequest> JoinRequest::fromJson(const QJsonObject& json) {
    JoinRequest join{json["name"_L1].toString(),           InviteToken::fromHex(json["token"_L1].toString()),
                     fromBase64(json["device_list"_L1]),   parseDecimal(json["device"_L1]).value_or(0),
                     fromBase64(json["signed_prekey"_L1]), fromBase64(json["proof"_L1])};
    if (!isUserName(join.name) || join.device == 0 || json.contains("token"_L1) != join.token.has_value())
        return std::nullopt;
    return join;
}

QJsonObject PrekeyStock::toJson() const {
    return {{u"suite"_s, suite}, {u"signed_hash"_s, signedHash.toHex()}, {u"one_time"_s, oneTime}};
}

std::optional<PrekeyStock> PrekeyStock::fromJson(const QJsonObject& json) {
    const auto suite = suiteOf(json);
    const auto hash = crypto::Digest::fromHex(json["signed_hash"_L1].toString());
    const int oneTime = json["one_time"_L1].toInt(-1);
    return suite && hash && oneTime >= 0 ? std::optional(PrekeyStock{*suite, *hash, oneTime}) : std::nullopt;
}

QJsonObject LoginReply::toJson() const {
    QJsonArray stocks;
    for (const PrekeyStock& stock : prekeys)
        stocks.append(stock.toJson());
    return withAddress(address, {{u"name"_s, name},
                                 {u"list_number"_s, qint64{listNumber}},
                                 {u"mark"_s, mark.toHex()},
                                 {u"went_back"_s, wentBack},
                                 {u"prekeys"_s, stocks},
                                 {u"step"_s, step}});
}

std::optional<LoginReply> LoginReply::fromJson(const QJsonObject& json) {
    const auto address = addressOf(json);
    const auto mark = Mark::fromHex(json["mark"_L1].toString());
    const qint64 number = json["list_number"_L1].toInteger(-1);
    if (!address || !mark || !std::in_range<std::uint32_t>(number))
        return std::nullopt;
    LoginReply reply{json["name"_L1].toString(),    *address, static_cast<std::uint32_t>(number), *mark,
                     json["went_back"_L1].toBool(), {},       json["step"_L1].toInteger()};
    for (const auto& entry : json["prekeys"_L1].toArray()) {
        if (const auto stock = PrekeyStock::fromJson(entry.toObject()))
            reply.prekeys.push_back(*stock);
    }
    return reply;
}

QJsonObject ClientInfo::toJson() const {
    QJsonObject json{{u"name"_s, name}, {u"online"_s, online}, {u"device_list"_s, toBase64(deviceList)}};
    if (!formerList.isEmpty())
        json["former_list"_L1] = toBase64(formerList);
    return json;
}

std::optional<ClientInfo> ClientInfo::fromJson(const QJsonObject& json) {
    ClientInfo info{json["name"_L1].toString(), json["online"_L1].toBool(),
                    fromBase64(json["device_list"_L1]), fromBase64(json["former_list"_L1])};
    return isUserName(info.name) ? std::optional(std::move(info)) : std::nullopt;
}

QJsonObject PublishPrekeysRequest::toJson() const {
    QJsonArray keys;
    for (const QByteArray& key : oneTime)
        keys.append(toBase64(key));
    return {{u"signed_prekey"_s, toBase64(signedPrekey)}, {u"one_time"_s, keys}, {u"replace"_s, replace}};
}

std::optional<PublishPrekeysRequest> PublishPrekeysRequest::fromJson(const QJsonObject& json) {
    const QJsonArray keys = json["one_time"_L1].toArray();
    if (keys.size() > MaxOneTimePrekeys)
        return std::nullopt;
    PublishPrekeysRequest request{fromBase64(json["signed_prekey"_L1]), {}, json["replace"_L1].toBool()};
    for (const auto& entry : keys) {
        QByteArray key = fromBase64(entry);
        if (key.isEmpty() || key.size() > MaxOneTimePrekeySize)
            return std::nullopt;
        request.oneTime.push_back(std::move(key));
    }
    return request;
}

QJsonObject FetchPrekeysRequest::toJson() const {
    return withAddress(owner, {{u"suite"_s, suite}});
}

std::optional<FetchPrekeysRequest> FetchPrekeysRequest::fromJson(const QJsonObject& json) {
    const auto owner = addressOf(json);
    const auto suite = suiteOf(json);
    return owner && suite ? std::optional(FetchPrekeysRequest{*owner, *suite}) : std::nullopt;
}

QJsonObject PrekeyBundle::toJson() const {
    QJsonObject json{{u"signed_prekey"_s, toBase64(signedPrekey)}};
    if (!oneTime.isEmpty())
        json["one_time"_L1] = toBase64(oneTime);
    return json;
}

PrekeyBundle PrekeyBundle::fromJson(const QJsonObject& json) {
    return {fromBase64(json["signed_prekey"_L1]), fromBase64(json["one_time"_L1])};
}

} // namespace sotto::protocol
