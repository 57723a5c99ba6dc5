#pragma once

#include "client/e2ee/channel.h"
#include "client/e2ee/message.h"

namespace sotto::bench {

/// The 100 bytes of English that every channel figure is for.
QByteArray sampleText();

/// `body` as a client would send it now, some way into a conversation.
e2ee::Message sampleMessage(const crypto::Provider& provider, e2ee::MessageBody body);

/// What the two sides hold after key agreement, without its cost.
struct AgreementPair {
    explicit AgreementPair(const crypto::Provider& provider);

    e2ee::Agreement initiator() const;
    e2ee::Agreement responder() const;

    crypto::Digest rootKey;
    crypto::X25519KeyPair prekey;
};

/// One device's side of a channel, used as the client core uses it. Its methods throw Failure.
struct ChannelEnd {
    ChannelEnd(const crypto::Provider& provider, e2ee::Agreement agreement);

    QByteArray send(e2ee::MessageBody body);
    e2ee::Message receive(ByteView envelope);

    e2ee::Cipher cipher;
    e2ee::Channel channel;
};

/// Two ends that have each heard from the other, so that no handshake rides along.
struct ChannelPair {
    ChannelPair(const crypto::Provider& provider, const AgreementPair& agreed);
    explicit ChannelPair(const crypto::Provider& provider) : ChannelPair(provider, AgreementPair(provider)) {}

    ChannelEnd alice;
    ChannelEnd bob;
};

} // namespace sotto::bench
