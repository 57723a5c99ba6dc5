#include "server/storage/postgres/socket_deadline.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

namespace sotto::server {
namespace {

/// Looking at intervals spares each call the cost of waking a thread.
constexpr std::chrono::milliseconds PatrolInterval(250);

} // namespace

SocketDeadline::SocketDeadline() : m_thread([this] { patrol(); }) {}

SocketDeadline::~SocketDeadline() {
    {
        const std::scoped_lock lock(m_mutex);
        m_isEnding = true;
    }
    m_ending.notify_one();
    m_thread.join();
    watch(-1);
}

void SocketDeadline::watch(int socket) {
    const std::scoped_lock lock(m_mutex);
    if (m_socket >= 0)
        ::close(m_socket);
    m_socket = socket >= 0 ? ::fcntl(socket, F_DUPFD_CLOEXEC, 0) : -1;
    m_deadline.reset();
    m_hasExpired = false;
}

void SocketDeadline::start(std::chrono::seconds patience) {
    const std::scoped_lock lock(m_mutex);
    m_deadline = std::chrono::steady_clock::now() + patience;
}

void SocketDeadline::stop() {
    const std::scoped_lock lock(m_mutex);
    m_deadline.reset();
}

bool SocketDeadline::hasExpired() const {
    const std::scoped_lock lock(m_mutex);
    return m_hasExpired;
}

void SocketDeadline::patrol() {
    std::unique_lock lock(m_mutex);
    while (!m_ending.wait_for(lock, PatrolInterval, [this] { return m_isEnding; })) {
        if (m_socket < 0 || !m_deadline || *m_deadline > std::chrono::steady_clock::now())
            continue;
        m_hasExpired = true;
        m_deadline.reset();
        ::shutdown(m_socket, SHUT_RDWR);
    }
}

} // namespace sotto::server
