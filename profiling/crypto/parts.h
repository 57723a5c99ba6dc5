#pragma once

#include "profiling/harness/suite.h"

#include <chrono>

namespace sotto::bench {

struct NamedProvider {
    QString name;
    crypto::Provider provider;
};

/// What every part of the crypto suite works with.
struct CryptoRun {
    /// The one that the programs would use.
    const crypto::Provider& provider;
    /// One for each library, forced.
    std::vector<NamedProvider> libraries;
    Report& report;
    /// For each timed operation.
    std::chrono::milliseconds budget;
    /// How many RSA keys to generate for each size and library.
    int rsaKeys = 1;
    /// The folder that profiling/fetch-peers has filled.
    QString peers;
};

void measurePrimitives(const CryptoRun& run);
void measureBulk(const CryptoRun& run);
void measureRsa(const CryptoRun& run);
void measureAgreement(const CryptoRun& run);
void measureChannel(const CryptoRun& run);

} // namespace sotto::bench
