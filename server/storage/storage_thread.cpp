#include "server/storage/storage_thread.h"

#include <future>

namespace sotto::server {

StorageThread::StorageThread(std::function<void()> wake)
    : m_wake(std::move(wake)), m_thread([this] { serve(); }) {}

StorageThread::~StorageThread() {
    {
        const std::scoped_lock lock(m_mutex);
        m_stopping = true;
    }
    m_posted.notify_one();
    m_thread.join();
}

Result<> StorageThread::open(const Opener& opener) {
    Result<> result;
    postAndWait([&] {
        if (auto store = opener())
            m_store = *std::move(store);
        else
            result = store.error();
    });
    return result;
}

void StorageThread::runAndWait(const std::function<void(Store&)>& task) {
    postAndWait([&] { task(*m_store); });
}

void StorageThread::start(Batch& batch, std::function<void()> ran) {
    m_ran = std::move(ran);
    post([this, &batch] {
        batch.run(*m_store);
        m_hasRun = true;
        m_wake();
    });
}

void StorageThread::collect() {
    if (m_hasRun.exchange(false))
        std::exchange(m_ran, {})();
}

void StorageThread::serve() {
    for (std::unique_lock lock(m_mutex);; lock.lock()) {
        m_posted.wait(lock, [this] { return m_task || m_stopping; });
        const auto task = std::exchange(m_task, {});
        lock.unlock();
        if (!task)
            break;
        task();
    }
    m_store.reset();
}

void StorageThread::post(std::function<void()> task) {
    {
        const std::scoped_lock lock(m_mutex);
        m_task = std::move(task);
    }
    m_posted.notify_one();
}

void StorageThread::postAndWait(const std::function<void()>& task) {
    const auto finished = std::make_shared<std::promise<void>>();
    const auto future = finished->get_future();
    post([&task, finished] {
        task();
        finished->set_value();
    });
    future.wait();
}

} // namespace sotto::server
