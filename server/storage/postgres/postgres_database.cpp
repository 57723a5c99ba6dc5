#include "server/storage/postgres/postgres_database.h"

#include "server/storage/postgres/postgres_statement.h"

#include <QHostAddress>
#include <QSqlDatabase>
#include <QSqlDriver>
#include <QSqlError>

#include <libpq-fe.h>

namespace sotto::server {
namespace {

/// A server that has vanished is given up within about ten seconds. A URL may choose otherwise.
QMap<QString, QString> defaultParameters() {
    return {{u"connect_timeout"_s, u"5"_s},      {u"tcp_user_timeout"_s, u"10000"_s},
            {u"keepalives_idle"_s, u"5"_s},      {u"keepalives_interval"_s, u"2"_s},
            {u"application_name"_s, u"sotto"_s}, {u"target_session_attrs"_s, u"read-write"_s}};
}

/// Qt asks for bytes in the older and slower form. A client that freezes must not keep its locks. And
/// whatever the server's default, a commit is on disk when it returns.
constexpr std::array SessionSettings{
    "SET bytea_output = hex"_L1,
    "SET client_min_messages = error"_L1,
    "SET idle_in_transaction_session_timeout = '10s'"_L1,
    "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"_L1,
};

/// How many times as long a statement may take in a transaction that copies or rebuilds whole tables.
constexpr int BulkPatienceFactor = 60;

QString quotedParameter(QString value) {
    return u'\'' + value.replace(u'\\', u"\\\\"_s).replace(u'\'', u"\\'"_s) + u'\'';
}

} // namespace

Result<std::unique_ptr<PostgresDatabase>> PostgresDatabase::open(PostgresAddress address,
                                                                 std::int32_t applicationId,
                                                                 std::span<const sql::Migration> migrations,
                                                                 QString setUp) {
    if (!QSqlDatabase::isDriverAvailable(u"QPSQL"_s))
        return Error{ErrorCode::Storage, u"Qt's PostgreSQL driver, libqt6sql6-psql, is not installed"_s};
    std::unique_ptr<PostgresDatabase> database(new PostgresDatabase(std::move(address), std::move(setUp)));
    const auto upgraded = database->write([&] { return database->upgrade(applicationId, migrations); });
    if (!upgraded)
        return upgraded.error();
    return database;
}

PostgresDatabase::~PostgresDatabase() {
    hangUp();
}

Result<> PostgresDatabase::upgrade(std::int32_t applicationId, std::span<const sql::Migration> migrations) {
    execute("SELECT pg_advisory_xact_lock(?, 0)", applicationId);
    constexpr const char* CountTables =
        "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema() AND tablename LIKE ?";
    if (integer(CountTables, u"%"_s) == 0) {
        require(u"CREATE TABLE sotto_format (application integer NOT NULL, version integer NOT NULL)"_s);
        execute("INSERT INTO sotto_format VALUES (?, 0)", applicationId);
    }
    const auto version =
        integer(CountTables, u"sotto\\_format"_s) == 1
            ? integer("SELECT version FROM sotto_format WHERE application = ?", applicationId)
            : std::nullopt;
    if (!version)
        return ErrorCode::Damaged;
    if (*version < 0 || std::cmp_greater(*version, migrations.size()))
        return ErrorCode::NewerFormat;
    for (const sql::Migration& migration : migrations.subspan(*version)) {
        expectAnswer(Work::Bulk);
        for (const char* statement : migration)
            require(QString::fromLatin1(statement));
        execute("UPDATE sotto_format SET version = version + 1");
    }
    return {};
}

/// The lines after the first may quote a statement or a row.
Error PostgresDatabase::translate(const QSqlError& error) const {
    const QString state = error.nativeErrorCode();
    if (state == "53100"_L1)
        return {ErrorCode::DiskFull, {}};
    // A commit that waits for a standby holds its locks, so it shows to others as a lock that does not come.
    if (m_deadline.hasExpired() || state == "55P03"_L1)
        return {ErrorCode::Unreachable,
                u"no answer in time; it is frozen, or waits for a synchronous standby"_s};
    const bool lost = state.isEmpty() || state.startsWith("08"_L1) || state.startsWith("57P"_L1);
    const QString text = error.databaseText().isEmpty() ? error.text() : error.databaseText();
    return {lost ? ErrorCode::Unreachable : ErrorCode::Storage, text.section(u'\n', 0, 0).simplified()};
}

std::unique_ptr<sql::Statement> PostgresDatabase::prepare(const QString& statement, bool streams) {
    return std::make_unique<PostgresStatement>(QSqlDatabase::database(m_name, false), statement, streams,
                                               std::bind_front(&PostgresDatabase::translate, this));
}

Result<> PostgresDatabase::runAlone(const QString& statement) {
    expectAnswer(Work::Ordinary);
    QSqlQuery query(QSqlDatabase::database(m_name, false));
    return query.exec(statement) ? Result<>() : translate(query.lastError());
}

void PostgresDatabase::expectAnswer(Work work) {
    m_work = std::max(m_work, work);
    m_deadline.start(m_address.callTimeout * (m_work == Work::Bulk ? BulkPatienceFactor : 1));
}

void PostgresDatabase::begin(Access access) {
    m_work = Work::Ordinary;
    const QString statement = access == Access::Write ? u"BEGIN ISOLATION LEVEL READ COMMITTED"_s
                                                      : u"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; "
                                                        "SET LOCAL idle_in_transaction_session_timeout = 0"_s;
    // Only now does it show that the server closed the connection while that was idle.
    if (isOpen() && runAlone(statement))
        return;
    connect();
    require(statement);
}

void PostgresDatabase::finishTransaction() {
    require(u"COMMIT"_s);
    m_deadline.stop();
}

void PostgresDatabase::abandonTransaction() {
    if (!isOpen() || !runAlone(u"ROLLBACK"_s))
        hangUp();
    m_deadline.stop();
}

bool PostgresDatabase::isOpen() const {
    return m_connected && QSqlDatabase::database(m_name, false).isOpen();
}

void PostgresDatabase::connect() {
    hangUp();
    auto parameters = defaultParameters();
    parameters.insert(m_address.parameters);
    QSqlDatabase connection = QSqlDatabase::addDatabase(u"QPSQL"_s, m_name);
    // Among the options, Qt would turn a semicolon into a space.
    connection.setUserName(parameters.take(u"user"_s));
    connection.setPassword(parameters.take(u"password"_s));
    connection.setDatabaseName(parameters.take(u"dbname"_s));
    QStringList options;
    for (const auto& [name, value] : parameters.asKeyValueRange())
        options.append(name + u'=' + quotedParameter(value));
    connection.setConnectOptions(options.join(u' '));
    if (!connection.open())
        throw sql::Failure(translate(connection.lastError()));
    const PGconn* handle = *static_cast<PGconn* const*>(connection.driver()->handle().constData());
    checkPrivacy(handle);
    m_deadline.watch(PQsocket(handle));
    for (const QLatin1StringView setting : SessionSettings)
        require(setting);
    // A session that waits for a lock does not notice that its client has given up.
    require(u"SET lock_timeout = '%1s'"_s.arg(m_address.callTimeout.count()));
    if (!m_setUp.isEmpty())
        require(m_setUp);
    m_connected = true;
    ++m_connectionCount;
}

void PostgresDatabase::checkPrivacy(const pg_conn* connection) const {
    // It is empty for a Unix socket.
    const QString peer = QString::fromLatin1(PQhostaddr(connection));
    const bool isLocal = peer.isEmpty() || QHostAddress(peer).isLoopback();
    if (!isLocal && PQsslInUse(const_cast<PGconn*>(connection)) == 0 &&
        m_address.parameters.value(u"sslmode"_s) != "disable"_L1)
        throw sql::Failure({ErrorCode::NotEncrypted, {}});
}

void PostgresDatabase::hangUp() {
    m_connected = false;
    m_deadline.watch(-1);
    // The driver goes first, or each statement would try to free itself on a connection that is gone.
    QSqlDatabase::removeDatabase(m_name);
    forgetStatements();
}

/// For statements that PostgreSQL cannot prepare.
void PostgresDatabase::require(const QString& statement) {
    if (const auto done = runAlone(statement); !done)
        throw sql::Failure(done.error());
}

} // namespace sotto::server
