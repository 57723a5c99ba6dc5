// Anyone can sign anything, so these parsers also get bodies whose signature is good or goes unchecked.

#include "client/e2ee/group_excerpts.h"
#include "client/e2ee/recovery_secret.h"
#include "client/e2ee/room_keys.h"
#include "common/protocol/authority_change.h"
#include "common/protocol/directory_log.h"
#include "common/protocol/signed_prekey.h"
#include "common/protocol/signed_record.h"
#include "common/protocol/slot_claim.h"
#include "common/protocol/team_record.h"
#include "tests/fuzz/target.h"

namespace sotto::fuzz {
namespace {

using e2ee::GroupChange;
using namespace protocol;

/// The first byte of an input.
enum class RecordKind : std::uint8_t {
    Devices,
    PrekeyBody,
    GroupChanges,
    Roster,
    Team,
    Log,
    BackupRoot,
    Authority,
    Room
};

class Signer {
public:
    Signer() {
        DeviceRecord device{1};
        device.keys.set(KeyType::RsaSigning, m_key->publicDer()).set(KeyType::X25519, QByteArray(32, 'x'));
        m_list.devices = {device};
        m_list.sign(*m_key);
    }

    QByteArrayList seeds() const {
        DeviceList next = m_list.successor(provider());
        next.sign(*m_key);
        const QByteArray prekey = SignedPrekey{address(), Suite, m_list.devices[0].keys}.sign(*m_key);
        DeviceList linked = m_list.successor(provider());
        linked.keyChanges = {m_secret.consentTo(linked, "sealed")};
        DeviceList renewed = m_secret.replaceIdentity(linked, u"ana"_s, *m_key, *m_key)->list;
        renewed.devices = m_list.devices;
        renewed.sign(*m_key);
        const HashPath path(3);
        const EntryProof proof{LogHead{1, {5, {}}}.sign(m_authority), {}, path, {}, {path, path}};
        return {begin(RecordKind::Devices).raw(m_list.encoded).take(),
                begin(RecordKind::Devices).raw(renewed.encoded).take(),
                begin(RecordKind::Log).raw(proof.encode()).take(),
                begin(RecordKind::BackupRoot).raw(m_secret.backupKey(0).sealRoot(provider(), "root")).take(),
                begin(RecordKind::Authority).raw(AuthorityChange::sign(m_authority, {})).take(),
                begin(RecordKind::Devices).raw(next.encoded).take(),
                begin(RecordKind::PrekeyBody).raw(SignedRecord::split(prekey)->body).take(),
                groupHistory(),
                teamJoin(),
                roomHistory(),
                begin(RecordKind::Roster)
                    .raw(e2ee::Roster{{}, {{{address().account, u"ana"_s}, 1, 1, {{1, 2}}}}}.encode())
                    .take()};
    }

    void read(ByteView input) const {
        Reader reader(input);
        switch (static_cast<RecordKind>(reader.u8())) {
        case RecordKind::Devices: return readDevices(reader.rest().toByteArray());
        case RecordKind::PrekeyBody: return readPrekey(reader.rest());
        case RecordKind::GroupChanges: return readGroup(reader);
        case RecordKind::Team:
            std::ignore = TeamRecord::verify(provider(), reader.rest().toByteArray());
            return;
        case RecordKind::Room: return readRoom(reader);
        case RecordKind::Roster: return readRoster(reader.rest());
        case RecordKind::Log: return readProof(reader.rest());
        case RecordKind::BackupRoot: std::ignore = m_secret.openRoot(reader.rest()); return;
        case RecordKind::Authority: std::ignore = AuthorityChange::verify(reader.rest()); return;
        }
    }

private:
    static Writer begin(RecordKind kind) { return std::move(Writer().u8(static_cast<std::uint8_t>(kind))); }
    DeviceAddress address() const { return {m_list.account(provider()), 1}; }

    QByteArray teamJoin() const {
        TeamRecord join{.kind = TeamRecord::Kind::Join,
                        .subject = address().account,
                        .name = u"ana"_s,
                        .author = address()};
        join.prove(provider(), {});
        join.sign(provider(), m_list, *m_key);
        return begin(RecordKind::Team).raw(join.encoded).take();
    }

    QByteArray groupHistory() const {
        const e2ee::GroupPerson ana{address().account, u"ana"_s};
        const e2ee::GroupPerson ben{provider().randomId<AccountId>(), u"ben"_s};
        Writer writer = begin(RecordKind::GroupChanges);
        e2ee::GroupLog log;
        using enum GroupChange::Kind;
        for (GroupChange change : {GroupChange{Create, {ana, ben}, u"Desk"_s},
                                   {Promote, {ben}},
                                   {Checkpoint, {ana}},
                                   {HandOver, {ben}},
                                   {Leave, {ana}}}) {
            change.author = address();
            log.place(change);
            change.sign(provider(), m_list, *m_key);
            const e2ee::GroupChangesBody::Item& item = log.add(change).encoded;
            writer.bytes(item.record).bytes(item.title);
            writer.bytes(item.roster.value_or(QByteArray())).bytes(item.claim.value_or(QByteArray()));
        }
        return writer.take();
    }

    QByteArray roomHistory() const {
        const auto ben = provider().randomId<AccountId>();
        Writer writer = begin(RecordKind::Room);
        RoomEntry entry{.room = roomIdOf(provider(), address().account, {}), .author = address()};
        using enum RoomEntry::Kind;
        for (const RoomEntry::Kind kind : {Create, Add, Promote, Key, HandOver, Configure, Leave, Post}) {
            entry.kind = kind;
            ++entry.lamport;
            entry.people.assign(kind == Add || kind == Promote || kind == HandOver ? 1 : 0, ben);
            entry.parents.assign(kind == Create || kind == Post ? 0 : 1, entry.id);
            entry.finish(provider());
            writer.bytes(entry.header);
        }
        return writer.take();
    }

    static void readRoom(Reader& reader) {
        std::optional<e2ee::RoomLog> log;
        for (qint64 place = 1; reader.remaining() > 0; ++place) {
            auto entry = RoomEntry::parse(provider(), reader.bytes());
            if (!entry)
                continue;
            entry->place = place;
            if (!log)
                log.emplace(entry->room, std::make_shared<e2ee::TeamFacts>());
            if (entry->isChange())
                log->add(*entry);
            else
                std::ignore = log->allows(*entry);
            std::ignore = e2ee::RoomKeys(provider()).unwrap(*log, nullptr);
            const e2ee::Roster& roster = log->state().roster;
            expect(roster.find(roster.owner) == nullptr || roster.isAdmin(roster.owner),
                   "an owner is an admin");
        }
    }

    void readDevices(const QByteArray& record) const {
        const auto list = DeviceList::parse(record);
        expect(list || !DeviceList::verify(provider(), record), "what does not parse does not verify");
        if (!list)
            return;
        std::ignore = DeviceList::verify(provider(), record);
        std::ignore = list->checkFollows(provider(), m_list);
        std::ignore = m_list.checkFollows(provider(), *list);
        expect(list->find(list->primary) != nullptr && std::ssize(list->devices) <= MaxDevices,
               "a list holds its primary, within the limit");
        expect(static_cast<bool>(list->checkFollows(provider(), *list)), "a list follows itself");
    }

    void readProof(ByteView encoded) const {
        const auto proof = EntryProof::parse(encoded);
        const auto head = proof ? LogHead::parse(proof->head) : std::nullopt;
        if (!proof || !head)
            return;
        std::ignore = LogHead::verify(m_authority.certificate(), proof->head);
        std::ignore = head->tree.extends(provider(), {head->teamSize, head->team}, proof->inclusion);
        expect(!proof->shows(provider(), head->tree, {LogEntry::Kind::Devices, u"ana"_s}),
               "a made-up proof shows nothing");
    }

    void readPrekey(ByteView body) const {
        const QByteArray record = SignedRecord::sign(*m_key, "Sotto signed prekey", body);
        const auto prekey = SignedPrekey::verify(provider(), record, address().account, m_list.devices[0]);
        expect(!prekey || prekey->owner == address(), "a prekey is its signer's own");
    }

    static void readRoster(ByteView encoded) {
        const auto roster = e2ee::Roster::decode(encoded);
        expect(!roster || e2ee::Roster::decode(roster->encode()), "a roster that was read can be written");
    }

    static void readGroup(Reader& reader) {
        e2ee::GroupLog log;
        const auto next = [&reader] { return reader.bytes().toByteArray(); };
        while (reader.remaining() > 0) {
            const e2ee::GroupChangesBody::Item item{next(), next(), next(), next()};
            std::ignore = SlotClaim::verify(provider(), item.claim.value_or(QByteArray()));
            auto change = GroupChange::parse(provider(), item);
            if (!change || log.find(change->id) != nullptr || !log.check(*change))
                continue;
            std::ignore = GroupChange::verify(provider(), item);
            const AccountId author = log.add(*std::move(change)).author.account;
            std::ignore = itemsOf(log, changesForOutsider(log, author));
        }
        const e2ee::Roster& roster = log.state().roster();
        expect(roster.find(roster.owner) == nullptr || roster.isAdmin(roster.owner), "an owner is an admin");
        expect(log.holdsAll(log.state().heads()), "the heads are in the log");
    }

    std::unique_ptr<crypto::RsaPrivateKey> m_key = provider().generateRsa(RsaBits);
    DeviceList m_list;
    crypto::CertificateAuthority m_authority = crypto::CertificateAuthority::create();
    e2ee::RecoverySecret m_secret{provider(), {}};
};

} // namespace

Target recordsTarget() {
    const auto signer = std::make_shared<const Signer>();
    return {signer->seeds(), [signer](ByteView input) { signer->read(input); }};
}

} // namespace sotto::fuzz
