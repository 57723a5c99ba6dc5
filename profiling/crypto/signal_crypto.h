#pragma once

struct signal_crypto_provider;

namespace sotto::bench {

/// libsignal-protocol-c brings only its curve, and asks its caller for the rest. This gives it OpenSSL, with
/// algorithms looked up once and contexts used again, so that it is compared at its best. For one thread.
const signal_crypto_provider* signalCrypto();

} // namespace sotto::bench
