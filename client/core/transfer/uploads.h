#pragma once

#include "client/core/model/transfer.h"
#include "client/core/transfer/chunk_source.h"
#include "client/core/transfer/file_records.h"
#include "client/core/transfer/file_task.h"
#include "client/core/transfer/transfer_list.h"

namespace sotto::core {

class Composer;

/// Takes files from the moment that the user sends them until their messages are posted.
class Uploads {
public:
    using Tx = store::Transaction<store::TransferStore>;

    /// `uploaded` runs when a message has been posted, before that is announced.
    Uploads(const Context& context, Session& session, Composer& composer, FileRecords& fileRecords,
            TransferList& list, std::function<void()> uploaded);

    /// One that an earlier run left, or that has just been stored.
    void adopt(TransferId id, store::StoredUpload upload);
    Result<TransferId> send(const QString& to, const QString& path, Metadata metadata,
                            const FileRemarks& remarks);
    Result<TransferId> sendBytes(const QString& to, const QString& name, ByteView content,
                                 const FileRemarks& remarks);
    /// `source` has a whole copy.
    Result<TransferId> forward(const QString& to, const Attachment& source, Metadata metadata);
    Result<> checkRecipient(const QString& to);
    std::optional<TransferId> find(const QString& to, const QString& path) const;

    bool has(TransferId id) const { return m_items.contains(id); }
    Result<> resume(TransferId id);
    Result<> cancel(TransferId id);
    /// Cancels the upload that goes by this id on the server, if there is one.
    Result<> cancelFile(const protocol::FileId& file);

    void wentOnline();
    bool isIdle() const;

private:
    struct Item {
        store::StoredUpload upload;
        std::unique_ptr<FileTaskThread> thread;
        bool startedOver = false;
    };

    // These give `upload` a fresh key and what goes with it in the profile's folder.
    Result<> prepareFromPath(store::StoredUpload& upload, Metadata metadata);
    Result<> prepareFromBytes(store::StoredUpload& upload, ByteView content, Metadata metadata);
    Result<> prepareFromCopy(store::StoredUpload& upload, const Attachment& source, Metadata metadata);
    Result<> writeCopy(store::StoredUpload& upload, const PlainChunks& content);
    Result<TransferId> enqueue(store::StoredUpload upload);
    Result<> startOver(TransferId id);
    Result<> saveStop(TransferId id, std::optional<Error> cause);

    void schedule();
    void start(TransferId id, Item& item);
    void handleFinished(TransferId id, const Result<FileTaskResult>& taskResult);
    Result<> post(TransferId id, const crypto::Digest& sha256);

    const Context& m_context;
    Session& m_session;
    Composer& m_composer;
    FileRecords& m_fileRecords;
    TransferList& m_list;
    std::function<void()> m_uploaded;
    std::map<TransferId, Item> m_items;
};

} // namespace sotto::core
