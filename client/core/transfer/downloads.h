#pragma once

#include "client/core/transfer/download.h"
#include "client/core/transfer/file_records.h"
#include "client/core/transfer/transfer_list.h"

#include <list>

namespace sotto::core {

/// Brings the files of messages into folders, into memory and into the profile.
class Downloads {
public:
    using Tx = store::Transaction<store::TransferStore>;

    Downloads(const Context& context, FileRecords& fileRecords, TransferList& list,
              std::function<void()> moved);

    /// One that an earlier run left. It waits for the user, who may not want it any more.
    void adopt(TransferId id, const store::StoredSave& save);
    Result<TransferId> save(const QString& message, const QString& folder);
    /// `done` is called later, and only if this succeeds.
    Result<> fetch(const QString& message, Callback<QByteArray> done);
    /// Makes its copy whole and sound. It gives up when the server holds it up for long. `done` is called
    /// later.
    void keep(const Attachment& attachment, Callback<> done);
    /// Ends each keep() with Cancelled, or only that of the message in `row`.
    void stopKeeping(std::optional<qint64> row = {});
    /// By its Entry::id. Fails with UnknownMessage or NotAFile.
    Result<Attachment> find(const QString& message) const;

    bool has(TransferId id) const { return m_saves.contains(id); }
    Result<> resume(TransferId id);
    Result<> abandon(TransferId id, const Error& cause);
    /// Ends all that concerns `file` for messages that have gone.
    void forget(const protocol::FileId& file);

    void wentOnline();

private:
    /// Each has its own turns, so that a preview waits neither for a large file nor for a dead link.
    enum class Lane : std::uint8_t { Kept, Small, Large, Unasked };

    struct Job {
        Attachment attachment;
        Lane lane = Lane::Small;
        /// Either a save's id, or zero and a callback.
        TransferId save = 0;
        Callback<QByteArray> fetched;
        std::unique_ptr<FileTaskThread> thread;
        int holdUps = 0;
    };
    using Jobs = std::list<Job>;

    void list(TransferId id, const Attachment& attachment, Transfer::State state);
    Result<> removeRecord(TransferId id);

    void enqueue(const Attachment& attachment, TransferId save, Callback<QByteArray> fetched);
    void schedule();
    Download::Plan planFor(const Job& job) const;
    void start(Jobs::iterator job);
    void handleHeldUp(Jobs::iterator job, const Error& cause);
    /// Takes the jobs that match out, and fails their callbacks with `cause`.
    void end(const std::function<bool(const Job&)>& matches, ErrorCode cause);
    void handleFinished(Jobs::iterator job, const Result<FileTaskResult>& taskResult);
    void concludeSave(TransferId id, const Result<FileTaskResult>& taskResult);

    const Context& m_context;
    FileRecords& m_fileRecords;
    TransferList& m_list;
    std::function<void()> m_moved;
    std::map<TransferId, store::StoredSave> m_saves;
    Jobs m_jobs;
};

} // namespace sotto::core
