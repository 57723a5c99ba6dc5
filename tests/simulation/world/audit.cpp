#include "tests/simulation/world/audit.h"

#include "client/core/conversations.h"
#include "client/core/groups.h"

namespace sotto::simulation {
namespace {

using core::Entry;
using core::EntryKind;

/// All that one device shows: its conversations one after another, each in display order.
struct Sight {
    const Computer* device = nullptr;
    QList<Entry> entries;
    QMap<QString, core::Group> groups;

    qsizetype placeOf(const QString& id) const {
        const auto found = std::ranges::find(entries, id, &Entry::id);
        return found == entries.end() ? -1 : found - entries.begin();
    }
};

Sight look(const Computer& device) {
    Sight sight{&device};
    for (const core::Chat& chat : QList(*device->conversations().chats())) {
        sight.entries += device.timeline(chat.contact.name);
        if (chat.group && chat.group->membership != core::Membership::Out)
            sight.groups.insert(chat.group->id, *chat.group);
    }
    return sight;
}

QString stateOf(const core::Group& group) {
    QString state = group.title + (group.membership == core::Membership::Invited ? "?"_L1 : ":"_L1);
    for (const core::Member& member : group.members)
        state += u' ' + member.name + (member.admin ? "*"_L1 : ""_L1);
    return state;
}

QString faultOfText(const Sight& sight, const Ledger& ledger, const Written& written) {
    const Computer& device = *sight.device;
    const Ledger::Duty duty = ledger.dutyOf(device, written);
    const qsizetype place = sight.placeOf(written.id);
    // What is deleted before it leaves never does.
    const bool mayBeDeleted = written.amendment == QString();
    if (place < 0)
        return duty == Ledger::Duty::MustShow && !mayBeDeleted ? u"lacks"_s : QString();
    if (duty == Ledger::Duty::MustNotShow)
        return u"must not show"_s;

    const Entry& entry = sight.entries[place];
    const bool isOwn = device.user() == written.author->user();
    const QString conversation =
        isOwn || core::isGroupId(written.conversation) ? written.conversation : written.author->user();
    if (entry.conversation != conversation || entry.from != written.author->user())
        return u"misplaces"_s;
    if (entry.text != written.amendment &&
        (entry.text != written.text || ledger.owesAmendment(device, written)))
        return u"shows \"%1\" for"_s.arg(entry.text);
    if (place < sight.placeOf(written.follows))
        return u"shows what its author had read only after"_s;
    const bool hasLeft =
        entry.delivery != core::DeliveryState::Sending && entry.delivery != core::DeliveryState::Failed;
    return &device == written.author && !hasLeft && !ledger.mayStaySending(written)
               ? u"never reports as sent"_s
               : QString();
}

QString faultOfEntry(const Sight& sight, const Ledger& ledger, const Entry& entry) {
    if (entry.kind == EntryKind::Lost || entry.kind == EntryKind::Unsupported ||
        entry.kind == EntryKind::KeyChanged)
        return u"shows a placeholder or a warning"_s;
    if (entry.kind != EntryKind::Text)
        return {};
    if (std::ranges::count(sight.entries, entry.text, &Entry::text) > 1)
        return "repeats "_L1 + entry.text;
    return std::ranges::count(ledger.texts, entry.id, &Written::id) == 0 ? "invents "_L1 + entry.text
                                                                         : QString();
}

bool agreeOnOrder(const Sight& one, const Sight& other) {
    QHash<QString, qsizetype> lastPlaces;
    return std::ranges::all_of(one.entries, [&](const Entry& entry) {
        const qsizetype place = other.placeOf(entry.id);
        return place < 0 || std::exchange(lastPlaces[entry.conversation], place) <= place;
    });
}

void compare(const Sight& one, const Sight& other, const Ledger& ledger, QStringList& faults) {
    const QString& label = one.device->label;
    if (!agreeOnOrder(one, other))
        faults << u"%1 and %2 differ on order"_s.arg(label, other.device->label);
    for (const core::Group& group : one.groups) {
        const QString theirs = stateOf(other.groups.value(group.id));
        if (std::ranges::count(group.members, other.device->user(), &core::Member::name) > 0 &&
            stateOf(group) != theirs && !ledger.mayBeStranded(*one.device, group.id))
            faults << u"%1 has the group as \"%2\", %3 as \"%4\""_s.arg(label, stateOf(group),
                                                                        other.device->label, theirs);
    }
}

} // namespace

QStringList audit(World& world, const Ledger& ledger) {
    std::vector<Sight> sights;
    for (const Computer* device : world.present())
        sights.push_back(look(*device));

    QStringList faults;
    for (const Sight& sight : sights) {
        for (const Written& written : ledger.texts) {
            if (const QString fault = faultOfText(sight, ledger, written); !fault.isEmpty())
                faults << u"%1 %2 %3 by %4"_s.arg(sight.device->label, fault, written.text,
                                                  written.author->label);
        }
        for (const Entry& entry : sight.entries) {
            if (const QString fault = faultOfEntry(sight, ledger, entry); !fault.isEmpty())
                faults << sight.device->label + u' ' + fault;
        }
        for (const Sight& other : sights)
            compare(sight, other, ledger, faults);
    }
    for (const QString& label : ledger.stutterers)
        faults << label + " announces an entry twice"_L1;
    if (world.scene.watch.reusedNonces > 0)
        faults << u"a key and nonce were used twice"_s;
    return faults;
}

} // namespace sotto::simulation
