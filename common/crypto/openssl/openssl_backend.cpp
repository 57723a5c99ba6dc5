#include "common/base/per_thread.h"
#include "common/crypto/backend.h"
#include "common/crypto/openssl/handles.h"
#include "common/crypto/openssl/openssl_gcm.h"
#include "common/crypto/openssl/openssl_rsa.h"

#include <openssl/core_names.h>
#include <openssl/kdf.h>
#include <openssl/rand.h>

#include <utility>

namespace sotto::crypto::openssl {
namespace {

OSSL_PARAM digestParameter(const char* name) {
    return OSSL_PARAM_construct_utf8_string(OSSL_ALG_PARAM_DIGEST, const_cast<char*>(name), 0);
}

/// To look an algorithm up by name costs more than to hash a short message, so each thread does it once.
/// No secret stays in here between calls.
struct ThreadContexts {
    Handle<EVP_CIPHER, EVP_CIPHER_free> aes256Gcm{EVP_CIPHER_fetch(nullptr, "AES-256-GCM", nullptr)};
    Handle<EVP_MD, EVP_MD_free> sha256{EVP_MD_fetch(nullptr, OSSL_DIGEST_NAME_SHA2_256, nullptr)};
    Handle<EVP_KDF, EVP_KDF_free> hkdf{EVP_KDF_fetch(nullptr, OSSL_KDF_NAME_HKDF, nullptr)};
    Handle<EVP_MAC, EVP_MAC_free> mac{EVP_MAC_fetch(nullptr, OSSL_MAC_NAME_HMAC, nullptr)};
    Handle<EVP_MAC_CTX, EVP_MAC_CTX_free> hmac{mac ? EVP_MAC_CTX_new(mac.get()) : nullptr};
    KeyContext x25519Import{EVP_PKEY_CTX_new_from_name(nullptr, "X25519", nullptr)};
    bool complete = succeeded(
        aes256Gcm && sha256 && hkdf && hmac && x25519Import &&
        EVP_MAC_CTX_set_params(
            hmac.get(),
            std::array{digestParameter(OSSL_DIGEST_NAME_SHA2_256), OSSL_PARAM_construct_end()}.data()) == 1 &&
        EVP_PKEY_fromdata_init(x25519Import.get()) == 1);
};

const ThreadContexts& uncheckedContexts() {
    return perThread<ThreadContexts>();
}

const ThreadContexts& threadContexts() {
    const ThreadContexts& contexts = uncheckedContexts();
    require(contexts.complete, "OpenSSL set-up");
    return contexts;
}

/// OpenSSL computes the public key unless it is among `parts`.
Key importX25519(int selection, std::same_as<OSSL_PARAM> auto... parts) {
    std::array parameters{parts..., OSSL_PARAM_construct_end()};
    EVP_PKEY* key = nullptr;
    require(EVP_PKEY_fromdata(threadContexts().x25519Import.get(), &key, selection, parameters.data()) == 1,
            "X25519 key import");
    return Key(key);
}

void setMacKey(EVP_MAC_CTX* context, ByteView key) {
    require(EVP_MAC_init(context, nonNullData(key), key.size(), nullptr) == 1, "HMAC");
}

void finishMac(EVP_MAC_CTX* context, ByteView message, KeyOutput output) {
    std::size_t size = 0;
    require(EVP_MAC_update(context, nonNullData(message), message.size()) == 1 &&
                EVP_MAC_final(context, output.data(), &size, output.size()) == 1,
            "HMAC");
}

class EvpHmac final : public Hmac {
public:
    EvpHmac() { require(m_context != nullptr, "HMAC"); }

    void setKey(KeyView key) override {
        setMacKey(m_context.get(), ByteView(key));
        m_isFresh = true;
    }

    void compute(ByteView message, KeyOutput output) override {
        require(std::exchange(m_isFresh, false) || EVP_MAC_init(m_context.get(), nullptr, 0, nullptr) == 1,
                "HMAC");
        finishMac(m_context.get(), message, output);
    }

private:
    Handle<EVP_MAC_CTX, EVP_MAC_CTX_free> m_context{EVP_MAC_CTX_dup(threadContexts().hmac.get())};
    bool m_isFresh = false;
};

class EvpSha256Stream final : public Sha256Stream {
public:
    EvpSha256Stream() {
        require(m_context && EVP_DigestInit_ex2(m_context.get(), threadContexts().sha256.get(), nullptr) == 1,
                "SHA-256");
    }

    void add(ByteView bytes) override {
        require(EVP_DigestUpdate(m_context.get(), bytes.data(), bytes.size()) == 1, "SHA-256");
    }

    Digest digest() const override {
        const DigestContext copy(EVP_MD_CTX_new());
        Digest result;
        require(copy && EVP_MD_CTX_copy_ex(copy.get(), m_context.get()) == 1 &&
                    EVP_DigestFinal_ex(copy.get(), result.bytes.data(), nullptr) == 1,
                "SHA-256");
        return result;
    }

private:
    DigestContext m_context{EVP_MD_CTX_new()};
};

class OpenSslBackend final : public Backend {
public:
    QString name() const override {
        return "OpenSSL "_L1 + QLatin1StringView(OpenSSL_version(OPENSSL_VERSION_STRING));
    }

    bool start() const override { return uncheckedContexts().complete && succeeded(RAND_status() == 1); }

    void random(MutableBytes output) const override {
        require(RAND_priv_bytes_ex(nullptr, output.data(), output.size(), 0) == 1, "the random generator");
    }

    Digest sha256(std::initializer_list<ByteView> parts) const override {
        const DigestContext context(EVP_MD_CTX_new());
        bool ok = context && EVP_DigestInit_ex2(context.get(), threadContexts().sha256.get(), nullptr) == 1;
        for (const ByteView part : parts)
            ok = ok && EVP_DigestUpdate(context.get(), part.data(), part.size()) == 1;
        Digest digest;
        require(ok && EVP_DigestFinal_ex(context.get(), digest.bytes.data(), nullptr) == 1, "SHA-256");
        return digest;
    }

    std::unique_ptr<Sha256Stream> sha256Stream() const override {
        return std::make_unique<EvpSha256Stream>();
    }

    void hmacSha256(ByteView key, ByteView message, KeyOutput output) const override {
        EVP_MAC_CTX* context = threadContexts().hmac.get();
        setMacKey(context, key);
        finishMac(context, message, output);
        // This overwrites the key.
        setMacKey(context, {});
    }

    std::unique_ptr<Hmac> hmac() const override { return std::make_unique<EvpHmac>(); }

    void hkdf(HkdfHash hash, ByteView salt, ByteView input, ByteView info,
              MutableBytes output) const override {
        const Handle<EVP_KDF_CTX, EVP_KDF_CTX_free> context(EVP_KDF_CTX_new(threadContexts().hkdf.get()));
        const char* digest = hash == HkdfHash::Sha512 ? OSSL_DIGEST_NAME_SHA2_512 : OSSL_DIGEST_NAME_SHA2_256;
        const std::array parameters{digestParameter(digest), bytesParameter(OSSL_KDF_PARAM_SALT, salt),
                                    bytesParameter(OSSL_KDF_PARAM_KEY, input),
                                    bytesParameter(OSSL_KDF_PARAM_INFO, info), OSSL_PARAM_construct_end()};
        require(context &&
                    EVP_KDF_derive(context.get(), output.data(), output.size(), parameters.data()) == 1,
                "HKDF");
    }

    std::unique_ptr<Gcm> gcm() const override { return makeGcm(threadContexts().aes256Gcm.get()); }

    X25519Public x25519Public(const X25519Private& key) const override {
        const Key pair = importX25519(EVP_PKEY_KEYPAIR, bytesParameter(OSSL_PKEY_PARAM_PRIV_KEY, key.view()));
        X25519Public result;
        std::size_t size = result.bytes.size();
        require(EVP_PKEY_get_raw_public_key(pair.get(), result.bytes.data(), &size) == 1,
                "X25519 key generation");
        return result;
    }

    std::optional<X25519Shared> x25519(const X25519KeyPair& ours, const X25519Public& theirs) const override {
        const Key pair =
            importX25519(EVP_PKEY_KEYPAIR, bytesParameter(OSSL_PKEY_PARAM_PRIV_KEY, ours.privateKey.view()),
                         bytesParameter(OSSL_PKEY_PARAM_PUB_KEY, ours.publicKey));
        const Key peer = importX25519(EVP_PKEY_PUBLIC_KEY, bytesParameter(OSSL_PKEY_PARAM_PUB_KEY, theirs));
        const KeyContext context(EVP_PKEY_CTX_new_from_pkey(nullptr, pair.get(), nullptr));
        // Any 32 bytes are a public key, so there is nothing to validate; deriving refuses a zero result.
        require(context && EVP_PKEY_derive_init(context.get()) == 1 &&
                    EVP_PKEY_derive_set_peer_ex(context.get(), peer.get(), 0) == 1,
                "X25519 set-up");
        X25519Shared shared;
        std::size_t size = X25519Shared::Size;
        if (!succeeded(EVP_PKEY_derive(context.get(), shared.writable().data(), &size) == 1))
            return std::nullopt;
        return shared;
    }

    bool supportsRsa(int /*bits*/) const override { return true; }
    SecretBytes generateRsa(int bits) const override { return openssl::generateRsa(bits); }
    std::unique_ptr<RsaPrivateKey> rsaPrivateKey(ByteView der) const override {
        return loadRsaPrivateKey(der);
    }
    std::unique_ptr<RsaPublicKey> rsaPublicKey(ByteView der) const override { return loadRsaPublicKey(der); }
    std::unique_ptr<OaepEncryptor> oaepEncryptor(ByteView der, OaepHash hash) const override {
        return makeOaepEncryptor(der, hash);
    }
    std::unique_ptr<OaepDecryptor> oaepDecryptor(ByteView der, OaepHash hash) const override {
        return makeOaepDecryptor(der, hash);
    }
};

} // namespace
} // namespace sotto::crypto::openssl

bool sotto::crypto::isSameKey(KeyView one, KeyView other) {
    return CRYPTO_memcmp(one.data(), other.data(), one.size()) == 0;
}

std::shared_ptr<const sotto::crypto::Backend> sotto::crypto::makeOpenSslBackend() {
    return std::make_shared<openssl::OpenSslBackend>();
}
