#include "client/store/mending/row_mender.h"

#include "client/store/tables/amendment_store.h"
#include "client/store/tables/cells.h"
#include "client/store/tables/conversation_store.h"
#include "client/store/tables/peer_store.h"

namespace sotto::store {
namespace {

/// The first column of the rows that `isChosen` accepts. A table must not change while it is being read.
template <typename Choice>
std::vector<qint64> idsOf(sql::Rows rows, const Choice& isChosen) {
    std::vector<qint64> ids;
    while (rows.next()) {
        if (isChosen(rows))
            ids.push_back(rows.integer(0));
    }
    return ids;
}

std::vector<qint64> idsOf(sql::Rows rows) {
    std::vector<qint64> ids;
    while (rows.next())
        ids.push_back(rows.integer(0));
    return ids;
}

PeerDevice deviceInColumns(const sql::Rows& rows, int first) {
    return {rows.integer(first), static_cast<protocol::DeviceId>(rows.integer(first + 1))};
}

} // namespace

void RowMender::mendMessages() {
    restoreSetAside();
    const auto isDamaged = [this](const sql::Rows& rows) {
        const auto content =
            vault().tryOpen(cell::message(rows.blob(1), rows.integer(2), rows.integer(3)), rows.blob(5));
        StoredMessage message;
        return !content || !message.decodeContent(content->view()) ||
               rows.blob(4) != messages().idTagOf(message.id).view();
    };
    for (const qint64 row :
         idsOf(database().query("SELECT id, tag, conversation, lamport, id_tag, sealed FROM messages"),
               isDamaged))
        mendMessage(row);

    // In doubt, a message claims less and stays.
    for (int left = database().execute(
             "UPDATE messages SET progress = iif(progress BETWEEN 0 AND ?, progress, ?), lifetime = "
             "max(lifetime, 0),"
             " expires_at = iif(lifetime > 0, max(expires_at, 0), 0) WHERE progress NOT BETWEEN 0 AND ?"
             " OR lifetime < 0 OR expires_at < 0 OR (lifetime = 0 AND expires_at != 0)",
             Progress::Read, Progress::Failed, Progress::Read);
         left > 0; --left)
        m_findings.note(u"messages"_s);
}

/// What did not open once may yet do so, if the fault was not in the bytes.
void RowMender::restoreSetAside() {
    const auto opensNow = [this](const sql::Rows& rows) {
        return vault()
            .tryOpen(cell::message(rows.blob(1), rows.integer(2), rows.integer(3)), rows.blob(4))
            .has_value();
    };
    for (const qint64 id :
         idsOf(database().query("SELECT damage.id, tag, conversation, lamport, bytes FROM damage"
                                " CROSS JOIN messages ON messages.id = message WHERE source = 'messages'"),
               opensNow)) {
        database().execute(
            "UPDATE messages SET sealed = bytes FROM damage WHERE damage.id = ? AND messages.id = message",
            id);
        const qint64 row = soundValue(database().integer("SELECT message FROM damage WHERE id = ?", id));
        database().execute(
            "UPDATE messages SET id_tag = ?, amended = tag IN (SELECT target FROM amendments) WHERE id = ?",
            messages().idTagOf(messages().get(row).id), row);
        database().execute("DELETE FROM damage WHERE id = ?", id);
    }
}

void RowMender::mendMessage(qint64 row) {
    StoredMessage message{.row = row};
    QByteArray sealed;
    Cell stored;
    if (sql::Rows rows =
            database().query("SELECT tag, conversation, lamport, sealed FROM messages WHERE id = ?", row);
        rows.next()) {
        // A row of which the index entry with its tag is lost too still needs a tag of its own.
        message.tag = Tag::from(rows.blob(0)).value_or(vault().tag("damaged row", QByteArray::number(row)));
        message.conversation = rows.integer(1);
        message.lamport = rows.integer(2);
        stored = cell::message(rows.blob(0), message.conversation, message.lamport);
        sealed = rows.blob(3);
    }
    // SQLite stores a number in as few bytes as it needs, and the top bit of those is its sign.
    for (int bits = 8; message.lamport < 0 && bits < 63; bits += 8) {
        const Cell positive =
            cell::message(message.tag, message.conversation, message.lamport + (qint64{1} << (bits - 1)));
        if (vault().tryOpen(positive, sealed))
            stored = positive;
    }
    stored.row = vault().trueRow(stored, sealed).value_or(stored.row);
    const auto content = vault().tryOpen(stored, sealed);
    if (!content || !message.decodeContent(content->view())) {
        replaceWithPlaceholder(message, sealed);
        return;
    }
    Reader place(stored.row);
    const auto tag = place.fixed<Tag>();
    const auto conversation = place.u64();
    database().execute(
        "UPDATE OR IGNORE messages SET tag = ?, conversation = ?, lamport = ?, id_tag = ? WHERE id = ?", tag,
        conversation, place.u64(), messages().idTagOf(message.id), row);
    // The message has come again since, under its true tag.
    database().execute("DELETE FROM messages WHERE id = ? AND tag != ?", row, tag);
    m_findings.note(u"messages"_s);
}

void RowMender::replaceWithPlaceholder(const StoredMessage& message, const QByteArray& sealed) {
    // Nothing can be sent from it any more.
    const bool wasOnItsWay = database().integer("SELECT 1 FROM deliveries WHERE tag = ? AND +stage != ?",
                                                message.tag, Stage::Confirmed) == 1;
    database().execute("DELETE FROM deliveries WHERE tag = ?", message.tag);
    const auto last =
        database().integer("SELECT lamport FROM conversations WHERE id = ?", message.conversation);
    if (!last) {
        messages().remove(message.row);
        m_findings.note(u"messages"_s);
        return;
    }

    StoredMessage placeholder{message.row, message.tag, message.conversation,
                              *last > 0 ? std::clamp<qint64>(message.lamport, 1, *last)
                                        : std::max<qint64>(message.lamport, 1)};
    placeholder.origin = Origin::Damaged;
    placeholder.id = message.tag.toByteArray();
    placeholder.storedAt = messages().timeNear(message.row);
    database().execute("UPDATE messages SET tag = ?, id_tag = ?, lamport = ?, amended = 0, sealed = ?,"
                       " lifetime = iif(expires_at > 0, max(lifetime, 1), lifetime) WHERE id = ?",
                       placeholder.tag, messages().idTagOf(placeholder.id), placeholder.lamport,
                       messages().seal(placeholder), placeholder.row);
    if (wasOnItsWay)
        markFailed(message.row);
    m_findings.note(u"messages"_s, sealed, message.row);
}

void RowMender::mendAmendments() {
    struct Unreadable {
        qint64 id = 0;
        QByteArray target;
        Cell cell;
        QByteArray sealed;
    };
    std::vector<Unreadable> unreadable;
    for (sql::Rows rows = database().query("SELECT id, target, conversation, sealed FROM amendments");
         rows.next();) {
        Unreadable row{rows.integer(0), rows.blob(1), cell::amendment(rows.blob(1), rows.integer(2)),
                       rows.blob(3)};
        if (!vault().tryOpen(row.cell, row.sealed))
            unreadable.push_back(std::move(row));
    }
    for (const Unreadable& row : unreadable) {
        if (const auto binding = vault().trueRow(row.cell, row.sealed)) {
            Reader reader(*binding);
            const auto target = reader.fixed<Tag>();
            database().execute("UPDATE OR REPLACE amendments SET target = ?, conversation = ? WHERE id = ?",
                               target, reader.u64(), row.id);
            m_findings.note(u"amendments"_s);
            continue;
        }
        database().execute("DELETE FROM amendments WHERE id = ?", row.id);
        // Its bytes must not outlive its message.
        const auto message = database().integer("SELECT id FROM messages WHERE tag = ?", row.target);
        m_findings.note(u"amendments"_s, message ? row.sealed : QByteArray(), message.value_or(0));
    }
}

void RowMender::mendDeliveries() {
    const auto isDamaged = [this](const sql::Rows& rows) {
        const auto record =
            vault().tryOpen(cell::delivery(rows.blob(1), deviceInColumns(rows, 2)), rows.blob(4));
        const qint64 message = record ? static_cast<qint64>(Reader(record->view()).u64()) : 0;
        return !record || rows.integer(5) == 0 ||
               (message != 0 && database().integer("SELECT 1 FROM messages WHERE id = ?", message) != 1);
    };
    for (const qint64 id :
         idsOf(database().query("SELECT id, tag, peer, device, sealed, stage >= 0 AND"
                                " (peer = 0 OR peer IN (SELECT id FROM peers)) FROM deliveries"),
               isDamaged))
        mendDelivery(id);
    mendOutbox();
}

void RowMender::mendDelivery(qint64 id) {
    Delivery delivery{.id = id};
    auto stage = Stage::Waiting;
    QByteArray sealed;
    if (sql::Rows rows =
            database().query("SELECT tag, peer, device, stage, sealed FROM deliveries WHERE id = ?", id);
        rows.next()) {
        delivery.tag = Tag::from(rows.blob(0)).value_or(Tag());
        delivery.to = deviceInColumns(rows, 1);
        sealed = rows.blob(4);
        // The index of unconfirmed deliveries would have given a stub its device.
        const bool isConfirmedStub = sealed.isEmpty() && delivery.to.device == 0;
        stage = isConfirmedStub ? Stage::Confirmed : static_cast<Stage>(std::max<qint64>(rows.integer(3), 0));
    }
    m_findings.note(u"deliveries"_s);
    if (const auto binding = vault().trueRow(cell::delivery(delivery.tag, delivery.to), sealed)) {
        Reader reader(*binding);
        const auto tag = reader.fixed<Tag>();
        const auto peer = reader.u64();
        database().execute("UPDATE deliveries SET tag = ?, peer = ?, device = ? WHERE id = ?", tag, peer,
                           reader.u32(), id);
        return;
    }
    database().execute("DELETE FROM deliveries WHERE id = ?", id);
    giveUp(delivery, stage);
}

void RowMender::giveUp(const Delivery& delivery, Stage stage) {
    const auto message = messages().find(delivery.tag);
    if (!message || message->origin != Origin::Sent)
        return;
    const bool isLastOfUnsent =
        message->progress == Progress::Sending &&
        database().integer("SELECT 1 FROM deliveries WHERE tag = ?", delivery.tag) != 1;
    if (stage == Stage::Confirmed && !isLastOfUnsent)
        return;
    if (stage < Stage::Confirmed && sendAgain(*message, delivery.to))
        return;
    markFailed(message->row);
    if (database().integer("SELECT 1 FROM peers WHERE id = ?", delivery.to.peer) != 1)
        return;
    const Peer reader = PeerStore(database(), vault()).get(delivery.to.peer);
    AmendmentStore(database(), vault())
        .save({.conversation = message->conversation,
               .targetAuthor = message->author,
               .targetId = message->id,
               .kind = AmendmentKind::NotReceived,
               .actor = reader.account,
               .actorName = reader.name},
              std::chrono::floor<std::chrono::days>(message->storedAt).count());
    messages().markAmended(message->row);
}

/// The recipient may be what is damaged, so it goes only to the user or to the one whom its chat is with.
bool RowMender::sendAgain(const StoredMessage& message, const PeerDevice& to) {
    if (database().integer("SELECT 1 FROM peers, conversations WHERE peers.id = ? AND conversations.id = ?",
                           to.peer, message.conversation) != 1)
        return false;
    PeerStore peers(database(), vault());
    const Peer reader = peers.get(to.peer);
    const auto partner =
        peers.find(ConversationStore(database(), vault()).get(message.conversation).name, Standing::Pinned);
    const bool isEntitled = reader.standing == Standing::Self ||
                            (partner && partner->id == reader.id && message.lamport > reader.lamportBase);
    if (!isEntitled || reader.devices.find(to.device) == nullptr)
        return false;
    DeliveryStore(database(), vault())
        .add({.tag = message.tag,
              .conversation = message.conversation,
              .to = to,
              .message = message.row,
              .counterpart = partner ? std::optional(partner->account) : std::nullopt});
    return true;
}

/// The rebuild, which knows the time, starts its timer.
void RowMender::markFailed(qint64 row) {
    database().execute("UPDATE messages SET progress = ? WHERE id = ? AND progress < ?", Progress::Failed,
                       row, Progress::Failed);
}

/// An envelope is made again from its delivery.
void RowMender::mendOutbox() {
    const qint64 before = m_findings.count();
    dropUnreadable(
        u"outbox"_s,
        "SELECT outbox.id, iif(stage = 1 AND outbox.peer = deliveries.peer AND outbox.device = "
        "deliveries.device,"
        " outbox.sealed, x''), delivery FROM outbox LEFT JOIN deliveries ON deliveries.id = delivery",
        "DELETE FROM outbox WHERE id = ?",
        [](const sql::Rows& rows) { return cell::envelope(rows.integer(2)); });
    const int restarted =
        database().execute("UPDATE deliveries SET stage = ?, channel = NULL, position = NULL"
                           " WHERE stage < 3 AND stage = ? AND id NOT IN (SELECT delivery FROM outbox)",
                           Stage::Waiting, Stage::Queued);
    if (restarted > 0 && m_findings.count() == before)
        m_findings.note(u"outbox"_s);
}

/// `select` gives the row's id, its sealed value and then what `cellOf` needs. `remove` takes the id.
void RowMender::dropUnreadable(const QString& source, const char* select, const char* remove,
                               Cell (*cellOf)(const sql::Rows&)) {
    const auto isDamaged = [&](const sql::Rows& rows) {
        return !vault().tryOpen(cellOf(rows), rows.blob(1));
    };
    for (const qint64 id : idsOf(database().query(select), isDamaged)) {
        database().execute(remove, id);
        m_findings.note(source);
    }
}

void RowMender::mendOtherRows() {
    dropUnreadable(u"prekeys"_s, "SELECT id, iif(kind IN (1, 2), sealed, x''), tag FROM prekeys",
                   "DELETE FROM prekeys WHERE id = ?",
                   [](const sql::Rows& rows) { return cell::prekey(rows.blob(2)); });
    dropUnreadable(u"channels"_s, "SELECT rowid, sealed, peer, device FROM channels",
                   "DELETE FROM channels WHERE rowid = ?",
                   [](const sql::Rows& rows) { return cell::channel(deviceInColumns(rows, 2)); });
    dropUnreadable(u"avatars"_s, "SELECT peer, sealed FROM avatars", "DELETE FROM avatars WHERE peer = ?",
                   [](const sql::Rows& rows) { return cell::avatar(rows.integer(0)); });
    dropUnreadable(u"parked"_s,
                   "SELECT id, iif(peer IN (SELECT id FROM peers), sealed, x''), peer, device FROM parked",
                   "DELETE FROM parked WHERE id = ?",
                   [](const sql::Rows& rows) { return cell::parked(deviceInColumns(rows, 2)); });
    dropUnreadable(u"room_records"_s, "SELECT id, sealed, tag, conversation, kind FROM room_records",
                   "DELETE FROM room_records WHERE id = ?", [](const sql::Rows& rows) {
                       return cell::roomRecord(rows.blob(2), rows.integer(3), rows.integer(4));
                   });
    dropUnreadable(u"transfers"_s, "SELECT id, sealed FROM transfers", "DELETE FROM transfers WHERE id = ?",
                   [](const sql::Rows& rows) { return cell::transfer(rows.integer(0)); });
    dropUnreadable(u"attachments"_s, "SELECT message, sealed FROM attachments",
                   "DELETE FROM attachments WHERE message = ?",
                   [](const sql::Rows& rows) { return cell::attachment(rows.integer(0)); });
    dropUnreadable(u"file_chores"_s, "SELECT id, sealed, kind FROM file_chores",
                   "DELETE FROM file_chores WHERE id = ?",
                   [](const sql::Rows& rows) { return cell::fileChore(rows.integer(2)); });

    database().execute("DELETE FROM channels WHERE peer NOT IN (SELECT id FROM peers)");
    database().execute("UPDATE damage SET message = NULL, bytes = x'' WHERE message NOT IN (SELECT id FROM "
                       "messages) AND message IS NOT NULL");
    if (database().execute("DELETE FROM reminders WHERE peer NOT IN (SELECT id FROM peers)") > 0)
        m_findings.note(u"reminders"_s);
    if (database().execute("DELETE FROM file_deletions WHERE length(file) != 16") > 0)
        m_findings.note(u"file_deletions"_s);
}

// A row that was put back from its spare has been counted already.

void RowMender::mendNameTags() {
    if (PeerStore(database(), vault()).renewNameTags() > 0 && m_findings.count() == 0)
        m_findings.note(u"peers"_s);
}

void RowMender::mendCounters() {
    for (const qint64 id : idsOf(database().query(
             "SELECT id FROM conversations WHERE lamport < 0 OR EXISTS (SELECT 1 FROM messages WHERE held = 0"
             " AND conversation = conversations.id AND messages.lamport > conversations.lamport)"))) {
        database().execute(
            "UPDATE conversations SET (lamport, activity) = (SELECT coalesce(max(lamport), 0),"
            " coalesce(max(id), 0) FROM messages WHERE held = 0 AND conversation = ?) WHERE id = ?",
            id, id);
        if (m_findings.count() == 0)
            m_findings.note(u"conversations"_s);
    }
}

} // namespace sotto::store
