#pragma once

#include "profiling/relay/services.h"
#include "tests/server/support/office.h"

#include <QTest>

#define SOON(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, PatienceMs)

namespace sotto::test {

namespace op = protocol::op;

struct Services {
    bench::PostgresService postgres;
    bench::NatsService nats;

    QStringList urls(const QString& database) const {
        return {u"--database"_s, postgres.url(database), u"--nats"_s, nats.url()};
    }
};

/// A running node.
class Branch : public Office {
public:
    explicit Branch(const QStringList& urls, const QByteArray& config = {},
                    quint16 metrics = bench::freePort())
        : Office(config + "metrics = 127.0.0.1:" + QByteArray::number(metrics), urls), metricsPort(metrics) {}

    /// -1 if it has no such metric.
    qint64 metric(const QByteArray& name) const {
        for (const QByteArray& line : get("/metrics").split('\n')) {
            if (line.startsWith(name + ' '))
                return line.sliced(name.size() + 1).toLongLong();
        }
        return -1;
    }

    bool isHealthy() const { return get("/healthz").startsWith("HTTP/1.1 200"); }
    bool isReady() const { return get("/readyz").startsWith("HTTP/1.1 200"); }
    bool signal(int number) const { return ::kill(static_cast<pid_t>(server.processId()), number) == 0; }

    const quint16 metricsPort;

private:
    QByteArray get(const QByteArray& path) const { return httpGet(QString::number(metricsPort), path); }
};

/// Two nodes on a new database. Only the first has `config`.
struct Campus {
    explicit Campus(Services& services, const QByteArray& config = {})
        : database(services.postgres.createDatabase()), urls(services.urls(database)), east(urls, config),
          west(urls) {}

    const QString database;
    const QStringList urls;
    Branch east;
    Branch west;
};

/// Waits for the next `presence` event that names that person. True if it says that they are online.
inline bool nextPresence(RawClient& watcher, const Person& person) {
    for (;;) {
        const QJsonObject event = watcher.nextEvent();
        for (const auto state : {"online"_L1, "offline"_L1}) {
            if (event[state].toArray().contains(person.name))
                return state == "online"_L1;
        }
    }
}

} // namespace sotto::test
