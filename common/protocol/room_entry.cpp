#include "common/protocol/room_entry.h"

#include "common/base/encoding.h"
#include "common/protocol/json.h"
#include "common/protocol/signed_record.h"

#include <QJsonArray>

namespace sotto::protocol {
namespace {

constexpr ByteView RoomIdMark("Sot2room");
constexpr qsizetype MaxExtraSize = 2048;
constexpr std::chrono::seconds LongestRoomLifetime = std::chrono::days(366);
constexpr std::size_t MostSignersKept = 1000;

RoomId markedAsRoom(const crypto::Digest& hash) {
    RoomId id{hash.bytes};
    std::ranges::copy(RoomIdMark, id.bytes.end() - RoomIdMark.size());
    return id;
}

/// As a signed record with the entry's id for a body.
QByteArray signedBytesOf(const RoomEntry& entry) {
    return Writer().bytes("Sotto room entry").bytes(entry.id).take();
}

bool namesWhomItMust(const RoomEntry& entry) {
    using enum RoomEntry::Kind;
    switch (entry.kind) {
    case Add: return !entry.people.empty();
    case Erase:
    case Remove:
    case Dismiss:
    case Promote:
    case Demote:
    case HandOver:
    case Invite:
    case Wrap: return entry.people.size() == 1;
    default: return entry.people.empty() || entry.kind > Wrap;
    }
}

} // namespace

RoomId roomIdOf(const crypto::Provider& crypto, const AccountId& creator, const MessageId& nonce) {
    return markedAsRoom(crypto.sha256({"Sotto room", creator, nonce}));
}

RoomId keyRoomOf(const crypto::Provider& crypto, ByteView team) {
    return markedAsRoom(crypto.sha256({"Sotto key room", team}));
}

bool isRoomId(const ChangeId& id) {
    return id.view().endsWith(RoomIdMark);
}

QByteArray RoomEntry::markOf(const EntryId& id, WallTime storedAt) {
    return Writer().raw(id).u64(storedAt.count()).take();
}

void RoomEntry::finish(const crypto::Provider& crypto) {
    bodyHash = body.isEmpty() ? crypto::Digest() : crypto.sha256({body});
    Writer writer(384);
    writer.u8(static_cast<std::uint8_t>(kind)).raw(room).raw(author.account).u32(author.device).raw(signer);
    writer.raw(message).raw(target).u64(lamport).u64(time.count()).u64(lifetime.count());
    writer.raw(previous.id).u64(previous.place).raw(seen.id).u64(seen.place).raw(key).raw(bodyHash);
    writer.count(people.size());
    for (const AccountId& account : people)
        writer.raw(account);
    writer.count(parents.size());
    for (const EntryId& parent : parents)
        writer.raw(parent);
    header = writer.u8(flags).bytes(extra).take();
    id = {crypto.sha256({header}).bytes};
}

void RoomEntry::sign(const crypto::RsaPrivateKey& deviceKey) {
    signature = deviceKey.sign(signedBytesOf(*this));
}

std::optional<RoomEntry> RoomEntry::parse(const crypto::Provider& crypto, ByteView header) {
    Reader reader(header);
    const auto number = [&] {
        return static_cast<qint64>(std::min<std::uint64_t>(reader.u64(), MaxJsonInteger));
    };
    RoomEntry entry{static_cast<Kind>(reader.u8()),
                    reader.fixed<RoomId>(),
                    {reader.fixed<AccountId>(), reader.u32()},
                    reader.fixed<crypto::Digest>(),
                    reader.fixed<MessageId>(),
                    reader.fixed<MessageId>(),
                    number(),
                    WallTime(number()),
                    std::min(std::chrono::seconds(number()), LongestRoomLifetime),
                    {reader.fixed<EntryId>(), number()},
                    {reader.fixed<EntryId>(), number()},
                    reader.fixed<crypto::Digest>(),
                    reader.fixed<crypto::Digest>()};
    for (qsizetype left = reader.count(MaxAddedToRoom); left > 0; --left)
        entry.people.push_back(reader.fixed<AccountId>());
    for (qsizetype left = reader.count(MaxRoomParents); left > 0; --left)
        entry.parents.push_back(reader.fixed<EntryId>());
    entry.flags = reader.u8();
    entry.extra = reader.bytes().toByteArray();
    const bool isNamedAfterIt =
        entry.kind != Kind::Create || entry.room == roomIdOf(crypto, entry.author.account, entry.message);
    if (!reader.ok() || entry.extra.size() + reader.remaining() > MaxExtraSize || entry.lamport == 0 ||
        entry.lamport == MaxJsonInteger || !namesWhomItMust(entry) || !isNamedAfterIt)
        return std::nullopt;
    entry.header = header.toByteArray();
    entry.id = {crypto.sha256({header}).bytes};
    return entry;
}

QJsonObject RoomPage::toJson() const {
    Writer writer;
    for (const RoomEntry& entry : entries)
        writer.u64(entry.place)
            .u64(entry.storedAt.count())
            .bytes(entry.header)
            .bytes(entry.body)
            .bytes(entry.signature);
    QJsonArray lists;
    for (const Signer& signer : signers)
        lists.append(QJsonObject{{u"device_list"_s, toBase64(signer.deviceList)}, {u"name"_s, signer.name}});
    return {{u"entries"_s, toBase64(writer.take())}, {u"signers"_s, lists}};
}

std::optional<RoomPage> RoomPage::fromJson(const crypto::Provider& crypto, const QJsonObject& json) {
    RoomPage page;
    const QByteArray bytes = fromBase64(json["entries"_L1]);
    Reader reader(bytes);
    while (reader.remaining() > 0) {
        const auto place = static_cast<qint64>(reader.u64() % MaxJsonInteger);
        const WallTime storedAt(reader.u64() % MaxJsonInteger);
        auto entry = RoomEntry::parse(crypto, reader.bytes());
        const ByteView body = reader.bytes();
        const ByteView signature = reader.bytes();
        if (!entry || body.size() > MaxRoomBodySize)
            continue;
        entry->place = place;
        entry->storedAt = storedAt;
        entry->signature = signature.toByteArray();
        if (!body.isEmpty() && crypto.sha256({body}) == entry->bodyHash)
            entry->body = body.toByteArray();
        page.entries.push_back(std::move(*entry));
    }
    for (const auto& signer : json["signers"_L1].toArray())
        page.signers.push_back({fromBase64(signer.toObject().value("device_list"_L1)),
                                signer.toObject().value("name"_L1).toString()});
    return reader.ok() ? std::optional(std::move(page)) : std::nullopt;
}

std::optional<crypto::Digest> RoomSigners::add(const QByteArray& deviceList) {
    const crypto::Digest hash = m_crypto.sha256({deviceList});
    if (has(hash))
        return hash;
    auto list = DeviceList::verify(m_crypto, deviceList);
    if (!list)
        return std::nullopt;
    const AccountId account = list->account(m_crypto);
    m_lists.emplace(hash, Signer{account, std::move(*list)});
    return hash;
}

void RoomSigners::forgetIfMany() {
    if (m_lists.size() > MostSignersKept)
        m_lists.clear();
}

bool RoomSigners::isSigned(const RoomEntry& entry) {
    const auto signer = m_lists.find(entry.signer);
    if (signer == m_lists.end() || signer->second.account != entry.author.account)
        return false;
    const DeviceRecord* device = signer->second.list.find(entry.author.device);
    if (device == nullptr)
        return false;
    std::unique_ptr<crypto::RsaPublicKey>& key = signer->second.keys[device->id];
    if (auto loaded =
            key ? ErrorCode::BadKey : loadPublicKey(m_crypto, device->keys.get(KeyType::RsaSigning)))
        key = std::move(*loaded);
    return key && key->verify(signedBytesOf(entry), entry.signature);
}

std::vector<bool> RoomSigners::authenticate(const RoomEntries& entries) {
    std::vector<bool> authentic(entries.size());
    for (std::size_t index = entries.size(); index-- > 0;) {
        const RoomEntry& entry = entries[index];
        if (!entry.signature.isEmpty()) {
            authentic[index] = isSigned(entry);
        } else if (index + 1 < entries.size() && authentic[index + 1] && !entry.isChange()) {
            const RoomEntry& next = entries[index + 1];
            authentic[index] = !next.isChange() && next.previous.id == entry.id &&
                               next.author == entry.author && next.signer == entry.signer;
        }
    }
    return authentic;
}

} // namespace sotto::protocol
