#pragma once

#include "server/storage/store.h"

namespace sotto::server {

/// What a job does to the store. When a write fails, the later kinds are given up first.
enum class Effect : std::uint8_t { Reads, Frees, Adds };

/// Work for the store. Jobs run, and then finish, in the order in which they were submitted.
class Job {
public:
    explicit Job(Effect effect) : m_effect(effect) {}
    virtual ~Job() = default;

    Effect effect() const { return m_effect; }

    /// On the storage thread, in a transaction shared with other jobs: a job that refuses its request does
    /// so before it writes. Unless it Adds, it runs again if that transaction fails.
    virtual void run(Store& store) = 0;
    /// On the routing thread. Unless `done`, the store failed and kept nothing of this job.
    virtual void finish(bool done) = 0;

private:
    Effect m_effect;
};

/// Jobs that share one commit, and so one wait for the disk.
struct Batch {
    std::vector<std::unique_ptr<Job>> jobs;
    /// What this commit is called if it changes anything.
    HistoryPoint point;

    // run() sets the rest.

    /// The jobs of this effect and below are done.
    std::optional<Effect> doneUpTo;
    bool changed = false;
    std::optional<Error> failure;

    void run(Store& store);
};

} // namespace sotto::server
