#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

namespace sotto::server {

/// Ends a blocking call of a library that has no timeout, by shutting its socket down from another thread.
class SocketDeadline {
public:
    SocketDeadline();
    SocketDeadline(const SocketDeadline&) = delete;
    SocketDeadline& operator=(const SocketDeadline&) = delete;
    ~SocketDeadline();

    /// Takes a descriptor of its own, so the library may close `socket` at any time. -1 lets go of it.
    void watch(int socket);
    void start(std::chrono::seconds patience);
    void stop();
    /// It has shut down the socket that it watches now.
    bool hasExpired() const;

private:
    void patrol();

    mutable std::mutex m_mutex;
    std::condition_variable m_ending;
    int m_socket = -1;
    std::optional<std::chrono::steady_clock::time_point> m_deadline;
    bool m_hasExpired = false;
    bool m_isEnding = false;
    std::thread m_thread;
};

} // namespace sotto::server
