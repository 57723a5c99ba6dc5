// How Timeline takes rows, and all that repeats them, out again.

#include "client/core/timeline/entries.h"
#include "client/core/timeline/threads.h"
#include "client/core/timeline/timeline.h"

namespace sotto::core {

using store::Origin;
using store::StoredMessage;

QByteArray Timeline::deletedJson(const StoredMessage& row) {
    const e2ee::Message original = store::soundValue(e2ee::Message::fromJson(row.json));
    e2ee::Message blank{original.id, original.lamport, original.time, e2ee::DeleteBody{original.id}};
    if (original.thread) {
        blank.group = original.group;
        blank.thread = original.thread;
        blank.alsoInChat = original.alsoInChat;
    }
    return blank.toJson();
}

void Timeline::eraseTraces(Tx tx, const StoredMessage& row, bool forEveryone) {
    if (const auto file = toEntry(tx, m_context, row, {}).file)
        m_changes.noteErasedFile(tx, file->file, forEveryone && row.origin == Origin::Sent);
    tx.amendments().removeAll(row.tag);
    tx.deliveries().removeWithSubject(row.tag);
    tx.rooms().eraseAbout(row.tag);
}

/// A device that has yet to confirm it gets its envelope, if that is on its way, or else a gap row.
void Timeline::withdrawExpired(Tx tx, const StoredMessage& row) {
    store::DeliveryStore deliveries = tx.deliveries();
    const auto original = e2ee::Message::fromJson(row.json);
    for (store::Delivery& delivery : deliveries.of(row.tag)) {
        if (!original || delivery.stage >= store::Stage::Confirmed ||
            delivery.to.peer == m_context.self(tx).id) {
            deliveries.remove(delivery.id);
            continue;
        }
        const e2ee::LostBody lost{{original->asLost()}};
        // Under the same id, so that the receipt for either confirms it.
        delivery.json = e2ee::Message{original->id, 0, original->time, lost}.toJson();
        delivery.message = 0;
        deliveries.replaceContent(delivery);
    }
}

void Timeline::blank(Tx tx, StoredMessage row) {
    eraseTraces(tx, row, true);
    tx.deliveries().removeAbout(row.tag);
    row.json = deletedJson(row);
    tx.messages().replaceContent(row);
    // Nothing is left to be read, and what says so must disappear too.
    tx.messages().markRead(row.row, m_context.clock.now());
    raiseProgress(tx, row.row, store::Progress::Sent);
    refresh(tx, row.row);
}

/// Or a reader who has yet to see the row would get the words that its author took back. The envelope is
/// all that stays.
void Timeline::spareQueuedEdits(Tx tx, const StoredMessage& row) {
    for (store::Delivery& delivery : tx.deliveries().withSubject(row.tag)) {
        const auto edit = e2ee::Message::fromJson(delivery.json);
        if (delivery.stage != store::Stage::Queued || !edit ||
            !std::holds_alternative<e2ee::EditBody>(edit->body))
            continue;
        delivery.json = e2ee::Message{edit->id, 0, edit->time, e2ee::ReminderBody{}}.toJson();
        delivery.keeping = store::Keeping::UntilConfirmed;
        tx.deliveries().replaceContent(delivery);
        tx.deliveries().clearSubject(delivery.id);
    }
}

void Timeline::expire(Tx tx, const StoredMessage& row) {
    spareQueuedEdits(tx, row);
    // A recipient's timer starts only when they read it, so they may still need the file. In a
    // room it ends for all at once.
    eraseTraces(tx, row, isRoomId(tx.conversations().get(row.conversation).name));
    withdrawExpired(tx, row);
    tx.messages().addTombstone(row.tag, m_context.today());
    remove(tx, row);
}

void Timeline::forget(Tx tx, const StoredMessage& row) {
    eraseTraces(tx, row, false);
    tx.messages().addTombstone(row.tag, m_context.today());
    remove(tx, row);
}

void Timeline::remove(Tx tx, const StoredMessage& row) {
    const store::Conversation conversation = tx.conversations().get(row.conversation);
    tx.messages().remove(row.row);
    m_changes.noteRemoval(tx, {.row = row.row,
                               .id = QString::fromLatin1(row.id.toHex()),
                               .conversation = conversation.name,
                               .lamport = row.lamport});
    if (!isGroupId(conversation.name))
        return;
    if (const QString root = threadOf(row); root.isEmpty())
        setRooted(tx, row, false);
    else
        refreshThread(tx, conversation, root);
}

} // namespace sotto::core
