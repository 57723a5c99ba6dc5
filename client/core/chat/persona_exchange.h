#pragma once

#include "client/core/outbound/outbox.h"

namespace sotto::core {

/// Display names and avatars, and the user's privacy settings.
class PersonaExchange {
public:
    using Tx = store::Transaction<store::PeerStore, store::SettingStore>;

    static constexpr QLatin1StringView PrivacySetting{"privacy"};

    PersonaExchange(const Context& context, Outbox& outbox, Changes& changes);

    e2ee::CardBody own(Tx tx);
    /// Sends the user's card to those of `readers` who lack it.
    void offer(Tx tx, const std::vector<store::Peer>& readers);
    /// Takes someone's card, or the user's own, unless a newer one is here.
    void take(Tx tx, store::Peer owner, const e2ee::CardBody& card);

    e2ee::PrivacyBody privacy(Tx tx);
    void take(Tx tx, const e2ee::PrivacyBody& settings);

private:
    const Context& m_context;
    Outbox& m_outbox;
    Changes& m_changes;
};

} // namespace sotto::core
