#include "server/routing/session.h"

#include "server/routing/limits.h"

namespace sotto::server {

void Session::logIn(const Member& member, const Session* sibling) {
    m_stage = Stage::LoggedIn;
    m_member = member;
    if (sibling != nullptr) {
        m_accountBacklog = sibling->m_accountBacklog;
        *m_accountBacklog += m_backlog;
    }
}

qsizetype Session::maxFrameSize() const {
    return m_stage == Stage::LoggedIn ? protocol::MaxFrameSize : protocol::MaxFrameSizeBeforeLogin;
}

void Session::send(ByteView frame) const {
    if (m_link != nullptr)
        m_link->send(frame);
}

void Session::close() {
    if (m_link != nullptr)
        std::exchange(m_link, nullptr)->close();
}

bool Session::acceptsInput() const {
    if (m_link == nullptr || m_transferBacklog >= MaxTransferBacklog ||
        m_link->unsentBytes() >=
            (m_stage == Stage::LoggedIn ? OutputPauseLimit : OutputPauseLimitBeforeLogin))
        return false;
    // Before login, a connection has one piece of work at a time.
    return m_backlog == 0 || (m_stage == Stage::LoggedIn && !m_held &&
                              *m_accountBacklog < MaxAccountBacklog && m_serverBacklog < MaxServerBacklog);
}

void Session::beginWork(qint64 bytes) {
    addBacklog(bytes + JobWeight);
}

void Session::endWork(qint64 bytes) {
    addBacklog(-(bytes + JobWeight));
    m_held = m_held && m_backlog > 0;
    wake();
}

void Session::beginTransfer(qint64 bytes) {
    m_transferBacklog += bytes + TransferWeight;
}

void Session::endTransfer(qint64 bytes) {
    m_transferBacklog -= bytes + TransferWeight;
    wake();
}

void Session::wake() const {
    if (m_link != nullptr)
        m_link->resume();
}

void Session::addBacklog(qint64 weight) {
    m_backlog += weight;
    *m_accountBacklog += weight;
    m_serverBacklog += weight;
}

} // namespace sotto::server
