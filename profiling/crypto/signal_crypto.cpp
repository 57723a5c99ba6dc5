#include "profiling/crypto/signal_crypto.h"

#ifdef SOTTO_SIGNAL_VERSION

#include "common/crypto/openssl/handles.h"

#include <openssl/core_names.h>
#include <openssl/rand.h>
#include <signal_protocol.h>

namespace sotto::bench {
namespace {

using crypto::openssl::Handle;

/// libsignal has one HMAC and one cipher under way at a time.
struct SignalContexts {
    Handle<EVP_MAC, EVP_MAC_free> mac{EVP_MAC_fetch(nullptr, OSSL_MAC_NAME_HMAC, nullptr)};
    Handle<EVP_MAC_CTX, EVP_MAC_CTX_free> hmac{EVP_MAC_CTX_new(mac.get())};
    Handle<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> cbc{EVP_CIPHER_CTX_new()};

    SignalContexts() {
        std::array digest = std::to_array(OSSL_DIGEST_NAME_SHA2_256);
        const std::array parameters{OSSL_PARAM_construct_utf8_string(OSSL_ALG_PARAM_DIGEST, digest.data(), 0),
                                    OSSL_PARAM_construct_end()};
        EVP_MAC_CTX_set_params(hmac.get(), parameters.data());
        EVP_EncryptInit_ex2(cbc.get(), EVP_aes_256_cbc(), nullptr, nullptr, nullptr);
    }
};

SignalContexts& signalContexts() {
    thread_local SignalContexts contexts;
    return contexts;
}

int signalStatus(bool succeeded) {
    return succeeded ? SG_SUCCESS : SG_ERR_UNKNOWN;
}

int signalRandom(std::uint8_t* data, std::size_t size, void* /*user*/) {
    return signalStatus(RAND_bytes_ex(nullptr, data, size, 0) == 1);
}

int startHmac(void** context, const std::uint8_t* key, std::size_t size, void* /*user*/) {
    *context = signalContexts().hmac.get();
    return signalStatus(EVP_MAC_init(static_cast<EVP_MAC_CTX*>(*context), key, size, nullptr) == 1);
}

int updateHmac(void* context, const std::uint8_t* data, std::size_t size, void* /*user*/) {
    return signalStatus(EVP_MAC_update(static_cast<EVP_MAC_CTX*>(context), data, size) == 1);
}

int finishHmac(void* context, signal_buffer** output, void* /*user*/) {
    std::size_t size = 32;
    *output = signal_buffer_alloc(size);
    return signalStatus(
        EVP_MAC_final(static_cast<EVP_MAC_CTX*>(context), signal_buffer_data(*output), &size, size) == 1);
}

template <bool Encrypt>
int runCbc(signal_buffer** output, int cipher, const std::uint8_t* key, std::size_t /*keySize*/,
           const std::uint8_t* iv, std::size_t /*ivSize*/, const std::uint8_t* input, std::size_t size,
           void* /*user*/) {
    EVP_CIPHER_CTX* context = signalContexts().cbc.get();
    std::vector<std::uint8_t> result(size + EVP_MAX_BLOCK_LENGTH);
    int body = 0;
    int tail = 0;
    if (cipher != SG_CIPHER_AES_CBC_PKCS5 ||
        EVP_CipherInit_ex2(context, nullptr, key, iv, Encrypt ? 1 : 0, nullptr) != 1 ||
        EVP_CipherUpdate(context, result.data(), &body, input, static_cast<int>(size)) != 1 ||
        EVP_CipherFinal_ex(context, &result[body], &tail) != 1)
        return SG_ERR_UNKNOWN;
    *output = signal_buffer_create(result.data(), body + tail);
    return SG_SUCCESS;
}

} // namespace

const signal_crypto_provider* signalCrypto() {
    // SHA-512 serves only safety numbers.
    static const signal_crypto_provider provider{.random_func = signalRandom,
                                                 .hmac_sha256_init_func = startHmac,
                                                 .hmac_sha256_update_func = updateHmac,
                                                 .hmac_sha256_final_func = finishHmac,
                                                 .hmac_sha256_cleanup_func = [](void*, void*) {},
                                                 .encrypt_func = runCbc<true>,
                                                 .decrypt_func = runCbc<false>};
    return &provider;
}

} // namespace sotto::bench

#endif
