#include "client/e2ee/agreement_steps.h"

namespace sotto::e2ee {

namespace {

TransportedSecret unwrap(const crypto::Provider& crypto, const PrekeySecrets& secrets, ByteView wrapped) {
    TransportedSecret substitute;
    crypto.hkdfSha256(crypto.sha256({wrapped}), secrets.signedPrekey.privateKey.view(),
                      "Sotto implicit rejection", substitute.writable());
    const auto unwrapped = secrets.transportKey->decrypt(wrapped, TransportLabel);
    const bool usable = unwrapped && unwrapped->size() == TransportedSecret::Size;
    return Reader(usable ? unwrapped->view() : substitute.view()).secret<TransportedSecret>();
}

} // namespace

QByteArray Transcript::classicalPart() const {
    Writer writer;
    writer.bytes("Sotto key agreement");
    writer.raw(initiator.account).u32(initiator.device).raw(responder.account).u32(responder.device);
    writer.raw(initiatorKey).raw(responderKey).raw(signedPrekey).bytes(oneTimePrekey);
    return writer.bytes(transportKey).bytes(handshake).take();
}

Result<SecretBytes> classicalInput(const crypto::Provider& crypto, const Exchanges& exchanges,
                                   const TransportedSecret& transported) {
    SecretBytes input(QByteArray(32, '\xff'));
    for (const auto& [ours, theirs] : exchanges) {
        const auto shared = crypto.x25519(*ours, theirs);
        if (!shared)
            return ErrorCode::BadKey;
        input.append(shared->view());
    }
    input.append(transported.view());
    return input;
}

Result<SecretBytes> respondClassically(const crypto::Provider& crypto, const LocalDevice& us,
                                       const RemoteDevice& them, const Handshake& handshake,
                                       const PrekeySecrets& secrets, Transcript& transcript) {
    const auto theirKey = crypto::X25519Public::from(them.record.keys.get(protocol::KeyType::X25519));
    if (!theirKey)
        return ErrorCode::BadKey;
    transcript = {{them.account, them.record.id},
                  us.address,
                  *theirKey,
                  us.key.publicKey,
                  secrets.signedPrekey.publicKey};
    transcript.transportKey = secrets.transportKey->publicDer();
    Exchanges exchanges{{&secrets.signedPrekey, *theirKey},
                        {&us.key, handshake.ephemeralKey},
                        {&secrets.signedPrekey, handshake.ephemeralKey}};
    if (secrets.oneTimePrekey) {
        exchanges.emplace_back(&*secrets.oneTimePrekey, handshake.ephemeralKey);
        transcript.oneTimePrekey = secrets.oneTimePrekey->publicKey.toByteArray();
    }
    return classicalInput(crypto, exchanges, unwrap(crypto, secrets, handshake.wrappedSecret));
}

Agreement deriveKeys(const crypto::Provider& crypto, const SecretBytes& input,
                     const crypto::Digest& transcriptHash) {
    Secret<64, Agreement> keys;
    crypto.hkdfSha256(crypto::Digest{}, input.view(),
                      Writer().bytes("Sotto root key").raw(transcriptHash).take(), keys.writable());
    return {.channel = Reader(transcriptHash).fixed<ChannelId>(),
            .rootKey = RootKey(keys.span().first<32>()),
            .transientKey = TransientKey(keys.span().last<32>())};
}

} // namespace sotto::e2ee
