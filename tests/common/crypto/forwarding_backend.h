#pragma once

#include "common/crypto/backend.h"
#include "common/crypto/oaep.h"
#include "common/crypto/sha256_stream.h"

namespace sotto::crypto {

/// OpenSSL's backend, for a test to change a part of.
class ForwardingBackend : public Backend {
public:
    std::unique_ptr<Gcm> gcm() const override { return m_real->gcm(); }
    SecretBytes generateRsa(int bits) const override { return m_real->generateRsa(bits); }
    QString name() const override { return m_real->name(); }
    bool start() const override { return m_real->start(); }
    void random(MutableBytes output) const override { m_real->random(output); }
    Digest sha256(std::initializer_list<ByteView> parts) const override { return m_real->sha256(parts); }
    std::unique_ptr<Sha256Stream> sha256Stream() const override { return m_real->sha256Stream(); }
    std::unique_ptr<Hmac> hmac() const override { return m_real->hmac(); }

    void hmacSha256(ByteView key, ByteView message, KeyOutput output) const override {
        m_real->hmacSha256(key, message, output);
    }
    void hkdf(HkdfHash hash, ByteView salt, ByteView input, ByteView info,
              MutableBytes output) const override {
        m_real->hkdf(hash, salt, input, info, output);
    }
    X25519Public x25519Public(const X25519Private& key) const override { return m_real->x25519Public(key); }
    std::optional<X25519Shared> x25519(const X25519KeyPair& ours, const X25519Public& theirs) const override {
        return m_real->x25519(ours, theirs);
    }
    bool supportsRsa(int bits) const override { return m_real->supportsRsa(bits); }
    std::unique_ptr<RsaPrivateKey> rsaPrivateKey(ByteView der) const override {
        return m_real->rsaPrivateKey(der);
    }
    std::unique_ptr<RsaPublicKey> rsaPublicKey(ByteView der) const override {
        return m_real->rsaPublicKey(der);
    }
    std::unique_ptr<OaepEncryptor> oaepEncryptor(ByteView der, OaepHash hash) const override {
        return m_real->oaepEncryptor(der, hash);
    }
    std::unique_ptr<OaepDecryptor> oaepDecryptor(ByteView der, OaepHash hash) const override {
        return m_real->oaepDecryptor(der, hash);
    }

protected:
    std::shared_ptr<const Backend> m_real = makeOpenSslBackend();
};

} // namespace sotto::crypto
