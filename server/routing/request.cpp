#include "server/routing/request.h"

namespace sotto::server {

void Request::replyWithJson(ByteView fields) const {
    // {"id":"7"} and {"a":1} become {"id":"7","a":1}.
    const QByteArray bare = protocol::replyFrame(id);
    const ByteView head = ByteView(bare).sliced(protocol::FrameHeaderSize).chopped(1);
    session->send(protocol::beginFrame(protocol::FrameType::Reply, head.size() + fields.size())
                      .raw(head)
                      .u8(',')
                      .raw(fields.sliced(1))
                      .take());
}

/// With peers, every batch begins by catching up, so any job will do.
void Request::retryWithNews(JobQueue& jobs, std::function<void(const Request&)> handle) const {
    session->beginWork(size);
    session->holdInput();
    jobs.submit(
        Effect::Reads, [](Store&) { return Result<>(); },
        [request = Request{session, id, size, true}, handle = std::move(handle)](const Result<>& reached) {
            if (reached)
                handle(request);
            else
                request.fail(reached.error().code);
            request.session->endWork(request.size);
        });
}

void Request::answer(const Result<QJsonObject>& outcome) const {
    if (outcome)
        reply(*outcome);
    else
        fail(outcome.error().code);
}

} // namespace sotto::server
