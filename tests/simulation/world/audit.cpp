#include "tests/simulation/world/audit.h"

#include "client/core/api/contacts.h"
#include "client/core/api/conversations.h"
#include "client/core/api/devices.h"
#include "client/core/api/files.h"
#include "client/core/api/integrity.h"
#include "client/core/api/team.h"
#include "tests/simulation/world/fate.h"

namespace sotto::simulation {
namespace {

using core::Entry;
using core::EntryKind;

class Audit {
public:
    Audit(World& world, const Ledger& ledger) : m_world(world), m_ledger(ledger) {
        for (const Computer* device : world.present())
            m_sights.emplace_back(*device);
    }

    QStringList run() {
        for (const Sight& sight : m_sights) {
            for (const Written& written : m_ledger.texts) {
                if (const QString fault = fateOf(written).faultOn(sight); !fault.isEmpty())
                    report(sight, u"%1 %2 by %3"_s.arg(fault, written.text, written.author->label));
            }
            for (const Entry& entry : sight.entries)
                report(sight, faultOfEntry(sight, entry));
            for (const Sight& other : m_sights)
                compare(sight, other);
            report(sight, faultOfDevices(sight));
            if (const auto checked = (*sight.device)->integrity().check(); !checked || checked->damaged > 0)
                report(sight, u"takes its sound profile for damaged"_s);
        }
        for (const QString& label : m_ledger.stutterers)
            m_faults << label + " announces an entry twice"_L1;
        if (m_world.scene.watch.reusedNonces > 0)
            m_faults << u"a key and nonce were used twice"_s;
        return m_faults;
    }

private:
    Fate fateOf(const Written& written) const { return {m_ledger, m_sights, m_world.computers, written}; }

    void report(const Sight& sight, const QString& fault) {
        if (!fault.isEmpty())
            m_faults << sight.device->label + u' ' + fault;
    }

    const Written* writtenAs(const Entry& entry) const {
        const auto found = std::ranges::find(m_ledger.texts, entry.id, &Written::id);
        return found == m_ledger.texts.end() ? nullptr : &*found;
    }

    bool hasLostADevice(const QString& user) const {
        return std::ranges::any_of(m_world.computers,
                                   [&](const Computer& one) { return one.user() == user && one.isGone; });
    }

    QString faultOfEntry(const Sight& sight, const Entry& entry) {
        const Written* written = writtenAs(entry);
        const QString user = sight.device->user();
        switch (entry.kind) {
        case EntryKind::Lost: {
            const bool hasCause = written != nullptr
                                      ? fateOf(*written).mayBeGapFor(user)
                                      : hasLostADevice(entry.from) || m_ledger.wasRestored(user) ||
                                            m_ledger.mayHaveBeenOut(entry.from, entry.conversation);
            const bool isOfRoomsPast =
                core::isRoomId(entry.conversation) && m_ledger.roomsMayHaveLostTheirPast();
            return hasCause || isOfRoomsPast ? QString() : "shows a gap with no cause, by "_L1 + entry.from;
        }
        case EntryKind::Unsupported:
        case EntryKind::Damaged:
        case EntryKind::KeyChanged: return u"shows a placeholder or a warning"_s;
        case EntryKind::File: return faultOfFile(sight, entry, written);
        case EntryKind::Text: break;
        default: return {};
        }
        if (std::ranges::count(sight.entries, entry.text, &Entry::text) > 1)
            return "repeats "_L1 + entry.text;
        return written == nullptr ? "invents "_L1 + entry.text : QString();
    }

    /// Each device fetches it by itself.
    QString faultOfFile(const Sight& sight, const Entry& entry, const Written* written) {
        core::Files& files = (*sight.device)->files();
        if (!files.isKept(entry.id)) {
            const bool isOrphan = written == nullptr || written->isOrphan();
            const bool mayBeErased = written == nullptr || written->amendment || entry.lifetime > 0s;
            const bool isOut = m_ledger.mayHaveBeenOut(sight.device->user(), entry.conversation);
            return (isOrphan && m_ledger.serverWentBack()) || mayBeErased || isOut
                       ? QString()
                       : "has not fetched "_L1 + entry.text;
        }
        const auto content = std::make_shared<std::optional<QByteArray>>();
        files.fetch(entry.id,
                    [content](const Result<QByteArray>& read) { *content = read ? *read : QByteArray(); });
        const bool isRead = m_world.scene.runUntil([&] { return content->has_value(); }, 5s);
        const bool hasExpired = !(*sight.device)->conversations().find(entry.id);
        return hasExpired || (isRead && **content == entry.text.toUtf8()) ? QString()
                                                                          : "cannot read "_L1 + entry.text;
    }

    /// A link that was cut off leaves no ghost, unless the primary's record of it went with its disk.
    QString faultOfDevices(const Sight& sight) const {
        const QString user = sight.device->user();
        const auto present =
            std::ranges::count_if(m_sights, [&](const Sight& one) { return one.device->user() == user; });
        const bool mayHaveForgotten = m_ledger.wasPutBack(user) || m_ledger.wasRestored(user);
        core::Devices& devices = (*sight.device)->devices();
        return !devices.isPrimary() || mayHaveForgotten || devices.list()->size() == present
                   ? QString()
                   : u"lists a device that does not exist"_s;
    }

    static QString stateOf(const std::optional<core::Group>& group) {
        if (!group)
            return {};
        QString state = group->title + (group->membership == core::Membership::Invited ? "?"_L1 : ":"_L1);
        for (const core::Member& member : group->members)
            state += u' ' + member.name + (member.owner ? "**"_L1 : member.admin ? "*"_L1 : ""_L1);
        state += group->timerForAdmins ? " (admins' timer)"_L1 : ""_L1;
        return state + (group->catchingUp ? " (catching up)"_L1 : ""_L1);
    }

    static QString teamOf(const Sight& sight) {
        QString roles;
        for (const core::TeamMember& member : QList((*sight.device)->team().info()->members))
            roles += member.contact.name + u'=' + core::nameOfRole(member.contact.role) + u' ';
        return roles;
    }

    static bool agreeOnOrder(const Sight& one, const Sight& other) {
        QHash<QString, qsizetype> lastPlaces;
        return std::ranges::all_of(one.entries, [&](const Entry& entry) {
            const qsizetype place = entry.kind == EntryKind::Lost ? -1 : other.placeOf(entry.id);
            return place < 0 || std::exchange(lastPlaces[entry.conversation], place) <= place;
        });
    }

    void compare(const Sight& one, const Sight& other) {
        const QString& label = other.device->label;
        if (!agreeOnOrder(one, other))
            report(one, "differs on order from "_L1 + label);
        // A server that went back may have taken other records meanwhile.
        if (const QString team = teamOf(one), theirs = teamOf(other);
            !team.isEmpty() && !theirs.isEmpty() && team != theirs && !m_ledger.serverWentBack())
            report(one, u"has the team as \"%1\", %2 as \"%3\""_s.arg(team, label, theirs));
        for (const core::Chat& chat : one.chats)
            report(one, chat.group ? faultOfGroup(other, chat) : faultOfContact(one, other, chat));
    }

    /// Each side has its own owner, who may have left.
    bool isSplit(const core::Group& one, const core::Group& other) const {
        return m_ledger.mayBeSplit(one.id) && !one.members.isEmpty() && !other.members.isEmpty() &&
               one.owner != other.owner;
    }

    QString faultOfGroup(const Sight& other, const core::Chat& chat) const {
        const core::Group& group = *chat.group;
        if (std::ranges::count(group.members, other.device->user(), &core::Member::name) == 0)
            return {};
        const core::Chat theirs = other.chats.value(group.id);
        // The only key to its title was on a disk that was put back or lost.
        if (core::isRoomId(group.id) && theirs.group &&
            (m_ledger.wasPutBack(group.owner) || m_ledger.wasRestored(group.owner)) &&
            group.title.isEmpty() != theirs.group->title.isEmpty() &&
            stateOf(group).mid(group.title.size()) == stateOf(theirs.group).mid(theirs.group->title.size()))
            return {};
        if (theirs.group && isSplit(group, *theirs.group))
            return {};
        if (stateOf(group) != stateOf(theirs.group))
            return u"has the group as \"%1\", %2 as \"%3\""_s.arg(stateOf(group), other.device->label,
                                                                  stateOf(theirs.group));
        return chat.timer == theirs.timer || !m_ledger.timerMustAgree(group.id)
                   ? QString()
                   : "has another timer in a group than "_L1 + other.device->label;
    }

    QString faultOfContact(const Sight& one, const Sight& other, const core::Chat& chat) const {
        const QString user = one.device->user();
        const QString otherUser = other.device->user();
        if (chat.contact.state != core::ContactState::Accepted ||
            (otherUser != user && otherUser != chat.contact.name))
            return {};
        const QString& name = otherUser == user ? chat.contact.name : user;
        const core::Chat theirs = other.chats.value(name);
        // Colleagues are contacts before they have a chat.
        if (const auto known = (*other.device)->contacts().find(name);
            !known || known->state != core::ContactState::Accepted)
            return u"has %1 as a contact, and %2 differs"_s.arg(chat.contact.name, other.device->label);
        return chat.timer == theirs.timer || !m_ledger.timerMustAgree(commonNameOf(user, chat.contact.name))
                   ? QString()
                   : u"has another timer with %1 than %2"_s.arg(chat.contact.name, other.device->label);
    }

    World& m_world;
    const Ledger& m_ledger;
    std::vector<Sight> m_sights;
    QStringList m_faults;
};

} // namespace

QStringList auditTimers(World& world) {
    QHash<const Computer*, QStringList> running;
    for (const Computer* device : world.present()) {
        for (const Entry& entry : Sight(*device).entries) {
            if (entry.lifetime > 0s && entry.kind != EntryKind::TimerSet && !entry.unread)
                running[device].append(entry.id);
        }
    }
    if (running.isEmpty())
        return {};
    // Longer than any timer, and than a clock may have been set back since one started.
    world.scene.skipped += std::chrono::days(29);
    world.scene.runFor(11s);
    QStringList faults;
    for (const Computer* device : world.present()) {
        for (const QString& id : running.value(device)) {
            if (const auto entry = (*device)->conversations().find(id))
                faults << u"%1 still shows %2, whose timer has run out"_s.arg(device->label, entry->text);
        }
    }
    return faults;
}

QStringList audit(World& world, const Ledger& ledger) {
    return Audit(world, ledger).run();
}

} // namespace sotto::simulation
