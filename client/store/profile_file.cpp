#include "client/store/profile_file.h"

#include "client/platform/disk.h"
#include "client/store/mending/spares.h"
#include "client/store/schema.h"
#include "common/base/disk_space.h"
#include "common/sql/salvage.h"

#include <QFileInfo>
#include <QSet>

namespace sotto::store {
namespace {

using DatabasePointer = std::unique_ptr<sql::Database>;

/// A draft is renamed from the first to the second once it is whole. From then on it is the profile.
constexpr QLatin1StringView DraftSuffix(".draft");
constexpr QLatin1StringView MendedSuffix(".mended");

/// A copy in memory is given up when the disk has gained this much room, or else tried again after this time.
constexpr qint64 NotableRoom = qint64{256} * 1024;
constexpr std::chrono::seconds RoomRetryWait(60);
/// A version up to this far ahead is taken for a later release's, and one beyond it for damage.
constexpr qint64 PlausibleVersions = 10'000;

Result<QSet<QString>> schemaOf(sql::Database& database) {
    return database.read([&]() -> Result<QSet<QString>> {
        QSet<QString> entries;
        for (sql::Rows rows =
                 database.query("SELECT json_array(type, name, tbl_name, sql) FROM sqlite_schema");
             rows.next();)
            entries.insert(rows.text(0));
        return entries;
    });
}

/// SQLite takes any schema that it can parse, such as one with a column renamed by a flipped bit.
Result<> checkSchema(sql::Database& database) {
    static const Result<QSet<QString>> expected = []() -> Result<QSet<QString>> {
        const auto fresh = sql::Database::openInMemory(ProfileApplicationId, profileMigrations());
        return fresh ? schemaOf(**fresh) : fresh.error();
    }();
    const auto found = expected ? schemaOf(database) : expected;
    if (!found)
        return found.error();
    return found->contains(*expected) ? Result<>() : ErrorCode::Damaged;
}

/// False if one is still there, as on Windows while a virus scanner reads it.
bool removeLogsOf(const QString& path) {
    return std::ranges::count_if(std::array{"-wal"_L1, "-shm"_L1, "-journal"_L1},
                                 [&path](QLatin1StringView suffix) {
                                     return !QFile::remove(path + suffix) && QFile::exists(path + suffix);
                                 }) == 0;
}

void removeDraftOf(const QString& path) {
    removeLogsOf(path + DraftSuffix);
    QFile::remove(path + DraftSuffix);
}

qint64 roomBeside(const QString& path) {
    const auto space = spaceAt(QFileInfo(path).absolutePath());
    // A file system that gives no figures says so itself when it is full.
    return space ? static_cast<qint64>(space->available) : std::numeric_limits<qint64>::max() / 2;
}

} // namespace

ProfileFile::ProfileFile(QString path) : m_path(std::move(path)) {}

ProfileFile::~ProfileFile() {
    m_database.reset();
    if (m_place == Place::Draft)
        removeDraftOf(m_path);
}

Result<std::unique_ptr<ProfileFile>> ProfileFile::create(const QString& path) {
    std::unique_ptr<ProfileFile> file(new ProfileFile(path));
    const auto made = file->adopt(sql::Database::openSqlite(path, ProfileApplicationId, profileMigrations()),
                                  Place::Original);
    if (!made)
        return made.error();
    return file;
}

Result<std::unique_ptr<ProfileFile>> ProfileFile::open(const QString& path) {
    const QFileInfo info(path);
    if (!info.exists())
        return Error{ErrorCode::NoProfile, info.path()};
    if (info.size() == 0)
        return ErrorCode::Damaged;
    std::unique_ptr<ProfileFile> file(new ProfileFile(path));
    if (const auto connected = file->connectOrCopy(); !connected)
        return connected.error();
    return file;
}

Result<> ProfileFile::adopt(Result<DatabasePointer> database, Place place) {
    if (!database)
        return database.error();
    Result<> ready = checkSchema(**database);
    if (ready)
        ready = (*database)->runAlone(u"PRAGMA cell_size_check = ON"_s);
    if (ready)
        ready = keepSpares(**database);
    if (!ready)
        return ready;
    if (m_database)
        m_database->swap(**database);
    else
        m_database = std::move(*database);
    m_place = place;
    m_salvaged = m_salvaged && place != Place::Original;
    m_needsMending = m_salvaged;
    return {};
}

void ProfileFile::disconnect() {
    if (m_database)
        m_database->close();
}

Result<> ProfileFile::connect() {
    if (auto finished = finishReplacing(); !finished)
        return finished;
    removeDraftOf(m_path);
    if (QFileInfo(m_path).isReadable() && !sql::PageFile::hasSoundHeader(m_path))
        return ErrorCode::Damaged;
    const auto open = [this](sql::Sharing sharing) {
        return adopt(sql::Database::openSqlite(m_path, ProfileApplicationId, profileMigrations(), sharing),
                     Place::Original);
    };
    const Result<> shared = open(sql::Sharing::WithOthers);
    return shared.is(ErrorCode::DiskFull) ? open(sql::Sharing::Exclusive) : shared;
}

Result<> ProfileFile::connectOrCopy() {
    Result<> connected = connect();
    m_salvaged = connected.is(ErrorCode::Damaged);
    if (m_salvaged)
        return copyTo(Place::Draft);
    return connected.is(ErrorCode::DiskFull) ? moveToMemory() : connected;
}

Result<> ProfileFile::copyTo(Place place) {
    disconnect();
    removeDraftOf(m_path);
    // Until a copy is there, it has nothing, and leaveMemory() starts over.
    m_place = Place::Memory;
    if (place == Place::Draft && roomBeside(m_path) < QFileInfo(m_path).size())
        place = Place::Memory;
    if (place == Place::Memory)
        noteFullDisk();

    sql::PageFile pages(m_path);
    if (!pages.isOpen())
        return Error{ErrorCode::Storage, m_path};
    const std::span<const sql::Migration> all = profileMigrations();
    const qint64 version = pages.version();
    if (version > std::ssize(all) && version < PlausibleVersions)
        return ErrorCode::NewerFormat;
    const auto had = version >= 1 && version <= std::ssize(all) ? all.first(version) : all;

    auto copy = place == Place::Draft
                    ? sql::Database::openSqlite(m_path + DraftSuffix, ProfileApplicationId, had)
                    : sql::Database::openInMemory(ProfileApplicationId, had);
    // A draft that a crash interrupts is thrown away, so it needs no log on the disk.
    Result<> copied = copy ? (*copy)->runAlone(u"PRAGMA journal_mode = MEMORY"_s) : copy.error();
    if (copied)
        copied = sql::salvage(pages, **copy);
    if (copied)
        copied = (*copy)->migrate(ProfileApplicationId, all);
    if (copied)
        return adopt(std::move(copy), place);
    copy = copied.error();
    removeDraftOf(m_path);
    return place == Place::Draft && copied.is(ErrorCode::DiskFull) ? moveToMemory() : copied;
}

Result<> ProfileFile::checkPages(const QStringList& tables) {
    return m_database->read([&]() -> Result<> {
        const auto isOk = [](sql::Rows rows) { return rows.next() && rows.text(0) == "ok"_L1; };
        requireSound(!tables.isEmpty() || isOk(m_database->query("PRAGMA main.integrity_check(1)")));
        for (const QString& table : tables)
            requireSound(isOk(m_database->query("SELECT * FROM pragma_integrity_check(?)", table)));
        return {};
    });
}

Result<> ProfileFile::reread() {
    if (m_place != Place::Original)
        return {};
    disconnect();
    platform::dropFromSystemCache(m_path);
    m_place = Place::Memory;
    Result<> read = connectOrCopy();
    if (read && m_place == Place::Original)
        read = checkPages();
    if (!read.is(ErrorCode::Damaged) || m_salvaged)
        return read;
    m_salvaged = true;
    return copyTo(Place::Draft);
}

Result<> ProfileFile::moveToMemory() {
    return copyTo(Place::Memory);
}

Result<> ProfileFile::keepDraft() {
    if (auto flushed = m_database->checkpoint(); !flushed)
        return flushed;
    disconnect();
    m_place = Place::Memory;
    if (auto renamed = platform::renameDurably(m_path + DraftSuffix, m_path + MendedSuffix); !renamed)
        return renamed;
    return connectOrCopy();
}

/// The old file's log must be gone before the new file takes its name, and not before the new file is whole.
Result<> ProfileFile::finishReplacing() const {
    if (!QFile::exists(m_path + MendedSuffix))
        return {};
    if (!removeLogsOf(m_path))
        return Error{ErrorCode::ProfileInUse, QFileInfo(m_path).path()};
    return platform::renameDurably(m_path + MendedSuffix, m_path);
}

void ProfileFile::noteFullDisk() {
    m_roomWhenFull = roomBeside(m_path);
    m_nextTry.setRemainingTime(RoomRetryWait);
}

bool ProfileFile::mayHaveRoom() const {
    const qint64 room = roomBeside(m_path);
    return room >= m_roomWhenFull + NotableRoom || (room >= NotableRoom && m_nextTry.hasExpired());
}

Result<> ProfileFile::leaveMemory() {
    noteFullDisk();
    Result<> connected = connect();
    if (!connected.is(ErrorCode::Damaged))
        return connected;
    m_salvaged = true;
    return copyTo(Place::Draft);
}

} // namespace sotto::store
