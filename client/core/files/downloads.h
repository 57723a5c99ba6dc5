#pragma once

#include "client/core/files/download.h"
#include "client/core/files/file_shelf.h"
#include "client/core/files/transfer_list.h"

#include <list>

namespace sotto::core {

class Conversations;

/// Brings the files of messages into folders and into memory.
class Downloads {
public:
    Downloads(const Context& context, Conversations& conversations, FileShelf& shelf, TransferList& list);

    /// One that an earlier run left. It waits for the user, who may not want it any more.
    void adopt(TransferId id, const store::StoredSave& save);
    Result<TransferId> save(const QString& message, const QString& folder);
    /// `done` is called later, and only if this succeeds.
    Result<> fetch(const QString& message, Callback<QByteArray> done);
    bool isKept(const QString& message) const;

    bool has(TransferId id) const { return m_saves.contains(id); }
    Result<> resume(TransferId id);
    Result<> abandon(TransferId id, const Error& cause);
    /// Ends all that concerns a file whose message has gone.
    void forget(const protocol::FileId& file);

    void wentOnline();

private:
    /// Each has its own turns, so that a preview waits neither for a large file nor for a dead link.
    enum class Lane : std::uint8_t { Kept, Small, Large };

    struct Job {
        e2ee::FileBody file;
        Lane lane = Lane::Small;
        /// Either a save's id, or zero and a callback.
        TransferId save = 0;
        Callback<QByteArray> fetched;
        std::unique_ptr<ErrandThread> thread;
    };
    using Jobs = std::list<Job>;

    Result<Entry> findFile(const QString& message) const;
    bool isKept(const e2ee::FileBody& file) const;
    void list(TransferId id, const Entry& entry, Transfer::State state);
    Result<> removeRecord(TransferId id);

    void enqueue(const e2ee::FileBody& file, TransferId save, Callback<QByteArray> fetched);
    void schedule();
    void start(Jobs::iterator job);
    void handleFinished(Jobs::iterator job, const Result<Haul>& haul);
    void concludeSave(TransferId id, const Result<Haul>& haul);

    const Context& m_context;
    Conversations& m_conversations;
    FileShelf& m_shelf;
    TransferList& m_list;
    std::map<TransferId, store::StoredSave> m_saves;
    Jobs m_jobs;
};

} // namespace sotto::core
