#pragma once

#include "server/storage/batch.h"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace sotto::server {

/// Owns the store on a thread of its own, so that a slow disk holds up only what needs the disk.
class StorageThread final : public BatchRunner {
public:
    using Opener = std::function<Result<std::unique_ptr<Store>>()>;

    /// The thread calls `wake` when collect() has something to do.
    explicit StorageThread(std::function<void()> wake);
    ~StorageThread() override;

    /// Comes first. This and runAndWait() block, and are for start-up alone.
    Result<> open(const Opener& opener);
    void runAndWait(const std::function<void(Store&)>& task);

    void start(Batch& batch, std::function<void()> ran) override;
    /// Makes the call that start() promised, if its batch has run.
    void collect();

private:
    void serve();
    void post(std::function<void()> task);
    void postAndWait(const std::function<void()>& task);

    std::function<void()> m_wake;
    std::function<void()> m_ran;
    std::atomic<bool> m_hasRun = false;
    /// m_mutex guards m_task and m_stopping.
    std::function<void()> m_task;
    std::mutex m_mutex;
    std::condition_variable m_posted;
    bool m_stopping = false;
    /// Only the thread touches this.
    std::unique_ptr<Store> m_store;
    std::thread m_thread;
};

} // namespace sotto::server
