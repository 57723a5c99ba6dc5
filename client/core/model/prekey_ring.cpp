#include "client/core/model/prekey_ring.h"

#include "client/core/model/limits.h"
#include "client/e2ee/key_pair_encoding.h"

namespace sotto::core {

using store::PrekeyKind;

void PrekeyRing::addSigned(Tx tx, const crypto::RsaPrivateKey& transportKey) {
    const crypto::X25519KeyPair pair = m_context.crypto.generateX25519();
    protocol::SignedPrekey prekey{m_context.account.address, protocol::SuiteX25519Rsa, {}};
    prekey.keys.set(protocol::KeyType::X25519, pair.publicKey);
    prekey.keys.set(protocol::KeyType::RsaTransport, transportKey.publicDer());

    SecretWriter writer;
    writer.bytes(prekey.sign(*m_context.account.signer(m_context.crypto)));
    e2ee::writeKeyPair(writer, pair);
    writer.bytes(transportKey.privateDer().view());
    tx.prekeys().add(PrekeyKind::Signed, e2ee::prekeyId(pair.publicKey), writer.take().view(),
                     m_context.today());
}

QByteArray PrekeyRing::signedRecord(Tx tx) {
    return Reader(tx.prekeys().newestSigned().secrets.view()).bytes().toByteArray();
}

bool PrekeyRing::signedIsOld(Tx tx) {
    // One that a wrong clock dated in the future would otherwise serve for ever.
    return std::abs(m_context.today() - tx.prekeys().newestSigned().made) >= SignedPrekeyDays;
}

std::vector<QByteArray> PrekeyRing::addOneTime(Tx tx, int count) {
    std::vector<QByteArray> publicKeys;
    for (int made = 0; made < count; ++made) {
        const crypto::X25519KeyPair pair = m_context.crypto.generateX25519();
        SecretWriter writer;
        e2ee::writeKeyPair(writer, pair);
        tx.prekeys().add(PrekeyKind::OneTime, e2ee::prekeyId(pair.publicKey), writer.take().view(),
                         m_context.today());
        publicKeys.push_back(pair.publicKey.toByteArray());
    }
    tx.prekeys().keepNewestOneTime(MaxUnusedPrekeys);
    return publicKeys;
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

    if (handshake.oneTimePrekey) {
        const auto oneTime = tx.prekeys().find(PrekeyKind::OneTime, *handshake.oneTimePrekey);
        if (!oneTime)
            return ErrorCode::MissingPrekey;
        Reader pair(oneTime->secrets.view());
        secrets.oneTimePrekey = e2ee::readKeyPair(pair);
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
    join.prove(*account.signer(m_context.crypto), m_context.crypto.sha256({account.authority}));
    return join;
}

} // namespace sotto::core
