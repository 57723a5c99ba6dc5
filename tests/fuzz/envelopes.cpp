#include "client/e2ee/channel_set.h"
#include "client/e2ee/suite1/reading.h"
#include "client/e2ee/transient.h"
#include "tests/fuzz/target.h"

namespace sotto::fuzz {
namespace {

using namespace e2ee;

/// A recipient partway through a conversation, and the envelopes that are still on their way to it.
class Recipient {
public:
    Recipient() {
        const auto root = provider().randomId<crypto::Digest>();
        const crypto::X25519KeyPair prekey = provider().generateX25519();
        const Handshake handshake{.wrappedSecret = QByteArray(384, 'w'),
                                  .kemCiphertext = QByteArray(crypto::KemCiphertextSize, 'k')};
        Channel sender;
        Channel own;
        sender.setKey({.rootKey = RootKey(root.bytes),
                       .firstRatchetKey = {{}, prekey.publicKey},
                       .handshake = handshake.encode()});
        own.setKey({.rootKey = RootKey(root.bytes), .firstRatchetKey = prekey.clone()});

        genuine << sealedBy(sender);
        expect(opens(own, sealedBy(sender)), "the first envelope opens");
        genuine << sealedBy(sender);
        expect(opens(sender, *own.encryptMessage(m_cipher, {}, "{}", 1h)), "the answer opens");
        // From here on, an ML-KEM exchange is under way.
        expect(opens(own, *sender.encryptMessage(m_cipher, {}, "{}", 1h)) &&
                   opens(sender, *own.encryptMessage(m_cipher, {}, "{}", 3h)),
               "an offer opens");
        genuine << sealedBy(sender) << sealedBy(sender) << sealTyping(m_cipher, sender, {}, {});
        ChannelSet channels;
        channels.add(std::move(own));
        state = channels.encode().view().toByteArray();
    }

    void receive(ByteView input) {
        std::ignore = protocol::EnvelopeHeader::parse(input);
        std::ignore = ChannelSet::decode(input);
        if (const auto envelope = ChannelEnvelope::parse(input))
            std::ignore = Handshake::parse(envelope->header.handshake);
        if (const auto old = suite1::parseEnvelope(input))
            std::ignore = suite1::parseHandshake(old->header.handshake);
        std::ignore = suite1::decodeChannels(input);
        std::ignore = provider().encapsulate(input);

        ChannelSet channels = ChannelSet::decode(state).value();
        const bool opened = openTyping(m_cipher, channels, input) || opens(*channels.current(), input);
        expect(opened == genuine.contains(input.toByteArray()), "what was sent opens, and nothing else");
        expect(opened || channels.encode().view() == state, "a failure changes no ratchet");
    }

    QByteArrayList genuine;
    QByteArray state;

private:
    QByteArray sealedBy(Channel& channel) { return *channel.encryptMessage(m_cipher, {}, "{}"); }

    bool opens(Channel& channel, ByteView bytes) {
        const auto envelope = ChannelEnvelope::parse(bytes);
        return envelope && channel.decrypt(m_cipher, *envelope);
    }

    Cipher m_cipher{provider()};
};

} // namespace

Target envelopesTarget() {
    const auto recipient = std::make_shared<Recipient>();
    return {recipient->genuine + QByteArrayList{recipient->state},
            [recipient](ByteView input) { recipient->receive(input); }};
}

} // namespace sotto::fuzz
