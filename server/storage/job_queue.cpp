#include "server/storage/job_queue.h"

namespace sotto::server {

void JobQueue::submit(std::unique_ptr<Job> job) {
    m_waiting.push_back(std::move(job));
    m_due = true;
}

void JobQueue::hurry() {
    m_due = m_due || !m_waiting.empty();
    m_paused = false;
}

void JobQueue::start() {
    if (!m_due || !canStart())
        return;
    m_due = false;
    if (m_opening) {
        Jobs opening = m_opening();
        m_openers = opening.size();
        putFirst(std::move(opening));
    }
    ++m_batchesStarted;
    m_batch = {std::exchange(m_waiting, {}), {m_run, m_history.latest().commit + 1}};
    m_runner.post([this](Store& store) { m_batch.run(store); }, [this] { finishBatch(); });
}

void JobQueue::putFirst(Jobs jobs) {
    m_waiting.insert(m_waiting.begin(), std::move_iterator(jobs.begin()), std::move_iterator(jobs.end()));
}

void JobQueue::finishBatch() {
    if (m_batch.changed) {
        m_history.add(m_batch.point);
        ++m_statistics.commits;
    }
    if (m_batch.failure) {
        m_failure = m_batch.failure;
        ++m_statistics.failures;
        m_statistics.damage += m_failure->code == ErrorCode::Damaged ? 1 : 0;
    } else if (m_batch.changed && m_batch.doneUpTo == Effect::Adds) {
        m_failure.reset();
    }
    m_paused = m_batch.disconnected && m_patient;
    Jobs repeated;
    for (std::size_t index = 0; index < m_batch.jobs.size(); ++index) {
        std::unique_ptr<Job>& job = m_batch.jobs[index];
        if (m_paused && index >= m_openers && m_batch.mayRepeat(*job))
            repeated.push_back(std::move(job));
        else
            job->finish(m_batch.doneUpTo && job->effect() <= *m_batch.doneUpTo);
    }
    putFirst(std::move(repeated));
    m_batch.jobs.clear();
}

} // namespace sotto::server
