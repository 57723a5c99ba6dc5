// PostgreSQL and NATS hang, or cannot be trusted.

#include "tests/server/cluster/campus.h"

#include <QTcpServer>
#include <QTcpSocket>

namespace sotto::test {

class DeadlinesTest : public QObject {
    Q_OBJECT

    Services m_services;

    void awaitStandby(const QString& name) const {
        m_services.postgres.run(u"postgres"_s,
                                u"ALTER SYSTEM SET synchronous_standby_names = '%1'"_s.arg(name));
        m_services.postgres.run(u"postgres"_s, u"SELECT pg_reload_conf()"_s);
    }

    static Outcome
    runNode(const QString& database, const QString& nats,
            const QProcessEnvironment& environment = QProcessEnvironment::systemEnvironment()) {
        const QTemporaryDir folder;
        return Program(u"sotto-server"_s,
                       {u"run"_s, u"--data"_s, folder.path(), u"--listen"_s, u"127.0.0.1:0"_s,
                        u"--database"_s, database, u"--nats"_s, nats},
                       environment)
            .finish();
    }

private Q_SLOTS:
    void withoutItsStandbyANodeSaysSoStopsAndGoesOnLater() {
        const QString database = m_services.postgres.url(m_services.postgres.createDatabase());
        Branch node({u"--database"_s, database + u"?call_timeout=2"_s, u"--nats"_s, m_services.nats.url()});
        Branch patient(
            {u"--database"_s, database + u"?call_timeout=600"_s, u"--nats"_s, m_services.nats.url()});
        const Person ana = node.member(u"ana"_s);
        RawClient recipient = node.listening(ana);
        awaitStandby(u"absent"_s);

        for (Branch* one : {&node, &patient}) {
            SOON(one->metric("sotto_storage_healthy") == 0 && !one->isHealthy() && !one->isReady());
            SOON(one->server.log().contains("synchronous standby"));
        }
        QVERIFY(node.server.admin({u"invite"_s}).failedWith(1, u"no answer in time"_s));
        QCOMPARE(patient.server.stop().exitCode, 0);
        QVERIFY(patient.server.log().contains("without waiting"));

        awaitStandby({});
        SOON(node.isHealthy() && node.metric("sotto_storage_healthy") == 1);
        RawClient sender = node.loggedIn(ana);
        QCOMPARE(post(sender, ana, "after all"), SendStatus::Stored);
        QCOMPARE(recipient.nextDelivery().content(), "after all");
    }

    void withoutNatsANodeIsUnhealthyAndStaysInTheBalancer() {
        const Branch node(m_services.urls(m_services.postgres.createDatabase()));
        QVERIFY(node.isHealthy());
        m_services.nats.stop(SIGKILL);
        SOON(!node.isHealthy());
        QVERIFY(node.isReady() && node.metric("sotto_storage_healthy") == 1);
        m_services.nats.start();
        SOON(node.isHealthy());
    }

    void aNatsThatStallsInTheHandshakeIsPassedOver() {
        QTcpServer stalling;
        QVERIFY(stalling.listen(QHostAddress::LocalHost));
        int greeted = 0;
        connect(&stalling, &QTcpServer::newConnection, this, [&] {
            stalling.nextPendingConnection()->write(
                "INFO {\"tls_required\":true,\"max_payload\":1048576,\"proto\":1}\r\n");
            ++greeted;
        });
        const QString both = u"tls://127.0.0.1:%1,%2"_s.arg(stalling.serverPort()).arg(m_services.nats.url());
        const Branch node({u"--database"_s, m_services.postgres.url(m_services.postgres.createDatabase()),
                           u"--nats"_s, both});
        QVERIFY(greeted > 0 && node.isHealthy());
    }

    void aGivenCaIsTheOnlyOne() {
        const bench::NatsService nats(bench::Service::Transport::Tls);
        const bench::NatsService other(bench::Service::Transport::Tls);
        auto environment = QProcessEnvironment::systemEnvironment();
        environment.insert(u"SSL_CERT_FILE"_s, nats.path(u"cert.pem"_s));
        // NATS is tried first, so a start that gets as far as the database has trusted it.
        const QString database = m_services.postgres.url(u"missing"_s);
        const QString withoutCa = nats.url().section(u'?', 0, 0);
        QVERIFY(runNode(database, withoutCa, environment).failedWith(1, u"PostgreSQL"_s));
        QVERIFY(runNode(database, withoutCa + u"?ca="_s + other.path(u"cert.pem"_s), environment)
                    .failedWith(1, u"Cannot reach NATS"_s));
    }

    void offLoopbackTheKeyNeedsTlsUnlessTheAdminSaysSo() {
        const QString name = m_services.postgres.createDatabase();
        // It is no loopback address, although Linux delivers it there.
        const QString remote = m_services.postgres.url(name).replace("127.0.0.1"_L1, "0.0.0.0"_L1);
        QVERIFY(runNode(remote, m_services.nats.url()).failedWith(1, u"offers no TLS"_s));
        QCOMPARE(
            m_services.postgres.run(name, u"SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"_s),
            "0");
        QVERIFY(Branch({u"--database"_s, remote + u"?sslmode=disable"_s, u"--nats"_s, m_services.nats.url()})
                    .isHealthy());
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::DeadlinesTest)
#include "deadlines_test.moc"
