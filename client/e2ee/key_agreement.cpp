#include "client/e2ee/key_agreement.h"

#include "client/e2ee/agreement_steps.h"
#include "common/crypto/ml_kem.h"
#include "common/protocol/signed_record.h"

namespace sotto::e2ee {

namespace {

using crypto::X25519Public;
using protocol::KeyType;
using protocol::SignedPrekey;

Result<SignedPrekey> verifiedPrekey(const crypto::Provider& crypto, const RemoteDevice& owner,
                                    ByteView record, SignedPrekey::Use use) {
    auto prekey = SignedPrekey::verify(crypto, record, owner.account, owner.record, use);
    if (prekey && prekey->suite != protocol::Suite)
        return prekey->suite < protocol::Suite ? ErrorCode::MissingPrekey : ErrorCode::UnsupportedSuite;
    return prekey;
}

Agreement agree(const crypto::Provider& crypto, const Transcript& transcript, SecretBytes input,
                const crypto::KemSecret& kemSecret) {
    input.append(kemSecret.view());
    return deriveKeys(crypto, input,
                      crypto.sha256({transcript.classicalPart(), Writer().bytes(transcript.kemKey).take()}));
}

} // namespace

PrekeyId prekeyId(const X25519Public& key) {
    return Reader(key).fixed<PrekeyId>();
}

QByteArray Handshake::encode() const {
    Writer writer;
    writer.u16(suite)
        .raw(ephemeralKey)
        .raw(signedPrekey)
        .bytes(oneTimePrekey ? oneTimePrekey->view() : ByteView());
    return writer.bytes(wrappedSecret).bytes(kemCiphertext).take();
}

Result<Handshake> Handshake::parse(ByteView encoded) {
    Reader reader(encoded);
    Handshake handshake{reader.u16(),
                        reader.fixed<X25519Public>(),
                        reader.fixed<PrekeyId>(),
                        PrekeyId::from(reader.bytes()),
                        reader.bytes().toByteArray(),
                        reader.bytes().toByteArray()};
    if (handshake.suite != protocol::Suite)
        return ErrorCode::UnsupportedSuite;
    // One encoding only, so that the transcript holds the bytes as they were received.
    if (!reader.finished() || handshake.encode() != encoded)
        return ErrorCode::Malformed;
    return handshake;
}

Result<Agreement> initiate(const crypto::Provider& crypto, const LocalDevice& us, const RemoteDevice& them,
                           ByteView signedPrekey, ByteView oneTimePrekey, WallTime oldest) {
    const auto prekey = verifiedPrekey(crypto, them, signedPrekey, SignedPrekey::Use::Lasting);
    if (!prekey)
        return prekey.error();
    if (prekey->made < oldest)
        return ErrorCode::MissingPrekey;
    const auto oneTime = oneTimePrekey.isEmpty()
                             ? prekey
                             : verifiedPrekey(crypto, them, oneTimePrekey, SignedPrekey::Use::OneTime);
    if (!oneTime)
        return oneTime.error();
    // An old one may have been stolen, and its KEM key would be the only one.
    const bool hasOneTime = !oneTimePrekey.isEmpty() && oneTime->made >= oldest;
    const SignedPrekey* freshest = hasOneTime ? &*oneTime : &*prekey;

    const QByteArray transportDer = prekey->keys.get(KeyType::RsaTransport);
    const QByteArray kemKey = freshest->keys.get(KeyType::MlKem768);
    const auto transportKey = protocol::loadPublicKey(crypto, transportDer);
    const auto theirKey = X25519Public::from(them.record.keys.get(KeyType::X25519));
    const auto theirPrekey = X25519Public::from(prekey->keys.get(KeyType::X25519));
    const auto theirFreshest = X25519Public::from(freshest->keys.get(KeyType::X25519));
    const auto capsule = crypto.encapsulate(kemKey);
    if (!transportKey || !theirKey || !theirPrekey || !theirFreshest || !capsule)
        return ErrorCode::BadKey;

    TransportedSecret transported;
    crypto.random(transported.writable());
    const auto wrapped = (*transportKey)->encrypt(transported.view(), TransportLabel);
    if (!wrapped)
        return wrapped.error();

    const crypto::X25519KeyPair ephemeral = crypto.generateX25519();
    Handshake handshake{protocol::Suite, ephemeral.publicKey, prekeyId(*theirPrekey), std::nullopt,
                        *wrapped,        capsule->ciphertext};
    Exchanges exchanges{{&us.key, *theirPrekey}, {&ephemeral, *theirKey}, {&ephemeral, *theirPrekey}};
    if (hasOneTime) {
        handshake.oneTimePrekey = prekeyId(*theirFreshest);
        exchanges.emplace_back(&ephemeral, *theirFreshest);
    }
    auto input = classicalInput(crypto, exchanges, transported);
    if (!input)
        return input.error();

    const Transcript transcript{
        us.address,   prekey->owner,      us.key.publicKey,
        *theirKey,    *theirPrekey,       hasOneTime ? theirFreshest->toByteArray() : QByteArray(),
        transportDer, handshake.encode(), kemKey};
    Agreement agreement = agree(crypto, transcript, std::move(*input), capsule->secret);
    agreement.firstRatchetKey.publicKey = *theirPrekey;
    agreement.handshake = transcript.handshake;
    return agreement;
}

Result<Agreement> respond(const crypto::Provider& crypto, const LocalDevice& us, const RemoteDevice& them,
                          const Handshake& handshake, const PrekeySecrets& secrets) {
    if (!secrets.kemSeed)
        return ErrorCode::MissingPrekey;
    const auto kemSecret = crypto::mlkem::decapsulate(secrets.kemSeed->view(), handshake.kemCiphertext);
    if (!kemSecret)
        return ErrorCode::Malformed;
    Transcript transcript;
    auto input = respondClassically(crypto, us, them, handshake, secrets, transcript);
    if (!input)
        return input.error();
    transcript.handshake = handshake.encode();
    transcript.kemKey = crypto::mlkem::publicKeyOf(*secrets.kemSeed);
    Agreement agreement = agree(crypto, transcript, std::move(*input), *kemSecret);
    agreement.firstRatchetKey = secrets.signedPrekey.clone();
    return agreement;
}

} // namespace sotto::e2ee
