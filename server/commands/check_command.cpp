#include "common/net/proxy.h"
#include "common/sql/network_disk.h"
#include "server/cluster/nats_connection.h"
#include "server/commands/commands.h"
#include "server/setup/cluster_files.h"
#include "server/setup/config.h"
#include "server/setup/control_socket.h"
#include "server/setup/quantities.h"
#include "server/setup/repair.h"
#include "server/setup/wording.h"
#include "server/storage/postgres/postgres_store.h"

#include <QSslCertificate>
#include <QSslConfiguration>
#include <QSslSocket>
#include <QStorageInfo>
#include <QUrl>

namespace sotto::server {
namespace {

constexpr qint64 LowDiskSpace = 256 * MiB;
constexpr qint64 SampledParts = 200;
constexpr int ProbeTimeoutMs = 5000;

/// Prints one line for each finding. A warning may be what the admin wants; a problem is not.
class Findings {
public:
    static void fine(const QString& line) { printLine(u"ok       "_s + line); }
    static void warning(const QString& line) { printLine(u"warning  "_s + line); }

    void problem(const QString& line) {
        printLine(u"problem  "_s + line);
        ++m_problems;
    }

    void expect(bool holds, const QString& ifSo, const QString& ifNot) {
        holds ? fine(ifSo) : problem(ifNot);
    }

    Result<> verdict() const {
        if (m_problems == 0)
            return {};
        return refusal(u"Problems found: %1. Each one's line says what to do."_s.arg(m_problems));
    }

private:
    int m_problems = 0;
};

struct StoredFacts {
    QByteArray authority;
    std::optional<protocol::ServerAddress> address;
    /// Those of a cluster are shared out among its nodes.
    qint64 users = 0;
    RoomTotals rooms;
};

void checkFolder(Findings& findings, const DataFolder& folder, const Config& config) {
    constexpr auto Others = QFile::ReadGroup | QFile::WriteGroup | QFile::ReadOther | QFile::WriteOther;
    const QFileInfo own(folder.path());
    QFileInfoList files =
        QDir(folder.path())
            .entryInfoList({u"server.db*"_s, u"admin.sock"_s, u"files"_s, u"cluster.json"_s, u"server.id"_s},
                           QDir::AllEntries | QDir::System);
    files.append(own);
    findings.expect(
        std::ranges::none_of(files,
                             [&](const QFileInfo& file) { return file.permissions().testAnyFlags(Others); }),
        u"Only its owner can read %1."_s.arg(folder.path()),
        u"Other users can read or change the data. Run: chmod -R go= %1"_s.arg(folder.path()));
    if (std::ranges::any_of(files, [&](const QFileInfo& file) { return file.ownerId() != own.ownerId(); }))
        findings.problem(
            u"The folder and its files have different owners. Run: chown -R USER %1"_s.arg(folder.path()));
    for (const QFileInfo& old : QDir(folder.path()).entryInfoList({u"damaged-*"_s}, QDir::Dirs))
        Findings::warning(u"%1 holds old data, and may hold the CA's key. Delete it."_s.arg(old.filePath()));
    if (folder.isNode())
        return;

    const QStorageInfo disk(folder.path());
    findings.expect(disk.bytesAvailable() >= LowDiskSpace,
                    u"The disk has %1 free."_s.arg(formatSize(disk.bytesAvailable())),
                    u"The disk has only %1 free. Make room."_s.arg(formatSize(disk.bytesAvailable())));
    const QString type = QString::fromLatin1(disk.fileSystemType());
    if (type == "tmpfs"_L1)
        Findings::warning(u"The data is in memory (tmpfs), and a reboot loses it. Move it to a disk."_s);
    if (sql::isOnNetworkDisk(folder.path()))
        findings.problem(
            u"The data is on a network file system, where SQLite is unsafe. Move it to a local disk."_s);
    if (QFile(folder.databasePath()).size() > config.maxDatabaseSize / 10 * 9)
        Findings::warning(u"The database is within a tenth of max_database_size. Raise that."_s);
}

StoredFacts factsIn(Store& store) {
    const auto authority = store.settings().authority();
    return {authority ? authority->certificate() : QByteArray(), store.settings().publicAddress(),
            std::ssize(store.accounts().all()), store.rooms().totals()};
}

StoredFacts checkDatabase(Findings& findings, SqliteStore& store, const DataFolder& folder) {
    StoredFacts facts;
    auto sound = checkThoroughly(store);
    if (sound)
        sound = store.read([&] { facts = factsIn(store); });
    findings.expect(static_cast<bool>(sound), u"The database and the CA are whole."_s,
                    sound ? QString() : folder.worded(sound.error()).detail);
    return facts;
}

/// Gives how many of `parts` are missing.
Result<qint64> probeBucket(const Bucket& bucket, std::span<const PartId> parts) {
    const QString probe = u"check"_s;
    const auto stored = bucket.put(probe, "probe");
    if (const auto erased = stored ? bucket.erase(probe) : stored; !erased)
        return erased.error();
    // A key that may not list the bucket is not told that an object is missing.
    if (const auto gone = bucket.get(probe, 0, 1); !gone && !gone.is(ErrorCode::UnknownFile))
        return gone.error();
    qint64 missing = 0;
    for (const PartId& part : parts) {
        const auto start = bucket.get(part.toHex(), 0, 1);
        if (!start && !start.is(ErrorCode::UnknownFile))
            return start.error();
        missing += start ? 0 : 1;
    }
    return missing;
}

void checkBucket(Findings& findings, PostgresStore& store, const ClusterAddress& cluster,
                 const crypto::Provider& crypto) {
    const auto usable = chunkStoreOf(store, cluster, crypto);
    const auto found = usable ? bucketOf(store, cluster) : usable.error();
    std::vector<PartId> parts;
    const auto read =
        found ? store.read([&] { parts = store.parts().sample(crypto.randomId<PartId>(), SampledParts); })
              : found.error();
    if (!read) {
        findings.problem(cluster.databaseRefusal(read.error()).detail);
        return;
    }
    const std::optional<Bucket>& bucket = *found;
    if (!bucket)
        return;
    const auto missing = probeBucket(*bucket, parts);
    if (!missing) {
        findings.problem(bucketRefusal(*bucket, missing.error()).detail);
        return;
    }
    findings.expect(
        *missing == 0,
        u"S3 stores and deletes in %1. Objects looked for and found: %2."_s.arg(bucket->url())
            .arg(parts.size()),
        u"S3 lacks %1 of %2 objects that were looked for. Turn off any rule that expires them, and "
        "put them back from a copy of the bucket."_s.arg(*missing)
            .arg(parts.size()));
    if (const QUrl url(bucket->url()); url.scheme() == "http"_L1 && !net::isThisMachine(url.host()))
        Findings::warning(u"Others on the network could spoil files on their way to S3. Give it https://."_s);
}

StoredFacts checkClusterDatabase(Findings& findings, const Invocation& call, const ClusterAddress& cluster) {
    StoredFacts facts;
    PostgresStore::Safeguards safeguards;
    qint64 nodes = 0;
    const auto store = call.folder.openCluster(cluster);
    const auto look = [&] {
        facts = factsIn(**store);
        safeguards = (*store)->safeguards();
        nodes = (*store)->nodes().liveCount();
    };
    if (const auto read = store ? (*store)->read(look) : store.error(); !read) {
        findings.problem(cluster.databaseRefusal(read.error()).detail);
        return {};
    }
    Findings::fine(u"PostgreSQL answers, and the CA is whole. Nodes running: %1."_s.arg(nodes));
    if (!safeguards.syncsToDisk)
        findings.problem(u"PostgreSQL runs with fsync off, so a power cut loses messages. Turn it on."_s);
    if (!safeguards.encrypted && !safeguards.onThisMachine)
        Findings::warning(
            u"The CA's key travels to PostgreSQL in the clear. Put sslmode=verify-full into its URL."_s);
    checkBucket(findings, **store, cluster, call.crypto);
    facts.users /= std::max<qint64>(nodes, 1);
    return facts;
}

void checkNats(Findings& findings, const ClusterAddress& cluster) {
    for (const NatsAddress& server : cluster.nats) {
        const auto connection = NatsConnection::open({&server, 1});
        findings.expect(static_cast<bool>(connection), u"NATS answers at %1."_s.arg(server.toString()),
                        connection ? QString() : ClusterAddress::natsRefusal(connection.error()).detail);
        if (!net::isThisMachine(server.host) &&
            (!server.requiresTls || (server.user.isEmpty() && server.certificate.isEmpty())))
            Findings::warning(
                u"Others on the network could read who is in a call. Give NATS a password and tls://."_s);
    }
}

/// Connects as a client would.
void checkAddress(Findings& findings, const protocol::ServerAddress& address, const QByteArray& authority) {
    QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
    tls.setCaCertificates({QSslCertificate(authority, QSsl::Der)});
    const QString prefix = u"Invites point to %1"_s.arg(address.toString());
    const auto proxy = net::proxyFor(address, net::SystemProxy);
    if (proxy.is(ErrorCode::NeedsProxy)) {
        Findings::warning(prefix + u", which was not tried. Set all_proxy to Tor's SOCKS port for that."_s);
        return;
    }
    if (!proxy) {
        findings.problem(
            u"The proxy in %1 is neither socks5://HOST:PORT nor http://HOST:PORT. Correct it."_s.arg(
                proxy.error().detail));
        return;
    }
    QSslSocket socket;
    socket.setSslConfiguration(tls);
    socket.setProxy(*proxy);
    socket.connectToHostEncrypted(address.host, address.port, protocol::ServerPeerName);
    if (!socket.waitForConnected(ProbeTimeoutMs)) {
        findings.problem(
            u"%1, which this machine cannot reach (%2). Check --host, DNS and the firewall."_s.arg(
                prefix, socket.errorString()));
        return;
    }
    const bool isLoopback = socket.peerAddress().isLoopback();
    findings.expect(socket.waitForEncrypted(ProbeTimeoutMs), prefix + u", and this server answers there."_s,
                    prefix +
                        u", where something else answers. Check --host; a proxy must pass TCP through."_s);
    if (isLoopback)
        Findings::warning(prefix +
                          u", which is loopback here. Set --host to a name that others can reach."_s);
}

void checkRunningServer(Findings& findings, const QJsonObject& status, const StoredFacts& facts) {
    findings.expect(status["storing"_L1].toBool(),
                    u"The server is running on %1."_s.arg(status["listen"_L1].toString()),
                    u"The server cannot store messages. Its log says why."_s);
    const qint64 room = status["max_connections"_L1].toInteger();
    findings.expect(
        room >= 2 * facts.users, u"There is room for %1 connections."_s.arg(room),
        u"There is room for only %1 connections. Raise max_connections and ulimit -n."_s.arg(room));
    if (const auto metrics = Endpoint::parse(status["metrics"_L1].toString(), 0);
        metrics && !metrics->address.isLoopback())
        Findings::warning(u"Metrics are open to the network. Keep them on loopback or behind a firewall."_s);
    if (facts.address && !facts.authority.isEmpty())
        checkAddress(findings, *facts.address, facts.authority);
}

} // namespace

Result<> checkSetUp(Invocation& call) {
    const auto cluster = call.folder.cluster();
    if (!cluster)
        return cluster.error();
    const auto store = *cluster ? std::unique_ptr<SqliteStore>() : call.folder.openStore();
    if (!store)
        return store.error();
    Findings findings;
    const auto config = Config::load(call.folder.configPath());
    findings.expect(static_cast<bool>(config), u"The settings are valid."_s,
                    config ? QString() : config.error().detail);
    checkFolder(findings, call.folder, config ? *config : Config());
    const StoredFacts facts = *cluster ? checkClusterDatabase(findings, call, **cluster)
                                       : checkDatabase(findings, **store, call.folder);
    if (facts.rooms.rooms > 0)
        Findings::fine(u"Rooms: %1, with %2 entries that take %3."_s.arg(facts.rooms.rooms)
                           .arg(facts.rooms.entries)
                           .arg(formatSize(facts.rooms.bytes)));
    if (*cluster)
        checkNats(findings, **cluster);

    const auto status = askServer(call.folder, {{u"command"_s, u"status"_s}});
    if (!status)
        findings.problem(status.error().detail);
    else if (const std::optional<QJsonObject>& running = *status)
        checkRunningServer(findings, *running, facts);
    else
        Findings::warning(u"The server is not running. Start it and check again, to test its address."_s);
    return findings.verdict();
}

} // namespace sotto::server
