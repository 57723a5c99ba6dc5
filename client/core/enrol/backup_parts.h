#pragma once

// A backup on the server is a stream of records, cut into parts where their content says, so that a change
// touches one part and a day's backup sends little.

#include "client/core/enrol/archive.h"
#include "client/e2ee/recovery_secret.h"
#include "common/protocol/recovery_requests.h"

namespace sotto::core {

inline constexpr qsizetype PartKeySize = 32;

protocol::BackupPartId partIdOf(const crypto::Provider& crypto, ByteView key);
QByteArray sealPart(const crypto::Provider& crypto, ByteView key, ByteView content);
std::optional<SecretBytes> openPart(const crypto::Provider& crypto, ByteView key, ByteView sealed);

class PartCutter final : public RecordSink {
public:
    using Taker = std::function<void(ByteView key, ByteView content)>;

    PartCutter(const crypto::Provider& crypto, const e2ee::BackupKey& backupKey, qsizetype meanSize,
               Taker take)
        : m_crypto(crypto), m_backupKey(backupKey), m_meanSize(meanSize), m_take(std::move(take)) {}

    void add(ByteView record) override;
    qint64 size() const override { return m_size; }
    void finish();

private:
    void emitPart(ByteView content) const;

    const crypto::Provider& m_crypto;
    const e2ee::BackupKey& m_backupKey;
    qsizetype m_meanSize;
    Taker m_take;
    SecretBytes m_pending;
    qint64 m_size = 0;
};

} // namespace sotto::core
