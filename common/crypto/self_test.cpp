#include "common/crypto/self_test.h"

namespace sotto::crypto {
namespace {

bool equalsHex(ByteView actual, const char* hex) {
    return actual == QByteArray::fromHex(hex);
}

/// Test case 14 of McGrew and Viega's GCM specification: key, nonce and plaintext are all zeros.
bool gcmWorks(const Backend& backend) {
    const std::array<std::uint8_t, 32> key{};
    const QByteArray plaintext(16, '\0');
    QByteArray sealed(plaintext.size() + TagSize, '\0');
    QByteArray opened(plaintext.size(), 'x');
    const auto gcm = backend.gcm();
    gcm->setKey(key);
    gcm->seal({}, {}, plaintext, mutableBytes(sealed));
    return equalsHex(sealed, "cea7403d4d606b6e074ec5d3baf39d18d0d1c8a799996bf0265b98b5d48ab919") &&
           gcm->open({}, {}, sealed, mutableBytes(opened)) && opened == plaintext &&
           !gcm->open({}, "other", sealed, mutableBytes(opened));
}

/// FIPS 180-4's one-block example.
bool sha256Works(const Backend& backend) {
    return equalsHex(backend.sha256({"a", "bc"}),
                     "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

/// RFC 4231, test case 2. A Hmac agrees with that call, also after another message.
bool hmacWorks(const Backend& backend) {
    Digest mac;
    backend.hmacSha256("Jefe", "what do ya want for nothing?", mac.bytes);
    // HMAC pads its key with zeros.
    const auto keyed = backend.hmac();
    keyed->setKey(Digest{{'J', 'e', 'f', 'e'}}.bytes);
    Digest again;
    keyed->compute("other", again.bytes);
    keyed->compute("what do ya want for nothing?", again.bytes);
    return again == mac && equalsHex(mac, "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
}

/// RFC 5869, test case 3.
bool hkdfWorks(const Backend& backend) {
    QByteArray output(42, '\0');
    backend.hkdf(HkdfHash::Sha256, {}, QByteArray(22, '\x0b'), {}, mutableBytes(output));
    return equalsHex(output,
                     "8da4e775a563c18f715f802a063c5a31b8a11f5c5ee1879ec3454e5f3c738d2d9d201395faa4b61a96c8");
}

/// RFC 7748, section 5.2, first iteration: scalar and point are both 9.
bool x25519Works(const Backend& backend) {
    const X25519Public nine{{9}};
    X25519KeyPair pair{X25519Private(nine.bytes), {}};
    pair.publicKey = backend.x25519Public(pair.privateKey);
    const auto shared = backend.x25519(pair, nine);
    return shared && shared->view() == pair.publicKey.view() &&
           equalsHex(pair.publicKey, "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079");
}

bool randomWorks(const Backend& backend) {
    Digest first;
    Digest second;
    backend.random(first.bytes);
    backend.random(second.bytes);
    return first != second;
}

} // namespace

bool passesSelfTest(const Backend& backend, Algorithm algorithm) {
    switch (algorithm) {
    case Algorithm::MessageGcm:
    case Algorithm::BulkGcm: return gcmWorks(backend);
    case Algorithm::Sha256: return sha256Works(backend);
    case Algorithm::Hmac: return hmacWorks(backend);
    case Algorithm::Hkdf: return hkdfWorks(backend);
    case Algorithm::X25519: return x25519Works(backend);
    case Algorithm::RsaGeneration:
    case Algorithm::RsaPrivate:
    case Algorithm::RsaPublic: return true;
    case Algorithm::Random: return randomWorks(backend);
    }
    return false;
}

} // namespace sotto::crypto
