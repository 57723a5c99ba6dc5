#pragma once

#include "client/core/delivery/outbox.h"

namespace sotto::core {

/// Display names and avatars, and the user's privacy settings. Every function runs inside a transaction.
class Cards {
public:
    static constexpr QLatin1StringView PrivacySetting{"privacy"};

    Cards(const Context& context, Outbox& outbox, Changes& changes);

    e2ee::CardBody own();
    /// Sends the user's card to those of `readers` who lack it.
    void offer(const std::vector<store::Peer>& readers);
    /// Takes someone's card, or the user's own, unless a newer one is here.
    void take(store::Peer owner, const e2ee::CardBody& card);

    e2ee::PrivacyBody privacy();
    void take(const e2ee::PrivacyBody& settings);

private:
    const Context& m_context;
    Outbox& m_outbox;
    Changes& m_changes;
};

} // namespace sotto::core
