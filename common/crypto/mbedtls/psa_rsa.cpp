#include "common/crypto/mbedtls/psa_rsa.h"

#include "common/crypto/mbedtls/psa_keys.h"
#include "common/crypto/require.h"

namespace sotto::crypto::psa {
namespace {

constexpr psa_algorithm_t Pss = PSA_ALG_RSA_PSS(PSA_ALG_SHA_256);
constexpr psa_algorithm_t Oaep = PSA_ALG_RSA_OAEP(PSA_ALG_SHA_256);

constexpr KeyPolicy Verifying{PSA_KEY_TYPE_RSA_PUBLIC_KEY, PSA_KEY_USAGE_VERIFY_MESSAGE, Pss};
constexpr KeyPolicy Encrypting{PSA_KEY_TYPE_RSA_PUBLIC_KEY, PSA_KEY_USAGE_ENCRYPT, Oaep};
constexpr KeyPolicy Signing{PSA_KEY_TYPE_RSA_KEY_PAIR, PSA_KEY_USAGE_SIGN_MESSAGE, Pss};
constexpr KeyPolicy Decrypting{PSA_KEY_TYPE_RSA_KEY_PAIR, PSA_KEY_USAGE_DECRYPT, Oaep};
constexpr KeyPolicy Exporting{PSA_KEY_TYPE_RSA_KEY_PAIR, PSA_KEY_USAGE_EXPORT, 0};

class PsaRsaPublicKey final : public RsaPublicKey {
public:
    PsaRsaPublicKey(ByteView der, int bits) : m_der(der.toByteArray()), m_bits(bits) {}

    int bits() const override { return m_bits; }

    bool verify(ByteView message, ByteView signature) const override {
        const LoadedKey key(Verifying, m_der);
        return psa_verify_message(key.id(), Pss, unsignedData(message), message.size(),
                                  unsignedData(signature), signature.size()) == PSA_SUCCESS;
    }

    Result<QByteArray> encrypt(ByteView plaintext, ByteView label) const override {
        if (plaintext.size() > oaepCapacity(m_bits))
            return ErrorCode::TooLarge;
        const LoadedKey key(Encrypting, m_der);
        QByteArray ciphertext(m_bits / 8, '\0');
        std::size_t size = 0;
        if (psa_asymmetric_encrypt(key.id(), Oaep, unsignedData(plaintext), plaintext.size(),
                                   unsignedData(label), label.size(), mutableBytes(ciphertext).data(),
                                   ciphertext.size(), &size) != PSA_SUCCESS)
            return ErrorCode::BadKey;
        return ciphertext;
    }

private:
    QByteArray m_der;
    int m_bits;
};

class PsaRsaPrivateKey final : public RsaPrivateKey {
public:
    PsaRsaPrivateKey(ByteView der, int bits) : m_der(der), m_bits(bits) {}

    int bits() const override { return m_bits; }
    SecretBytes privateDer() const override { return m_der.clone(); }

    QByteArray publicDer() const override {
        const LoadedKey key(Exporting, m_der.view());
        QByteArray der(m_der.size(), '\0');
        std::size_t size = 0;
        require(psa_export_public_key(key.id(), mutableBytes(der).data(), der.size(), &size) == PSA_SUCCESS,
                "RSA key export");
        return der.first(static_cast<qsizetype>(size));
    }

    QByteArray sign(ByteView message) const override {
        const LoadedKey key(Signing, m_der.view());
        QByteArray signature(m_bits / 8, '\0');
        std::size_t size = 0;
        require(psa_sign_message(key.id(), Pss, unsignedData(message), message.size(),
                                 mutableBytes(signature).data(), signature.size(), &size) == PSA_SUCCESS,
                "RSA signing");
        return signature;
    }

    std::optional<SecretBytes> decrypt(ByteView ciphertext, ByteView label) const override {
        const LoadedKey key(Decrypting, m_der.view());
        SecretBytes plaintext(m_bits / 8);
        std::size_t size = 0;
        if (psa_asymmetric_decrypt(key.id(), Oaep, unsignedData(ciphertext), ciphertext.size(),
                                   unsignedData(label), label.size(), plaintext.writable().data(),
                                   plaintext.size(), &size) != PSA_SUCCESS)
            return std::nullopt;
        plaintext.truncate(static_cast<qsizetype>(size));
        return plaintext;
    }

private:
    SecretBytes m_der;
    int m_bits;
};

constexpr psa_algorithm_t oaepWith(OaepHash hash) {
    return hash == OaepHash::Sha1 ? PSA_ALG_RSA_OAEP(PSA_ALG_SHA_1) : Oaep;
}

class PsaOaepEncryptor final : public OaepEncryptor {
public:
    PsaOaepEncryptor(ByteView der, OaepHash hash) : m_der(der.toByteArray()), m_algorithm(oaepWith(hash)) {}

    void encrypt(ByteView plaintext, ByteView label, MutableBytes block) override {
        const LoadedKey key({Encrypting.type, Encrypting.usage, m_algorithm}, m_der);
        std::size_t size = 0;
        require(psa_asymmetric_encrypt(key.id(), m_algorithm, unsignedData(plaintext), plaintext.size(),
                                       unsignedData(label), label.size(), block.data(), block.size(),
                                       &size) == PSA_SUCCESS,
                "RSA encryption");
    }

private:
    QByteArray m_der;
    psa_algorithm_t m_algorithm;
};

class PsaOaepDecryptor final : public OaepDecryptor {
public:
    PsaOaepDecryptor(ByteView der, OaepHash hash) : m_der(der), m_algorithm(oaepWith(hash)) {}

    std::optional<ByteView> decrypt(ByteView block, ByteView label, MutableBytes buffer) override {
        const LoadedKey key({Decrypting.type, Decrypting.usage, m_algorithm}, m_der.view());
        std::size_t size = 0;
        if (psa_asymmetric_decrypt(key.id(), m_algorithm, unsignedData(block), block.size(),
                                   unsignedData(label), label.size(), buffer.data(), buffer.size(),
                                   &size) != PSA_SUCCESS)
            return std::nullopt;
        return ByteView(buffer.first(size));
    }

private:
    SecretBytes m_der;
    psa_algorithm_t m_algorithm;
};

} // namespace

SecretBytes generateRsa(int bits) {
    const LoadedKey key(Exporting, static_cast<std::size_t>(bits));
    SecretBytes der(PSA_EXPORT_KEY_PAIR_MAX_SIZE);
    std::size_t size = 0;
    require(psa_export_key(key.id(), der.writable().data(), der.size(), &size) == PSA_SUCCESS,
            "RSA key export");
    der.truncate(static_cast<qsizetype>(size));
    return der;
}

std::unique_ptr<RsaPrivateKey> loadRsaPrivateKey(ByteView der) {
    const int bits = LoadedKey(Exporting, der).bits();
    return bits > 0 ? std::make_unique<PsaRsaPrivateKey>(der, bits) : nullptr;
}

std::unique_ptr<RsaPublicKey> loadRsaPublicKey(ByteView der) {
    const int bits = LoadedKey(Verifying, der).bits();
    return bits > 0 ? std::make_unique<PsaRsaPublicKey>(der, bits) : nullptr;
}

std::unique_ptr<OaepEncryptor> makeOaepEncryptor(ByteView der, OaepHash hash) {
    return std::make_unique<PsaOaepEncryptor>(der, hash);
}

std::unique_ptr<OaepDecryptor> makeOaepDecryptor(ByteView der, OaepHash hash) {
    return std::make_unique<PsaOaepDecryptor>(der, hash);
}

} // namespace sotto::crypto::psa
