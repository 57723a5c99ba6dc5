#pragma once

#include "client/rsa/input.h"
#include "common/crypto/provider.h"
#include "common/crypto/rsa_key_file.h"

namespace sotto::rsa {

/// One file on its way through, in either direction and either format.
struct Job {
    const crypto::Provider& provider;
    /// The recipient's.
    const crypto::RsaKeyFile& key;
    Input& input;
    /// After a failure, what it got must be thrown away.
    Sink output;
    int threads = 1;
    /// Told how far into the input the finished blocks reach.
    std::function<void(qint64 position)> progress = [](qint64) {};
};

} // namespace sotto::rsa
