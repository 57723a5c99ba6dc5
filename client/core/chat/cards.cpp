#include "client/core/chat/cards.h"

namespace sotto::core {

Cards::Cards(const Context& context, Outbox& outbox, Changes& changes)
    : m_context(context), m_outbox(outbox), m_changes(changes) {}

e2ee::CardBody Cards::own() {
    const store::Peer self = m_context.self();
    return {self.cardRevision, self.displayName, m_context.profile.peers().avatar(self.id)};
}

void Cards::offer(const std::vector<store::Peer>& readers) {
    const qint64 revision = m_context.self().cardRevision;
    if (revision == 0)
        return;
    std::vector<store::Peer> lacking;
    std::ranges::copy_if(readers, std::back_inserter(lacking), [&](const store::Peer& reader) {
        return m_context.profile.peers().noteCardSent(reader.id, revision);
    });
    if (!lacking.empty())
        m_outbox.send({m_outbox.parcel(m_outbox.compose(own()))}, lacking);
}

void Cards::take(store::Peer owner, const e2ee::CardBody& card) {
    if (card.revision <= owner.cardRevision)
        return;
    owner.cardRevision = card.revision;
    owner.displayName = card.displayName;
    m_context.profile.peers().save(owner);
    m_context.profile.peers().setAvatar(owner.id, card.avatar);
    if (owner.standing == store::Standing::Self)
        m_changes.noteAccount();
    else
        m_changes.noteChat(owner.name);
}

e2ee::PrivacyBody Cards::privacy() {
    const SecretBytes record = m_context.profile.settings().get(PrivacySetting);
    Reader reader(record.view());
    const e2ee::PrivacyBody stored{static_cast<qint64>(reader.u64()), reader.flag(), reader.flag(),
                                   reader.flag()};
    return reader.ok() ? stored : e2ee::PrivacyBody();
}

void Cards::take(const e2ee::PrivacyBody& settings) {
    if (settings.revision <= privacy().revision)
        return;
    Writer writer;
    writer.u64(settings.revision)
        .flag(settings.deliveryReceipts)
        .flag(settings.readReceipts)
        .flag(settings.typing);
    m_context.profile.settings().set(PrivacySetting, writer.take());
    m_changes.noteAccount();
}

} // namespace sotto::core
