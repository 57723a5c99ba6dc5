#include "client/e2ee/group_change.h"

#include "client/e2ee/labels.h"
#include "client/e2ee/limits.h"
#include "common/protocol/signed_record.h"
#include "common/protocol/slot_claim.h"
#include "common/protocol/user_name.h"

namespace sotto::e2ee {
namespace {

using Kind = GroupChange::Kind;
using TitleSalt = FixedBytes<16, struct TitleSaltRole>;

constexpr ByteView GroupChangeLabel("Sotto group change");
/// Holds the largest group with the longest names, and the largest device list.
constexpr qsizetype MaxChangeSize = qsizetype{96} * 1024;
/// Ends the id of every group that has had an owner from the start, so that nobody can pass it off as 0.1's.
constexpr ByteView OwnedGroupMark("Sot2");

/// An owner can use up only their own term's stamps, and hands over with half of the next one's left.
constexpr Stamp StampsPerTerm = Stamp{1} << 36;
constexpr qint64 MostTerms = qint64{1} << 16;

struct ParsedChange {
    GroupChange change;
    protocol::SignedRecord record;
};

ChangeId idOf(const crypto::Provider& crypto, const GroupChange& change, ByteView body) {
    ChangeId id{crypto.sha256({body}).bytes};
    if (change.kind == Kind::Create && !change.isOld)
        std::ranges::copy(OwnedGroupMark, id.bytes.end() - OwnedGroupMark.size());
    return id;
}

/// The members of a group of 0.1 may differ on who its first owner is, so they share that one slot.
protocol::SlotClaim claimOf(const crypto::Provider& crypto, const GroupChange& handover) {
    return {crypto.sha256({"Sotto group slot", handover.group, Writer().u64(handover.epoch.term).take()}),
            crypto.sha256({"Sotto handover", handover.id}), handover.epoch.term == 1, handover.author,
            handover.inPlaceOf};
}

bool hasItsPlace(const GroupChange& change) {
    const bool isOfOldGroup = !change.groupId().view().endsWith(OwnedGroupMark);
    if (change.isOld)
        return isOfOldGroup && change.kind <= Kind::Demote;
    if (change.stamp < FirstStamp || change.previous >= change.stamp || change.concerns({}))
        return false;
    if (!change.isCheckpoint())
        return change.stamp > change.epoch.stamp;
    const Stamp ceiling = 2 * LastClockStamp + std::min(change.epoch.term, MostTerms) * StampsPerTerm -
                          (change.opensTerm() ? StampsPerTerm / 2 : 0);
    if (change.stamp != change.epoch.stamp || change.stamp > ceiling)
        return false;
    if (change.kind == Kind::Create)
        return change.epoch.term == 1 && change.group == GroupId();
    return change.epoch.term > (change.kind == Kind::HandOver && !isOfOldGroup ? 1 : 0);
}

bool hasItsShape(const GroupChange& change) {
    if (change.kind < Kind::Create || (change.kind == Kind::Create) != change.parents.empty() ||
        !std::ranges::all_of(change.people, protocol::isUserName, &GroupPerson::name))
        return false;
    const bool authorFirst = !change.people.empty() && change.people.front().account == change.author.account;
    const bool namesOne = change.people.size() == 1;
    switch (change.kind) {
    case Kind::Create: return authorFirst && (namesOne || change.isOld);
    case Kind::Add: return !change.people.empty();
    case Kind::Rename:
    case Kind::RestrictTimer:
    case Kind::ShareTimer: return change.people.empty();
    case Kind::Checkpoint:
    case Kind::Leave: return namesOne && authorFirst;
    case Kind::Remove: return namesOne && !authorFirst;
    case Kind::HandOver: return namesOne && (!change.isTakeover() || (authorFirst && change.epoch.term > 1));
    case Kind::Promote:
    case Kind::Demote: return namesOne;
    default: return true;
    }
}

Result<ParsedChange> parseChange(const crypto::Provider& crypto, const GroupChangesBody::Item& encoded) {
    const auto record = protocol::SignedRecord::split(encoded.record, MaxChangeSize);
    if (!record)
        return ErrorCode::Malformed;
    Reader reader(record->body);
    const auto number = [&] {
        return static_cast<qint64>(std::min<std::uint64_t>(reader.u64(), MaxJsonInteger));
    };
    GroupChange change;
    const std::uint8_t first = reader.u8();
    change.isOld = first != 0;
    change.kind = static_cast<Kind>(change.isOld ? first : reader.u8());
    change.group = reader.fixed<GroupId>();
    for (qsizetype left = reader.count(MaxGroupHeads); left > 0; --left)
        change.parents.push_back(reader.fixed<ChangeId>());
    change.author = {reader.fixed<protocol::AccountId>(), reader.u32()};
    change.lamport = number();
    change.time = WallTime(number());
    for (qsizetype left = reader.count(MaxGroupMembers); left > 0; --left)
        change.people.push_back({reader.fixed<protocol::AccountId>(), reader.text()});
    change.titleHash = reader.fixed<crypto::Digest>();
    change.authorDevices = reader.bytes().toByteArray();
    crypto::Digest rosterHash;
    if (change.isOld) {
        change.stamp = std::clamp<Stamp>(change.lamport, 1, FirstStamp - 1);
    } else {
        change.epoch = {number(), number()};
        change.stamp = number();
        change.previous = number();
        rosterHash = reader.fixed<crypto::Digest>();
        if (change.kind == Kind::HandOver)
            change.inPlaceOf = reader.fixed<protocol::AccountId>();
    }
    change.id = idOf(crypto, change, record->body);
    if (!reader.ok() || !hasItsShape(change) || !hasItsPlace(change))
        return ErrorCode::Malformed;

    change.encoded.record = encoded.record;
    const QString title = QString::fromUtf8(encoded.title.mid(TitleSalt::Size));
    if (change.setsTitle() && crypto.sha256({encoded.title}) == change.titleHash && isLabel(title)) {
        change.title = title;
        change.encoded.title = encoded.title;
    }
    if (change.isCheckpoint() && encoded.roster && encoded.roster->size() <= MaxRosterSize &&
        crypto.sha256({*encoded.roster}) == rosterHash)
        change.encoded.roster = encoded.roster;
    if (change.kind == Kind::HandOver)
        change.encoded.claim = encoded.claim;
    return ParsedChange{std::move(change), *record};
}

} // namespace

void GroupChange::sign(const crypto::Provider& crypto, const protocol::DeviceList& devices,
                       const crypto::RsaPrivateKey& deviceKey) {
    if (kind == Kind::Create || kind == Kind::Rename) {
        encoded.title = crypto.randomId<TitleSalt>().toByteArray() + title.toUtf8();
        titleHash = crypto.sha256({encoded.title});
    }
    // The salt keeps a newcomer from guessing at a roster that is withheld.
    if (encoded.roster)
        encoded.roster->append(crypto.randomId<TitleSalt>().toByteArray());
    Writer writer;
    writer.u8(0).u8(static_cast<std::uint8_t>(kind)).raw(group).count(parents.size());
    for (const ChangeId& parent : parents)
        writer.raw(parent);
    writer.raw(author.account).u32(author.device).u64(lamport).u64(time.count()).count(people.size());
    for (const GroupPerson& person : people)
        writer.raw(person.account).text(person.name);
    writer.raw(titleHash).bytes(devices.encoded).u64(epoch.term).u64(epoch.stamp).u64(stamp).u64(previous);
    writer.raw(crypto.sha256({encoded.roster.value_or(QByteArray())}));
    const QByteArray body = writer.raw(kind == Kind::HandOver ? inPlaceOf.view() : ByteView()).take();
    id = idOf(crypto, *this, body);
    authorDevices = devices.encoded;
    encoded.record = protocol::SignedRecord::sign(deviceKey, GroupChangeLabel, body);
    if (kind == Kind::HandOver)
        encoded.claim = claimOf(crypto, *this).sign(devices, deviceKey);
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
    GroupChange& change = parsed->change;
    if (const auto verified = protocol::verifySigner(crypto, parsed->record, GroupChangeLabel,
                                                     change.authorDevices, change.author);
        !verified)
        return verified.error();
    if (change.kind == Kind::HandOver) {
        const auto claim = protocol::SlotClaim::verify(crypto, encoded.claim.value_or(QByteArray()));
        if (!claim || *claim != claimOf(crypto, change))
            return ErrorCode::BadSignature;
    }
    return std::move(change);
}

bool GroupChange::concerns(const protocol::AccountId& account) const {
    return std::ranges::find(people, account, &GroupPerson::account) != people.end();
}

bool GroupChange::seats(const protocol::AccountId& account) const {
    if (!isCheckpoint())
        return kind <= Kind::Add && concerns(account);
    const auto listed = roster();
    return listed && listed->find(account) != nullptr;
}

std::optional<Roster> GroupChange::roster() const {
    auto roster = encoded.roster ? Roster::decode(*encoded.roster) : std::nullopt;
    if (!roster || roster->owner != people.front().account || !roster->isAdmin(roster->owner))
        return std::nullopt;
    // An owner must not be able to silence anyone beyond their own time.
    for (Seat& seat : roster->seats) {
        seat.since = std::min(seat.since, stamp);
        seat.adminSince = std::min(seat.adminSince, stamp);
        for (auto& [device, last] : seat.covered)
            last = std::min(last, stamp);
    }
    return roster;
}

crypto::Digest GroupChange::slotValue(const crypto::Provider& crypto) const {
    return claimOf(crypto, *this).value;
}

} // namespace sotto::e2ee
