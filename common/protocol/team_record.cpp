#include "common/protocol/team_record.h"

#include "common/protocol/signed_record.h"
#include "common/protocol/user_name.h"

namespace sotto::protocol {
namespace {

constexpr ByteView TeamRecordLabel("Sotto team record");
constexpr qsizetype MaxTeamRecordSize = MaxRecordSize + 4096;
constexpr qsizetype MaxTeamTitleSize = 256;

struct ParsedTeamRecord {
    TeamRecord record;
    SignedRecord parts;
};

crypto::ed25519::Seed inviteSeedOf(const crypto::Provider& crypto, const InviteToken& secret) {
    crypto::ed25519::Seed seed;
    crypto.hkdfSha256({}, secret, "Sotto team invite", seed.writable());
    return seed;
}

QByteArray vouchedBytes(const TeamRecord& join) {
    return Writer().bytes("Sotto team join").raw(join.team).raw(join.subject).text(join.name).take();
}

bool isWellFormed(const TeamRecord& record) {
    using enum TeamRecord::Kind;
    const bool namesAuthor = record.subject == record.author.account && isUserName(record.name);
    switch (record.kind) {
    case Found: return namesAuthor && record.parents.empty() && record.team == TeamId();
    case Join:
    case Reclaim: return namesAuthor && record.parents.empty();
    case Succeed: return record.subject == record.author.account;
    case Replace:
    case Vouch: return isUserName(record.name) && record.subject != AccountId();
    default: return record.name.isEmpty() || isUserName(record.name);
    }
}

Result<ParsedTeamRecord> parseTeamRecord(const crypto::Provider& crypto, const QByteArray& encoded) {
    const auto parts = SignedRecord::split(encoded, MaxTeamRecordSize);
    Reader reader(parts ? parts->body : ByteView());
    TeamRecord record{static_cast<TeamRecord::Kind>(reader.u8()),
                      reader.fixed<AccountId>(),
                      reader.text(),
                      reader.text(),
                      reader.fixed<InviteKey>(),
                      WallTime(std::min<std::uint64_t>(reader.u64(), MaxJsonInteger)),
                      reader.fixed<crypto::ed25519::Signature>(),
                      reader.fixed<TeamId>()};
    for (qsizetype left = reader.count(MaxTeamParents); left > 0; --left)
        record.parents.push_back(reader.fixed<TeamRecordId>());
    record.author = {reader.fixed<AccountId>(), reader.u32()};
    record.authorDevices = reader.bytes().toByteArray();
    if (!parts || !reader.ok() || record.title.toUtf8().size() > MaxTeamTitleSize || !isWellFormed(record))
        return ErrorCode::Malformed;
    record.id = {crypto.sha256({parts->body}).bytes};
    record.encoded = encoded;
    return ParsedTeamRecord{std::move(record), *parts};
}

} // namespace

InviteKey inviteKeyOf(const crypto::Provider& crypto, const InviteToken& secret) {
    return crypto::ed25519::publicKeyOf(inviteSeedOf(crypto, secret));
}

void TeamRecord::prove(const crypto::Provider& crypto, const InviteToken& secret) {
    invite = inviteKeyOf(crypto, secret);
    proof = crypto::ed25519::sign(inviteSeedOf(crypto, secret), vouchedBytes(*this));
}

void TeamRecord::sign(const crypto::Provider& crypto, const DeviceList& devices,
                      const crypto::RsaPrivateKey& deviceKey) {
    Writer writer;
    writer.u8(static_cast<std::uint8_t>(kind)).raw(subject).text(name).text(title).raw(invite);
    writer.u64(expires.count()).raw(proof).raw(team).count(parents.size());
    for (const TeamRecordId& parent : parents)
        writer.raw(parent);
    const QByteArray body = writer.raw(author.account).u32(author.device).bytes(devices.encoded).take();
    id = {crypto.sha256({body}).bytes};
    authorDevices = devices.encoded;
    encoded = SignedRecord::sign(deviceKey, TeamRecordLabel, body);
}

Result<TeamRecord> TeamRecord::parse(const crypto::Provider& crypto, const QByteArray& encoded) {
    auto parsed = parseTeamRecord(crypto, encoded);
    return parsed ? Result<TeamRecord>(std::move(parsed->record)) : parsed.error();
}

Result<TeamRecord> TeamRecord::verify(const crypto::Provider& crypto, const QByteArray& encoded) {
    auto parsed = parseTeamRecord(crypto, encoded);
    if (!parsed)
        return parsed.error();
    TeamRecord& record = parsed->record;
    if (const auto verified =
            verifySigner(crypto, parsed->parts, TeamRecordLabel, record.authorDevices, record.author);
        !verified)
        return verified.error();
    if (record.kind == Kind::Join &&
        !crypto::ed25519::verify(record.invite, vouchedBytes(record), record.proof))
        return ErrorCode::BadSignature;
    // Only the recovery key can have replaced the identity key.
    if (record.kind == Kind::Reclaim && DeviceList::parse(record.authorDevices)->generation() == 0)
        return ErrorCode::BadSignature;
    return std::move(record);
}

} // namespace sotto::protocol
