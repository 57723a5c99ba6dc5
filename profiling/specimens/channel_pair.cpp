#include "profiling/specimens/channel_pair.h"

#include "profiling/harness/suite.h"

namespace sotto::bench {

QByteArray sampleText() {
    return "The source has confirmed the second document, so we can run the story tomorrow if legal signs it off"_ba;
}

e2ee::Message sampleMessage(const crypto::Provider& provider, e2ee::MessageBody body) {
    return {.id = provider.randomId<e2ee::MessageId>(),
            .lamport = 1234,
            .time = WallTime(1'800'000'000'000),
            .body = std::move(body)};
}

AgreementPair::AgreementPair(const crypto::Provider& provider)
    : rootKey(provider.randomId<crypto::Digest>()), prekey(provider.generateX25519()) {}

e2ee::Agreement AgreementPair::initiator() const {
    return {.rootKey = e2ee::RootKey(rootKey.bytes),
            .firstRatchetKey = {{}, prekey.publicKey},
            .handshake = "handshake"_ba};
}

e2ee::Agreement AgreementPair::responder() const {
    return {.rootKey = e2ee::RootKey(rootKey.bytes), .firstRatchetKey = prekey.clone()};
}

ChannelEnd::ChannelEnd(const crypto::Provider& provider, e2ee::Agreement agreement) : cipher(provider) {
    channel.setKey(std::move(agreement));
}

QByteArray ChannelEnd::send(e2ee::MessageBody body) {
    const protocol::EnvelopeHeader addresses{.id = cipher.crypto.randomId<protocol::EnvelopeId>()};
    return valueOf(
        channel.encryptMessage(cipher, addresses, sampleMessage(cipher.crypto, std::move(body)).toJson()));
}

e2ee::Message ChannelEnd::receive(ByteView envelope) {
    const SecretBytes json =
        valueOf(channel.decrypt(cipher, valueOf(e2ee::ChannelEnvelope::parse(envelope))));
    return valueOf(e2ee::Message::fromJson(json.view()));
}

ChannelPair::ChannelPair(const crypto::Provider& provider, const AgreementPair& agreed)
    : alice(provider, agreed.initiator()), bob(provider, agreed.responder()) {
    bob.receive(alice.send(e2ee::RequestBody{}));
    alice.receive(bob.send(e2ee::ReplyBody{true}));
    bob.receive(alice.send(e2ee::TextBody{u"hello"_s}));
}

} // namespace sotto::bench
