#include "common/crypto/openssl/openssl_rsa.h"

#include "common/crypto/openssl/handles.h"

#include <openssl/core_names.h>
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
KeyContext oaepContext(decltype(&EVP_PKEY_encrypt_init) init, const Key& key, OaepHash hash) {
    KeyContext context(EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr));
    require(context && init(context.get()) == 1 &&
                EVP_PKEY_CTX_set_rsa_padding(context.get(), RSA_PKCS1_OAEP_PADDING) == 1 &&
                EVP_PKEY_CTX_set_rsa_oaep_md(context.get(),
                                             hash == OaepHash::Sha1 ? EVP_sha1() : EVP_sha256()) == 1,
            "RSA-OAEP set-up");
    return context;
}

EVP_PKEY_CTX* labelled(const KeyContext& context, ByteView label) {
    const std::array parameters{bytesParameter(OSSL_ASYM_CIPHER_PARAM_OAEP_LABEL, label),
                                OSSL_PARAM_construct_end()};
    require(EVP_PKEY_CTX_set_params(context.get(), parameters.data()) == 1, "RSA-OAEP set-up");
    return context.get();
}

class EvpOaepEncryptor final : public OaepEncryptor {
public:
    EvpOaepEncryptor(const Key& key, OaepHash hash)
        : m_context(oaepContext(EVP_PKEY_encrypt_init, key, hash)) {}

    bool tryToEncrypt(ByteView plaintext, ByteView label, MutableBytes block) {
        std::size_t size = block.size();
        return succeeded(EVP_PKEY_encrypt(labelled(m_context, label), block.data(), &size,
                                          nonNullData(plaintext), plaintext.size()) == 1);
    }

    void encrypt(ByteView plaintext, ByteView label, MutableBytes block) override {
        require(tryToEncrypt(plaintext, label, block), "RSA encryption");
    }

private:
    KeyContext m_context;
};

class EvpOaepDecryptor final : public OaepDecryptor {
public:
    EvpOaepDecryptor(const Key& key, OaepHash hash)
        : m_context(oaepContext(EVP_PKEY_decrypt_init, key, hash)) {}

    std::optional<ByteView> decrypt(ByteView block, ByteView label, MutableBytes buffer) override {
        // OpenSSL alone would accept a block without its leading zeros.
        if (block.size() != std::ssize(buffer))
            return std::nullopt;
        std::size_t size = buffer.size();
        const int status = EVP_PKEY_decrypt(labelled(m_context, label), buffer.data(), &size,
                                            unsignedData(block), block.size());
        ERR_clear_error();
        if (status != 1)
            return std::nullopt;
        return ByteView(buffer.first(size));
    }

private:
    KeyContext m_context;
};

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
        if (!EvpOaepEncryptor(m_key, OaepHash::Sha256)
                 .tryToEncrypt(plaintext, label, mutableBytes(ciphertext)))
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
        SecretBytes plaintext(EVP_PKEY_get_size(m_key.get()));
        const auto opened =
            EvpOaepDecryptor(m_key, OaepHash::Sha256).decrypt(ciphertext, label, plaintext.writable());
        if (!opened)
            return std::nullopt;
        plaintext.truncate(opened->size());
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

std::unique_ptr<OaepEncryptor> makeOaepEncryptor(ByteView der, OaepHash hash) {
    return std::make_unique<EvpOaepEncryptor>(parseKey(d2i_PublicKey, EVP_PKEY_RSA, der), hash);
}

std::unique_ptr<OaepDecryptor> makeOaepDecryptor(ByteView der, OaepHash hash) {
    return std::make_unique<EvpOaepDecryptor>(parseKey(d2i_PrivateKey, EVP_PKEY_RSA, der), hash);
}

} // namespace sotto::crypto::openssl
