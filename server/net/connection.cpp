#include "server/net/connection.h"

#include "server/net/gateway.h"

#include <sys/epoll.h>
#include <sys/socket.h>

namespace sotto::server {
namespace {

/// One turn passes on this many frames, or a sixteenth as many requests, which cost more.
constexpr int TurnBudget = 256;
constexpr int RequestCost = 16;

/// An idle connection keeps no buffer.
void dropFront(QByteArray& buffer, qsizetype size) {
    if (size == buffer.size())
        buffer = QByteArray();
    else
        buffer.remove(0, size);
}

} // namespace

Connection::Connection(Gateway& gateway, Descriptor socket)
    : m_gateway(gateway), m_socket(std::move(socket)), m_session(gateway.router().open(*this)),
      m_interest(EPOLLIN), m_since(gateway.now()) {}

void Connection::send(ByteView frame) {
    if (m_output.size() > OutputCloseLimit) {
        close();
        return;
    }
    m_output.append(frame);
    if (!m_outputBlocked)
        m_gateway.requestFlush(*this);
}

void Connection::resume() {
    if (m_paused && acceptsInput())
        m_gateway.requestTurn(*this);
}

void Connection::close() {
    m_gateway.promote(*this, Rank::Closed);
}

void Connection::ready(std::uint32_t events) {
    if (m_rank == Rank::Closed)
        return;
    const bool broken = (events & (EPOLLERR | EPOLLHUP)) != 0;
    if ((events & EPOLLOUT) != 0)
        flush();
    if (broken && m_paused)
        close();
    else if (!m_awaitsTurn &&
             (broken || (events & EPOLLIN) != 0 || m_readStatus == TlsSocket::Status::AwaitsRoom))
        takeTurn();
}

void Connection::takeTurn() {
    // What was read before goes first, so that the input buffer holds at most one frame and one read.
    const bool hadBacklog = m_paused || !m_input.isEmpty();
    bool drained = !hadBacklog || passFrames();
    if (drained && acceptsInput()) {
        readSocket();
        drained = passFrames();
    }
    if (drained && m_readStatus == TlsSocket::Status::Ended)
        close();
    if (m_rank == Rank::Closed)
        return;

    m_paused = !acceptsInput();
    if (!m_paused && (!drained || m_readStatus == TlsSocket::Status::HasMore))
        m_gateway.requestTurn(*this);
    updateInterest();
}

void Connection::flush() {
    if (!m_tls || m_output.isEmpty())
        return;
    ByteView rest = m_output;
    const TlsSocket::Status status = m_tls->write(rest);
    // While its input lies unread, taking output is its only sign of life.
    if (m_paused && mayStay() && rest.size() < m_output.size())
        m_since = m_gateway.now();
    dropFront(m_output, m_output.size() - rest.size());
    m_outputBlocked = !m_output.isEmpty();
    if (status == TlsSocket::Status::Ended)
        close();
    if (m_rank != Rank::Closed) {
        updateInterest();
        resume();
    }
}

void Connection::checkDeadlines() {
    const SteadyTime age = m_gateway.now() - m_since;
    if (!mayStay()) {
        if (age > LoginDeadline)
            close();
    } else if (m_paused && m_output.isEmpty()) {
        // It waits for the disk, with its pings unread behind its envelopes.
        send(protocol::encodeFrame(protocol::FrameType::Pong));
    } else if (age > protocol::ServerSilenceLimit) {
        close();
    }
}

void Connection::finish() {
    m_gateway.router().closed(m_session);
    flush();
    if (m_tls)
        m_tls->sayGoodbye();
    // Closing with input unread would reset the connection, and lose what is still on its way out.
    // TCP writes nothing into the buffer, but memory checkers want one.
    static std::array<char, OutputCloseLimit> untouched;
    ::recv(m_socket.get(), untouched.data(), untouched.size(), MSG_TRUNC | MSG_DONTWAIT);
}

bool Connection::acceptsInput() const {
    return m_rank != Rank::Closed && !m_gateway.isStopping() && m_session->acceptsInput();
}

bool Connection::passFrames() {
    qsizetype used = 0;
    bool drained = false;
    for (int budget = TurnBudget; !drained && budget > 0 && acceptsInput();) {
        const auto peeked = protocol::peekFrame(ByteView(m_input).sliced(used), m_session->maxFrameSize());
        if (!peeked) {
            m_gateway.router().reject(*m_session);
        } else if (const std::optional<protocol::Frame>& frame = *peeked) {
            used += frame->wireSize();
            budget -= frame->type == protocol::FrameType::Request ? RequestCost : 1;
            m_gateway.router().receive(m_session, *frame);
        } else {
            drained = true;
        }
    }
    dropFront(m_input, used);
    if (m_rank == Rank::Stranger && m_session->stage() == Session::Stage::LoggedIn) {
        m_gateway.promote(*this, Rank::Member);
        m_since = m_gateway.now();
    }
    return drained;
}

void Connection::readSocket() {
    if (!m_tls) {
        m_tls.emplace(m_gateway.tls(), m_socket.get());
        m_gateway.promote(*this, Rank::Stranger);
    }
    m_readStatus = m_tls->read(m_input);
    if (mayStay())
        m_since = m_gateway.now();
}

void Connection::updateInterest() {
    const bool readAwaitsRoom = !m_paused && m_readStatus == TlsSocket::Status::AwaitsRoom;
    const std::uint32_t interest = (m_paused || readAwaitsRoom ? 0U : std::uint32_t{EPOLLIN}) |
                                   (m_outputBlocked || readAwaitsRoom ? std::uint32_t{EPOLLOUT} : 0U);
    if (std::exchange(m_interest, interest) != interest)
        m_gateway.poller().change(m_socket.get(), interest, *this);
}

} // namespace sotto::server
