#pragma once

#include "client/core/transfer/file_opener.h"
#include "client/core/transfer/file_task.h"

#include <future>

namespace sotto::core {

/// Fetches one file and checks it. It finishes with FileTaskResult::path or FileTaskResult::content, or with
/// FileDamaged.
class Download final : public FileTask {
public:
    struct Plan {
        e2ee::FileBody file;
        /// Where to save it, or empty to have it in memory.
        QString folder;
        /// Where to keep the sealed chunks, if anywhere. Those that are there already are not fetched again.
        QString copy;
        /// Whether that copy stays, synced, after a success.
        bool keepCopy = false;
        /// Only the copy is wanted, and the content goes nowhere.
        bool copyOnly = false;
    };

    Download(const Environment& environment, const Account& account, Plan plan);

private:
    void begin() override;
    void proceed() override;
    void take(const protocol::Frame& frame) override;

    Result<> prepare();
    void readCopy();
    void askForMore();
    Result<> passBatchOn();
    Result<> awaitOpener();
    void reportProgress();
    Result<> settleCopy();
    Result<FileTaskResult> conclude();

    Plan m_plan;
    protocol::FileLayout m_layout;
    std::optional<platform::DiskFile> m_copy;
    std::unique_ptr<FileOpener> m_opener;

    // While one batch of chunks arrives, another thread opens the one before.
    QByteArray m_arriving;
    QByteArray m_opening;
    /// After what that thread uses, because its destructor waits for it.
    std::future<Result<>> m_opened;

    /// The chunk that is needed next.
    qint64 m_next = 0;
    /// The first that has not been asked for on this connection.
    qint64 m_asked = 0;
};

} // namespace sotto::core
