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

    /// Comes before the run() of any job in the transaction, to tell the store what is coming.
    virtual void announce(Store& /*store*/) {}
    /// On the storage thread, in a transaction shared with other jobs: a job that refuses its request does
    /// so before it writes. Unless it Adds, it runs again if that transaction fails.
    virtual void run(Store& store) = 0;
    /// On the routing thread. Unless `done`, the store failed and kept nothing of this job; or it lost its
    /// connection during the commit, and may have kept all of it.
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
    /// It ended for want of a connection to the store.
    bool disconnected = false;
    /// Some job has run.
    bool begun = false;

    /// What may have been committed must not be done twice.
    bool mayRepeat(const Job& job) const { return disconnected && (!begun || job.effect() == Effect::Reads); }

    void run(Store& store);
};

} // namespace sotto::server
