#include "tests/simulation/world/ledger.h"

#include "client/core/conversations.h"
#include "client/core/devices.h"

namespace sotto::simulation {

void Ledger::noteText(Written written) {
    written.writtenAt = ++m_clock;
    written.lastOwnDevice = (*written.author)->devices().list()->last().id;
    written.inDoubt = !written.author->isUp();
    texts.push_back(std::move(written));
}

void Ledger::noteSent(const Computer& author, qint64 row) {
    for (Written& written : texts) {
        if (written.author == &author && written.row == row && written.sentAt == 0 && !written.erased &&
            !written.inDoubt && !written.amendment)
            written.sentAt = ++m_clock;
    }
}

void Ledger::noteShown(const Computer& device, const QString& id) {
    if (std::exchange(m_shown[&device][id], ++m_clock) != 0)
        stutterers.append(device.label);
}

void Ledger::noteLinking(const Computer& linked, const Computer& primary) {
    Linking& linking = m_linkings[&linked];
    for (const Written& written : texts) {
        if (primary->conversations().find(written.id))
            linking.inherited.insert(written.id);
    }
}

void Ledger::noteStart(const Computer& device) {
    if (const auto linking = m_linkings.find(&device);
        linking != m_linkings.end() && linking->finishedAt == 0)
        linking->finishedAt = ++m_clock;
}

void Ledger::noteAmendment(Written& written, const QString& text) {
    written.amendment = text;
    written.amendedAt = ++m_clock;
    written.lastOwnDeviceAtAmendment = (*written.author)->devices().list()->last().id;
    written.amendmentInDoubt = !written.author->isUp();
}

void Ledger::noteRevocation(const Computer& actor, const QString& group, const QString& leaver) {
    GroupPast& past = m_groups[group];
    past.leavers.insert(leaver);
    if (leaver != actor.user())
        past.removers.insert(leaver, actor.user());
    past.revokers.insert(&actor);
    if (past.firstRevocation == 0)
        past.firstRevocation = ++m_clock;
}

void Ledger::notePutBack(const Party& party) {
    ++m_losses;
    if (dynamic_cast<const Computer*>(&party) == nullptr) {
        for (Linking& linking : m_linkings)
            linking.serverWentBack = true;
        return;
    }
    ++m_silentLosses;
    m_shown[&party].removeIf([&](const auto& shown) { return shown.value() > m_copiedAt[&party]; });
    for (Written& written : texts) {
        if (written.author == &party) {
            written.erased |= written.writtenAt > m_copiedAt[&party];
            written.amendmentInDoubt |= written.amendedAt > m_copiedAt[&party];
        }
    }
}

void Ledger::noteMishandledEnvelope() {
    ++m_losses;
    ++m_silentLosses;
}

bool Ledger::mayBeStranded(const Computer& device, const QString& group) const {
    const GroupPast past = m_groups[group];
    return std::ranges::any_of(past.adders.values(device.user()) + past.removers.values(device.user()),
                               [&](const QString& admin) { return past.mayHaveForkedOnLeaving(admin); });
}

bool Ledger::mayStaySending(const Written& written) const {
    return m_groups[written.conversation].mayHaveUnseated(written.author->user()) &&
           std::ranges::any_of(m_linkings, &Linking::serverWentBack);
}

/// A change of a group can miss a member if its device was unlinked, if the server forgot the member's, or if
/// its author had just left on another device.
bool Ledger::hasSilentLosses() const {
    const bool serverForgot = std::ranges::any_of(m_linkings, &Linking::serverWentBack);
    const auto mayHaveMissed = [serverForgot](const GroupPast& past) {
        return std::ranges::any_of(past.changers, [&](const Computer* changer) {
            return changer->isGone || serverForgot || past.mayHaveForkedOnLeaving(changer->user());
        });
    };
    return m_silentLosses > 0 || std::ranges::any_of(m_groups, mayHaveMissed);
}

/// Nothing is sent again to a device that it was not written for.
bool Ledger::mayMissWhileLinking(const Computer& device, const Written& written) const {
    const Linking linking = m_linkings[&device];
    const bool wasForgotten = device.user() == written.author->user() && written.lastOwnDevice < device.id();
    return linking.serverWentBack ||
           (m_losses > 0 && (written.writtenAt < linking.finishedAt || wasForgotten));
}

Ledger::Duty Ledger::dutyOf(const Computer& device, const Written& written) const {
    const Computer& author = *written.author;
    if (!written.readers.contains(device.user()))
        return Duty::MustNotShow;
    if (written.inDoubt && !written.erased && !author.isGone && !author->conversations().find(written.id))
        return Duty::MustNotShow;
    if (m_shown[&device].contains(written.id))
        return Duty::MustShow;
    if (&device == &author)
        return written.erased ? Duty::MayShow : Duty::MustShow;
    if (m_linkings[&device].inherited.contains(written.id))
        return Duty::MustShow;

    // Nobody can send it again.
    if ((written.erased || author.isGone) && (written.sentAt == 0 || m_losses > (written.erased ? 1 : 0)))
        return Duty::MayShow;
    if (mayMissWhileLinking(device, written))
        return Duty::MayShow;
    // A message counts only while its author and its reader are both in the group.
    const GroupPast past = m_groups.value(written.conversation);
    const bool cameFirst = m_losses == 0 && written.sentAt != 0 && written.sentAt < past.firstRevocation &&
                           !past.revokers.contains(&device);
    if (past.mayHaveUnseated(device.user()) || (past.mayHaveUnseated(author.user()) && !cameFirst))
        return Duty::MayShow;
    return Duty::MustShow;
}

bool Ledger::owesAmendment(const Computer& device, const Written& written) const {
    if (!written.amendment || written.amendmentInDoubt)
        return false;
    const Written amendment{.author = written.author,
                            .conversation = written.conversation,
                            .readers = written.readers,
                            .lastOwnDevice = written.lastOwnDeviceAtAmendment,
                            .writtenAt = written.amendedAt};
    return dutyOf(device, amendment) == Duty::MustShow;
}

} // namespace sotto::simulation
