#pragma once

#include "client/core/model/changes.h"
#include "client/core/net/session.h"
#include "client/core/outbound/key_lookup.h"

namespace sotto::core {

/// Asks the server about members whom the user knows only from a group's admin, so that they are shown under
/// their real names, and about the user's own devices when the server has a newer list.
class MemberResolver : public QObject {
public:
    using Tx = store::Transaction<store::PeerStore>;

    MemberResolver(const Context& context, Session& session, KeyLookup& keys, Changes& changes);

private:
    void startOver();
    /// Among those who are new since the last call.
    void findUnresolved();
    void askNext();
    void disown(const protocol::AccountId& account, bool wasRemoved);

    const Context& m_context;
    Session& m_session;
    KeyLookup& m_keys;
    Changes& m_changes;
    std::vector<protocol::AccountId> m_queue;
    store::PeerId m_lastSeen = 0;
    QSet<QString> m_groups;
    /// Runs while someone is unresolved, whom a restored server may get to know again.
    QTimer m_retry;
    int m_failures = 0;
    bool m_asking = false;
    bool m_ownListIsOld = false;
};

} // namespace sotto::core
