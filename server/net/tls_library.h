#pragma once

struct ossl_lib_ctx_st;

namespace sotto::server {

/// The OpenSSL library context for TLS. Null stands for the default one.
///
/// Before 3.2, OpenSSL compares every key type with every decoder for each certificate that it parses, which
/// is a fifth of the cost of a login. This context offers the default provider's own code, less the key types
/// and decoders that a handshake here cannot need.
ossl_lib_ctx_st* tlsLibrary();

} // namespace sotto::server
