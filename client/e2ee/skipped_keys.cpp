#include "client/e2ee/skipped_keys.h"

#include "client/e2ee/limits.h"

#include <algorithm>

namespace sotto::e2ee {

bool SkippedKeys::skip(ChainStepper& stepper, const crypto::X25519Public& ratchetKey, Chain& chain,
                       std::uint32_t number) {
    if (number > chain.number && number - chain.number > MaxSkip)
        return false;
    while (chain.number < number) {
        Skipped passed{ratchetKey, chain.number, stepper.advance(chain)};
        if (number - passed.number <= MaxSkippedKeys)
            m_keys.push_back(std::move(passed));
    }
    return true;
}

void SkippedKeys::append(SkippedKeys newer) {
    std::ranges::move(newer.m_keys, std::back_inserter(m_keys));
    if (std::ssize(m_keys) > MaxSkippedKeys)
        m_keys.erase(m_keys.begin(), m_keys.end() - MaxSkippedKeys);
}

const MessageKey* SkippedKeys::find(const crypto::X25519Public& ratchetKey, std::uint32_t number) const {
    const auto found = std::ranges::find_if(m_keys, [&](const Skipped& skipped) {
        return skipped.number == number && skipped.ratchetKey == ratchetKey;
    });
    return found == m_keys.end() ? nullptr : &found->key;
}

void SkippedKeys::erase(const MessageKey* key) {
    std::erase_if(m_keys, [key](const Skipped& skipped) { return &skipped.key == key; });
}

bool SkippedKeys::age(WallTime now, std::chrono::milliseconds limit) {
    const bool hadAny = !m_keys.empty();
    std::erase_if(m_keys, [&](Skipped& skipped) { return skipped.timer.hasRunOut(now, limit); });
    return hadAny;
}

void SkippedKeys::writeTo(SecretWriter& writer) const {
    writer.count(m_keys.size());
    for (const Skipped& skipped : m_keys)
        writer.raw(skipped.ratchetKey)
            .u32(skipped.number)
            .raw(skipped.key.view())
            .u64(skipped.timer.since.count());
}

SkippedKeys SkippedKeys::readFrom(Reader& reader) {
    SkippedKeys keys;
    for (qsizetype left = reader.count(MaxSkippedKeys); left > 0; --left)
        keys.m_keys.push_back({reader.fixed<crypto::X25519Public>(),
                               reader.u32(),
                               reader.secret<MessageKey>(),
                               {WallTime(reader.u64())}});
    return keys;
}

} // namespace sotto::e2ee
