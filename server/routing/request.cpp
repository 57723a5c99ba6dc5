#include "server/routing/request.h"

namespace sotto::server {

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

void Request::answer(const Result<protocol::ClientInfo>& outcome) const {
    if (outcome)
        session->send(outcome->toReplyFrame(id));
    else
        fail(outcome.error().code);
}

} // namespace sotto::server
