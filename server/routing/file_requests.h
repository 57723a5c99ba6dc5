#pragma once

#include "server/routing/node.h"
#include "server/routing/request.h"

namespace sotto::server {

/// Uploads and downloads: checks their order and limits, and passes the work to the file store.
class FileRequests {
public:
    FileRequests(Node& node, Runner<FileStore>& runner) : m_node(node), m_runner(runner) {}

    void limits(const Request& request);
    void list(const Request& request, const QJsonObject& fields);
    void put(const Request& request, const QJsonObject& fields);
    void sync(const Request& request, const QJsonObject& fields);
    void get(const Request& request, const QJsonObject& fields);
    void erase(const Request& request, const QJsonObject& fields);
    void hold(const Request& request, const QJsonObject& fields);
    void release(const Request& request, const QJsonObject& fields);
    /// Fails with Malformed if the chunk does not continue a file that is open.
    Result<> receive(const SessionPtr& session, const protocol::ChunkFrame& chunk);
    void closed(const Session& session);

    void tick(SteadyTime now);
    /// Deletes what has expired, and what nobody needs or can finish.
    void purge(std::function<void(const Result<>&)> done);

private:
    /// One opening of a file, from the `put_file` on.
    struct Upload {
        FileClaim claim;
        const Session* session = nullptr;
        /// Nothing until the `put_file` is answered.
        std::optional<qint64> nextChunk;
        /// Only the file store's thread touches this.
        Result<> written;
    };
    using UploadPtr = std::shared_ptr<Upload>;

    template <typename Work, typename Done>
    void post(Work work, Done done);
    /// As post(), with `done` giving the reply. `bytes` count against the session meanwhile.
    template <typename Work, typename Done>
    void serve(const Request& request, qint64 bytes, Work work, Done done);

    UploadPtr openOn(const Session& session, const protocol::FileId& file) const;
    void endUploads(AccountNumber owner, const std::function<bool(const Upload&)>& ends);

    Node& m_node;
    Runner<FileStore>& m_runner;
    QHash<AccountNumber, std::vector<UploadPtr>> m_uploads;
    SteadyTime m_nextPurge{};
};

} // namespace sotto::server
