#include "client/core/model/prekey_ring.h"

#include "client/core/model/limits.h"
#include "client/core/model/recovery_keys.h"
#include "client/core/model/team_log.h"
#include "client/e2ee/key_pair_encoding.h"

namespace sotto::core {

namespace {

using store::PrekeyKind;

constexpr QLatin1StringView PrekeyDateSetting("prekey date");

/// It never goes back with the clock, or those who have heard from this device would refuse its keys as
/// stale.
WallTime nextDate(store::Transaction<store::SettingStore> tx, const Context& context) {
    const WallTime last(Reader(tx.settings().get(PrekeyDateSetting).view()).u64());
    const WallTime date = std::max(last, context.clock.now());
    tx.settings().set(PrekeyDateSetting, Writer().u64(date.count()).take());
    return date;
}

protocol::SignedPrekey prekeyOf(const Context& context, WallTime date, const crypto::X25519KeyPair& pair,
                                const crypto::KemKeyPair& kem) {
    protocol::SignedPrekey prekey{.owner = context.account.address, .made = date};
    prekey.keys.set(protocol::KeyType::X25519, pair.publicKey)
        .set(protocol::KeyType::MlKem768, kem.publicKey);
    return prekey;
}

/// A prekey of Sotto 0.1 has none.
std::optional<crypto::KemSeed> readKemSeed(Reader& reader) {
    return reader.remaining() > 0 ? std::optional(reader.secret<crypto::KemSeed>()) : std::nullopt;
}

} // namespace

void PrekeyRing::addSigned(Tx tx, const crypto::RsaPrivateKey& transportKey) {
    const crypto::X25519KeyPair pair = m_context.crypto.generateX25519();
    const crypto::KemKeyPair kem = m_context.crypto.generateKem();
    protocol::SignedPrekey prekey = prekeyOf(m_context, nextDate(tx, m_context), pair, kem);
    prekey.keys.set(protocol::KeyType::RsaTransport, transportKey.publicDer());

    SecretWriter writer;
    writer.bytes(prekey.sign(*m_context.account.signer(m_context.crypto)));
    e2ee::writeKeyPair(writer, pair);
    writer.bytes(transportKey.privateDer().view()).raw(kem.seed.view());
    tx.prekeys().add(PrekeyKind::Signed, e2ee::prekeyId(pair.publicKey), writer.take().view(),
                     m_context.today());
}

QByteArray PrekeyRing::signedRecord(Tx tx) {
    return Reader(tx.prekeys().newestSigned().secrets.view()).bytes().toByteArray();
}

bool PrekeyRing::signedIsOld(Tx tx) {
    const store::StoredPrekey newest = tx.prekeys().newestSigned();
    Reader reader(newest.secrets.view());
    reader.bytes(); // the public record
    e2ee::readKeyPair(reader);
    reader.bytes(); // the transport key
    // One that a wrong clock dated in the future would otherwise serve for ever.
    return !readKemSeed(reader) || std::abs(m_context.today() - newest.made) >= SignedPrekeyDays;
}

std::vector<QByteArray> PrekeyRing::addOneTime(Tx tx, int count) {
    const auto signer = m_context.account.signer(m_context.crypto);
    const WallTime date = nextDate(tx, m_context);
    std::vector<QByteArray> records;
    for (int made = 0; made < count; ++made) {
        const crypto::X25519KeyPair pair = m_context.crypto.generateX25519();
        const crypto::KemKeyPair kem = m_context.crypto.generateKem();
        SecretWriter writer;
        e2ee::writeKeyPair(writer, pair);
        tx.prekeys().add(PrekeyKind::OneTime, e2ee::prekeyId(pair.publicKey),
                         writer.raw(kem.seed.view()).take().view(), m_context.today());
        records.push_back(
            prekeyOf(m_context, date, pair, kem).sign(*signer, protocol::SignedPrekey::Use::OneTime));
    }
    tx.prekeys().keepNewestOneTime(MaxUnusedPrekeys);
    return records;
}

Result<e2ee::PrekeySecrets> PrekeyRing::secretsFor(Tx tx, const e2ee::Handshake& handshake) {
    const auto signedPrekey = tx.prekeys().find(PrekeyKind::Signed, handshake.signedPrekey);
    if (!signedPrekey)
        return ErrorCode::MissingPrekey;
    Reader reader(signedPrekey->secrets.view());
    reader.bytes(); // the public record
    e2ee::PrekeySecrets secrets;
    secrets.signedPrekey = e2ee::readKeyPair(reader);
    secrets.transportKey = store::soundValue(m_context.crypto.rsaPrivateKey(reader.bytes()));
    secrets.kemSeed = readKemSeed(reader);

    if (handshake.oneTimePrekey) {
        const auto oneTime = tx.prekeys().find(PrekeyKind::OneTime, *handshake.oneTimePrekey);
        if (!oneTime)
            return ErrorCode::MissingPrekey;
        Reader pair(oneTime->secrets.view());
        secrets.oneTimePrekey = e2ee::readKeyPair(pair);
        auto seed = readKemSeed(pair);
        if (seed.has_value() != secrets.kemSeed.has_value())
            return ErrorCode::MissingPrekey;
        secrets.kemSeed = std::move(seed);
    }
    return secrets;
}

void PrekeyRing::consume(Tx tx, const e2ee::Handshake& handshake) {
    if (handshake.oneTimePrekey)
        tx.prekeys().removeOneTime(*handshake.oneTimePrekey);
}

protocol::JoinRequest PrekeyRing::joinRequest(Tx tx, const std::optional<protocol::InviteToken>& token) {
    const Account& account = m_context.account;
    protocol::JoinRequest join{
        account.name,     token, m_context.self(tx).devices.encoded, account.address.device,
        signedRecord(tx), {}};
    join.guest = TeamStatus::load(tx).isGuest;
    if (const auto keys = RecoveryKeys::load(tx, m_context))
        join.sealedIdentity = keys->sealedIdentity;
    join.prove(*account.signer(m_context.crypto), m_context.crypto.sha256({account.authority}));
    return join;
}

} // namespace sotto::core
