#include "server/net/gateway.h"

#include <sys/epoll.h>
#include <sys/socket.h>

#include <algorithm>

namespace sotto::server {
namespace {

using Rank = Connection::Rank;

/// So that a crowd at the door waits in the kernel's queue, while those inside are served between handshakes.
constexpr int MaxAcceptsPerRound = 8;
constexpr auto DeadlineCheckInterval = 5s;
constexpr auto FullWarningInterval = 10min;

} // namespace

Gateway::Gateway(Poller& poller, Router& router, TlsContext tls, Descriptor listening,
                 std::size_t maxConnections)
    : m_poller(poller), m_router(router), m_tls(std::move(tls)), m_listening(std::move(listening)),
      m_maxConnections(maxConnections) {
    if (!m_poller.add(m_listening.get(), EPOLLIN, *this))
        qFatal("cannot watch the listening socket: %s", qPrintable(qt_error_string()));
}

Gateway::~Gateway() {
    for (const Rank rank : {Rank::Silent, Rank::Stranger, Rank::Member}) {
        while (!ranked(rank).empty())
            ranked(rank).front().close();
    }
    freeClosed();
}

void Gateway::settle() {
    for (Connection* connection : std::exchange(m_turns, {})) {
        connection->m_awaitsTurn = false;
        connection->takeTurn();
    }
    // The commit starts first, so that the disk works while this thread writes.
    m_router.settle();
    for (Connection* connection : m_flushes) {
        connection->m_awaitsFlush = false;
        connection->flush();
    }
    m_flushes.clear();
    freeClosed();
    if (!m_turns.empty())
        m_poller.wake();
}

void Gateway::tick(SteadyTime now) {
    m_now = now;
    setAccepting(true);
    if (now < m_nextDeadlineCheck)
        return;
    m_nextDeadlineCheck = now + DeadlineCheckInterval;
    for (const Rank rank : {Rank::Silent, Rank::Stranger, Rank::Member}) {
        for (auto next = ranked(rank).begin(); next != ranked(rank).end();)
            (next++)->checkDeadlines();
    }
}

void Gateway::replaceTls(TlsContext tls) {
    m_tls = std::move(tls);
    for (const Rank rank : {Rank::Silent, Rank::Stranger, Rank::Member}) {
        for (auto next = ranked(rank).begin(); next != ranked(rank).end();)
            (next++)->close();
    }
}

void Gateway::stop() {
    m_listening = Descriptor();
}

bool Gateway::hasUnsentOutput() const {
    return std::ranges::any_of(m_ranks.at(static_cast<std::size_t>(Rank::Member)),
                               [](const Connection& connection) { return connection.unsentBytes() > 0; });
}

std::size_t Gateway::connectionCount() const {
    std::size_t count = 0;
    for (const std::list<Connection>& connections : m_ranks)
        count += connections.size();
    return count - m_ranks.back().size();
}

void Gateway::promote(Connection& connection, Rank rank) {
    if (rank <= connection.m_rank)
        return;
    ranked(rank).splice(ranked(rank).end(), ranked(connection.m_rank), connection.m_place);
    connection.m_rank = rank;
    if (ranked(Rank::Stranger).size() > MaxStrangers)
        evict(Rank::Stranger);
}

void Gateway::requestTurn(Connection& connection) {
    if (!std::exchange(connection.m_awaitsTurn, true))
        m_turns.push_back(&connection);
}

void Gateway::requestFlush(Connection& connection) {
    if (!std::exchange(connection.m_awaitsFlush, true))
        m_flushes.push_back(&connection);
}

void Gateway::ready(std::uint32_t /*events*/) {
    int accepted = 0;
    while (!isStopping() && accepted < MaxAcceptsPerRound && acceptOne())
        ++accepted;
}

bool Gateway::acceptOne() {
    if (ranked(Rank::Member).size() >= m_maxConnections) {
        setAccepting(false);
        return false;
    }
    Descriptor socket(::accept4(m_listening.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (!socket) {
        const bool exhausted = errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM;
        if (exhausted && !evict(Rank::Silent) && !evict(Rank::Stranger))
            setAccepting(false);
        return false;
    }
    // The larger crowd gives way, so that neither kind can push out a real client in its first moments.
    if (connectionCount() >= m_maxConnections)
        evict(ranked(Rank::Silent).size() >= ranked(Rank::Stranger).size() ? Rank::Silent : Rank::Stranger);

    const int number = socket.get();
    Connection& connection = ranked(Rank::Silent).emplace_back(*this, std::move(socket));
    connection.m_place = std::prev(ranked(Rank::Silent).end());
    if (!m_poller.add(number, EPOLLIN, connection))
        connection.close();
    return true;
}

bool Gateway::evict(Rank rank) {
    if (ranked(rank).empty())
        return false;
    ++m_evictions;
    Connection& oldest = ranked(rank).front();
    ranked(Rank::Closed).splice(ranked(Rank::Closed).end(), ranked(rank), oldest.m_place);
    oldest.m_rank = Rank::Closed;
    return true;
}

void Gateway::setAccepting(bool accepting) {
    if (isStopping() || std::exchange(m_accepting, accepting) == accepting)
        return;
    m_poller.change(m_listening.get(), accepting ? std::uint32_t{EPOLLIN} : 0U, *this);
    if (!accepting && m_now >= m_nextWarning) {
        m_nextWarning = m_now + FullWarningInterval;
        qCWarning(serverLog,
                  "No room beyond %zu connections, so new ones wait. Raise the limit on open files.",
                  connectionCount());
    }
}

void Gateway::freeClosed() {
    std::list<Connection>& closed = ranked(Rank::Closed);
    if (closed.empty())
        return;
    for (Connection& connection : closed)
        connection.finish();
    const auto isClosed = [](const Connection* connection) { return connection->m_rank == Rank::Closed; };
    std::erase_if(m_turns, isClosed);
    std::erase_if(m_flushes, isClosed);
    closed.clear();
    setAccepting(true);
}

} // namespace sotto::server
