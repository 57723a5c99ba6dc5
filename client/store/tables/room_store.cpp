#include "client/store/tables/room_store.h"

#include "client/store/tables/cells.h"

// The columns that readAll() takes.
#define SOTTO_SELECT_ROOM_RECORDS                                                                            \
    "SELECT id, tag, conversation, kind, place, subject, sealed, body FROM room_records "

// The columns that insert() gives.
#define SOTTO_INTO_ROOM_RECORDS                                                                              \
    "INTO room_records (tag, conversation, kind, place, subject, lacks, day, sealed, body) VALUES (?, ?, "   \
    "?, ?, ?, x'', ?, ?, ?)"

namespace sotto::store {

Tag RoomStore::tagOf(qint64 conversation, RoomRecord::Kind kind, ByteView id) const {
    // An entry has one tag, whether it is a change or not, since those that name it do not say.
    const auto family = std::max(kind, RoomRecord::Kind::Change);
    return vault().tag("room record",
                       Writer().u64(conversation).u8(static_cast<std::uint8_t>(family)).raw(id).take());
}

RoomRecords RoomStore::readAll(sql::Rows rows, qsizetype mostBytes) {
    RoomRecords records;
    for (qsizetype bytes = 0; bytes < mostBytes && rows.next();) {
        RoomRecord& record = records.emplace_back(rows.integer(0), rows.fixed<Tag>(1), rows.integer(2),
                                                  static_cast<RoomRecord::Kind>(rows.integer(3)),
                                                  rows.integer(4), Tag::from(rows.blob(5)));
        record.value =
            vault()
                .open(cell::roomRecord(record.tag, record.conversation, rows.integer(3)), rows.blob(6))
                .view()
                .toByteArray();
        record.body = rows.blob(7);
        bytes += record.value.size() + record.body.size();
    }
    return records;
}

bool RoomStore::has(const Tag& tag) {
    return database().integer("SELECT 1 FROM room_records WHERE tag = ?", tag).has_value();
}

std::optional<RoomRecord> RoomStore::find(const Tag& tag) {
    return firstOf(readAll(database().query(SOTTO_SELECT_ROOM_RECORDS "WHERE tag = ?", tag)));
}

bool RoomStore::add(const RoomRecord& record, Day today) {
    return insert("INSERT OR IGNORE " SOTTO_INTO_ROOM_RECORDS, record, today);
}

void RoomStore::save(const RoomRecord& record, Day today) {
    insert("REPLACE " SOTTO_INTO_ROOM_RECORDS, record, today);
}

bool RoomStore::insert(const char* statement, const RoomRecord& record, Day today) {
    return database().execute(statement, record.tag, record.conversation, record.kind, record.place,
                              record.subject ? record.subject->view() : ByteView(), today,
                              vault().seal(cell::roomRecord(record.tag, record.conversation,
                                                            static_cast<qint64>(record.kind)),
                                           record.value),
                              record.body) > 0;
}

bool RoomStore::setPlace(const Tag& tag, qint64 place) {
    return database().execute("UPDATE room_records SET place = ? WHERE tag = ?", place, tag) > 0;
}

bool RoomStore::remove(const Tag& tag) {
    return database().execute("DELETE FROM room_records WHERE tag = ?", tag) > 0;
}

RoomRecords RoomStore::all(qint64 conversation, RoomRecord::Kind kind) {
    return readAll(database().query(SOTTO_SELECT_ROOM_RECORDS
                                    "WHERE conversation = ? AND kind = ? ORDER BY +id",
                                    conversation, kind),
                   std::numeric_limits<qsizetype>::max());
}

RoomRecords RoomStore::from(qint64 conversation, RoomRecord::Kind kind, qint64 place, int limit) {
    return readAll(
        database().query(SOTTO_SELECT_ROOM_RECORDS
                         "WHERE conversation = ? AND kind = ? AND place >= ? ORDER BY place, id LIMIT ?",
                         conversation, kind, place, limit));
}

std::optional<RoomRecord> RoomStore::entryUpTo(qint64 conversation, qint64 place) {
    std::optional<RoomRecord> found;
    for (const auto kind : {RoomRecord::Kind::Content, RoomRecord::Kind::Change}) {
        if (auto later = firstOf(readAll(
                database().query(SOTTO_SELECT_ROOM_RECORDS "WHERE conversation = ? AND kind = ? AND place > "
                                                           "? AND place <= ? ORDER BY place DESC LIMIT 1",
                                 conversation, kind, found ? found->place : 0, place))))
            found = std::move(later);
    }
    return found;
}

void RoomStore::displace(qint64 conversation, qint64 place) {
    database().execute(
        "UPDATE room_records SET place = -place WHERE conversation = ? AND kind IN (0, 1) AND place > ?",
        conversation, place);
}

RoomRecords RoomStore::displaced(qint64 conversation, int limit) {
    return readAll(
        database().query(SOTTO_SELECT_ROOM_RECORDS
                         "WHERE id IN (SELECT id FROM room_records WHERE conversation = ? AND kind IN (0, 1) "
                         "AND place < 0 ORDER BY place DESC LIMIT ?) ORDER BY place DESC",
                         conversation, limit));
}

void RoomStore::lock(const Tag& tag, ByteView key) {
    database().execute("UPDATE room_records SET lacks = ? WHERE tag = ?", vault().tag("room key", key), tag);
}

RoomRecords RoomStore::unlock(ByteView key, int limit) {
    RoomRecords records = readAll(database().query(SOTTO_SELECT_ROOM_RECORDS
                                                   "WHERE id IN (SELECT id FROM room_records WHERE lacks != "
                                                   "x'' AND lacks = ? ORDER BY kind DESC, id LIMIT ?) "
                                                   "ORDER BY kind DESC, id",
                                                   vault().tag("room key", key), limit));
    for (const RoomRecord& record : records)
        database().execute("UPDATE room_records SET lacks = x'' WHERE id = ?", record.row);
    return records;
}

void RoomStore::eraseAbout(const Tag& message) {
    database().execute("DELETE FROM room_records WHERE subject != x'' AND subject = ? AND +kind = ?", message,
                       RoomRecord::Kind::Draft);
    database().execute("UPDATE room_records SET body = x'' WHERE subject != x'' AND subject = ?", message);
}

qint64 RoomStore::removeContentBefore(qint64 conversation, Day day) {
    // Places follow the days, but for history that was fetched later.
    const auto first = database().integer(
        "SELECT day FROM room_records WHERE conversation = ? AND kind = 0 AND place > 0 AND lacks = x'' "
        "ORDER BY place LIMIT 1",
        conversation);
    if (!first || *first >= day)
        return 0;
    const qint64 last =
        database()
            .integer("SELECT max(place) FROM room_records WHERE conversation = ? AND kind = 0 AND day < ?",
                     conversation, day)
            .value_or(0);
    database().execute("DELETE FROM room_records WHERE conversation = ? AND kind = 0 AND place BETWEEN 0 AND "
                       "? AND day < ? AND lacks = x''",
                       conversation, last, day);
    return last;
}

} // namespace sotto::store
