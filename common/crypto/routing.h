#pragma once

#include "common/base/literals.h"

#include <array>
#include <cstdint>

namespace sotto::crypto {

enum class Library : std::uint8_t { MbedTls, OpenSsl };

enum class Algorithm : std::uint8_t {
    MessageGcm,
    BulkGcm,
    Sha256,
    Hmac,
    Hkdf,
    X25519,
    RsaGeneration,
    RsaPrivate,
    RsaPublic,
    Random,
};

struct Route {
    Algorithm algorithm;
    Library library;
    const char* title = "";
};

/// Which library does what, unless SOTTO_CRYPTO forces one. mbedTLS is the base library; OpenSSL takes what
/// it does at least twice as fast (docs/developers/performance.md).
inline constexpr std::array DefaultRoutes{
    Route{Algorithm::MessageGcm, Library::MbedTls, "AES-256-GCM, messages"},
    Route{Algorithm::BulkGcm, Library::OpenSsl, "AES-256-GCM, bulk data"},
    Route{Algorithm::Sha256, Library::OpenSsl, "SHA-256"},
    Route{Algorithm::Hmac, Library::OpenSsl, "HMAC-SHA256"},
    Route{Algorithm::Hkdf, Library::OpenSsl, "HKDF-SHA256"},
    Route{Algorithm::X25519, Library::OpenSsl, "X25519"},
    Route{Algorithm::RsaGeneration, Library::OpenSsl, "RSA key generation"},
    Route{Algorithm::RsaPrivate, Library::OpenSsl, "RSA private operations"},
    Route{Algorithm::RsaPublic, Library::OpenSsl, "RSA public operations"},
    Route{Algorithm::Random, Library::MbedTls, "Random bytes"},
};

} // namespace sotto::crypto
