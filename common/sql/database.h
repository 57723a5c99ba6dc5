#pragma once

#include "common/base/literals.h"
#include "common/sql/statement.h"

#include <functional>
#include <memory>
#include <unordered_map>
#include <vector>

struct sqlite3;

namespace sotto::sql {

/// The result of a query. While it lives, the same statement must not run again.
class Rows {
public:
    explicit Rows(Statement& query) : m_query(query) {}
    Rows(const Rows&) = delete;
    Rows& operator=(const Rows&) = delete;
    ~Rows() { m_query.finish(); }

    bool next() { return m_query.next(); }
    /// NULL reads as zero or empty.
    qint64 integer(int column) const { return m_query.integer(column); }
    QByteArray blob(int column) const { return m_query.blob(column); }
    QString text(int column) const { return m_query.text(column); }

    /// T is a FixedBytes.
    template <typename T>
    T fixed(int column) const {
        if (const auto value = T::from(blob(column)))
            return *value;
        throw Failure({ErrorCode::Damaged, {}});
    }

private:
    Statement& m_query;
};

/// The statements that take a database from one format version to the next.
using Migration = std::span<const char* const>;

enum class Sharing : std::uint8_t {
    WithOthers,
    /// No other connection can use the file meanwhile. Reading then needs no room on the disk.
    Exclusive,
};

/// One connection, used by the thread that opened it. Statements are string literals, prepared once, with
/// `?` for each argument. It speaks to SQLite; PostgresDatabase overrides what differs.
class Database {
public:
    /// Creates the file, for its owner alone, if it is missing. Commits are synced and deleted content is
    /// overwritten. A file of another application, or of a newer version, is refused untouched.
    static Result<std::unique_ptr<Database>> openSqlite(const QString& path, std::int32_t applicationId,
                                                        std::span<const Migration> migrations,
                                                        Sharing sharing = Sharing::WithOthers);
    /// An empty SQLite database that lasts as long as the object.
    static Result<std::unique_ptr<Database>> openInMemory(std::int32_t applicationId,
                                                          std::span<const Migration> migrations);
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;
    virtual ~Database();

    /// Runs `body`, which returns a Result, in one transaction that commits unless the body fails.
    template <typename Body>
    auto write(Body&& body) {
        return transact(Access::Write, std::forward<Body>(body));
    }

    /// Runs `body`, which returns a Result, on one snapshot.
    template <typename Body>
    auto read(Body&& body) {
        return transact(Access::Read, std::forward<Body>(body));
    }

    /// Runs `action` once the open transaction has committed; a rollback drops it.
    void afterCommit(std::function<void()> action) { m_afterCommit.push_back(std::move(action)); }

    /// Moves the write-ahead log into the database and empties it, which erases old pages from the log.
    Result<> checkpoint();

    /// Runs a statement that cannot be part of a transaction, such as a PRAGMA or VACUUM.
    virtual Result<> runAlone(const QString& statement);

    /// Runs those of `migrations` that an SQLite database has not had.
    Result<> migrate(std::int32_t applicationId, std::span<const Migration> migrations);

    /// Trades SQLite connections with `other`. Neither is in a transaction.
    void swap(Database& other) noexcept;

    /// Every transaction fails from then on, until swap() brings another connection.
    void close();

    /// Whether other connections write while a write() is open, so that each statement may see new rows.
    virtual bool isConcurrent() const { return false; }
    /// For a statement that is put together at run time. Throws Failure.
    virtual std::unique_ptr<Statement> prepare(const QString& statement);
    /// The same for a result that may not fit into memory. No other statement runs while it is read.
    virtual std::unique_ptr<Statement> prepareStream(const QString& statement) { return prepare(statement); }
    enum class Work : std::uint8_t { Ordinary, Bulk };
    /// Comes before each call to the driver. A database that is another program gives that call a deadline,
    /// and a longer one for the rest of a transaction that has done Bulk work.
    virtual void expectAnswer(Work /*work*/) {}

    // The rest is for use inside write() or read().

    template <typename... Arguments>
    Rows query(const char* statement, const Arguments&... arguments) {
        return Rows(run(statement, {argument(arguments)...}));
    }

    /// The first column of the first row.
    template <typename... Arguments>
    std::optional<qint64> integer(const char* statement, const Arguments&... arguments) {
        Rows rows = query(statement, arguments...);
        return rows.next() ? std::optional(rows.integer(0)) : std::nullopt;
    }

    /// In all tables of an SQLite database.
    qint64 rowCount();

    /// Returns the number of rows changed.
    template <typename... Arguments>
    int execute(const char* statement, const Arguments&... arguments) {
        return finish(run(statement, {argument(arguments)...}));
    }

    /// Returns the row id that SQLite gave the new row.
    template <typename... Arguments>
    qint64 insert(const char* statement, const Arguments&... arguments) {
        return insertedRow(run(statement, {argument(arguments)...}));
    }

protected:
    enum class Access : std::uint8_t { Read, Write };

    Database() = default;

    /// These two throw Failure.
    virtual void begin(Access access);
    virtual void finishTransaction();
    virtual void abandonTransaction();
    virtual Error explained(const Error& error) const;
    void forgetStatements() { m_statements.clear(); }

private:
    template <typename Body>
    std::invoke_result_t<Body> transact(Access access, Body&& body) {
        try {
            begin(access);
            auto result = std::forward<Body>(body)();
            if (result)
                commit();
            else
                rollBack();
            return result;
        } catch (const Failure& failure) {
            rollBack();
            return explained(failure.error);
        }
    }

    template <typename T>
    static Argument argument(const T& value) {
        if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
            return static_cast<qint64>(value);
        else if constexpr (std::is_same_v<T, std::nullopt_t>)
            return {};
        else if constexpr (std::is_same_v<T, QString>)
            return QStringView(value);
        else
            return ByteView(value);
    }

    Statement& run(const char* statement, std::initializer_list<Argument> arguments);
    static int finish(Statement& query);
    qint64 insertedRow(Statement& query);
    void commit();
    void rollBack();
    Result<qint64> formatVersion(std::int32_t applicationId, std::size_t newest);
    Result<> connectToSqlite(const QString& name);

    sqlite3* m_connection = nullptr;
    QString m_folder;
    std::unordered_map<const char*, std::unique_ptr<Statement>> m_statements;
    std::vector<std::function<void()>> m_afterCommit;
};

} // namespace sotto::sql
