#include "server/storage/job_queue.h"

namespace sotto::server {

void JobQueue::submit(std::unique_ptr<Job> job) {
    m_waiting.push_back(std::move(job));
    m_due = true;
}

void JobQueue::start() {
    if (!m_due || !m_batch.jobs.empty())
        return;
    m_due = false;
    m_batch = {std::exchange(m_waiting, {}), {m_run, m_history.latest().commit + 1}};
    m_runner.post([this](Store& store) { m_batch.run(store); }, [this] { finishBatch(); });
}

void JobQueue::finishBatch() {
    if (m_batch.changed) {
        m_history.add(m_batch.point);
        ++m_statistics.commits;
    }
    if (m_batch.failure) {
        m_failure = m_batch.failure;
        ++m_statistics.failures;
    } else if (m_batch.changed && m_batch.doneUpTo == Effect::Adds) {
        m_failure.reset();
    }
    for (const auto& job : m_batch.jobs)
        job->finish(m_batch.doneUpTo && job->effect() <= *m_batch.doneUpTo);
    m_batch.jobs.clear();
}

} // namespace sotto::server
