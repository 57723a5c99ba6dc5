#pragma once

#include "common/crypto/gcm.h"
#include "common/crypto/hmac.h"
#include "common/crypto/routing.h"
#include "common/crypto/rsa.h"

#include <functional>
#include <initializer_list>
#include <memory>

namespace sotto::crypto {

class Backend;
class OaepDecryptor;
class OaepEncryptor;
class RsaKeyFile;
class Sha256Stream;
enum class OaepHash : std::uint8_t;

/// What a Gcm will seal. Each has its own row in the table.
enum class Workload : std::uint8_t { Messages, Bulk };

/// Every primitive, each routed to the back end that the table chooses for it. Safe from several threads.
/// A failure that no input can cause, such as a dead random source, ends the program.
class Provider {
public:
    /// The default table, or the back end that SOTTO_CRYPTO names, after a self-test.
    /// Fails with CryptoUnavailable.
    static Result<Provider> fromEnvironment();
    /// As fromEnvironment(), with the default table, or with one library for every algorithm.
    static Result<Provider> create(std::optional<Library> forced = std::nullopt);
    /// As fromEnvironment(), with `changes` in the place of their rows of the default table.
    static Result<Provider> fromRoutes(std::span<const Route> changes);
    /// As fromEnvironment(), with `backend` for every algorithm.
    static Result<Provider> fromBackend(const std::shared_ptr<const Backend>& backend);

    using RandomSource = std::function<void(MutableBytes)>;

    /// For simulations: a copy whose random bytes, ids, nonces, X25519 and ML-KEM keys all come from
    /// `source`. RSA keys and padding stay random. The copy is as safe from several threads as `source` is.
    Provider withRandom(RandomSource source) const;

    /// Which back end does what, one algorithm a line, for --version.
    QString description() const;

    void random(MutableBytes output) const;

    /// A random FixedBytes. Cheaper than random(): each thread draws bytes for many of them at once.
    template <typename T>
    T randomId() const {
        T id;
        pooledRandom(id.bytes);
        return id;
    }

    /// The hash of `parts`, one after another.
    Digest sha256(std::initializer_list<ByteView> parts) const;
    std::unique_ptr<Sha256Stream> sha256Stream() const;
    /// `key` has at most 4 KiB.
    void hmacSha256(ByteView key, ByteView message, KeyOutput output) const;
    std::unique_ptr<Hmac> hmac() const;
    /// `info` has at most 1 KiB, the limit of some OpenSSL releases, and `output` 1 to 8,160 bytes.
    void hkdfSha256(ByteView salt, ByteView input, ByteView info, MutableBytes output) const;
    /// The same limits. For SFrame, which fixes this hash.
    void hkdfSha512(ByteView salt, ByteView input, ByteView info, MutableBytes output) const;

    std::unique_ptr<Gcm> gcm(Workload workload) const;

    X25519KeyPair generateX25519() const;
    X25519KeyPair x25519From(X25519Private privateKey) const;
    /// Nothing if the result is all zeros.
    std::optional<X25519Shared> x25519(const X25519KeyPair& ours, const X25519Public& theirs) const;

    KemKeyPair generateKem() const;
    /// Nothing if `publicKey` is no ML-KEM-768 key.
    std::optional<KemCapsule> encapsulate(ByteView publicKey) const;

    /// `bits` is a multiple of 8 from 2048 to 16384.
    std::unique_ptr<RsaPrivateKey> generateRsa(int bits) const;
    Result<std::unique_ptr<RsaPrivateKey>> rsaPrivateKey(ByteView der) const;
    /// Fails with BadKey unless `der` is one canonical RSAPublicKey of 2048 bits or more with a sane
    /// exponent.
    Result<std::unique_ptr<RsaPublicKey>> rsaPublicKey(ByteView der) const;

    // A key file was checked when it was read, so these cannot fail. The last two need its private half.
    std::unique_ptr<OaepEncryptor> oaepEncryptor(const RsaKeyFile& key, OaepHash hash) const;
    std::unique_ptr<RsaPublicKey> rsaVerifier(const RsaKeyFile& key) const;
    std::unique_ptr<OaepDecryptor> oaepDecryptor(const RsaKeyFile& key, OaepHash hash) const;
    std::unique_ptr<RsaPrivateKey> rsaSigner(const RsaKeyFile& key) const;

private:
    using Backends = std::array<std::shared_ptr<const Backend>, DefaultRoutes.size()>;

    explicit Provider(Backends backends);
    static Result<Provider> selfTested(Backends backends);

    const Backend& backend(Algorithm algorithm) const;
    const Backend& rsaBackend(Algorithm algorithm, int bits) const;
    const Backend& rsaBackend(Algorithm algorithm, const RsaKeyFile& key) const;
    void pooledRandom(MutableBytes output) const;

    Backends m_backends;
    /// Does the RSA key sizes that the chosen back end cannot.
    std::shared_ptr<const Backend> m_anySizeRsa;
    RandomSource m_injectedRandom;
};

} // namespace sotto::crypto
