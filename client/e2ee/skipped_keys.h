#pragma once

#include "client/e2ee/chain_key.h"
#include "client/e2ee/erasure_timer.h"
#include "common/base/encoding.h"

namespace sotto::e2ee {

/// The keys of messages that a chain has passed and that have not come. It keeps the newest MaxSkippedKeys.
class SkippedKeys {
public:
    /// Advances `chain` to message `number`, keeping the keys on the way. False if that is past MaxSkip.
    [[nodiscard]] bool skip(ChainStepper& stepper, const crypto::X25519Public& ratchetKey, Chain& chain,
                            std::uint32_t number);
    void append(SkippedKeys newer);

    const MessageKey* find(const crypto::X25519Public& ratchetKey, std::uint32_t number) const;
    void erase(const MessageKey* key);
    /// Erases those that were here already at a call `limit` ago. Returns whether there were any keys.
    bool age(WallTime now, std::chrono::milliseconds limit);

    void writeTo(SecretWriter& writer) const;
    static SkippedKeys readFrom(Reader& reader);

private:
    struct Skipped {
        crypto::X25519Public ratchetKey;
        std::uint32_t number = 0;
        MessageKey key;
        ErasureTimer timer;
    };

    std::vector<Skipped> m_keys;
};

} // namespace sotto::e2ee
