#include "client/store/tables/delivery_store.h"

#include "client/store/tables/cells.h"

// The columns that readAll() takes. "stage < 3" in a query lets SQLite use the partial index.
#define SOTTO_SELECT_DELIVERIES                                                                              \
    "SELECT id, tag, subject, conversation, peer, device, resends, sealed, stage, envelope FROM "            \
    "deliveries "

// `day` is when the server first stored it or, once it is confirmed, when that was. Before both, it is 0.
// A postponed delivery counts as having been tried once.
#define SOTTO_YET_TO_LEAVE "day = 0 AND (device != 0 OR resends = 0)"

namespace sotto::store {
namespace {

PeerDevice peerDeviceAt(const sql::Rows& rows, int column) {
    return {rows.integer(column), static_cast<protocol::DeviceId>(rows.integer(column + 1))};
}

} // namespace

Deliveries DeliveryStore::readAll(sql::Rows rows, Content content) {
    Deliveries deliveries;
    while (rows.next()) {
        Delivery delivery{rows.integer(0), rows.fixed<Tag>(1),    Tag::from(rows.blob(2)),
                          rows.integer(3), peerDeviceAt(rows, 4), static_cast<int>(rows.integer(6))};
        const SecretBytes record = vault().open(cell::delivery(delivery.tag, delivery.to), rows.blob(7));
        Reader reader(record.view());
        delivery.message = static_cast<qint64>(reader.u64());
        if (const ByteView json = reader.bytes(); content == Content::Whole)
            delivery.json = json.toByteArray();
        delivery.keeping = static_cast<Keeping>(reader.u8());
        delivery.forAllDevices = reader.flag();
        delivery.counterpart = protocol::AccountId::from(reader.bytes());
        delivery.reach = reader.remaining() > 0 ? reader.u32() : 0;
        delivery.stage = static_cast<Stage>(rows.integer(8));
        delivery.envelope = rows.integer(9);
        requireSound(reader.ok());
        deliveries.push_back(std::move(delivery));
    }
    return deliveries;
}

std::vector<PeerDevice> DeliveryStore::readDevices(sql::Rows rows) {
    std::vector<PeerDevice> devices;
    while (rows.next())
        devices.push_back(peerDeviceAt(rows, 0));
    return devices;
}

QByteArray DeliveryStore::seal(const Delivery& delivery) {
    Writer record;
    record.u64(delivery.message).bytes(delivery.json).u8(static_cast<std::uint8_t>(delivery.keeping));
    record.flag(delivery.forAllDevices)
        .bytes(delivery.counterpart ? delivery.counterpart->view() : ByteView());
    return vault().seal(cell::delivery(delivery.tag, delivery.to), record.u32(delivery.reach).take());
}

void DeliveryStore::add(const Delivery& delivery, Stage stage) {
    // It is not for this device to get one on standby to the server, so that does not count as unstored.
    const Day day = stage == Stage::Standby ? 1 : 0;
    const bool isPostponed = stage == Stage::Waiting && delivery.to.device == 0 && delivery.resends > 0;
    database().execute(
        "INSERT INTO deliveries (tag, subject, conversation, peer, device, stage, resends, day, sealed)"
        " VALUES (?, nullif(?, x''), ?, ?, ?, ?, ?, ?, ?)",
        delivery.tag, delivery.subject ? delivery.subject->view() : ByteView(), delivery.conversation,
        delivery.to.peer, delivery.to.device, stage, isPostponed ? 1 : 0, day, seal(delivery));
}

void DeliveryStore::replaceContent(const Delivery& delivery) {
    database().execute("UPDATE deliveries SET sealed = ? WHERE id = ?", seal(delivery), delivery.id);
}

void DeliveryStore::clearSubject(qint64 id) {
    database().execute("UPDATE deliveries SET subject = NULL WHERE id = ?", id);
}

std::vector<PeerDevice> DeliveryStore::devicesAt(Stage stage) {
    return readDevices(database().query(
        "SELECT DISTINCT peer, device FROM deliveries WHERE stage < 3 AND stage = ?", stage));
}

std::vector<PeerDevice> DeliveryStore::awaited(qint64 conversation) {
    return readDevices(database().query(
        "SELECT DISTINCT peer, device FROM deliveries WHERE " SOTTO_YET_TO_LEAVE " AND conversation = ?",
        conversation));
}

Deliveries DeliveryStore::waiting(const PeerDevice& to, int limit, bool ofConversations) {
    return readAll(database().query(SOTTO_SELECT_DELIVERIES
                                    "WHERE stage < 3 AND stage = ? AND peer = ? AND device = ?"
                                    " AND (? OR conversation = 0) ORDER BY id LIMIT ?",
                                    Stage::Waiting, to.peer, to.device, ofConversations ? 1 : 0, limit));
}

void DeliveryStore::queue(const Delivery& delivery, ByteView channel, std::uint64_t position,
                          ByteView envelope) {
    const qint64 id = database().insert(
        "INSERT INTO outbox (delivery, peer, device, sealed) VALUES (?, ?, ?, ?)", delivery.id,
        delivery.to.peer, delivery.to.device, vault().seal(cell::envelope(delivery.id), envelope));
    database().execute(
        "UPDATE deliveries SET stage = ?, channel = ?, position = ?, envelope = ? WHERE id = ?",
        Stage::Queued, channelTag(channel), position, id, delivery.id);
}

std::vector<QueuedEnvelope> DeliveryStore::queuedAfter(const PeerDevice& to, qint64 envelope, int limit) {
    sql::Rows rows = database().query("SELECT id, delivery, sealed FROM outbox WHERE peer = ? AND device = ? "
                                      "AND id > ? ORDER BY id LIMIT ?",
                                      to.peer, to.device, envelope, limit);
    std::vector<QueuedEnvelope> envelopes;
    while (rows.next())
        envelopes.push_back(
            {rows.integer(0),
             vault().open(cell::envelope(rows.integer(1)), rows.blob(2)).view().toByteArray()});
    return envelopes;
}

std::optional<Delivery> DeliveryStore::markStored(qint64 envelope, Day today) {
    Deliveries found = readAll(database().query(
        SOTTO_SELECT_DELIVERIES "WHERE id = (SELECT delivery FROM outbox WHERE id = ?)", envelope));
    if (found.empty())
        return std::nullopt;
    const Delivery& delivery = found.front();
    if (delivery.keeping == Keeping::Erased)
        remove(delivery.id);
    else
        advance(delivery, delivery.keeping == Keeping::OnRecord ? Stage::Confirmed : Stage::Stored, today);
    return delivery;
}

std::optional<Delivery> DeliveryStore::markConfirmed(const PeerDevice& to, const Tag& message, Day today) {
    Deliveries found = readAll(database().query(SOTTO_SELECT_DELIVERIES
                                                "WHERE tag = ? AND peer = ? AND device = ? AND +stage <= 3",
                                                message, to.peer, to.device));
    if (found.empty())
        return std::nullopt;
    for (const Delivery& delivery : found)
        advance(delivery, Stage::Confirmed, delivery.keeping == Keeping::Lasting ? LastDay : today);
    return found.front();
}

void DeliveryStore::advance(const Delivery& delivery, Stage stage, Day day) {
    database().execute("DELETE FROM outbox WHERE delivery = ?", delivery.id);
    // A clock that stands at 1970 must not read as "never".
    database().execute("UPDATE deliveries SET stage = ?, day = ? WHERE id = ?", stage, std::max<Day>(day, 1),
                       delivery.id);
}

void DeliveryStore::restart(const Delivery& delivery) {
    database().execute("DELETE FROM outbox WHERE delivery = ?", delivery.id);
    database().execute(
        "UPDATE deliveries SET stage = ?, channel = NULL, position = NULL, resends = ? WHERE id = ?",
        Stage::Waiting, delivery.resends, delivery.id);
}

void DeliveryStore::postpone(PeerId peer) {
    database().execute(
        "UPDATE deliveries SET resends = 1 WHERE stage < 3 AND stage = ? AND peer = ? AND device = 0",
        Stage::Waiting, peer);
}

bool DeliveryStore::hasUnstored(const Tag& message) {
    return database().integer("SELECT 1 FROM deliveries WHERE tag = ? AND " SOTTO_YET_TO_LEAVE, message) == 1;
}

Deliveries DeliveryStore::unstored(PeerId peer) {
    return readAll(
        database().query(SOTTO_SELECT_DELIVERIES
                         "WHERE stage < 3 AND stage IN (?, ?) AND peer = ? AND day = 0 ORDER BY +id",
                         Stage::Waiting, Stage::Queued, peer),
        Content::WithoutJson);
}

Deliveries DeliveryStore::unconfirmed(const PeerDevice& to, ByteView exceptChannel) {
    return readAll(database().query(SOTTO_SELECT_DELIVERIES "WHERE stage < 3 AND stage IN (?, ?) AND peer = ?"
                                                            " AND device = ? AND channel != ? ORDER BY +id",
                                    Stage::Queued, Stage::Stored, to.peer, to.device,
                                    channelTag(exceptChannel)),
                   Content::WithoutJson);
}

Deliveries DeliveryStore::overtaken(const PeerDevice& to, qint64 envelope) {
    return readAll(database().query(SOTTO_SELECT_DELIVERIES
                                    "WHERE stage < 3 AND stage = ? AND peer = ? AND device = ?"
                                    " AND envelope < ? ORDER BY id",
                                    Stage::Stored, to.peer, to.device, envelope),
                   Content::WithoutJson);
}

Deliveries DeliveryStore::unconfirmedAfter(qint64 after, int limit) {
    return readAll(database().query(SOTTO_SELECT_DELIVERIES
                                    "WHERE id > ? AND stage != 3 AND conversation != 0 ORDER BY id LIMIT ?",
                                    after, limit));
}

Deliveries DeliveryStore::after(qint64 after, PeerId peer, int limit) {
    return readAll(database().query(SOTTO_SELECT_DELIVERIES "WHERE id > ? AND +peer = ? ORDER BY id LIMIT ?",
                                    after, peer, limit));
}

Deliveries DeliveryStore::deferred(qint64 conversation) {
    return readAll(database().query(SOTTO_SELECT_DELIVERIES
                                    "WHERE stage > 3 AND stage = ? AND conversation = ? ORDER BY +id",
                                    Stage::Deferred, conversation));
}

std::vector<qint64> DeliveryStore::rowsThatNobodyConfirmed(qint64 conversation, PeerId self) {
    std::vector<qint64> found;
    for (auto rows =
             database().query("SELECT id FROM messages WHERE tag IN (SELECT tag FROM deliveries"
                              " WHERE conversation = ? AND peer != ? GROUP BY tag HAVING max(stage = ?) = 0)",
                              conversation, self, Stage::Confirmed);
         rows.next();)
        found.push_back(rows.integer(0));
    return found;
}

std::vector<protocol::DeviceId> DeliveryStore::standbyWriters() {
    std::vector<protocol::DeviceId> writers;
    for (auto rows = database().query("SELECT DISTINCT device FROM deliveries WHERE stage > 3 AND stage = ?",
                                      Stage::Standby);
         rows.next();)
        writers.push_back(static_cast<protocol::DeviceId>(rows.integer(0)));
    return writers;
}

Deliveries DeliveryStore::standbyOf(protocol::DeviceId writer, qint64 after, int limit) {
    return readAll(database().query(
        SOTTO_SELECT_DELIVERIES "WHERE stage > 3 AND stage = ? AND device = ? AND id > ? ORDER BY id LIMIT ?",
        Stage::Standby, writer, after, limit));
}

Deliveries DeliveryStore::of(const Tag& message) {
    return readAll(database().query(SOTTO_SELECT_DELIVERIES "WHERE tag = ?", message));
}

Deliveries DeliveryStore::of(const Tag& message, PeerId peer) {
    return readAll(database().query(SOTTO_SELECT_DELIVERIES "WHERE tag = ? AND peer = ?", message, peer));
}

Deliveries DeliveryStore::withSubject(const Tag& message) {
    return readAll(database().query(SOTTO_SELECT_DELIVERIES "WHERE subject = ?", message));
}

bool DeliveryStore::hasOtherReader(const Tag& message, PeerId one, PeerId other) {
    return database().integer("SELECT 1 FROM deliveries WHERE tag = ? AND peer NOT IN (?, ?)", message, one,
                              other) == 1;
}

Deliveries DeliveryStore::unconfirmedIn(qint64 conversation, PeerId peer) {
    return readAll(database().query(SOTTO_SELECT_DELIVERIES
                                    "WHERE stage != 3 AND conversation = ? AND peer = ? ORDER BY id",
                                    conversation, peer),
                   Content::WithoutJson);
}

Deliveries DeliveryStore::sentAt(const PeerDevice& to, ByteView channel, std::uint64_t from,
                                 std::uint64_t until) {
    return readAll(database().query(SOTTO_SELECT_DELIVERIES
                                    "WHERE channel = ? AND position >= ? AND position < ?"
                                    " AND peer = ? AND device = ? ORDER BY position",
                                    channelTag(channel), from, until, to.peer, to.device),
                   Content::WithoutJson);
}

Deliveries DeliveryStore::confirmedWithoutPosition(const PeerDevice& to) {
    return readAll(
        database().query(SOTTO_SELECT_DELIVERIES
                         "WHERE channel IS NULL AND +stage = ? AND +peer = ? AND +device = ? ORDER BY +id",
                         Stage::Confirmed, to.peer, to.device),
        Content::WithoutJson);
}

void DeliveryStore::remove(qint64 id) {
    database().execute("DELETE FROM deliveries WHERE id = ?", id);
}

bool DeliveryStore::markStandbyHeard(const Tag& message, PeerId peer) {
    return database().execute(
               "UPDATE deliveries SET resends = 1 WHERE tag = ? AND peer = ? AND +stage = ? AND resends = 0",
               message, peer, Stage::Standby) > 0;
}

void DeliveryStore::removeStandby(const Tag& message, PeerId peer) {
    database().execute("DELETE FROM deliveries WHERE tag = ? AND peer = ? AND +stage = ?", message, peer,
                       Stage::Standby);
}

void DeliveryStore::removeAll(const PeerDevice& to) {
    database().execute("DELETE FROM deliveries WHERE peer = ? AND device = ? AND stage != ?", to.peer,
                       to.device, Stage::Standby);
}

void DeliveryStore::removeAll(PeerId peer) {
    database().execute("DELETE FROM deliveries WHERE peer = ?", peer);
}

void DeliveryStore::removeAll(PeerId peer, qint64 conversation) {
    database().execute("DELETE FROM deliveries WHERE peer = ? AND conversation = ?", peer, conversation);
}

void DeliveryStore::removeAbout(const Tag& message) {
    database().execute("DELETE FROM deliveries WHERE tag = ? OR subject = ?", message, message);
}

void DeliveryStore::removeWithSubject(const Tag& message) {
    database().execute("DELETE FROM deliveries WHERE subject = ?", message);
}

void DeliveryStore::removeConfirmedBefore(Day day) {
    database().execute(
        "WITH RECURSIVE kept (id, channel) AS ("
        "SELECT id, channel FROM deliveries WHERE stage != ? OR day >= ?"
        " UNION SELECT id, channel FROM (SELECT id, channel,"
        " row_number() OVER (PARTITION BY peer, device, conversation ORDER BY id DESC) AS age FROM deliveries"
        " WHERE tag IN (SELECT tag FROM messages)) WHERE age <= 8"
        " UNION SELECT moved.id, moved.channel FROM kept"
        " JOIN deliveries AS moved ON moved.subject = kept.channel AND moved.id > kept.id)"
        " DELETE FROM deliveries WHERE id NOT IN (SELECT id FROM kept)",
        Stage::Confirmed, day);
}

} // namespace sotto::store
