#pragma once

#include "common/base/bytes.h"

#include <psa/crypto.h>

#include <mutex>

namespace sotto::crypto::psa {

/// The right to call PSA. mbedTLS 2.28 keeps keys and its generator in globals without locks, so one
/// session exists at a time in a process.
class Session {
public:
    Session();

    /// Whether the library starts. Where it does not, to make a session ends the program.
    static bool available();

private:
    std::scoped_lock<std::mutex> m_lock;
};

struct KeyPolicy {
    psa_key_type_t type = 0;
    psa_key_usage_t usage = 0;
    psa_algorithm_t algorithm = 0;
};

/// A session with one key loaded. mbedTLS 2.28 has only 32 key slots, so objects keep their own key bytes
/// and borrow a slot for each operation.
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
    Session m_session;
    psa_key_id_t m_id = 0;
};

} // namespace sotto::crypto::psa
