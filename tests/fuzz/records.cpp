// Anyone can sign anything, so these parsers also get bodies whose signature is good or goes unchecked.

#include "client/e2ee/group_log.h"
#include "common/protocol/signed_prekey.h"
#include "common/protocol/signed_record.h"
#include "tests/fuzz/target.h"

namespace sotto::fuzz {
namespace {

using e2ee::GroupChange;
using namespace protocol;

/// The first byte of an input.
enum class RecordKind : std::uint8_t { Devices, PrekeyBody, GroupChanges };

class Signer {
public:
    Signer() {
        DeviceRecord device{1, {SuiteX25519Rsa}, {u"a feature"_s}};
        device.keys.set(KeyType::RsaSigning, m_key->publicDer()).set(KeyType::X25519, QByteArray(32, 'x'));
        m_list.devices = {device};
        m_list.sign(*m_key);
    }

    QByteArrayList seeds() const {
        DeviceList next = m_list.successor(provider());
        next.sign(*m_key);
        const QByteArray prekey =
            SignedPrekey{address(), SuiteX25519Rsa, m_list.devices[0].keys}.sign(*m_key);
        return {begin(RecordKind::Devices).raw(m_list.encoded).take(),
                begin(RecordKind::Devices).raw(next.encoded).take(),
                begin(RecordKind::PrekeyBody).raw(SignedRecord::split(prekey)->body).take(), groupHistory()};
    }

    void read(ByteView input) const {
        Reader reader(input);
        switch (static_cast<RecordKind>(reader.u8())) {
        case RecordKind::Devices: return readDevices(reader.rest().toByteArray());
        case RecordKind::PrekeyBody: return readPrekey(reader.rest());
        case RecordKind::GroupChanges: return readGroup(reader);
        }
    }

private:
    static Writer begin(RecordKind kind) { return std::move(Writer().u8(static_cast<std::uint8_t>(kind))); }
    DeviceAddress address() const { return {m_list.account(provider()), 1}; }

    QByteArray groupHistory() const {
        const e2ee::GroupPerson ana{address().account, u"ana"_s};
        const e2ee::GroupPerson ben{provider().randomId<AccountId>(), u"ben"_s};
        GroupChange create{GroupChange::Kind::Create, {ana, ben}, u"Desk"_s, {}, {}, address()};
        create.sign(provider(), m_list, *m_key);
        Writer writer = begin(RecordKind::GroupChanges);
        writer.bytes(create.encoded.record).bytes(create.encoded.title);
        for (const auto kind : {GroupChange::Kind::Promote, GroupChange::Kind::Remove}) {
            GroupChange change{kind, {ben}, {}, create.id, {create.id}, address()};
            change.sign(provider(), m_list, *m_key);
            writer.bytes(change.encoded.record).bytes(change.encoded.title);
        }
        return writer.take();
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

    void readPrekey(ByteView body) const {
        const QByteArray record = SignedRecord::sign(*m_key, "Sotto signed prekey", body);
        const auto prekey = SignedPrekey::verify(provider(), record, address().account, m_list.devices[0]);
        expect(!prekey || prekey->owner == address(), "a prekey is its signer's own");
    }

    static void readGroup(Reader& reader) {
        e2ee::GroupLog log;
        while (reader.remaining() > 0) {
            const e2ee::GroupChangesBody::Item item{reader.bytes().toByteArray(),
                                                    reader.bytes().toByteArray()};
            if (auto change = GroupChange::parse(provider(), item)) {
                std::ignore = GroupChange::verify(provider(), item);
                std::ignore = log.add(*std::move(change));
            }
        }
        const auto& members = log.state().members;
        expect(members.empty() ||
                   std::ranges::any_of(members, [](const auto& one) { return one.adminBy.has_value(); }),
               "a group with members has an admin");
    }

    std::unique_ptr<crypto::RsaPrivateKey> m_key = provider().generateRsa(RsaBits);
    DeviceList m_list;
};

} // namespace

Target recordsTarget() {
    const auto signer = std::make_shared<const Signer>();
    return {signer->seeds(), [signer](ByteView input) { signer->read(input); }};
}

} // namespace sotto::fuzz
