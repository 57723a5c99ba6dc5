#include "common/crypto/backend.h"
#include "common/crypto/mbedtls/psa_keys.h"
#include "common/crypto/mbedtls/psa_rsa.h"
#include "common/crypto/require.h"

#include <mbedtls/version.h>

#include <algorithm>

namespace sotto::crypto::psa {
namespace {

constexpr psa_algorithm_t HmacSha256 = PSA_ALG_HMAC(PSA_ALG_SHA_256);

constexpr KeyPolicy AesGcm{PSA_KEY_TYPE_AES, PSA_KEY_USAGE_ENCRYPT | PSA_KEY_USAGE_DECRYPT, PSA_ALG_GCM};
constexpr KeyPolicy Authenticating{PSA_KEY_TYPE_HMAC, PSA_KEY_USAGE_SIGN_MESSAGE, HmacSha256};
constexpr KeyPolicy Agreeing{PSA_KEY_TYPE_ECC_KEY_PAIR(PSA_ECC_FAMILY_MONTGOMERY), PSA_KEY_USAGE_DERIVE,
                             PSA_ALG_ECDH};

class PsaGcm final : public Gcm {
public:
    void setKey(KeyView key) override { m_key.emplace(key); }
    void clearKey() override { m_key.reset(); }

    void seal(const Nonce& nonce, ByteView associated, ByteView plaintext, MutableBytes sealed) override {
        require(std::ssize(sealed) == plaintext.size() + TagSize, "the size of an AES-GCM buffer");
        const LoadedKey key = load();
        std::size_t size = 0;
        require(psa_aead_encrypt(key.id(), PSA_ALG_GCM, nonce.bytes.data(), Nonce::Size,
                                 unsignedData(associated), associated.size(), unsignedData(plaintext),
                                 plaintext.size(), sealed.data(), sealed.size(), &size) == PSA_SUCCESS,
                "AES-GCM sealing");
    }

    bool open(const Nonce& nonce, ByteView associated, ByteView sealed, MutableBytes plaintext) override {
        require(std::ssize(plaintext) == sealed.size() - TagSize, "the size of an AES-GCM buffer");
        const LoadedKey key = load();
        std::size_t size = 0;
        const psa_status_t status =
            psa_aead_decrypt(key.id(), PSA_ALG_GCM, nonce.bytes.data(), Nonce::Size, unsignedData(associated),
                             associated.size(), unsignedData(sealed), sealed.size(), plaintext.data(),
                             plaintext.size(), &size);
        if (status == PSA_SUCCESS)
            return true;
        require(status == PSA_ERROR_INVALID_SIGNATURE, "AES-GCM opening");
        std::ranges::fill(plaintext, 0);
        return false;
    }

private:
    /// Without a key PSA refuses the import, and then the operation.
    LoadedKey load() const { return {AesGcm, m_key ? m_key->view() : ByteView()}; }

    std::optional<Secret<KeyView::extent, struct GcmKeyRole>> m_key;
};

void computeMac(ByteView key, ByteView message, KeyOutput output) {
    // PSA has no empty keys. HMAC pads its key with zeros, so one zero is the same key.
    const LoadedKey loaded(Authenticating, key.isEmpty() ? ByteView("\0", 1) : key);
    std::size_t size = 0;
    require(psa_mac_compute(loaded.id(), HmacSha256, unsignedData(message), message.size(), output.data(),
                            output.size(), &size) == PSA_SUCCESS,
            "HMAC");
}

class PsaHmac final : public Hmac {
public:
    void setKey(KeyView key) override { std::ranges::copy(key, m_key.writable().begin()); }
    void compute(ByteView message, KeyOutput output) override { computeMac(m_key.view(), message, output); }

private:
    Secret<KeyView::extent, struct HmacKeyRole> m_key;
};

class PsaSha256Stream final : public Sha256Stream {
public:
    PsaSha256Stream() {
        requireStarted();
        require(psa_hash_setup(&m_operation, PSA_ALG_SHA_256) == PSA_SUCCESS, "SHA-256");
    }
    Q_DISABLE_COPY_MOVE(PsaSha256Stream)
    ~PsaSha256Stream() override { psa_hash_abort(&m_operation); }

    void add(ByteView bytes) override {
        require(psa_hash_update(&m_operation, unsignedData(bytes), bytes.size()) == PSA_SUCCESS, "SHA-256");
    }

    Digest digest() const override {
        psa_hash_operation_t copy = psa_hash_operation_init();
        Digest result;
        std::size_t size = 0;
        require(psa_hash_clone(&m_operation, &copy) == PSA_SUCCESS &&
                    psa_hash_finish(&copy, result.bytes.data(), Digest::Size, &size) == PSA_SUCCESS,
                "SHA-256");
        return result;
    }

private:
    psa_hash_operation_t m_operation = psa_hash_operation_init();
};

class PsaBackend final : public Backend {
public:
    QString name() const override { return "mbedTLS "_L1 + QLatin1StringView(MBEDTLS_VERSION_STRING); }
    bool start() const override { return psa::start(); }

    void random(MutableBytes output) const override {
        requireStarted();
        require(psa_generate_random(output.data(), output.size()) == PSA_SUCCESS, "the random generator");
    }

    Digest sha256(std::initializer_list<ByteView> parts) const override {
        requireStarted();
        psa_hash_operation_t operation = psa_hash_operation_init();
        bool ok = psa_hash_setup(&operation, PSA_ALG_SHA_256) == PSA_SUCCESS;
        for (const ByteView part : parts)
            ok = ok && psa_hash_update(&operation, unsignedData(part), part.size()) == PSA_SUCCESS;
        Digest digest;
        std::size_t size = 0;
        require(ok && psa_hash_finish(&operation, digest.bytes.data(), Digest::Size, &size) == PSA_SUCCESS,
                "SHA-256");
        return digest;
    }

    std::unique_ptr<Sha256Stream> sha256Stream() const override {
        return std::make_unique<PsaSha256Stream>();
    }

    void hmacSha256(ByteView key, ByteView message, KeyOutput output) const override {
        computeMac(key, message, output);
    }

    std::unique_ptr<Hmac> hmac() const override { return std::make_unique<PsaHmac>(); }

    void hkdf(HkdfHash hash, ByteView salt, ByteView input, ByteView info,
              MutableBytes output) const override {
        const psa_algorithm_t digest = hash == HkdfHash::Sha512 ? PSA_ALG_SHA_512 : PSA_ALG_SHA_256;
        requireStarted();
        psa_key_derivation_operation_t operation = psa_key_derivation_operation_init();
        const auto feed = [&operation](psa_key_derivation_step_t step, ByteView bytes) {
            return psa_key_derivation_input_bytes(&operation, step, unsignedData(bytes), bytes.size()) ==
                   PSA_SUCCESS;
        };
        require(psa_key_derivation_setup(&operation, PSA_ALG_HKDF(digest)) == PSA_SUCCESS &&
                    feed(PSA_KEY_DERIVATION_INPUT_SALT, salt) &&
                    feed(PSA_KEY_DERIVATION_INPUT_SECRET, input) &&
                    feed(PSA_KEY_DERIVATION_INPUT_INFO, info) &&
                    psa_key_derivation_output_bytes(&operation, output.data(), output.size()) == PSA_SUCCESS,
                "HKDF");
        psa_key_derivation_abort(&operation);
    }

    std::unique_ptr<Gcm> gcm() const override { return std::make_unique<PsaGcm>(); }

    X25519Public x25519Public(const X25519Private& key) const override {
        const LoadedKey loaded(Agreeing, key.view());
        X25519Public result;
        std::size_t size = 0;
        require(psa_export_public_key(loaded.id(), result.bytes.data(), X25519Public::Size, &size) ==
                    PSA_SUCCESS,
                "X25519 key generation");
        return result;
    }

    std::optional<X25519Shared> x25519(const X25519KeyPair& ours, const X25519Public& theirs) const override {
        const LoadedKey loaded(Agreeing, ours.privateKey.view());
        X25519Shared shared;
        std::size_t size = 0;
        const psa_status_t status =
            psa_raw_key_agreement(PSA_ALG_ECDH, loaded.id(), theirs.bytes.data(), X25519Public::Size,
                                  shared.writable().data(), X25519Shared::Size, &size);
        // PSA does not promise to refuse a zero result. This looks at every byte, whatever they hold.
        unsigned anyBit = 0;
        for (const std::uint8_t byte : shared.span())
            anyBit |= byte;
        if (status != PSA_SUCCESS || anyBit == 0)
            return std::nullopt;
        return shared;
    }

    bool supportsRsa(int bits) const override {
        return bits <= int{PSA_VENDOR_RSA_MAX_KEY_BITS} && bits % 8 == 0;
    }
    SecretBytes generateRsa(int bits) const override { return psa::generateRsa(bits); }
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
} // namespace sotto::crypto::psa

std::shared_ptr<const sotto::crypto::Backend> sotto::crypto::makeMbedTlsBackend() {
    return std::make_shared<psa::PsaBackend>();
}
