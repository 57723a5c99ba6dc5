#pragma once

#include "common/crypto/provider.h"

#include <QTest>

namespace sotto::crypto {

inline QByteArray hex(const char* digits) {
    return QByteArray::fromHex(digits);
}

/// `bytes` are 32.
inline KeyView keyView(ByteView bytes) {
    return KeyView(unsignedData(bytes), KeyView::extent);
}

inline QByteArray randomBytes(const Provider& provider, qsizetype size) {
    QByteArray bytes(size, '\0');
    provider.random(mutableBytes(bytes));
    return bytes;
}

inline QByteArray withBitFlipped(QByteArray bytes, qsizetype bit) {
    mutableBytes(bytes)[bit / 8] ^= static_cast<std::uint8_t>(1U << (bit % 8));
    return bytes;
}

inline QByteArray hmacOf(const Provider& provider, ByteView key, ByteView message) {
    Digest mac;
    provider.hmacSha256(key, message, mac.bytes);
    return mac.toByteArray();
}

inline QByteArray hkdfOf(const Provider& provider, ByteView salt, ByteView input, ByteView info,
                         qsizetype size) {
    QByteArray output(size, '\0');
    provider.hkdfSha256(salt, input, info, mutableBytes(output));
    return output;
}

inline QByteArray sealWith(Gcm& gcm, const Nonce& nonce, ByteView associated, ByteView plaintext) {
    QByteArray sealed(plaintext.size() + TagSize, '\0');
    gcm.seal(nonce, associated, plaintext, mutableBytes(sealed));
    return sealed;
}

inline std::optional<QByteArray> openWith(Gcm& gcm, const Nonce& nonce, ByteView associated,
                                          ByteView sealed) {
    QByteArray plaintext(sealed.size() - TagSize, 'x');
    return gcm.open(nonce, associated, sealed, mutableBytes(plaintext)) ? std::optional(plaintext)
                                                                        : std::nullopt;
}

/// A copy of a secret that a test can compare and print.
inline std::optional<QByteArray> revealed(const auto& optionalSecret) {
    return optionalSecret ? std::optional(optionalSecret->view().toByteArray()) : std::nullopt;
}

/// Runs every test function of a subclass once on each library.
class OnEachLibrary : public QObject {
protected:
    /// Call it from initTestCase_data().
    static void addLibraryRows() {
        QTest::addColumn<Library>("library");
        QTest::newRow("mbedtls") << Library::MbedTls;
        QTest::newRow("openssl") << Library::OpenSsl;
    }

    const Provider& provider() const { return onMbedTls() ? m_mbedTls : m_openSsl; }
    const Provider& otherProvider() const { return onMbedTls() ? m_openSsl : m_mbedTls; }

private:
    static bool onMbedTls() {
        QFETCH_GLOBAL(const Library, library);
        return library == Library::MbedTls;
    }

    Provider m_mbedTls = *Provider::create(Library::MbedTls);
    Provider m_openSsl = *Provider::create(Library::OpenSsl);
};

} // namespace sotto::crypto
