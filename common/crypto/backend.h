#pragma once

#include "common/crypto/gcm.h"
#include "common/crypto/hmac.h"
#include "common/crypto/oaep.h"
#include "common/crypto/rsa.h"
#include "common/crypto/sha256_stream.h"

#include <initializer_list>
#include <memory>

namespace sotto::crypto {

enum class HkdfHash : std::uint8_t { Sha256, Sha512 };

/// One library's implementation of every primitive. All back ends give the same bytes, and are safe from
/// several threads. Programs go through Provider, which documents the operations.
class Backend {
public:
    virtual ~Backend() = default;

    /// The library and its version.
    virtual QString name() const = 0;
    /// False if the library cannot work here; nothing else may then be called, except name().
    [[nodiscard]] virtual bool start() const = 0;

    virtual void random(MutableBytes output) const = 0;
    virtual Digest sha256(std::initializer_list<ByteView> parts) const = 0;
    virtual std::unique_ptr<Sha256Stream> sha256Stream() const = 0;
    virtual void hmacSha256(ByteView key, ByteView message, KeyOutput output) const = 0;
    virtual std::unique_ptr<Hmac> hmac() const = 0;
    virtual void hkdf(HkdfHash hash, ByteView salt, ByteView input, ByteView info,
                      MutableBytes output) const = 0;
    virtual std::unique_ptr<Gcm> gcm() const = 0;

    virtual X25519Public x25519Public(const X25519Private& key) const = 0;
    virtual std::optional<X25519Shared> x25519(const X25519KeyPair& ours,
                                               const X25519Public& theirs) const = 0;

    virtual bool supportsRsa(int bits) const = 0;
    /// A PKCS#1 RSAPrivateKey with the exponent 65537.
    virtual SecretBytes generateRsa(int bits) const = 0;
    /// These two take a key that passed the checks in rsa_key_check.h, and give null if they still refuse it.
    virtual std::unique_ptr<RsaPrivateKey> rsaPrivateKey(ByteView der) const = 0;
    virtual std::unique_ptr<RsaPublicKey> rsaPublicKey(ByteView der) const = 0;
    /// These two take the public and the private half of an RsaKeyFile.
    virtual std::unique_ptr<OaepEncryptor> oaepEncryptor(ByteView der, OaepHash hash) const = 0;
    virtual std::unique_ptr<OaepDecryptor> oaepDecryptor(ByteView der, OaepHash hash) const = 0;
};

std::shared_ptr<const Backend> makeMbedTlsBackend();
std::shared_ptr<const Backend> makeOpenSslBackend();

} // namespace sotto::crypto
