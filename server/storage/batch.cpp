#include "server/storage/batch.h"

#include <algorithm>

namespace sotto::server {
namespace {

Result<> runJobsUpTo(Effect limit, Batch& batch, Store& store) {
    const auto runJobs = [&] {
        batch.begun = true;
        for (const auto& job : batch.jobs) {
            if (job->effect() <= limit)
                job->announce(store);
        }
        store.mailboxes().prepare();
        for (const auto& job : batch.jobs) {
            if (job->effect() <= limit)
                job->run(store);
        }
    };
    batch.changed = false;
    if (limit == Effect::Reads)
        return store.read(runJobs);
    return store.write([&] {
        runJobs();
        batch.changed = store.hasChanges();
        if (batch.changed)
            store.history().record(batch.point);
    });
}

} // namespace

void Batch::run(Store& store) {
    for (const Effect limit : {Effect::Adds, Effect::Frees, Effect::Reads}) {
        if (std::ranges::none_of(jobs, [&](const auto& job) { return job->effect() == limit; }))
            continue;
        const auto result = runJobsUpTo(limit, *this, store);
        if (result) {
            doneUpTo = limit;
            return;
        }
        changed = false;
        if (!failure)
            failure = result.error();
        disconnected = result.is(ErrorCode::Unreachable);
        if (disconnected)
            return;
    }
}

} // namespace sotto::server
