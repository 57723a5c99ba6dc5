#include "client/e2ee/recovery_secret.h"

#include "common/crypto/gcm_utils.h"
#include "common/crypto/ml_kem.h"
#include "common/protocol/signed_record.h"

namespace sotto::e2ee {
namespace {

using RecoverySealKey = Secret<32, struct RecoverySealRole>;

crypto::GcmUtils sealerWith(const crypto::Provider& crypto, const RecoverySealKey& key) {
    crypto::GcmUtils sealer(crypto, crypto::Workload::Bulk);
    sealer.setKey(key.span());
    return sealer;
}

/// The backup key's secret goes in, so that the server cannot write a backup.
crypto::GcmUtils rootSealer(const crypto::Provider& crypto, const BackupKey& writer,
                            const crypto::X25519Shared& agreed, const crypto::KemSecret& capsuled) {
    RecoverySealKey key;
    crypto.hkdfSha256(writer.secret.view(),
                      SecretWriter().raw(agreed.view()).raw(capsuled.view()).take().view(),
                      "Sotto backup root", key.writable());
    return sealerWith(crypto, key);
}

} // namespace

SecretBytes BackupKey::encode() const {
    return SecretWriter().u32(generation).raw(secret.view()).raw(agreementKey).bytes(kemKey).take();
}

std::optional<BackupKey> BackupKey::parse(ByteView encoded) {
    Reader reader(encoded);
    BackupKey key{reader.u32(), reader.secret<decltype(secret)>(), reader.fixed<crypto::X25519Public>(),
                  reader.bytes().toByteArray()};
    return reader.ok() ? std::optional(std::move(key)) : std::nullopt;
}

QByteArray BackupKey::sealRoot(const crypto::Provider& crypto, ByteView root) const {
    const crypto::X25519KeyPair ephemeral = crypto.generateX25519();
    const auto agreed = crypto.x25519(ephemeral, agreementKey);
    const auto capsule = crypto.encapsulate(kemKey);
    if (!agreed || !capsule)
        return {};
    const QByteArray header =
        Writer().u32(generation).raw(ephemeral.publicKey).raw(capsule->ciphertext).take();
    return header + rootSealer(crypto, *this, *agreed, capsule->secret).encryptAndTag(root, header);
}

template <typename Key>
Key RecoverySecret::derive(ByteView purpose, std::uint32_t generation) const {
    Key key;
    m_crypto.hkdfSha256({}, m_token.view(),
                        Writer().raw("Sotto recovery ").raw(purpose).u32(generation).take(), key.writable());
    return key;
}

protocol::RecoveryKey RecoverySecret::publicKey() const {
    return crypto::ed25519::publicKeyOf(derive<crypto::ed25519::Seed>("signing"));
}

crypto::ed25519::Signature RecoverySecret::sign(ByteView statement) const {
    return crypto::ed25519::sign(derive<crypto::ed25519::Seed>("signing"), statement);
}

QByteArray RecoverySecret::seal(const Identity& identity) const {
    return sealerWith(m_crypto, derive<RecoverySealKey>("identity"))
        .encryptAndTag(SecretWriter().text(identity.name).bytes(identity.privateKey.view()).take().view(),
                       {});
}

std::optional<Identity> RecoverySecret::open(const protocol::DeviceList& list, ByteView sealed) const {
    if (list.recoveryKey() != publicKey() ||
        list.keyChanges.back().sealedIdentity != m_crypto.sha256({sealed}))
        return std::nullopt;
    const auto opened =
        sealerWith(m_crypto, derive<RecoverySealKey>("identity")).decryptAndVerify(sealed, {});
    Reader reader(opened ? opened->view() : ByteView());
    Identity identity{reader.text(), SecretBytes(reader.bytes())};
    return reader.ok() ? std::optional(std::move(identity)) : std::nullopt;
}

BackupKey RecoverySecret::backupKey(std::uint32_t generation) const {
    return {generation, derive<decltype(BackupKey::secret)>("backups", generation),
            m_crypto.x25519From(derive<crypto::X25519Private>("x25519")).publicKey,
            crypto::mlkem::publicKeyOf(derive<crypto::KemSeed>("ml-kem"))};
}

std::optional<SecretBytes> RecoverySecret::openRoot(ByteView sealed) const {
    Reader reader(sealed);
    const BackupKey writer = backupKey(reader.u32());
    const auto agreed = m_crypto.x25519(m_crypto.x25519From(derive<crypto::X25519Private>("x25519")),
                                        reader.fixed<crypto::X25519Public>());
    const auto capsuled = crypto::mlkem::decapsulate(derive<crypto::KemSeed>("ml-kem").view(),
                                                     reader.raw(crypto::KemCiphertextSize));
    if (!agreed || !capsuled)
        return std::nullopt;
    const ByteView header = sealed.chopped(reader.remaining());
    return rootSealer(m_crypto, writer, *agreed, *capsuled).decryptAndVerify(reader.rest(), header);
}

protocol::KeyChange RecoverySecret::consentTo(const protocol::DeviceList& list, ByteView sealedIdentity,
                                              const QByteArray& newIdentity) const {
    protocol::KeyChange change{newIdentity, publicKey(), m_crypto.sha256({sealedIdentity})};
    change.consent = sign(change.statement(list.beforeKeyChange(list.keyChanges.size())));
    return change;
}

void RecoverySecret::endorse(const protocol::DeviceList& list, protocol::KeyChange& change) const {
    change.endorsement = sign(change.statement(list.beforeKeyChange(list.keyChanges.size())));
}

Result<RecoverySecret::Succession> RecoverySecret::replaceIdentity(const protocol::DeviceList& list,
                                                                   const QString& name,
                                                                   const crypto::RsaPrivateKey& present,
                                                                   const crypto::RsaPrivateKey& next) const {
    if (list.generation() >= protocol::MaxGenerations ||
        std::ssize(list.keyChanges) >= protocol::MaxKeyChanges)
        return ErrorCode::TooManyKeyChanges;
    Succession succession{{.firstKey = list.firstKey, .keyChanges = list.keyChanges},
                          seal({name, next.privateDer()})};
    protocol::KeyChange change = consentTo(list, succession.sealedIdentity, next.publicDer());
    endorse(list, change);
    change.handover = protocol::SignedRecord::signatureOf(
        present, protocol::KeyHandoverLabel, change.statement(list.beforeKeyChange(list.keyChanges.size())));
    succession.list.keyChanges.push_back(std::move(change));
    succession.list.number = succession.list.nextDeviceId =
        succession.list.generation() * protocol::NumbersPerGeneration + 1;
    return succession;
}

} // namespace sotto::e2ee
