#pragma once

#include "server/routing/node.h"
#include "server/routing/session.h"

namespace sotto::server {

/// A request that awaits its one reply.
struct Request {
    SessionPtr session;
    QString id;
    /// The size of its frame.
    qint64 size = 0;
    /// It has been through retryWithNews().
    bool hasNews = false;

    void reply(const QJsonObject& fields = {}) const { session->send(protocol::replyFrame(id, fields)); }
    void fail(ErrorCode code) const { session->send(protocol::errorFrame(id, code)); }
    void answer(const Result<QJsonObject>& outcome) const;
    void answer(const Result<protocol::ClientInfo>& outcome) const;
    /// `fields` is a JSON object that is not empty.
    void replyWithJson(ByteView fields) const { session->send(protocol::replyFrameOfText(id, fields)); }

    /// Whether the registry may lack what another node did before this request came.
    bool mayLackNews(const Node& node) const { return node.peers != nullptr && !hasNews; }
    /// Calls `handle` once the registry has caught up, ahead of the session's later frames.
    void retryWithNews(JobQueue& jobs, std::function<void(const Request&)> handle) const;

    /// Runs `work(Store&)` as a job that counts against the session's backlog. `done` gets its Result, and
    /// returns a Result with the fields of the reply.
    template <typename Work, typename Done>
    void defer(JobQueue& jobs, Effect effect, Work work, Done done) const {
        session->beginWork(size);
        jobs.submit(
            effect, std::move(work),
            [request = *this, done = std::move(done)](const std::invoke_result_t<Work, Store&>& result) {
                request.answer(done(result));
                request.session->endWork(request.size);
            });
    }
};

} // namespace sotto::server
