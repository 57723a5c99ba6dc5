#include "common/crypto/ml_kem.h"

#include "common/crypto/openssl/handles.h"

#include <openssl/core_names.h>

namespace sotto::crypto::mlkem {

namespace {

using namespace openssl;

KeyContext newKemContext() {
    KeyContext context(EVP_PKEY_CTX_new_from_name(nullptr, "ML-KEM-768", nullptr));
    require(context != nullptr, "ML-KEM set-up");
    return context;
}

Key expand(ByteView seed) {
    const KeyContext context = newKemContext();
    const std::array parameters{bytesParameter(OSSL_PKEY_PARAM_ML_KEM_SEED, seed),
                                OSSL_PARAM_construct_end()};
    EVP_PKEY* key = nullptr;
    require(EVP_PKEY_keygen_init(context.get()) == 1 &&
                EVP_PKEY_CTX_set_params(context.get(), parameters.data()) == 1 &&
                EVP_PKEY_generate(context.get(), &key) == 1,
            "ML-KEM key generation");
    return Key(key);
}

/// Null if OpenSSL refuses it.
Key importKem(int selection, const char* part, ByteView bytes) {
    const KeyContext context = newKemContext();
    std::array parameters{bytesParameter(part, bytes), OSSL_PARAM_construct_end()};
    EVP_PKEY* key = nullptr;
    succeeded(EVP_PKEY_fromdata_init(context.get()) == 1 &&
              EVP_PKEY_fromdata(context.get(), &key, selection, parameters.data()) == 1);
    return Key(key);
}

} // namespace

QByteArray publicKeyOf(const KemSeed& seed) {
    QByteArray publicKey(KemPublicKeySize, '\0');
    std::size_t size = publicKey.size();
    require(EVP_PKEY_get_raw_public_key(expand(seed.view()).get(), mutableBytes(publicKey).data(), &size) ==
                1,
            "ML-KEM key export");
    return publicKey;
}

std::optional<KemCapsule> encapsulate(ByteView publicKey, KeyView randomness) {
    const Key key = publicKey.size() == KemPublicKeySize
                        ? importKem(EVP_PKEY_PUBLIC_KEY, OSSL_PKEY_PARAM_PUB_KEY, publicKey)
                        : nullptr;
    if (!key)
        return std::nullopt;
    const KeyContext context(EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr));
    const std::array parameters{bytesParameter(OSSL_KEM_PARAM_IKME, ByteView(randomness)),
                                OSSL_PARAM_construct_end()};
    KemCapsule capsule{QByteArray(KemCiphertextSize, '\0'), {}};
    std::size_t ciphertextSize = KemCiphertextSize;
    std::size_t secretSize = KemSecret::Size;
    require(context && EVP_PKEY_encapsulate_init(context.get(), parameters.data()) == 1 &&
                EVP_PKEY_encapsulate(context.get(), mutableBytes(capsule.ciphertext).data(), &ciphertextSize,
                                     capsule.secret.writable().data(), &secretSize) == 1,
            "ML-KEM encapsulation");
    return capsule;
}

std::optional<KemSecret> decapsulate(ByteView privateKey, ByteView ciphertext) {
    const Key key = privateKey.size() == KemSeed::Size
                        ? expand(privateKey)
                        : importKem(EVP_PKEY_KEYPAIR, OSSL_PKEY_PARAM_PRIV_KEY, privateKey);
    if (!key || ciphertext.size() != KemCiphertextSize)
        return std::nullopt;
    const KeyContext context(EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr));
    KemSecret secret;
    std::size_t size = KemSecret::Size;
    require(context && EVP_PKEY_decapsulate_init(context.get(), nullptr) == 1 &&
                EVP_PKEY_decapsulate(context.get(), secret.writable().data(), &size, unsignedData(ciphertext),
                                     ciphertext.size()) == 1,
            "ML-KEM decapsulation");
    return secret;
}

} // namespace sotto::crypto::mlkem
