#pragma once

#include "client/core/transfer/chunk_source.h"
#include "client/core/transfer/file_task.h"
#include "client/e2ee/file_body.h"

namespace sotto::core {

/// Brings one file to the server. It finishes, with FileTaskResult::sha256, once all of it is durable there.
class Upload final : public FileTask {
public:
    /// `companion` and `keepAt` are as for openChunkSource(), whose errors are this task's too.
    Upload(const Environment& environment, const Account& account, const store::StoredUpload& upload,
           QString companion, QString keepAt = {});

private:
    void begin() override;
    void proceed() override;
    void refill() override;

    void handleOpened(const Result<QJsonObject>& reply);
    void refuseAsTooLarge();
    void pump();
    Result<> sendNext();
    void syncIfDue();

    store::StoredUpload m_upload;
    QString m_companion;
    QString m_keepAt;
    protocol::FileLayout m_layout;
    std::unique_ptr<ChunkSource> m_source;
    QTimer m_pump{this};

    // These count chunks, and last as long as one connection.
    /// Nothing until the server has said where to go on.
    std::optional<qint64> m_next;
    qint64 m_syncAsked = 0;
    qint64 m_durable = 0;
    QDeadlineTimer m_nextSync;
};

/// What the message says of an upload that is done.
e2ee::FileBody toFileBody(const store::StoredUpload& upload, const crypto::Digest& sha256);

} // namespace sotto::core
