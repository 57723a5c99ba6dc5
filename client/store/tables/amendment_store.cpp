#include "client/store/tables/amendment_store.h"

#include "client/store/tables/cells.h"
#include "client/store/tables/message_store.h"

// The columns that readAll() takes.
#define SOTTO_SELECT_AMENDMENTS "SELECT id, target, conversation, sealed FROM amendments "
// Takes the time up to which messages are hidden.
#define SOTTO_TARGET_SHOWS                                                                                   \
    "target NOT IN (SELECT tag FROM messages WHERE expires_at != 0 AND expires_at <= ?) "

namespace sotto::store {

QByteArray StoredAmendment::encode() const {
    Writer writer;
    writer.raw(targetAuthor).bytes(targetId).u8(static_cast<std::uint8_t>(kind));
    return writer.raw(actor).text(actorName).u64(revision).bytes(id).text(value).flag(formatted).take();
}

std::optional<StoredAmendment> StoredAmendment::decode(ByteView record) {
    Reader reader(record);
    StoredAmendment amendment{0,
                              0,
                              reader.fixed<protocol::AccountId>(),
                              reader.bytes().toByteArray(),
                              static_cast<AmendmentKind>(reader.u8()),
                              reader.fixed<protocol::AccountId>(),
                              reader.text(),
                              static_cast<qint64>(reader.u64()),
                              reader.bytes().toByteArray(),
                              reader.text()};
    // One of 0.1 ends here.
    amendment.formatted = reader.remaining() > 0 && reader.flag();
    return reader.ok() ? std::optional(std::move(amendment)) : std::nullopt;
}

StoredAmendments AmendmentStore::readAll(sql::Rows rows, qsizetype mostBytes) {
    StoredAmendments amendments;
    for (qsizetype bytes = 0; bytes < mostBytes && rows.next();) {
        const SecretBytes record =
            vault().open(cell::amendment(rows.fixed<Tag>(1), rows.integer(2)), rows.blob(3));
        StoredAmendment& amendment =
            amendments.emplace_back(soundValue(StoredAmendment::decode(record.view())));
        amendment.row = rows.integer(0);
        amendment.conversation = rows.integer(2);
        bytes += record.size();
    }
    return amendments;
}

/// The target is in the tag so that nobody can tell which amendments are by one person.
Tag AmendmentStore::slotOf(const StoredAmendment& amendment, const Tag& target) const {
    return vault().nameTag("amendment", Writer()
                                            .raw(target)
                                            .u64(amendment.conversation)
                                            .raw(amendment.actor)
                                            .u8(static_cast<std::uint8_t>(amendment.kind))
                                            .take());
}

void AmendmentStore::renewSlots() {
    const MessageStore messages(database(), vault());
    for (StoredAmendments page = after(0, std::numeric_limits<int>::max()); !page.empty();
         page = after(page.back().row, std::numeric_limits<int>::max())) {
        for (const StoredAmendment& one : page)
            database().execute("UPDATE amendments SET slot = ? WHERE id = ?",
                               slotOf(one, messages.tagOf(one.targetAuthor, one.targetId)), one.row);
    }
}

void AmendmentStore::save(const StoredAmendment& amendment, Day today, bool unreported) {
    const Tag target = MessageStore(database(), vault()).tagOf(amendment.targetAuthor, amendment.targetId);
    const Tag slot = slotOf(amendment, target);
    database().execute("REPLACE INTO amendments (target, slot, conversation, unreported, day, sealed)"
                       " VALUES (?, ?, ?, ?, ?, ?)",
                       target, slot, amendment.conversation, unreported, today,
                       vault().seal(cell::amendment(target, amendment.conversation), amendment.encode()));
}

StoredAmendments AmendmentStore::of(const Tag& target, qint64 conversation) {
    return readAll(database().query(SOTTO_SELECT_AMENDMENTS
                                    "WHERE target = ? AND conversation IN (0, ?) ORDER BY +id",
                                    target, conversation));
}

StoredAmendments AmendmentStore::after(qint64 row, int limit) {
    return readAll(database().query(SOTTO_SELECT_AMENDMENTS "WHERE id > ? AND " SOTTO_TARGET_SHOWS
                                                            "ORDER BY id LIMIT ?",
                                    row, m_hiddenUpTo.count(), limit),
                   PageBytes);
}

void AmendmentStore::remove(qint64 row) {
    database().execute("DELETE FROM amendments WHERE id = ?", row);
}

void AmendmentStore::removeAll(const Tag& target) {
    database().execute("DELETE FROM amendments WHERE target = ?", target);
}

qint64 AmendmentStore::orphanCount(qint64 conversation) {
    return database()
        .integer("SELECT count(*) FROM amendments WHERE conversation = ? AND target NOT IN (SELECT tag FROM "
                 "messages)",
                 conversation)
        .value_or(0);
}

void AmendmentStore::removeOrphansBefore(Day day) {
    database().execute("DELETE FROM amendments WHERE day < ? AND target NOT IN (SELECT tag FROM messages)",
                       day);
}

StoredAmendments AmendmentStore::unreported(int limit) {
    return readAll(database().query(SOTTO_SELECT_AMENDMENTS "WHERE unreported = 1 AND " SOTTO_TARGET_SHOWS
                                                            "ORDER BY id LIMIT ?",
                                    m_hiddenUpTo.count(), limit),
                   PageBytes);
}

void AmendmentStore::markReported(qint64 row) {
    database().execute("UPDATE amendments SET unreported = 0 WHERE id = ?", row);
}

} // namespace sotto::store
