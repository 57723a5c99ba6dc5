#include "common/crypto/mbedtls/psa_session.h"

#include "common/crypto/fork_count.h"
#include "common/crypto/require.h"

namespace sotto::crypto::psa {
namespace {

std::mutex& libraryMutex() {
    static std::mutex mutex;
    return mutex;
}

/// Starts the library, and again in the child of a fork, which would else repeat its parent's random bytes.
/// The caller holds the mutex.
bool ensureStarted() {
    static std::optional<unsigned> startedAt;
    const unsigned forks = forkCount();
    if (startedAt == forks)
        return true;
    if (startedAt)
        mbedtls_psa_crypto_free();
    startedAt = psa_crypto_init() == PSA_SUCCESS ? std::optional(forks) : std::nullopt;
    return startedAt.has_value();
}

psa_key_attributes_t attributesOf(const KeyPolicy& policy) {
    psa_key_attributes_t attributes = psa_key_attributes_init();
    psa_set_key_type(&attributes, policy.type);
    psa_set_key_usage_flags(&attributes, policy.usage);
    psa_set_key_algorithm(&attributes, policy.algorithm);
    return attributes;
}

} // namespace

Session::Session() : m_lock(libraryMutex()) {
    require(ensureStarted(), "mbedTLS set-up");
}

bool Session::available() {
    const std::scoped_lock lock(libraryMutex());
    return ensureStarted();
}

LoadedKey::LoadedKey(const KeyPolicy& policy, ByteView material) {
    const psa_key_attributes_t attributes = attributesOf(policy);
    const psa_status_t status = psa_import_key(&attributes, unsignedData(material), material.size(), &m_id);
    require(status != PSA_ERROR_INSUFFICIENT_MEMORY, "key import");
}

LoadedKey::LoadedKey(const KeyPolicy& policy, std::size_t bits) {
    psa_key_attributes_t attributes = attributesOf(policy);
    psa_set_key_bits(&attributes, bits);
    require(psa_generate_key(&attributes, &m_id) == PSA_SUCCESS, "key generation");
}

LoadedKey::~LoadedKey() {
    psa_destroy_key(m_id);
}

int LoadedKey::bits() const {
    psa_key_attributes_t attributes = psa_key_attributes_init();
    const bool known = psa_get_key_attributes(m_id, &attributes) == PSA_SUCCESS;
    const std::size_t bits = known ? psa_get_key_bits(&attributes) : 0;
    psa_reset_key_attributes(&attributes);
    return static_cast<int>(bits);
}

} // namespace sotto::crypto::psa
