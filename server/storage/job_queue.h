#pragma once

#include "server/storage/batch.h"
#include "server/storage/runner.h"

namespace sotto::server {

/// Group commit: while one batch is with the disk, the next one collects here. No batch starts until every
/// job of the one before has finished, so a job's run() and any finish() never overlap.
/// While the store is out of reach, jobs wait as they would for a slow disk, and hurry() tries again.
class JobQueue {
public:
    using Jobs = std::vector<std::unique_ptr<Job>>;

    struct Statistics {
        qint64 commits = 0;
        qint64 failures = 0;
        /// Those of the failures that were Damaged.
        qint64 damage = 0;
    };

    /// `run` is the random id of this run of the server.
    JobQueue(Runner<Store>& runner, History history, qint64 run)
        : m_runner(runner), m_history(std::move(history)), m_run(run) {}

    void submit(std::unique_ptr<Job> job);
    /// For a job that nobody waits for: it rides with the next other job, or goes after hurry().
    void submitLazily(std::unique_ptr<Job> job) { m_waiting.push_back(std::move(job)); }

    /// `work(Store&)` returns a Result, which `done` receives; or ServerStorage if the store failed.
    template <typename Work, typename Done>
    void submit(Effect effect, Work work, Done done) {
        submit(std::make_unique<FunctionJob<Work, Done>>(effect, std::move(work), std::move(done)));
    }

    void hurry();
    /// From now on, jobs fail while the store is out of reach.
    void stopWaiting() { m_patient = false; }
    /// Starts a batch, if one is due and none is running.
    void start();

    /// Makes a batch due, even if no job waits.
    void demand() { m_due = true; }
    /// `opening` gives the jobs with which each batch begins.
    void openBatchesWith(std::function<Jobs()> opening) { m_opening = std::move(opening); }

    bool canStart() const { return m_batch.jobs.empty() && !m_paused; }
    /// Jobs that are submitted while this stays the same share a batch.
    qint64 batchesStarted() const { return m_batchesStarted; }
    bool hasWaitingJobs() const { return !m_waiting.empty(); }
    bool isIdle() const { return m_waiting.empty() && m_batch.jobs.empty(); }
    const History& history() const { return m_history; }
    const Statistics& statistics() const { return m_statistics; }
    /// Why the store last failed, unless it has taken something new since.
    const std::optional<Error>& failure() const { return m_failure; }

private:
    template <typename Work, typename Done>
    class FunctionJob final : public Job {
    public:
        FunctionJob(Effect effect, Work work, Done done)
            : Job(effect), m_work(std::move(work)), m_done(std::move(done)) {}

        void run(Store& store) override { m_result = m_work(store); }
        void finish(bool done) override { m_done(done ? std::move(m_result) : ErrorCode::ServerStorage); }

    private:
        Work m_work;
        Done m_done;
        std::invoke_result_t<Work, Store&> m_result = ErrorCode::ServerStorage;
    };

    void putFirst(Jobs jobs);
    void finishBatch();

    Runner<Store>& m_runner;
    History m_history;
    qint64 m_run;
    std::function<Jobs()> m_opening;
    Jobs m_waiting;
    bool m_due = false;
    bool m_patient = true;
    bool m_paused = false;
    /// How many of the batch's jobs came from m_opening.
    std::size_t m_openers = 0;
    qint64 m_batchesStarted = 0;
    Batch m_batch;
    Statistics m_statistics;
    std::optional<Error> m_failure;
};

} // namespace sotto::server
