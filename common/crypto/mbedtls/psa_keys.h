#pragma once

#include "common/base/bytes.h"

#include <psa/crypto.h>

namespace sotto::crypto::psa {

/// Starts the library if this process has not, and says whether it runs. A forked child starts it again,
/// which would else repeat its parent's random bytes.
bool start();
/// The same before a call to PSA. A failure ends the program.
void requireStarted();

struct KeyPolicy {
    psa_key_type_t type = 0;
    psa_key_usage_t usage = 0;
    psa_algorithm_t algorithm = 0;
};

/// A key that PSA holds for one operation. Objects keep their own key bytes, which a restart does not take.
class LoadedKey {
public:
    /// Imports `material`. If PSA refuses it, every operation on id() fails.
    LoadedKey(const KeyPolicy& policy, ByteView material);
    /// Generates a key.
    LoadedKey(const KeyPolicy& policy, std::size_t bits);
    LoadedKey(const LoadedKey&) = delete;
    LoadedKey& operator=(const LoadedKey&) = delete;
    ~LoadedKey();

    psa_key_id_t id() const { return m_id; }
    /// 0 if PSA refused the key.
    int bits() const;

private:
    psa_key_id_t m_id = 0;
};

} // namespace sotto::crypto::psa
