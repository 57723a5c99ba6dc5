#include "client/core/chat/colleagues.h"

#include "client/core/model/peers.h"

namespace sotto::core {

Colleagues::Colleagues(const Context& context, KeyPinning& pinning, Admission& admission, Outbox& outbox,
                       Changes& changes)
    : m_context(context), m_pinning(pinning), m_admission(admission), m_outbox(outbox), m_changes(changes) {}

bool Colleagues::mayAdopt(Tx tx, const TeamLog& log) {
    return std::ranges::any_of(log.signers(), [&](const protocol::AccountId& account) {
        const auto signer = tx.peers().find(account);
        return signer &&
               (signer->standing == store::Standing::Self || (signer->verified && !signer->isDismissed()));
    });
}

void Colleagues::follow(Tx tx, TeamLog& log) {
    const bool isUserColleague = protocol::isColleague(log.roleOf(m_context.account.address.account));
    if (std::exchange(m_wasUserColleague, isUserColleague) != isUserColleague)
        m_followed.clear();
    const auto isNews = [this](const protocol::AccountId& account, protocol::TeamRole role) {
        const auto known = m_followed.constFind(account);
        return known == m_followed.cend() || *known != role;
    };
    const auto noteFollowed = [&](const protocol::AccountId& account, protocol::TeamRole role) {
        tx.afterCommit([this, account, role] { m_followed.insert(account, role); });
    };
    // Those who are out come first, since a newcomer may have one of their names.
    for (const auto& [account, person] : log.people().asKeyValueRange()) {
        if (protocol::isOut(person.role) && account != protocol::AccountId() &&
            isNews(account, person.role)) {
            dismiss(tx, account, person.name);
            noteFollowed(account, person.role);
        }
    }
    for (const auto& [account, person] : log.people().asKeyValueRange()) {
        if (!protocol::isColleague(person.role) || !isNews(account, person.role))
            continue;
        auto peer = tx.peers().find(account);
        if (!peer || !protocol::isColleague(peer->role))
            peer = m_pinning.takeVouched(tx, account, person.name);
        // Their recovery link has brought them back.
        if (peer && peer->role == protocol::TeamRole::Removed)
            peers::setGone(tx, *peer, false);
        if (peer && peer->role != person.role) {
            peers::setRole(tx, *peer, person.role);
            if (peer->standing != store::Standing::Self)
                m_changes.noteChat(tx, peer->name);
        }
        if (peer && isUserColleague && peer->standing != store::Standing::Self && !peer->blocked)
            m_admission.takeRelation(tx, *peer, store::Relation::Accepted);
        if (peer && !peer->blocked)
            noteFollowed(account, person.role);
    }
}

void Colleagues::takeFormer(Tx tx, TeamLog& log, const protocol::AccountId& account) {
    const QString name = log.membership(account).name;
    if (!log.status.isAdopted || name.isEmpty() || tx.peers().newest(name))
        return;
    const auto peer = m_pinning.takeVouched(tx, account, name);
    if (peer && protocol::isColleague(log.roleOf(m_context.account.address.account)))
        m_admission.takeRelation(tx, *peer, store::Relation::Accepted);
}

/// The owner of each group that they are in then removes them from it.
void Colleagues::dismiss(Tx tx, const protocol::AccountId& account, const QString& name) {
    auto peer = tx.peers().find(account);
    // A group that the user joins later may still list them.
    if (!peer)
        peer = peers::addStranger(
            tx, account, name.isEmpty() || tx.peers().countNamed(name) > 0 ? placeholderName(account) : name);
    if (peer->role == protocol::TeamRole::Removed || peer->standing == store::Standing::Self)
        return;
    // As on a sibling that has seen them as a colleague.
    if (!name.isEmpty() && m_wasUserColleague && peer->standing == store::Standing::Pinned && !peer->blocked)
        m_admission.takeRelation(tx, *peer, store::Relation::Accepted);
    peers::setRole(tx, *peer, protocol::TeamRole::Removed);
    peers::setGone(tx, *peer, true);
    m_outbox.abandon(tx, *peer);
    if (peer->standing != store::Standing::Unresolved)
        m_changes.noteChat(tx, peer->name);
    m_changes.noteGone(tx, account);
}

} // namespace sotto::core
