#pragma once

#include <QThreadPool>

#include <future>

namespace sotto::server {

template <typename Work>
auto inBackground(QThreadPool& threads, Work work) {
    // A future would keep a packaged_task's work, and so the bytes that it has sent.
    const auto outcome = std::make_shared<std::promise<std::invoke_result_t<Work>>>();
    auto future = outcome->get_future().share();
    threads.start([outcome, work = std::move(work)] { outcome->set_value(work()); });
    return future;
}

} // namespace sotto::server
