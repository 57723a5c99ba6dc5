#include "tests/simulation/world/sight.h"

#include "client/core/api/conversations.h"

namespace sotto::simulation {

using core::Entry;
using core::EntryKind;

Sight::Sight(const Computer& computer) : device(&computer) {
    for (const core::Chat& chat : QList(*computer->conversations().chats())) {
        entries += computer.timeline(chat.contact.name);
        if (!chat.group || chat.group->membership != core::Membership::Out)
            chats.insert(chat.contact.name, chat);
    }
}

qsizetype Sight::placeOf(const QString& id) const {
    const Entry* found = find(id);
    return found == nullptr ? -1 : found - entries.constData();
}

const Entry* Sight::find(const QString& id) const {
    const auto found = std::ranges::find(entries, id, &Entry::id);
    return found == entries.end() || found->kind == EntryKind::Lost ? nullptr : &*found;
}

bool Sight::hasGapFor(const QString& id) const {
    return std::ranges::any_of(
        entries, [&](const Entry& entry) { return entry.kind == EntryKind::Lost && entry.id == id; });
}

bool Sight::hasGapBy(const QString& author, const QString& conversation) const {
    return std::ranges::any_of(entries, [&](const Entry& entry) {
        return entry.kind == EntryKind::Lost && entry.from == author && entry.conversation == conversation;
    });
}

} // namespace sotto::simulation
