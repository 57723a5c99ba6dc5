#include "client/core/chat/persona_exchange.h"

#include "client/core/model/peers.h"

namespace sotto::core {

PersonaExchange::PersonaExchange(const Context& context, Outbox& outbox, Changes& changes)
    : m_context(context), m_outbox(outbox), m_changes(changes) {}

e2ee::CardBody PersonaExchange::own(Tx tx) {
    const store::Peer self = m_context.self(tx);
    return {self.cardRevision, self.displayName, tx.peers().avatar(self.id)};
}

void PersonaExchange::offer(Tx tx, const std::vector<store::Peer>& readers) {
    const qint64 revision = m_context.self(tx).cardRevision;
    if (revision == 0)
        return;
    std::vector<store::Peer> lacking;
    std::ranges::copy_if(readers, std::back_inserter(lacking), [&](const store::Peer& reader) {
        return !reader.gone && tx.peers().noteCardSent(reader.id, revision);
    });
    if (!lacking.empty())
        m_outbox.send(tx, {m_outbox.parcel(tx, m_outbox.compose(own(tx)))}, lacking);
}

void PersonaExchange::take(Tx tx, store::Peer owner, const e2ee::CardBody& card) {
    if (card.revision <= owner.cardRevision)
        return;
    peers::setCard(tx, owner, card);
    if (owner.standing == store::Standing::Self)
        m_changes.noteAccount(tx);
    else
        m_changes.noteChat(tx, owner.name);
}

e2ee::PrivacyBody PersonaExchange::privacy(Tx tx) {
    const SecretBytes record = tx.settings().get(PrivacySetting);
    Reader reader(record.view());
    const e2ee::PrivacyBody stored{static_cast<qint64>(reader.u64()), reader.flag(), reader.flag(),
                                   reader.flag()};
    return reader.ok() ? stored : e2ee::PrivacyBody();
}

void PersonaExchange::take(Tx tx, const e2ee::PrivacyBody& settings) {
    if (settings.revision <= privacy(tx).revision)
        return;
    Writer writer;
    writer.u64(settings.revision)
        .flag(settings.deliveryReceipts)
        .flag(settings.readReceipts)
        .flag(settings.typing);
    tx.settings().set(PrivacySetting, writer.take());
    m_changes.noteAccount(tx);
}

} // namespace sotto::core
