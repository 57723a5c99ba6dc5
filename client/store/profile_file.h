#pragma once

#include "common/sql/database.h"

#include <QDeadlineTimer>

namespace sotto::store {

/// A profile's database, which can be read when its file has damaged pages or its disk has no room.
/// database() is always the same object. Outside a transaction, what it is connected to may change.
class ProfileFile {
public:
    enum class Place : std::uint8_t {
        Original,
        /// A salvaged copy beside the original. It is discarded unless keepDraft() is called.
        Draft,
        /// A copy that stands in, for reading, until the disk has room.
        Memory,
    };

    /// `path` must not exist.
    static Result<std::unique_ptr<ProfileFile>> create(const QString& path);
    /// Fails with NoProfile, NewerFormat, Damaged or a storage error.
    static Result<std::unique_ptr<ProfileFile>> open(const QString& path);
    ProfileFile(const ProfileFile&) = delete;
    ProfileFile& operator=(const ProfileFile&) = delete;
    ~ProfileFile();

    sql::Database& database() { return *m_database; }
    Place place() const { return m_place; }
    /// The present copy was salvaged from damaged pages, and its rows have not been mended since.
    bool needsMending() const { return m_needsMending; }
    void noteMended() { m_needsMending = false; }

    /// Checks the pages and indexes of these tables, or with none, of all. Fails with Damaged.
    Result<> checkPages(const QStringList& tables = {});
    /// Reads the original afresh from the disk, and goes on with a copy if its pages are damaged.
    Result<> reread();
    Result<> moveToMemory();
    /// Puts the draft in the original's place, in one step.
    Result<> keepDraft();
    /// Whether a return from memory to the disk is worth trying.
    bool mayHaveRoom() const;
    /// Fails with DiskFull, and then stays where it is.
    Result<> leaveMemory();

private:
    explicit ProfileFile(QString path);

    Result<> connect();
    Result<> connectOrCopy();
    Result<> copyTo(Place place);
    Result<> adopt(Result<std::unique_ptr<sql::Database>> database, Place place);
    void disconnect();
    void noteFullDisk();
    Result<> finishReplacing() const;

    QString m_path;
    std::unique_ptr<sql::Database> m_database;
    Place m_place = Place::Original;
    /// The original has damaged pages.
    bool m_salvaged = false;
    bool m_needsMending = false;
    qint64 m_roomWhenFull = 0;
    QDeadlineTimer m_nextTry;
};

} // namespace sotto::store
