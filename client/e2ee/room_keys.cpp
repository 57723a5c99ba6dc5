#include "client/e2ee/room_keys.h"

#include "client/e2ee/padding.h"
#include "common/crypto/ml_kem.h"

namespace sotto::e2ee {
namespace {

QByteArray bindingOf(const RoomEntry& entry) {
    return Writer()
        .u8(static_cast<std::uint8_t>(entry.kind))
        .raw(entry.room)
        .raw(entry.author.account)
        .raw(entry.message)
        .take();
}

template <typename Key>
Key fromInvite(const crypto::Provider& crypto, const protocol::InviteToken& secret, ByteView purpose) {
    Key key;
    crypto.hkdfSha256({}, secret, purpose, key.writable());
    return key;
}

crypto::X25519KeyPair agreementKeyOf(const crypto::Provider& crypto, const protocol::InviteToken& secret) {
    return crypto.x25519From(fromInvite<crypto::X25519Private>(crypto, secret, "Sotto invite x25519"));
}

crypto::KemSeed kemKeyOf(const crypto::Provider& crypto, const protocol::InviteToken& secret) {
    return fromInvite<crypto::KemSeed>(crypto, secret, "Sotto invite ml-kem");
}

crypto::GcmUtils inviteSealer(const crypto::Provider& crypto, const crypto::X25519Shared& agreed,
                              const crypto::KemSecret& capsuled) {
    RoomKey key;
    crypto.hkdfSha256({}, SecretWriter().raw(agreed.view()).raw(capsuled.view()).take().view(),
                      "Sotto invite wrap", key.writable());
    crypto::GcmUtils sealer(crypto, crypto::Workload::Messages);
    sealer.setKey(key.span());
    return sealer;
}

} // namespace

RoomKeys::Ids RoomKeys::add(ByteView keys) {
    Ids added;
    for (Reader reader(keys); reader.remaining() >= RoomKey::Size;) {
        auto key = reader.secret<RoomKey>();
        const crypto::Digest id = idOf(key.view());
        if (m_keys.try_emplace(id, std::move(key)).second)
            added.push_back(id);
    }
    return added;
}

crypto::Digest RoomKeys::generate() {
    RoomKey key;
    m_crypto->random(key.writable());
    add(key.view());
    return idOf(key.view());
}

SecretBytes RoomKeys::encode() const {
    SecretWriter writer;
    for (const auto& [id, key] : m_keys)
        writer.raw(key.view());
    return writer.take();
}

bool RoomKeys::use(const crypto::Digest& id) {
    if (m_inUse == id)
        return true;
    const auto key = m_keys.find(id);
    if (key == m_keys.end())
        return false;
    m_gcm.setKey(key->second.span());
    m_inUse = id;
    return true;
}

void RoomKeys::seal(RoomEntry& entry, ByteView plaintext) {
    if (use(entry.key))
        entry.body = entry.kind == RoomEntry::Kind::Key
                         ? m_gcm.encryptAndTag(plaintext, bindingOf(entry))
                         : m_gcm.encryptAndTag(padded(plaintext).view(), bindingOf(entry));
}

std::optional<SecretBytes> RoomKeys::open(const RoomEntry& entry) {
    auto plaintext = use(entry.key) ? m_gcm.decryptAndVerify(entry.body, bindingOf(entry)) : std::nullopt;
    if (plaintext && entry.kind != RoomEntry::Kind::Key)
        removePadding(*plaintext);
    return plaintext;
}

RoomKeys::Ids RoomKeys::unwrap(const RoomLog& log, RoomKeys* team) {
    Ids added;
    const auto take = [&](const std::optional<SecretBytes>& keys) {
        for (Reader reader(keys ? keys->view() : ByteView()); reader.remaining() >= RoomKey::Size;) {
            if (const ByteView key = reader.raw(RoomKey::Size); log.hasKey(idOf(key)))
                std::ranges::copy(add(key), std::back_inserter(added));
        }
    };
    const std::vector<const RoomEntry*>& changes = log.keyChanges();
    if (std::ranges::all_of(changes, [this](const RoomEntry* change) { return has(change->key); }))
        return added;
    // A key wraps only older ones.
    for (const RoomEntry* change : changes) {
        if (!has(change->key) && team != nullptr && team->use(teamKeyOf(*change)))
            take(team->m_gcm.decryptAndVerify(ByteView(change->extra).sliced(crypto::Digest::Size),
                                              change->room));
        if (change->kind == RoomEntry::Kind::Key)
            take(open(*change));
    }
    return added;
}

SecretBytes RoomKeys::roots(const RoomLog& log) {
    SecretWriter writer;
    QSet<crypto::Digest> reached;
    for (const RoomEntry* change : log.keyChanges()) {
        if (!has(change->key))
            continue;
        if (!reached.contains(change->key))
            writer.raw(m_keys.at(change->key).view());
        reached.insert(change->key);
        const auto wrapped = change->kind == RoomEntry::Kind::Key ? open(*change) : std::nullopt;
        for (Reader reader(wrapped ? wrapped->view() : ByteView()); reader.remaining() >= RoomKey::Size;)
            reached.insert(idOf(reader.raw(RoomKey::Size)));
    }
    return writer.take();
}

QByteArray RoomKeys::wrap(const crypto::Digest& id, const RoomId& room, const SecretBytes& key) {
    return use(id) ? QByteArray(id.toByteArray() + m_gcm.encryptAndTag(key.view(), room)) : QByteArray();
}

crypto::Digest teamKeyOf(const RoomEntry& change) {
    return Reader(change.extra).fixed<crypto::Digest>();
}

QByteArray invitePublicKeys(const crypto::Provider& crypto, const protocol::InviteToken& secret) {
    return Writer()
        .raw(agreementKeyOf(crypto, secret).publicKey)
        .raw(crypto::mlkem::publicKeyOf(kemKeyOf(crypto, secret)))
        .take();
}

QByteArray wrapForInvite(const crypto::Provider& crypto, ByteView publicKeys, const SecretBytes& key) {
    Reader reader(publicKeys);
    const crypto::X25519KeyPair ephemeral = crypto.generateX25519();
    const auto agreed = crypto.x25519(ephemeral, reader.fixed<crypto::X25519Public>());
    const auto capsule = crypto.encapsulate(reader.rest());
    if (!agreed || !capsule)
        return {};
    const QByteArray header = Writer().raw(ephemeral.publicKey).raw(capsule->ciphertext).take();
    return header + inviteSealer(crypto, *agreed, capsule->secret).encryptAndTag(key.view(), header);
}

std::optional<SecretBytes> unwrapWithInvite(const crypto::Provider& crypto,
                                            const protocol::InviteToken& secret, ByteView wrap) {
    Reader reader(wrap);
    const auto agreed = crypto.x25519(agreementKeyOf(crypto, secret), reader.fixed<crypto::X25519Public>());
    const auto capsuled =
        crypto::mlkem::decapsulate(kemKeyOf(crypto, secret).view(), reader.raw(crypto::KemCiphertextSize));
    if (!agreed || !capsuled)
        return std::nullopt;
    const ByteView header = wrap.chopped(reader.remaining());
    return inviteSealer(crypto, *agreed, *capsuled).decryptAndVerify(reader.rest(), header);
}

} // namespace sotto::e2ee
