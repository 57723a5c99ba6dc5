#include "client/e2ee/group_change.h"

#include "client/e2ee/labels.h"
#include "client/e2ee/limits.h"
#include "common/protocol/signed_record.h"
#include "common/protocol/user_name.h"

namespace sotto::e2ee {
namespace {

using Kind = GroupChange::Kind;
using TitleSalt = FixedBytes<16, struct TitleSaltRole>;

constexpr ByteView GroupChangeLabel("Sotto group change");
/// Holds the largest group with the longest names, and the largest device list.
constexpr qsizetype MaxChangeSize = qsizetype{96} * 1024;

struct ParsedChange {
    GroupChange change;
    protocol::SignedRecord record;
    QByteArray deviceList;
};

bool hasItsShape(const GroupChange& change) {
    if ((change.kind == Kind::Create) != change.parents.empty() ||
        !std::ranges::all_of(change.people, protocol::isUserName, &GroupPerson::name))
        return false;
    const bool authorFirst = !change.people.empty() && change.people.front().account == change.author.account;
    switch (change.kind) {
    case Kind::Create: return authorFirst;
    case Kind::Add: return !change.people.empty();
    case Kind::Rename: return change.people.empty();
    case Kind::Leave: return change.people.size() == 1 && authorFirst;
    case Kind::Remove: return change.people.size() == 1 && !authorFirst;
    case Kind::Promote:
    case Kind::Demote: return change.people.size() == 1;
    default: return false;
    }
}

Result<ParsedChange> parseChange(const crypto::Provider& crypto, const GroupChangesBody::Item& encoded) {
    const auto record = protocol::SignedRecord::split(encoded.record, MaxChangeSize);
    if (!record)
        return ErrorCode::Malformed;
    Reader reader(record->body);
    GroupChange change;
    change.kind = static_cast<Kind>(reader.u8());
    change.group = reader.fixed<GroupId>();
    for (qsizetype left = reader.count(MaxGroupHeads); left > 0; --left)
        change.parents.push_back(reader.fixed<ChangeId>());
    change.author = {reader.fixed<protocol::AccountId>(), reader.u32()};
    change.lamport = static_cast<qint64>(std::min<std::uint64_t>(reader.u64(), MaxJsonInteger));
    change.time = WallTime(std::min<std::uint64_t>(reader.u64(), MaxJsonInteger));
    for (qsizetype left = reader.count(MaxGroupMembers); left > 0; --left)
        change.people.push_back({reader.fixed<protocol::AccountId>(), reader.text()});
    const auto titleHash = reader.fixed<crypto::Digest>();
    const QByteArray deviceList = reader.bytes().toByteArray();
    if (!reader.ok() || !hasItsShape(change))
        return ErrorCode::Malformed;

    change.id = {crypto.sha256({record->body}).bytes};
    change.encoded.record = encoded.record;
    const QString title = QString::fromUtf8(encoded.title.mid(TitleSalt::Size));
    if (change.setsTitle() && crypto.sha256({encoded.title}) == titleHash && isLabel(title)) {
        change.title = title;
        change.encoded.title = encoded.title;
    }
    return ParsedChange{std::move(change), *record, deviceList};
}

} // namespace

void GroupChange::sign(const crypto::Provider& crypto, const protocol::DeviceList& devices,
                       const crypto::RsaPrivateKey& deviceKey) {
    encoded.title = setsTitle() ? crypto.randomId<TitleSalt>().toByteArray() + title.toUtf8() : QByteArray();
    Writer writer;
    writer.u8(static_cast<std::uint8_t>(kind)).raw(group).count(parents.size());
    for (const ChangeId& parent : parents)
        writer.raw(parent);
    writer.raw(author.account).u32(author.device).u64(lamport).u64(time.count()).count(people.size());
    for (const GroupPerson& person : people)
        writer.raw(person.account).text(person.name);
    const QByteArray body = writer.raw(crypto.sha256({encoded.title})).bytes(devices.encoded).take();
    id = {crypto.sha256({body}).bytes};
    encoded.record = protocol::SignedRecord::sign(deviceKey, GroupChangeLabel, body);
}

Result<GroupChange> GroupChange::parse(const crypto::Provider& crypto,
                                       const GroupChangesBody::Item& encoded) {
    auto parsed = parseChange(crypto, encoded);
    return parsed ? Result<GroupChange>(std::move(parsed->change)) : parsed.error();
}

Result<GroupChange> GroupChange::verify(const crypto::Provider& crypto,
                                        const GroupChangesBody::Item& encoded) {
    auto parsed = parseChange(crypto, encoded);
    if (!parsed)
        return parsed.error();
    const auto devices = protocol::DeviceList::verify(crypto, parsed->deviceList);
    if (!devices)
        return devices.error();
    const protocol::DeviceAddress& author = parsed->change.author;
    const protocol::DeviceRecord* device = devices->find(author.device);
    if (device == nullptr || devices->account(crypto) != author.account ||
        !parsed->record.verify(crypto, device->keys.get(protocol::KeyType::RsaSigning), GroupChangeLabel))
        return ErrorCode::BadSignature;
    return std::move(parsed->change);
}

bool GroupChange::concerns(const protocol::AccountId& account) const {
    return std::ranges::find(people, account, &GroupPerson::account) != people.end();
}

} // namespace sotto::e2ee
