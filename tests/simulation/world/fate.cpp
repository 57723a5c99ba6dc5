#include "tests/simulation/world/fate.h"

#include "client/core/api/conversations.h"

namespace sotto::simulation {

using core::DeliveryState;
using core::Entry;

Fate::Fate(const Ledger& ledger, const std::vector<Sight>& sights, const std::deque<Computer>& computers,
           const Written& written)
    : m_ledger(ledger), m_sights(sights), m_computers(computers), m_written(written),
      m_writer(written.author->user()) {}

bool Fate::showsFor(const QString& user, const std::optional<QString>& text) const {
    return std::ranges::any_of(m_sights, [&](const Sight& sight) {
        const Entry* entry = sight.device->user() == user ? sight.find(m_written.id) : nullptr;
        return entry != nullptr && (!text || entry->text == text);
    });
}

bool Fate::hasShownFor(const QString& user) const {
    return showsFor(user) || std::ranges::any_of(m_computers, [&](const Computer& computer) {
               return computer.user() == user && m_ledger.hasShown(computer, m_written.id);
           });
}

bool Fate::writerIsToldOf(const QString& user) const {
    return std::ranges::all_of(m_sights, [&](const Sight& sight) {
        const Entry* entry =
            sight.device == m_written.author && !m_written.erased ? sight.find(m_written.id) : nullptr;
        return entry == nullptr || entry->delivery == DeliveryState::Failed ||
               entry->failedFor.contains(user);
    });
}

bool Fate::showsOnlyAsFailed() const {
    return showsFor(m_writer) && std::ranges::all_of(m_sights, [this](const Sight& sight) {
               const Entry* entry = sight.find(m_written.id);
               return entry == nullptr ||
                      (sight.device->user() == m_writer && entry->delivery == DeliveryState::Failed);
           });
}

QString Fate::conversationFor(const QString& user) const {
    return user == m_writer || core::isGroupId(m_written.conversation) ? m_written.conversation : m_writer;
}

bool Fate::mayBeGapFor(const QString& user) const {
    return mayBeOut(m_writer) || m_ledger.mayDisappear(m_written) || m_ledger.wasRestored(user);
}

QString Fate::faultOn(const Sight& sight) const {
    if (const Entry* entry = sight.find(m_written.id))
        return faultOfPresence(sight, *entry);
    return m_written.readers.contains(sight.device->user()) ? faultOfAbsence(sight) : QString();
}

QString Fate::faultOfAbsence(const Sight& sight) const {
    const QString user = sight.device->user();
    const bool mayBeOver = m_ledger.mayDisappear(m_written);
    // What is deleted before it leaves never does.
    if (m_written.amendment == QString() || (mayBeOver && hasShownFor(user)))
        return {};
    if (m_ledger.hasShown(*sight.device, m_written.id))
        return u"no longer shows"_s;
    if (core::isRoomId(m_written.conversation) &&
        (m_ledger.roomsMayHaveLostTheirPast() || (m_written.isOrphan() && showsOnlyAsFailed())))
        return {};
    if (showsFor(user)) {
        const bool isTold = mayBeOut(m_writer) && sight.hasGapFor(m_written.id);
        return isTold || mayBeOut(user) ? QString() : u"differs from its user's other device on"_s;
    }
    const bool neverCommitted =
        m_written.inDoubt &&
        std::ranges::none_of(m_written.readers, [&](const QString& one) { return hasShownFor(one); });
    if (neverCommitted)
        return {};
    if (user == m_writer)
        return m_written.isOrphan() && (m_ledger.losses() > 0 || !m_written.wasSent ||
                                        m_ledger.wasRestored(user) || mayBeOut(user))
                   ? QString()
                   : u"lacks its user's"_s;
    return faultOfLoss(sight);
}

/// They had confirmed it before they were put back. Its writer's record of that is lost too, or has run out
/// with it.
bool Fate::isBeyondRepeating() const {
    return m_written.isOrphan() || (m_ledger.mayDisappear(m_written) && !showsFor(m_writer));
}

bool Fate::wentWithLostPrimary(const Sight& sight) const {
    const QString user = sight.device->user();
    if (m_ledger.wasRestored(user) &&
        (sight.hasGapBy(m_writer, conversationFor(user)) || (m_written.isOrphan() && hasShownFor(user))))
        return true;
    // Nobody is left in the group who has a record of that, or who misses it.
    return m_ledger.mayHaveBeenHeldAndLost(m_written, user) &&
           (m_written.isOrphan() || mayBeOut(m_writer) || mayBeOut(user) || m_ledger.mayDisappear(m_written));
}

QString Fate::faultOfLoss(const Sight& sight) const {
    const QString user = sight.device->user();

    // A room's timer does not wait for its readers.
    if (core::isRoomId(m_written.conversation) && m_ledger.mayDisappear(m_written) && hasShownFor(m_writer) &&
        !showsFor(m_writer))
        return {};
    // Nobody is left who could send it again, or be told.
    if (m_written.isOrphan() && !showsFor(m_writer) &&
        (!m_written.wasSent || m_ledger.losses() > (m_written.erased ? 1 : 0) || m_ledger.wasRestored(user)))
        return {};
    // The same, where its writer's other device had it only from a copy.
    if (m_written.isOrphan() && m_ledger.wasPutBack(m_writer) &&
        m_ledger.losses() > (m_written.erased ? 2 : 1))
        return {};
    if (m_ledger.wasPutBack(user) && isBeyondRepeating())
        return {};
    // It was not for them any more, which they know.
    if (mayBeOut(user) &&
        (m_written.isDeferred || writerIsToldOf(user) || hasShownFor(user) || m_ledger.wasPutBack(user)))
        return {};
    // Its writer is out, or only a lost device or a removed account could have vouched for them. So nothing
    // is sent again, which they are told.
    const bool mayLackWitness =
        m_ledger.wasRestored(user) || m_ledger.losses() > 0 || !m_ledger.removed.isEmpty();
    if (mayBeOut(m_writer) && mayLackWitness && writerIsToldOf(user))
        return {};
    // It never left, and its writer knows.
    if (m_written.isDeferred && mayBeOut(m_writer) && writerIsToldOf(user))
        return {};
    if (wentWithLostPrimary(sight))
        return {};
    if (!sight.hasGapFor(m_written.id))
        return u"silently lacks"_s;
    return writerIsToldOf(user) ? QString() : u"has a gap that its writer does not know of for"_s;
}

bool Fate::owesAmendment(const QString& user) const {
    if (!m_written.amendment || mayBeOut(user) || mayBeOut(m_writer))
        return false;
    if (showsFor(user, m_written.amendment))
        return true;
    // Its writer erased the edit when the text ran out, and the reader's copy went with their disk.
    if (m_ledger.mayDisappear(m_written) && !showsFor(m_writer) && m_ledger.wasPutBack(user))
        return false;
    return !m_written.amendmentInDoubt && !m_written.author->isGone;
}

QString Fate::faultOfPresence(const Sight& sight, const Entry& entry) const {
    const QString user = sight.device->user();
    // Whoever comes into a room reads its past.
    if (!m_written.readers.contains(user) && !m_written.isDeferred && !core::isRoomId(m_written.conversation))
        return u"must not show"_s;
    if (m_written.inDoubt && !m_written.isOrphan() && !m_ledger.mayDisappear(m_written) &&
        !showsFor(m_writer))
        return u"shows what was never committed:"_s;
    // Nobody may have told this reader the name in time.
    const auto nameIn = [this](const QString& name) {
        const bool isStandIn = name.startsWith("removed-"_L1) || name.startsWith("unknown "_L1);
        return isStandIn && m_writer == m_ledger.removed ? m_writer : name;
    };
    if (nameIn(entry.conversation) != conversationFor(user) || nameIn(entry.from) != m_writer)
        return u"misplaces"_s;
    if (entry.text != m_written.amendment && (entry.text != m_written.text || owesAmendment(user)))
        return u"shows \"%1\" for"_s.arg(entry.text);
    if (sight.placeOf(m_written.id) < sight.placeOf(m_written.follows))
        return u"shows what its author had read only after"_s;
    return user == m_writer && m_written.amendment != QString() ? faultOfMarks(entry) : QString();
}

QString Fate::faultOfMarks(const Entry& entry) const {
    const auto hasIt = [this](const Sight& sight) {
        return sight.device->user() != m_writer && hasShownFor(sight.device->user());
    };
    const bool mayHaveVanished = std::ranges::any_of(m_written.readers, [this](const QString& reader) {
        return mayBeOut(reader) || reader == m_ledger.removed || m_ledger.wasRestored(reader) ||
               m_ledger.wasPutBack(reader);
    });
    const bool hasArrived = std::ranges::any_of(m_sights, hasIt);
    for (const QString& reader : entry.deliveredTo) {
        if (!hasShownFor(reader) && !mayHaveVanished)
            return u"names %1, who never had it, as a reader of"_s.arg(reader);
    }
    const bool claimsAll =
        entry.delivery == DeliveryState::Delivered || entry.delivery == DeliveryState::Read;
    const auto isServed = [this](const QString& reader) { return reader == m_writer || hasShownFor(reader); };
    if (claimsAll && !mayHaveVanished && !m_written.isDeferred &&
        !std::ranges::all_of(m_written.readers, isServed))
        return u"reports as delivered what someone lacks:"_s;
    switch (entry.delivery) {
    case DeliveryState::Sending: return u"never reports as sent"_s;
    case DeliveryState::Failed: return mayHaveVanished ? QString() : u"reports as failed"_s;
    case DeliveryState::Sent: return {};
    default: return hasArrived || mayHaveVanished ? QString() : u"reports as delivered what nobody has:"_s;
    }
}

} // namespace sotto::simulation
