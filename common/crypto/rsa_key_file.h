#pragma once

#include "common/crypto/rsa.h"

#include <functional>
#include <variant>

namespace sotto::crypto {

/// Why a key file was refused.
struct KeyFileFault {
    enum class Cause : std::uint8_t {
        NoKey,
        NoPassphrase,
        WrongPassphrase,
        OtherKind, ///< `detail` is the algorithm
        WrongSize, ///< `detail` is the number of bits
        Unsound,   ///< its numbers do not make an RSA key
    };

    Cause cause;
    QString detail;
};

/// An RSA key, public or private, from or for a PEM file. It admits all that `openssl genrsa` can write,
/// such as the exponent 3 or three primes, which the protocol's keys may not have. Always OpenSSL.
class RsaKeyFile {
public:
    static constexpr int MinBits = 2048;
    static constexpr int MaxBits = 8192;
    /// OpenSSL reads no more.
    static constexpr qsizetype LongestPassphrase = 1023;

    /// Called at most once, and only for a key that is encrypted.
    using PassphraseSource = std::function<std::optional<SecretBytes>()>;

    /// Takes the first private key in `pem` (PKCS#1 or PKCS#8), or else the first public one (PKCS#1 or
    /// SubjectPublicKeyInfo). Text and certificates around it are passed over.
    static std::variant<RsaKeyFile, KeyFileFault> read(ByteView pem, const PassphraseSource& passphrase);

    /// `key` has at most MaxBits.
    explicit RsaKeyFile(const RsaPrivateKey& key);

    int bits() const { return m_bits; }
    /// The size of the modulus, and so of each ciphertext and signature.
    qsizetype blockSize() const { return (m_bits + 7) / 8; }
    bool isPrivate() const { return m_privateDer.size() > 0; }
    bool isMultiPrime() const { return m_multiPrime; }

    /// Both are PKCS#1.
    ByteView publicDer() const { return m_publicDer; }
    ByteView privateDer() const { return m_privateDer.view(); }

    /// SubjectPublicKeyInfo, as `openssl rsa -pubout` writes it.
    QByteArray publicPem() const;
    /// PKCS#8, encrypted unless `passphrase` is empty.
    SecretBytes privatePem(ByteView passphrase) const;

private:
    RsaKeyFile() = default;

    QByteArray m_publicDer;
    SecretBytes m_privateDer;
    int m_bits = 0;
    bool m_multiPrime = false;
};

} // namespace sotto::crypto
