#pragma once

#include "common/base/secret.h"
#include "common/crypto/require.h"

#include <openssl/err.h>
#include <openssl/evp.h>

#include <memory>

namespace sotto::crypto::openssl {

template <auto Free>
struct Deleter {
    void operator()(auto* object) const { Free(object); }
};

template <typename T, auto Free>
using Handle = std::unique_ptr<T, Deleter<Free>>;

using Key = Handle<EVP_PKEY, EVP_PKEY_free>;
using KeyContext = Handle<EVP_PKEY_CTX, EVP_PKEY_CTX_free>;
using DigestContext = Handle<EVP_MD_CTX, EVP_MD_CTX_free>;

/// For a call that input can make fail. It leaves the thread's error queue empty, because libssl would
/// take what is left there for an error of its next connection.
inline bool succeeded(bool outcome) {
    if (!outcome)
        ERR_clear_error();
    return outcome;
}

/// OpenSSL often reads a null pointer as "keep the last value", and not as "empty".
inline const std::uint8_t* nonNullData(ByteView bytes) {
    return unsignedData(bytes.isEmpty() ? ByteView("") : bytes);
}

/// OpenSSL only reads the parameters that it is given, but its type for them has no const.
inline OSSL_PARAM bytesParameter(const char* name, ByteView bytes) {
    return OSSL_PARAM_construct_octet_string(name, const_cast<std::uint8_t*>(nonNullData(bytes)),
                                             bytes.size());
}

/// Runs an i2d function into a QByteArray or SecretBytes.
template <typename Buffer, typename T>
Buffer toDer(int (*encode)(const T*, unsigned char**), const T* object) {
    unsigned char* encoded = nullptr;
    const int size = encode(object, &encoded);
    require(size > 0, "DER encoding");
    Buffer der;
    der.append(ByteView(encoded, size));
    OPENSSL_clear_free(encoded, size);
    return der;
}

/// Runs d2i_PublicKey or d2i_PrivateKey. Null if `der` does not start with such a key.
inline Key parseKey(decltype(&d2i_PublicKey) decode, int type, ByteView der) {
    const std::uint8_t* cursor = nonNullData(der);
    Key key(decode(type, nullptr, &cursor, static_cast<long>(der.size())));
    ERR_clear_error();
    return key;
}

} // namespace sotto::crypto::openssl
