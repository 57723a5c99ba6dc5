#pragma once

#include "common/crypto/provider.h"

#include <memory>

namespace sotto::bench {

/// Two ends of one library's Double Ratchet, past their handshake.
class Conversation {
public:
    enum class Sender : std::uint8_t { Alice, Bob };

    virtual ~Conversation() = default;

    /// Encrypts `text` at one end and decrypts it at the other. Throws Failure unless it arrives unchanged.
    virtual void deliver(Sender sender, const QByteArray& text) = 0;
};

// Each is null if its library was missing when this program was built.
std::unique_ptr<Conversation> signalConversation();
std::unique_ptr<Conversation> olmConversation(const crypto::Provider& random);

} // namespace sotto::bench
