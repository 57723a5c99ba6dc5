#include "client/store/delivery_store.h"

// The columns that readAll() takes. "stage < 3" in a query lets SQLite use the partial index.
#define SOTTO_SELECT_DELIVERIES                                                                              \
    "SELECT id, tag, subject, conversation, peer, device, resends, day, sealed FROM deliveries "

// A postponed delivery counts as having been tried once.
#define SOTTO_YET_TO_LEAVE "day = 0 AND (device != 0 OR resends = 0)"

namespace sotto::store {
namespace {

Cell deliveryCell(const Delivery& delivery) {
    return {"deliveries.sealed",
            Writer().raw(delivery.tag).u64(delivery.to.peer).u32(delivery.to.device).take()};
}

Cell outboxCell(qint64 delivery) {
    return {"outbox.sealed", Writer().u64(delivery).take()};
}

PeerDevice peerDeviceAt(const sql::Rows& rows, int column) {
    return {rows.integer(column), static_cast<protocol::DeviceId>(rows.integer(column + 1))};
}

} // namespace

Deliveries DeliveryStore::readAll(sql::Rows rows) {
    Deliveries deliveries;
    while (rows.next()) {
        Delivery delivery{rows.integer(0), rows.fixed<Tag>(1),    Tag::from(rows.blob(2)),
                          rows.integer(3), peerDeviceAt(rows, 4), static_cast<int>(rows.integer(6)),
                          rows.integer(7)};
        const SecretBytes record = vault().open(deliveryCell(delivery), rows.blob(8));
        Reader reader(record.view());
        delivery.message = static_cast<qint64>(reader.u64());
        delivery.json = reader.bytes().toByteArray();
        delivery.keeping = static_cast<Keeping>(reader.u8());
        delivery.forAllDevices = reader.flag();
        delivery.counterpart = protocol::AccountId::from(reader.bytes());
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

void DeliveryStore::add(const Delivery& delivery) {
    Writer record;
    record.u64(delivery.message).bytes(delivery.json).u8(static_cast<std::uint8_t>(delivery.keeping));
    record.flag(delivery.forAllDevices)
        .bytes(delivery.counterpart ? delivery.counterpart->view() : ByteView());
    database().execute(
        "INSERT INTO deliveries (tag, subject, conversation, peer, device, stage, resends, day, sealed)"
        " VALUES (?, nullif(?, x''), ?, ?, ?, ?, 0, 0, ?)",
        delivery.tag, delivery.subject ? delivery.subject->view() : ByteView(), delivery.conversation,
        delivery.to.peer, delivery.to.device, Stage::Waiting,
        vault().seal(deliveryCell(delivery), record.take()));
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

Deliveries DeliveryStore::waiting(const PeerDevice& to, int limit) {
    return readAll(
        database().query(SOTTO_SELECT_DELIVERIES
                         "WHERE stage < 3 AND stage = ? AND peer = ? AND device = ? ORDER BY id LIMIT ?",
                         Stage::Waiting, to.peer, to.device, limit));
}

void DeliveryStore::queue(const Delivery& delivery, ByteView channel, std::uint64_t position,
                          ByteView envelope) {
    database().execute("UPDATE deliveries SET stage = ?, channel = ?, position = ? WHERE id = ?",
                       Stage::Queued, channelTag(channel), position, delivery.id);
    database().execute("INSERT INTO outbox (delivery, peer, device, sealed) VALUES (?, ?, ?, ?)", delivery.id,
                       delivery.to.peer, delivery.to.device, vault().seal(outboxCell(delivery.id), envelope));
}

std::vector<QueuedEnvelope> DeliveryStore::queuedAfter(const PeerDevice& to, qint64 envelope, int limit) {
    sql::Rows rows = database().query("SELECT id, delivery, sealed FROM outbox WHERE peer = ? AND device = ? "
                                      "AND id > ? ORDER BY id LIMIT ?",
                                      to.peer, to.device, envelope, limit);
    std::vector<QueuedEnvelope> envelopes;
    while (rows.next())
        envelopes.push_back(
            {rows.integer(0), vault().open(outboxCell(rows.integer(1)), rows.blob(2)).view().toByteArray()});
    return envelopes;
}

std::optional<Delivery> DeliveryStore::markStored(qint64 envelope, Day today) {
    Deliveries found = readAll(database().query(
        SOTTO_SELECT_DELIVERIES "WHERE id = (SELECT delivery FROM outbox WHERE id = ?)", envelope));
    if (found.empty())
        return std::nullopt;
    const Delivery& delivery = found.front();
    if (delivery.keeping == Keeping::Erased)
        database().execute("DELETE FROM deliveries WHERE id = ?", delivery.id);
    else
        advance(delivery, delivery.keeping == Keeping::OnRecord ? Stage::Confirmed : Stage::Stored, today);
    return delivery;
}

std::optional<Delivery> DeliveryStore::markConfirmed(const PeerDevice& to, const Tag& message, Day today) {
    Deliveries found = readAll(database().query(
        SOTTO_SELECT_DELIVERIES "WHERE tag = ? AND peer = ? AND device = ?", message, to.peer, to.device));
    if (found.empty())
        return std::nullopt;
    const Delivery& delivery = found.front();
    advance(delivery, Stage::Confirmed, today);
    return delivery;
}

void DeliveryStore::advance(const Delivery& delivery, Stage stage, Day today) {
    database().execute("DELETE FROM outbox WHERE delivery = ?", delivery.id);
    // A clock that stands at 1970 must not read as "never".
    const Day day = delivery.storedOn != 0 ? delivery.storedOn : std::max<Day>(today, 1);
    database().execute("UPDATE deliveries SET stage = ?, day = ? WHERE id = ?", stage, day, delivery.id);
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
    return readAll(database().query(
        SOTTO_SELECT_DELIVERIES "WHERE stage < 3 AND stage IN (?, ?) AND peer = ? AND day = 0 ORDER BY +id",
        Stage::Waiting, Stage::Queued, peer));
}

Deliveries DeliveryStore::unconfirmed(const PeerDevice& to, ByteView exceptChannel) {
    return readAll(database().query(SOTTO_SELECT_DELIVERIES "WHERE stage < 3 AND stage IN (?, ?) AND peer = ?"
                                                            " AND device = ? AND channel != ? ORDER BY +id",
                                    Stage::Queued, Stage::Stored, to.peer, to.device,
                                    channelTag(exceptChannel)));
}

Deliveries DeliveryStore::overtaken(const PeerDevice& to, qint64 delivery, Day since) {
    return readAll(database().query(SOTTO_SELECT_DELIVERIES
                                    "WHERE stage < 3 AND stage = ? AND peer = ? AND device = ?"
                                    " AND id < ? AND resends = 0 AND day >= ? ORDER BY id",
                                    Stage::Stored, to.peer, to.device, delivery, since));
}

Deliveries DeliveryStore::sentAt(const PeerDevice& to, ByteView channel, std::uint64_t from,
                                 std::uint64_t until) {
    return readAll(database().query(SOTTO_SELECT_DELIVERIES
                                    "WHERE channel = ? AND position >= ? AND position < ?"
                                    " AND peer = ? AND device = ? ORDER BY position",
                                    channelTag(channel), from, until, to.peer, to.device));
}

void DeliveryStore::removeAll(const PeerDevice& to) {
    database().execute("DELETE FROM deliveries WHERE peer = ? AND device = ?", to.peer, to.device);
}

void DeliveryStore::removeAll(PeerId peer, qint64 conversation) {
    database().execute("DELETE FROM deliveries WHERE peer = ? AND conversation = ?", peer, conversation);
}

void DeliveryStore::removeAbout(const Tag& message) {
    database().execute("DELETE FROM deliveries WHERE tag = ? OR subject = ?", message, message);
}

void DeliveryStore::removeStoredBefore(Day day) {
    database().execute("DELETE FROM deliveries WHERE stage >= ? AND day < ?", Stage::Stored, day);
}

} // namespace sotto::store
