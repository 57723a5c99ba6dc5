#pragma once

#include "common/base/result.h"
#include "server/storage/runner.h"

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

namespace sotto::server {

/// Owns a store on a thread of its own, so that a slow disk holds up only what needs the disk. It finishes
/// what was posted before it goes.
template <typename State>
class WorkerThread final : public Runner<State> {
public:
    /// The thread calls `wake` when collect() has something to do.
    explicit WorkerThread(std::function<void()> wake)
        : m_wake(std::move(wake)), m_thread([this] { serve(); }) {}

    ~WorkerThread() override {
        enqueue({});
        m_thread.join();
    }

    /// Comes first. `opener` gives a Result with a pointer to a State, which `setUp` then gets. Blocks.
    template <typename Opener>
    Result<> open(const Opener& opener, const std::function<Result<>(State&)>& setUp) {
        const auto outcome = std::make_shared<std::promise<Result<>>>();
        auto future = outcome->get_future();
        enqueue([&, outcome] {
            auto opened = opener();
            if (!opened) {
                outcome->set_value(opened.error());
                return;
            }
            m_state = *std::move(opened);
            outcome->set_value(setUp(*m_state));
        });
        return future.get();
    }

    void post(std::function<void(State&)> work, std::function<void()> done) override {
        m_done.push_back(std::move(done));
        enqueue([this, work = std::move(work)] {
            work(*m_state);
            ++m_finished;
            m_wake();
        });
    }

    /// Makes the calls that post() promised, for all the work that has run.
    void collect() {
        for (int due = m_finished.exchange(0); due > 0; --due) {
            const auto done = std::move(m_done.front());
            m_done.pop_front();
            done();
        }
    }

    bool isIdle() const { return m_done.empty(); }

private:
    /// An empty task ends the thread.
    void enqueue(std::function<void()> task) {
        {
            const std::scoped_lock lock(m_mutex);
            m_tasks.push_back(std::move(task));
        }
        m_posted.notify_one();
    }

    std::function<void()> nextTask() {
        std::unique_lock lock(m_mutex);
        m_posted.wait(lock, [this] { return !m_tasks.empty(); });
        auto task = std::move(m_tasks.front());
        m_tasks.pop_front();
        return task;
    }

    void serve() {
        while (const auto task = nextTask())
            task();
        m_state.reset();
    }

    const std::function<void()> m_wake;
    /// Only the owner touches this.
    std::deque<std::function<void()>> m_done;
    std::atomic<int> m_finished = 0;
    /// Guards m_tasks.
    std::mutex m_mutex;
    std::condition_variable m_posted;
    std::deque<std::function<void()>> m_tasks;
    /// Only the thread touches this.
    std::unique_ptr<State> m_state;
    std::thread m_thread;
};

} // namespace sotto::server
