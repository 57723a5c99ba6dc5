#include "client/core/chat/member_resolver.h"

#include "client/core/model/back_off.h"
#include "client/core/model/peers.h"
#include "client/core/timeline/group_view.h"
#include "common/protocol/requests.h"

namespace sotto::core {
namespace {

constexpr auto FirstResolveWait = 1s;
/// Anyone can list made-up accounts in a group.
constexpr auto LongestResolveWait = 1h;

} // namespace

MemberResolver::MemberResolver(const Context& context, Session& session, KeyLookup& keys, Changes& changes)
    : m_context(context), m_session(session), m_keys(keys), m_changes(changes) {
    session.onLogin([this](Tx tx, const protocol::LoginReply& login) {
        m_failures = 0;
        m_ownListIsOld = login.listNumber > m_context.self(tx).devices.number;
    });
    m_retry.setSingleShot(true);
    connect(&m_retry, &QTimer::timeout, this, &MemberResolver::startOver);
    connect(&session, &Session::wentOnline, this, &MemberResolver::startOver);
    connect(&changes, &Changes::groupChanged, this, [this](const QString& id) {
        m_groups.insert(id);
        findUnresolved();
    });
}

void MemberResolver::startOver() {
    m_queue.clear();
    m_lastSeen = 0;
    findUnresolved();
}

void MemberResolver::findUnresolved() {
    const auto peers = m_context.profile.read(
        [this](Tx tx) -> Result<std::vector<store::Peer>> { return tx.peers().all(m_lastSeen); });
    if (!peers || !m_session.isOnline())
        return;
    for (const store::Peer& peer : *peers) {
        m_lastSeen = peer.id;
        if (peer.standing == store::Standing::Unresolved && !peer.gone)
            m_queue.push_back(peer.account);
    }
    if (std::exchange(m_ownListIsOld, false))
        m_queue.push_back(m_context.account.address.account);
    if (m_queue.empty() && !m_asking && !m_retry.isActive())
        m_groups.clear();
    else if (!m_queue.empty() && !m_asking)
        askNext();
}

void MemberResolver::askNext() {
    m_asking = !m_queue.empty() && m_session.isOnline();
    if (!m_asking) {
        for (const QString& id : m_retry.isActive() ? m_groups : std::exchange(m_groups, {}))
            Q_EMIT m_changes.chatChanged(id);
        return;
    }
    const protocol::AccountId account = m_queue.back();
    m_queue.pop_back();
    m_keys.lookUp(account, [this, account](const Result<Contact>& found) {
        if (found.is(ErrorCode::UnknownUser) || found.is(ErrorCode::Removed))
            disown(account, found.is(ErrorCode::Removed));
        if (!found && !found.is(ErrorCode::Removed))
            m_retry.start(backOff(m_context.crypto, m_failures++, FirstResolveWait, LongestResolveWait));
        askNext();
    });
}

void MemberResolver::disown(const protocol::AccountId& account, bool wasRemoved) {
    // If this fails, the server is asked again.
    std::ignore = m_context.profile.write([&](Tx tx) -> Result<> {
        store::Peer peer = store::soundValue(tx.peers().find(account));
        if (peer.standing != store::Standing::Unresolved ||
            (!wasRemoved && peer.name == placeholderName(account)))
            return {};
        peers::setGone(tx, peer, wasRemoved);
        if (!wasRemoved)
            peers::rename(tx, peer, placeholderName(account));
        return {};
    });
}

} // namespace sotto::core
