// PostgreSQL's primary and a server of NATS die under load, and their second machines take over.

#include "tests/server/cluster/campus.h"
#include "tests/server/cluster/chatter.h"
#include "tests/server/cluster/stream.h"

namespace sotto::test {

class FailoverTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void noNodeStopsAndNothingIsLostOrDoubled() {
        std::ignore = std::signal(SIGPIPE, SIG_IGN);
        bench::PostgresService primary;
        const QString database = primary.createDatabase();
        const bench::PostgresService standby(&primary);
        const QList routes{bench::freePort(), bench::freePort()};
        std::array buses{bench::NatsService(routes), bench::NatsService({routes[1], routes[0]})};
        const QStringList urls{u"--database"_s,
                               primary.url(database).replace(
                                   u'/' + database, u",127.0.0.1:%1/%2"_s.arg(standby.port()).arg(database)),
                               u"--nats"_s, buses[0].url() + u',' + buses[1].url()};
        Branch east(urls);
        Branch west(urls);
        const std::array processes{east.server.processId(), west.server.processId()};

        const Cli ana(u"ana"_s);
        const Cli ben(u"ben"_s);
        QVERIFY(ana.join(east.server.invite()) &&
                ben.join(east.server.invite({u"--host"_s, west.server.address()})));
        QVERIFY(ana.befriend(ben));
        std::deque<Stream> streams;
        for (const Branch* node : {&east, &west}) {
            const QString name = u"u%1"_s.arg(streams.size());
            streams.emplace_back(node->server.port(), node->member(name + u'a'), node->member(name + u'b'));
        }
        Chatter fromAna(ana, ben.name);
        Chatter fromBen(ben, ana.name);
        const auto progress = [&] {
            fromAna.keepWriting();
            fromBen.keepWriting();
            return std::vector<qsizetype>{fromAna.shown().size() / 10, fromBen.shown().size() / 10,
                                          streams[0].shown / 100, streams[1].shown / 100};
        };
        const auto allMoveOn = [&](const char* after) {
            QElapsedTimer waited;
            waited.start();
            const auto before = progress();
            const auto isAhead = [](qsizetype now, qsizetype then) { return now > then + 1; };
            const bool moved =
                QTest::qWaitFor([&] { return std::ranges::equal(progress(), before, isAhead); }, PatienceMs);
            qInfo() << waited.elapsed() << "ms until all had moved on after" << after;
            return moved;
        };
        QVERIFY(allMoveOn("the start"));

        primary.stop(SIGQUIT);
        SOON(!east.isReady() && !west.isReady());
        standby.promote();
        QVERIFY(allMoveOn("the standby's promotion"));

        // Whichever each node has chosen.
        RawClient typist = east.loggedIn(east.member(u"typist"_s));
        const Person reader = west.member(u"reader"_s);
        RawClient watcher = west.listening(reader);
        for (bench::NatsService& bus : buses) {
            bus.stop(SIGKILL);
            QVERIFY(allMoveOn("a NATS server's death"));
            // Only NATS carries a transient envelope across.
            watcher.ping();
            watcher.deliveries.clear();
            SOON((typist.send(reader.address(), "typing", {.listNumber = 1, .transient = true}),
                  typist.ping(), watcher.ping(), !watcher.deliveries.empty()));
            bus.start();
        }

        for (Stream& stream : streams) {
            stream.stopSending();
            SOON(stream.shown >= stream.stored);
            QVERIFY(!stream.skipped);
        }
        SOON(fromBen.shown().size() >= fromAna.written && fromAna.shown().size() >= fromBen.written);
        QCOMPARE(fromBen.shown(), fromAna.texts());
        QCOMPARE(fromAna.shown(), fromBen.texts());
        QVERIFY(east.isHealthy() && west.isHealthy());
        QCOMPARE((std::array{east.server.processId(), west.server.processId()}), processes);
        qInfo() << fromAna.written + fromBen.written << "messages of real clients, and"
                << streams[0].stored + streams[1].stored << "bare envelopes";
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::FailoverTest)
#include "failover_test.moc"
