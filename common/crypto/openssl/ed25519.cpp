#include "common/crypto/ed25519.h"

#include "common/crypto/openssl/handles.h"

namespace sotto::crypto::ed25519 {
namespace {

using namespace openssl;

Key keyOfSeed(const Seed& seed) {
    Key key(EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, nullptr, unsignedData(seed.view()), Seed::Size));
    require(key != nullptr, "Ed25519 key import");
    return key;
}

} // namespace

PublicKey publicKeyOf(const Seed& seed) {
    PublicKey key;
    std::size_t size = PublicKey::Size;
    require(EVP_PKEY_get_raw_public_key(keyOfSeed(seed).get(), key.bytes.data(), &size) == 1,
            "Ed25519 key export");
    return key;
}

Signature sign(const Seed& seed, ByteView message) {
    const Key key = keyOfSeed(seed);
    const DigestContext context(EVP_MD_CTX_new());
    Signature signature;
    std::size_t size = Signature::Size;
    require(context && EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, key.get()) == 1 &&
                EVP_DigestSign(context.get(), signature.bytes.data(), &size, nonNullData(message),
                               message.size()) == 1,
            "Ed25519 signing");
    return signature;
}

bool verify(const PublicKey& key, ByteView message, const Signature& signature) {
    const Key imported(
        EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, nullptr, key.bytes.data(), PublicKey::Size));
    const DigestContext context(EVP_MD_CTX_new());
    return succeeded(imported && context &&
                     EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, imported.get()) == 1 &&
                     EVP_DigestVerify(context.get(), signature.bytes.data(), Signature::Size,
                                      nonNullData(message), message.size()) == 1);
}

} // namespace sotto::crypto::ed25519
