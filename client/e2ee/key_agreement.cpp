#include "client/e2ee/key_agreement.h"

#include "common/protocol/signed_record.h"

namespace sotto::e2ee {
namespace {

using crypto::X25519KeyPair;
using crypto::X25519Public;
using protocol::KeyType;
using TransportedSecret = Secret<32, struct TransportedSecretRole>;

constexpr ByteView TransportLabel("Sotto key transport");

/// All that is public about an agreement.
struct Transcript {
    protocol::DeviceAddress initiator;
    protocol::DeviceAddress responder;
    X25519Public initiatorKey;
    X25519Public responderKey;
    X25519Public signedPrekey;
    ByteView oneTimePrekey;
    ByteView transportKey;
    ByteView handshake;

    crypto::Digest hash(const crypto::Provider& crypto) const {
        Writer writer;
        writer.bytes("Sotto key agreement");
        writer.raw(initiator.account).u32(initiator.device).raw(responder.account).u32(responder.device);
        writer.raw(initiatorKey).raw(responderKey).raw(signedPrekey).bytes(oneTimePrekey);
        return crypto.sha256({writer.bytes(transportKey).bytes(handshake).take()});
    }
};

using Exchanges = std::vector<std::pair<const X25519KeyPair*, X25519Public>>;

Result<Agreement> agree(const crypto::Provider& crypto, const Transcript& transcript,
                        const Exchanges& exchanges, const TransportedSecret& transported) {
    SecretBytes input(QByteArray(32, '\xff'));
    for (const auto& [ours, theirs] : exchanges) {
        const auto shared = crypto.x25519(*ours, theirs);
        if (!shared)
            return ErrorCode::BadKey;
        input.append(shared->view());
    }
    input.append(transported.view());

    const crypto::Digest hash = transcript.hash(crypto);
    Agreement agreement;
    agreement.channel = Reader(hash).fixed<ChannelId>();
    agreement.firstRatchetKey.publicKey = transcript.signedPrekey;
    Secret<64, Agreement> keys;
    crypto.hkdfSha256(crypto::Digest{}, input.view(), Writer().bytes("Sotto root key").raw(hash).take(),
                      keys.writable());
    agreement.rootKey = RootKey(keys.span().first<32>());
    agreement.transientKey = TransientKey(keys.span().last<32>());
    return agreement;
}

TransportedSecret unwrap(const crypto::Provider& crypto, const PrekeySecrets& secrets, ByteView wrapped) {
    TransportedSecret substitute;
    crypto.hkdfSha256(crypto.sha256({wrapped}), secrets.signedPrekey.privateKey.view(),
                      "Sotto implicit rejection", substitute.writable());
    const auto unwrapped = secrets.transportKey->decrypt(wrapped, TransportLabel);
    const bool usable = unwrapped && unwrapped->size() == TransportedSecret::Size;
    return Reader(usable ? unwrapped->view() : substitute.view()).secret<TransportedSecret>();
}

} // namespace

PrekeyId prekeyId(const X25519Public& key) {
    return Reader(key).fixed<PrekeyId>();
}

QByteArray Handshake::encode() const {
    Writer writer;
    writer.u16(suite).raw(ephemeralKey).raw(signedPrekey);
    return writer.bytes(oneTimePrekey ? oneTimePrekey->view() : ByteView()).bytes(wrappedSecret).take();
}

Result<Handshake> Handshake::parse(ByteView encoded) {
    Reader reader(encoded);
    Handshake handshake{reader.u16(), reader.fixed<X25519Public>(), reader.fixed<PrekeyId>(),
                        PrekeyId::from(reader.bytes()), reader.bytes().toByteArray()};
    if (handshake.suite != protocol::SuiteX25519Rsa)
        return ErrorCode::UnsupportedSuite;
    // One encoding only, so that the transcript holds the bytes as they were received.
    if (!reader.finished() || handshake.encode() != encoded)
        return ErrorCode::Malformed;
    return handshake;
}

Result<Agreement> initiate(const crypto::Provider& crypto, const LocalDevice& us, const RemoteDevice& them,
                           ByteView signedPrekey, ByteView oneTimePrekey) {
    const auto prekey = protocol::SignedPrekey::verify(crypto, signedPrekey, them.account, them.record);
    if (!prekey)
        return prekey.error();
    if (prekey->suite != protocol::SuiteX25519Rsa)
        return ErrorCode::UnsupportedSuite;

    const QByteArray transportDer = prekey->keys.get(KeyType::RsaTransport);
    const auto transportKey = protocol::loadPublicKey(crypto, transportDer);
    const auto theirKey = X25519Public::from(them.record.keys.get(KeyType::X25519));
    const auto theirPrekey = X25519Public::from(prekey->keys.get(KeyType::X25519));
    const auto theirOneTime = X25519Public::from(oneTimePrekey);
    if (!transportKey || !theirKey || !theirPrekey || (!theirOneTime && !oneTimePrekey.isEmpty()))
        return ErrorCode::BadKey;

    TransportedSecret transported;
    crypto.random(transported.writable());
    const auto wrapped = (*transportKey)->encrypt(transported.view(), TransportLabel);
    if (!wrapped)
        return wrapped.error();

    const X25519KeyPair ephemeral = crypto.generateX25519();
    Handshake handshake{prekey->suite, ephemeral.publicKey, prekeyId(*theirPrekey), std::nullopt, *wrapped};
    Exchanges exchanges{{&us.key, *theirPrekey}, {&ephemeral, *theirKey}, {&ephemeral, *theirPrekey}};
    if (theirOneTime) {
        handshake.oneTimePrekey = prekeyId(*theirOneTime);
        exchanges.emplace_back(&ephemeral, *theirOneTime);
    }

    const QByteArray encoded = handshake.encode();
    const Transcript transcript{us.address,   prekey->owner, us.key.publicKey, *theirKey,
                                *theirPrekey, oneTimePrekey, transportDer,     encoded};
    auto agreement = agree(crypto, transcript, exchanges, transported);
    if (agreement)
        agreement->handshake = encoded;
    return agreement;
}

Result<Agreement> respond(const crypto::Provider& crypto, const LocalDevice& us, const RemoteDevice& them,
                          const Handshake& handshake, const PrekeySecrets& secrets) {
    const auto theirKey = X25519Public::from(them.record.keys.get(KeyType::X25519));
    if (!theirKey)
        return ErrorCode::BadKey;

    Exchanges exchanges{{&secrets.signedPrekey, *theirKey},
                        {&us.key, handshake.ephemeralKey},
                        {&secrets.signedPrekey, handshake.ephemeralKey}};
    ByteView oneTimePrekey;
    if (secrets.oneTimePrekey) {
        exchanges.emplace_back(&*secrets.oneTimePrekey, handshake.ephemeralKey);
        oneTimePrekey = secrets.oneTimePrekey->publicKey;
    }

    const QByteArray transportDer = secrets.transportKey->publicDer();
    const QByteArray encoded = handshake.encode();
    const Transcript transcript{{them.account, them.record.id}, us.address,    *theirKey,    us.key.publicKey,
                                secrets.signedPrekey.publicKey, oneTimePrekey, transportDer, encoded};
    auto agreement = agree(crypto, transcript, exchanges, unwrap(crypto, secrets, handshake.wrappedSecret));
    if (agreement)
        agreement->firstRatchetKey = secrets.signedPrekey.clone();
    return agreement;
}

} // namespace sotto::e2ee
