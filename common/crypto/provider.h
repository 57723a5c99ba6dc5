#pragma once

#include "common/crypto/gcm.h"
#include "common/crypto/rsa.h"

#include <initializer_list>
#include <memory>

namespace sotto::crypto {

/// What a Gcm will seal; the fastest library differs.
enum class Workload : std::uint8_t { Messages, Bulk };

/// Every primitive, each routed to the back end that the table chooses for it. Safe from several threads.
/// A failure that no input can cause, such as a dead random source, ends the program.
class Provider {
public:
    /// The default table, or the back end that SOTTO_CRYPTO names, after a self-test.
    /// Fails with CryptoUnavailable.
    static Result<Provider> fromEnvironment();

    /// Which back end does what, one algorithm a line, for --version.
    QString description() const;

    void random(MutableBytes output) const;

    /// A random FixedBytes.
    template <typename T>
    T randomId() const {
        T id;
        random(id.bytes);
        return id;
    }

    /// The hash of `parts`, one after another.
    Digest sha256(std::initializer_list<ByteView> parts) const;
    void hmacSha256(ByteView key, ByteView message, KeyOutput output) const;
    void hkdfSha256(ByteView salt, ByteView input, ByteView info, MutableBytes output) const;

    std::unique_ptr<Gcm> gcm(Workload workload) const;

    X25519KeyPair generateX25519() const;
    /// Nothing if the result is all zeros.
    std::optional<X25519Shared> x25519(const X25519KeyPair& ours, const X25519Public& theirs) const;

    std::unique_ptr<RsaPrivateKey> generateRsa(int bits) const;
    Result<std::unique_ptr<RsaPrivateKey>> rsaPrivateKey(ByteView der) const;
    /// Fails with BadKey unless `der` is one canonical RSAPublicKey of 2048 bits or more with a sane
    /// exponent.
    Result<std::unique_ptr<RsaPublicKey>> rsaPublicKey(ByteView der) const;
};

} // namespace sotto::crypto
