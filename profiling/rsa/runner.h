#pragma once

#include "common/crypto/provider.h"

#include <QTemporaryDir>

namespace sotto::bench {

struct RunTime {
    double seconds = 0;
    /// Processor time over wall time. Well under the number of threads, the machine had other work.
    double cores = 0;
};

/// A key, a plaintext and its ciphertext on disk, and the real sotto-rsa to run on them.
class RsaWorkbench {
public:
    enum class Direction : std::uint8_t { Encrypt, Decrypt };

    /// `provider` outlives this object.
    RsaWorkbench(const crypto::Provider& provider, int bits);

    /// Replaces the plaintext with `size` random bytes, and encrypts it.
    void prepare(qsizetype size);
    /// The RSA operations that one direction takes.
    qint64 blocks() const;

    /// From starting the process to its exit, with the output on disk.
    RunTime time(Direction direction, int threads) const;
    /// The same for decrypting an empty file: start-up, reading the key, two blocks and the sync.
    double fixedSeconds(int threads) const;
    /// The highest resident memory in KiB.
    double peakMemory(Direction direction, int threads) const;

private:
    QString path(const char* name) const;
    QStringList arguments(Direction direction, int threads) const;
    RunTime timeProgram(const QStringList& words) const;
    void encryptTo(const char* name) const;
    void checkResult(Direction direction) const;

    const crypto::Provider& m_provider;
    int m_bits;
    QTemporaryDir m_folder;
    QByteArray m_plaintext;
};

/// Private-key operations a second, from `openssl speed -multi` running for one second.
double opensslSpeed(int bits, int processes);

} // namespace sotto::bench
