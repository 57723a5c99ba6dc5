#include "common/crypto/openssl/openssl_rsa.h"

#include "common/crypto/openssl/handles.h"

#include <openssl/rsa.h>

namespace sotto::crypto::openssl {
namespace {

/// `init` is EVP_DigestSignInit or EVP_DigestVerifyInit. MGF1 follows the main hash.
DigestContext pssContext(decltype(&EVP_DigestSignInit) init, EVP_PKEY* key) {
    DigestContext context(EVP_MD_CTX_new());
    EVP_PKEY_CTX* settings = nullptr;
    require(context && init(context.get(), &settings, EVP_sha256(), nullptr, key) == 1 &&
                EVP_PKEY_CTX_set_rsa_padding(settings, RSA_PKCS1_PSS_PADDING) == 1 &&
                EVP_PKEY_CTX_set_rsa_pss_saltlen(settings, RSA_PSS_SALTLEN_DIGEST) == 1,
            "RSA-PSS set-up");
    return context;
}

/// `init` is EVP_PKEY_encrypt_init or EVP_PKEY_decrypt_init. MGF1 follows the main hash.
KeyContext oaepContext(decltype(&EVP_PKEY_encrypt_init) init, EVP_PKEY* key, ByteView label) {
    KeyContext context(EVP_PKEY_CTX_new_from_pkey(nullptr, key, nullptr));
    require(context && init(context.get()) == 1 &&
                EVP_PKEY_CTX_set_rsa_padding(context.get(), RSA_PKCS1_OAEP_PADDING) == 1 &&
                EVP_PKEY_CTX_set_rsa_oaep_md(context.get(), EVP_sha256()) == 1,
            "RSA-OAEP set-up");
    if (!label.isEmpty()) {
        void* owned = OPENSSL_memdup(label.data(), label.size());
        require(owned != nullptr && EVP_PKEY_CTX_set0_rsa_oaep_label(context.get(), owned,
                                                                     static_cast<int>(label.size())) == 1,
                "RSA-OAEP set-up");
    }
    return context;
}

class EvpRsaPublicKey final : public RsaPublicKey {
public:
    explicit EvpRsaPublicKey(Key key) : m_key(std::move(key)) {}

    int bits() const override { return EVP_PKEY_get_bits(m_key.get()); }

    bool verify(ByteView message, ByteView signature) const override {
        // OpenSSL alone would accept a signature without its leading zeros.
        return signature.size() == EVP_PKEY_get_size(m_key.get()) &&
               succeeded(EVP_DigestVerify(pssContext(EVP_DigestVerifyInit, m_key.get()).get(),
                                          unsignedData(signature), signature.size(), nonNullData(message),
                                          message.size()) == 1);
    }

    Result<QByteArray> encrypt(ByteView plaintext, ByteView label) const override {
        if (plaintext.size() > oaepCapacity(bits()))
            return ErrorCode::TooLarge;
        QByteArray ciphertext(EVP_PKEY_get_size(m_key.get()), '\0');
        std::size_t size = ciphertext.size();
        if (!succeeded(EVP_PKEY_encrypt(oaepContext(EVP_PKEY_encrypt_init, m_key.get(), label).get(),
                                        mutableBytes(ciphertext).data(), &size, nonNullData(plaintext),
                                        plaintext.size()) == 1))
            return ErrorCode::BadKey;
        return ciphertext;
    }

private:
    Key m_key;
};

class EvpRsaPrivateKey final : public RsaPrivateKey {
public:
    explicit EvpRsaPrivateKey(Key key) : m_key(std::move(key)) {}

    int bits() const override { return EVP_PKEY_get_bits(m_key.get()); }
    SecretBytes privateDer() const override { return toDer<SecretBytes>(i2d_PrivateKey, m_key.get()); }
    QByteArray publicDer() const override { return toDer<QByteArray>(i2d_PublicKey, m_key.get()); }

    QByteArray sign(ByteView message) const override {
        QByteArray signature(EVP_PKEY_get_size(m_key.get()), '\0');
        std::size_t size = signature.size();
        require(EVP_DigestSign(pssContext(EVP_DigestSignInit, m_key.get()).get(),
                               mutableBytes(signature).data(), &size, nonNullData(message),
                               message.size()) == 1,
                "RSA signing");
        return signature;
    }

    std::optional<SecretBytes> decrypt(ByteView ciphertext, ByteView label) const override {
        if (ciphertext.size() != EVP_PKEY_get_size(m_key.get()))
            return std::nullopt;
        SecretBytes plaintext(ciphertext.size());
        std::size_t size = plaintext.size();
        const int status =
            EVP_PKEY_decrypt(oaepContext(EVP_PKEY_decrypt_init, m_key.get(), label).get(),
                             plaintext.writable().data(), &size, unsignedData(ciphertext), ciphertext.size());
        ERR_clear_error();
        if (status != 1)
            return std::nullopt;
        plaintext.truncate(static_cast<qsizetype>(size));
        return plaintext;
    }

private:
    Key m_key;
};

} // namespace

SecretBytes generateRsa(int bits) {
    const Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "RSA", static_cast<std::size_t>(bits)));
    require(key != nullptr, "RSA key generation");
    return toDer<SecretBytes>(i2d_PrivateKey, key.get());
}

std::unique_ptr<RsaPrivateKey> loadRsaPrivateKey(ByteView der) {
    Key key = parseKey(d2i_PrivateKey, EVP_PKEY_RSA, der);
    return key ? std::make_unique<EvpRsaPrivateKey>(std::move(key)) : nullptr;
}

std::unique_ptr<RsaPublicKey> loadRsaPublicKey(ByteView der) {
    Key key = parseKey(d2i_PublicKey, EVP_PKEY_RSA, der);
    return key ? std::make_unique<EvpRsaPublicKey>(std::move(key)) : nullptr;
}

} // namespace sotto::crypto::openssl
