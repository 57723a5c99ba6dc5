#pragma once

#include "client/core/chat/admission.h"
#include "client/core/model/team_log.h"
#include "client/core/outbound/key_pinning.h"

namespace sotto::core {

/// Brings the people in a profile in line with the team's records.
class Colleagues {
public:
    using Tx = store::Transaction<store::ConversationStore, store::PeerStore>;

    Colleagues(const Context& context, KeyPinning& pinning, Admission& admission, Outbox& outbox,
               Changes& changes);

    /// Whether the user has reason to believe that the team is real: they, or someone whom they have
    /// verified, run it.
    static bool mayAdopt(Tx tx, const TeamLog& log);
    /// For a team that the user has adopted.
    void follow(Tx tx, TeamLog& log);
    /// Mail has come from someone who may have joined and left while this device was away.
    void takeFormer(Tx tx, TeamLog& log, const protocol::AccountId& account);

private:
    void dismiss(Tx tx, const protocol::AccountId& account, const QString& name);

    const Context& m_context;
    KeyPinning& m_pinning;
    Admission& m_admission;
    Outbox& m_outbox;
    Changes& m_changes;
    /// The roles that the profile is in line with, so that a record costs the same in a team of any size.
    QHash<protocol::AccountId, protocol::TeamRole> m_followed;
    bool m_wasUserColleague = false;
};

} // namespace sotto::core
