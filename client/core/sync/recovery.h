#pragma once

#include "client/core/net/session.h"
#include "client/core/outbound/key_pinning.h"
#include "client/core/outbound/repair.h"
#include "client/core/sync/catch_up.h"
#include "client/core/sync/sibling_source.h"
#include "client/core/sync/standby.h"
#include "client/core/sync/team_sync.h"

#include <QTimer>

namespace sotto::core {

/// Decides what is repaired when a server or a device turns out to have been restored, replaced or shut out.
class Recovery : public QObject {
public:
    using Tx = store::Transaction<store::ConversationStore, store::PeerStore, store::SettingStore>;

    struct Managers {
        Repair& repair;
        CatchUp& catchUp;
        Standby& standby;
        SiblingSource& siblings;
        TeamSync& team;
    };

    Recovery(const Context& context, Session& session, KeyPinning& pinning, const Managers& managers,
             Changes& changes);

    /// This profile has been put back from a copy.
    void afterPutBack(Tx tx);

private:
    void atLogin(Tx tx, bool serverWentBack);
    void afterNewDevices(Tx tx, const store::Peer& peer, const protocol::DeviceList& before);
    void afterGone(Tx tx, const protocol::AccountId& account);
    void afterShutOut();
    void greetColleaguesIfDue();
    void askSiblings(Tx tx);
    void askSiblingsIfDue(Tx tx);

    const Context& m_context;
    Managers m_with;
    Changes& m_changes;
    /// Since the last login.
    bool m_hasAskedSiblings = false;
    int m_repeats = 0;
    QTimer m_askAgain;
};

} // namespace sotto::core
