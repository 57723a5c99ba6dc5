#include "tests/simulation/world/ledger.h"

#include "client/core/api/conversations.h"
#include "client/core/api/groups.h"

namespace sotto::simulation {

QString commonNameOf(const QString& user, const QString& conversation) {
    if (core::isGroupId(conversation))
        return conversation;
    return std::min(user, conversation) + u'+' + std::max(user, conversation);
}

void Ledger::noteText(Written written) {
    written.writtenAt = ++m_clock;
    written.inDoubt = !written.author->isUp();
    texts.push_back(std::move(written));
}

void Ledger::noteSent(const Computer& author, qint64 row) {
    for (Written& written : texts) {
        if (written.author == &author && written.row == row && !written.erased && !written.inDoubt &&
            !written.amendment)
            written.wasSent = true;
    }
}

void Ledger::noteShown(const Computer& device, const QString& id) {
    if (std::exchange(m_shown[&device][id], ++m_clock) != 0)
        stutterers.append(device.label);
}

void Ledger::noteHeld(const Computer& device, const QString& id) {
    if (!hasShown(device, id))
        m_shown[&device][id] = ++m_clock;
}

void Ledger::noteAmendment(Written& written, const QString& text) {
    written.amendment = text;
    written.amendedAt = ++m_clock;
    written.amendmentInDoubt = !written.author->isUp();
}

void Ledger::noteTimer(const Computer& actor, const QString& conversation) {
    m_timers.insert(commonNameOf(actor.user(), conversation), &actor);
}

bool Ledger::timerMustAgree(const QString& commonName) const {
    const GroupPast past = m_groups[commonName];
    return past.added.isEmpty() && past.leavers.isEmpty() &&
           std::ranges::none_of(m_timers.values(commonName), [this](const Computer* setter) {
               return m_losses > 0 && (setter->isGone || wasPutBack(setter->user()));
           });
}

bool Ledger::mayDisappear(const Written& written) const {
    return m_timers.contains(commonNameOf(written.author->user(), written.conversation));
}

void Ledger::noteLostPrimary(const Computer& primary) {
    m_restored.insert(primary.user());
    for (const core::Group& group : primary.isUp() ? *primary->groups().list() : QList<core::Group>()) {
        if (group.membership == core::Membership::Invited)
            m_invitationsLostAt.insert({primary.user(), group.id}, ++m_clock);
    }
}

void Ledger::notePutBack(const Party& party) {
    ++m_losses;
    const auto* computer = dynamic_cast<const Computer*>(&party);
    if (computer == nullptr) {
        m_serverWentBack = true;
        return;
    }
    m_putBack.insert(computer->user());
    m_shown[&party].removeIf([&](const auto& shown) { return shown.value() > m_copiedAt[&party]; });
    for (Written& written : texts) {
        if (written.author == &party) {
            written.erased |= written.writtenAt > m_copiedAt[&party];
            written.amendmentInDoubt |= written.amendedAt > m_copiedAt[&party];
        }
    }
}

} // namespace sotto::simulation
