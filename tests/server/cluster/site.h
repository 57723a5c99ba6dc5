#pragma once

#include "tests/server/cluster/campus.h"

namespace sotto::test {

/// For suites that run on both kinds of server. Call it from initTestCase_data().
inline void addBothKindsOfSite() {
    QTest::addColumn<bool>("clustered");
    QTest::newRow("one server") << false;
    QTest::newRow("cluster") << true;
}

inline bool isClustered() {
    QFETCH_GLOBAL(const bool, clustered);
    return clustered;
}

/// Two nodes of a new cluster, or one server under both names, as the suite's row says.
class Site {
public:
    explicit Site(Services& services, const QByteArray& config = {})
        : database(isClustered() ? services.postgres.createDatabase() : QString()),
          urls(isClustered() ? services.urls(database) : QStringList()), east(config, urls) {
        if (isClustered())
            m_west.emplace(QByteArray(), urls);
    }

    Office& west() { return m_west ? *m_west : east; }

    void kill() {
        east.server.kill();
        if (m_west)
            m_west->server.kill();
    }

    [[nodiscard]] bool start() { return east.server.start() && (!m_west || m_west->server.start()); }
    qint64 figure(QLatin1StringView name) const { return east.status().value(name).toInteger(-1); }

    const QString database;
    const QStringList urls;
    Office east;

private:
    std::optional<Office> m_west;
};

/// Links a device to `owner`, and registers it.
inline Person linkedTo(Person& owner, const Office& office) {
    Person device = owner.linkDevice(testForge());
    if (!device.join(office.invite()).isEmpty())
        qFatal("a linked device could not join");
    return device;
}

inline void publishList(RawClient& client, const Person& person) {
    client.require(op::PublishDevices, {{u"device_list"_s, protocol::toBase64(person.list.encoded)}});
}

} // namespace sotto::test
