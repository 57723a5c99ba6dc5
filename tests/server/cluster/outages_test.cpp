// Nodes, PostgreSQL and NATS fail, behind the HAProxy of docs/admins/cluster.md.

#include "server/storage/postgres/postgres_store.h"
#include "tests/client/voice/handset.h"
#include "tests/server/cluster/campus.h"
#include "tests/server/cluster/chatter.h"
#include "tests/server/cluster/stream.h"

namespace sotto::test {
namespace {

/// Runs the manual's configuration, with the addresses of these two nodes.
class Balancer : public bench::Service {
public:
    explicit Balancer(const Campus& campus) {
        QFile manual(QStringLiteral(SOTTO_SOURCE_DIR "/docs/admins/cluster.md"));
        bench::ensure(manual.open(QIODevice::ReadOnly), "the manual is missing");
        QString config =
            QString::fromUtf8(manual.readAll()).section("```haproxy\n"_L1, 1).section("```"_L1, 0, 0);
        const auto put = [&](const QString& example, const QString& real) {
            bench::ensure(config.count(example) == 1, "the manual's example has changed");
            config.replace(example, real);
        };
        put(u"bind :7468"_s, u"bind "_s + address());
        for (const auto& [host, node] :
             {std::pair(u"10.0.0.11"_s, &campus.east), {u"10.0.0.12"_s, &campus.west}})
            put(host + u":7468 check port 9468"_s,
                u"%1 check port %2"_s.arg(node->server.address()).arg(node->metricsPort));
        bench::ensure(config.count("    server "_L1) == 2 && config.count("bind "_L1) == 1,
                      "the manual has another address");
        writeFile(u"haproxy.cfg"_s, config.toUtf8());
        start();
    }

    void start() {
        launch(u"haproxy"_s, {u"-db"_s, u"-V"_s, u"-f"_s, u"haproxy.cfg"_s}, "as the polling mechanism");
    }

    QString address() const { return u"127.0.0.1:%1"_s.arg(port()); }
};

} // namespace

class OutagesTest : public QObject {
    Q_OBJECT

    Services m_services;
    Campus m_campus{m_services};
    Balancer m_balancer{m_campus};
    Cli m_ana{u"ana"_s};
    Cli m_ben{u"ben"_s};

    bool signalNats(int number) const {
        return ::kill(static_cast<pid_t>(m_services.nats.processId()), number) == 0;
    }

    bool isWhole() const {
        return std::ranges::all_of(std::array{&m_campus.east, &m_campus.west}, [](const Branch* node) {
            return node->isHealthy() && node->metric("sotto_nats_connected") == 1;
        });
    }

private Q_SLOTS:
    void initTestCase() {
        std::ignore = std::signal(SIGPIPE, SIG_IGN);
        for (const Cli* member : {&m_ana, &m_ben})
            QVERIFY(member->join(m_campus.east.server.invite({u"--host"_s, m_balancer.address()})));
        QVERIFY(m_ana.befriend(m_ben));
    }

    void init() { SOON(isWhole()); }

    void aCallRecoversWhenItsNodeDies() {
        Handset ana(m_ana, AnaHz);
        Handset ben(m_ben, BenHz);
        QVERIFY(ana.join(u"ben"_s));
        SOON(ben.rings());
        QVERIFY(ben.join(u"ana"_s));
        QVERIFY(ana.hears(BenHz) && ben.hears(AnaHz));
        QCOMPARE(m_campus.east.metric("sotto_call_seats"), 1);
        QCOMPARE(m_campus.west.metric("sotto_call_seats"), 1);
        QVERIFY(!ana.status.overUdp);
        ana.turnCameraOn();
        ben.turnCameraOn();
        QVERIFY(ana.sees(u"ben"_s, BenHz) && ben.sees(u"ana"_s, AnaHz));

        QElapsedTimer silence;
        silence.start();
        m_campus.east.server.kill();
        SOON(m_campus.west.metric("sotto_call_seats") == 2);
        QVERIFY(ana.hears(BenHz) && ben.hears(AnaHz));
        qInfo() << "both had heard each other again after" << silence.elapsed() << "ms";
        QVERIFY(ana.sees(u"ben"_s, BenHz) && ben.sees(u"ana"_s, AnaHz));
        QVERIFY(!ana.end && !ben.end);
        QVERIFY(m_campus.east.server.start());
    }

    void underLoadEveryStoredMessageIsShownOnceAndInOrder() {
        const Cli cy(u"cyra"_s);
        const Cli dan(u"daniel"_s);
        for (const Cli* member : {&cy, &dan})
            QVERIFY(member->join(m_campus.east.server.invite({u"--host"_s, m_balancer.address()})));
        QVERIFY(cy.befriend(dan));
        const QString room = cy.run({u"room"_s, u"create"_s, u"Desk"_s, dan.name}).values(u"id"_s).value(0);
        QVERIFY(dan.succeeds({u"receive"_s}));
        Chatter inRoom(cy, room);
        Chatter alsoInRoom(dan, room);
        Branch& east = m_campus.east;
        Branch& west = m_campus.west;
        std::deque<Stream> streams;
        for (const QString& name : {u"x"_s, u"y"_s, u"z"_s})
            streams.emplace_back(m_balancer.port(), east.member(name + u'1'), east.member(name + u'2'));
        Chatter ana(m_ana, m_ben.name);
        Chatter ben(m_ben, m_ana.name);
        const auto progress = [&] {
            for (Chatter* chatter : {&ana, &ben, &inRoom, &alsoInRoom})
                chatter->keepWriting();
            return std::vector<qsizetype>{ana.shown().size() / 10, ben.shown().size() / 10,
                                          inRoom.shown().size(),   alsoInRoom.shown().size(),
                                          streams[0].shown / 200,  streams[1].shown / 200,
                                          streams[2].shown / 200};
        };
        const auto allMoveOn = [&] {
            const auto before = progress();
            const auto isAhead = [](qsizetype now, qsizetype then) { return now > then + 1; };
            return QTest::qWaitFor([&] { return std::ranges::equal(progress(), before, isAhead); },
                                   PatienceMs);
        };

        QVERIFY(allMoveOn());
        for (Branch* node : {&west, &east}) {
            QCOMPARE_GT(node->metric("sotto_connections"), 0);
            node->server.kill();
            QVERIFY2(allMoveOn(), "without a node");
            QVERIFY(node->server.start());
        }
        // Those who are cut off now spread over both nodes again.
        m_balancer.stop(SIGKILL);
        m_balancer.start();
        QVERIFY2(allMoveOn(), "after the balancer's restart");
        QVERIFY(east.metric("sotto_connections") > 0 && west.metric("sotto_connections") > 0);

        for (const int signal : {SIGINT, SIGQUIT}) {
            m_services.postgres.stop(signal);
            SOON(!east.isHealthy() && !west.isHealthy());
            m_services.postgres.start();
            QVERIFY2(allMoveOn(), "after PostgreSQL's restart");
            SOON(isWhole());
        }

        m_services.nats.stop(SIGKILL);
        SOON(east.metric("sotto_nats_connected") == 0 && west.metric("sotto_nats_connected") == 0);
        QVERIFY2(allMoveOn(), "without NATS");
        QVERIFY(east.isReady() && west.isReady());
        m_services.nats.start();
        SOON(isWhole());
        QVERIFY2(allMoveOn(), "with NATS again");

        int total = 0;
        for (Stream& stream : streams) {
            stream.stopSending();
            SOON(stream.shown >= stream.stored);
            QVERIFY(!stream.skipped);
            total += stream.stored;
        }
        SOON(ben.shown().size() >= ana.written && ana.shown().size() >= ben.written);
        QCOMPARE(ben.shown(), ana.texts());
        QCOMPARE(ana.shown(), ben.texts());
        SOON(inRoom.shown().size() >= alsoInRoom.written && alsoInRoom.shown().size() >= inRoom.written);
        QCOMPARE(inRoom.shown(), alsoInRoom.texts());
        QCOMPARE(alsoInRoom.shown(), inRoom.texts());
        SOON(east.status().value("envelopes"_L1) == 0);
        QCOMPARE(
            m_services.postgres.run(m_campus.database, u"SELECT count(*) FROM shares WHERE bytes <> 0"_s),
            "0");
        const QByteArray logs = east.server.log() + west.server.log();
        QVERIFY(logs.contains("Cannot reach PostgreSQL") && logs.contains("NATS is back") &&
                !logs.contains("s3cret"));
        qInfo() << ana.written + ben.written << "messages of real clients, and" << total << "bare envelopes";
    }

    void lostNoticesStrandNothing() {
        const Branch& east = m_campus.east;
        const Branch& west = m_campus.west;
        Person cy = east.member(u"cy"_s);
        const Person gone = east.member(u"gone"_s);
        RawClient recipient = west.listening(cy);
        RawClient removed = west.listening(gone);
        RawClient far = west.loggedIn(cy);
        RawClient sender = east.loggedIn(east.member(u"dee"_s));
        QVERIFY(signalNats(SIGSTOP));
        const auto thaw = qScopeGuard([this] { signalNats(SIGCONT); });

        QElapsedTimer delay;
        delay.start();
        QCOMPARE(post(sender, cy, "unannounced"), SendStatus::Stored);
        QCOMPARE(recipient.nextDelivery().content(), "unannounced");
        qInfo() << "a message without a notice took" << delay.elapsed() << "ms";
        QCOMPARE_LT(delay.elapsed(), 5000);

        // The other node knows these at once, because it asks the database.
        Person newcomer = newPerson(u"newcomer"_s);
        protocol::InviteLink invite = east.invite();
        invite.server.port = east.server.port();
        QCOMPARE(newcomer.join(invite), QString());
        far.require(op::Info, {{u"account"_s, newcomer.address().account.toHex()}});
        const Person outdated = newcomer;
        RawClient primary = east.loggedIn(newcomer);
        const Person laptop = newcomer.linkDevice(testForge());
        primary.require(op::PublishDevices, {{u"device_list"_s, protocol::toBase64(newcomer.list.encoded)}});
        QCOMPARE(post(far, outdated, "would miss the laptop"), SendStatus::StaleDeviceList);
        QCOMPARE(post(far, laptop, "reaches it"), SendStatus::Stored);
        QCOMPARE(east.server.admin({u"remove"_s, gone.name}).exitCode, 0);
        removed.send(cy.address(), "from beyond");
        QVERIFY(removed.awaitClose());

        RawClient moved = east.listening(cy);
        QVERIFY(recipient.awaitClose());
        QCOMPARE(moved.deliveries.size(), 1U);
    }

    void withoutItsDatabaseANodeMakesClientsWaitAndCanStillStop() {
        Branch leaving(m_campus.urls);
        const Person kit = m_campus.east.member(u"kit"_s);
        RawClient recipient = m_campus.west.listening(kit);
        RawClient sender = m_campus.east.loggedIn(kit);
        RawClient unlucky = leaving.loggedIn(kit);
        m_services.postgres.stop(SIGINT);
        SOON(!m_campus.east.isHealthy() && !leaving.isHealthy());
        for (RawClient* client : {&sender, &unlucky}) {
            client->send(kit.address(), "patient");
            client->ping();
        }
        QVERIFY(m_campus.east.server.admin({u"check"_s}).out.contains("Cannot reach PostgreSQL"));
        QCOMPARE(leaving.server.stop().exitCode, 0);
        QCOMPARE(unlucky.nextStatus(), SendStatus::ServerStorage);

        m_services.postgres.start();
        QCOMPARE(sender.nextStatus(), SendStatus::Stored);
        QCOMPARE(recipient.nextDelivery().content(), "patient");
    }

    void anEnvelopeThatCommitsLateIsStillDelivered() {
        const Person eve = m_campus.east.member(u"eve"_s);
        RawClient recipient = m_campus.west.listening(eve);
        RawClient sender = m_campus.east.loggedIn(eve);
        const auto slowNode = *server::PostgresStore::open(
            *server::PostgresAddress::parse(m_services.postgres.url(m_campus.database)));
        QVERIFY(slowNode->write([&] {
            const server::MailboxId mailbox =
                slowNode->accounts().find(eve.address().account)->devices[0].mailbox;
            QVERIFY(slowNode->mailboxes().append(mailbox, 999, "overtaken", SystemClock().now(), {100, 100}));
            QCOMPARE(post(sender, eve, "first"), SendStatus::Stored);
            QCOMPARE(recipient.nextDelivery().content(), "first");
        }));
        QCOMPARE(recipient.nextDelivery().envelope, "overtaken");
    }

    void presenceEndsWithANodeAndReturnsWithOneThatOnlyFroze() {
        Branch doomed(m_campus.urls);
        const Person fay = doomed.member(u"fay"_s);
        const Person gus = doomed.member(u"gus"_s);
        const RawClient first = doomed.listening(fay);
        RawClient second = m_campus.west.listening(gus);
        std::deque<RawClient> watchers;
        for (const Person* person : {&fay, &gus}) {
            RawClient& watcher = watchers.emplace_back(m_campus.east.loggedIn(fay));
            QCOMPARE(watcher.require(op::Watch, {{u"names"_s, QJsonArray{person->name}}})
                         .value("online"_L1)
                         .toArray()
                         .size(),
                     1);
        }
        doomed.server.kill();
        QVERIFY(m_campus.west.signal(SIGSTOP));
        const auto thaw = qScopeGuard([this] { m_campus.west.signal(SIGCONT); });
        while (nextPresence(watchers[0], fay)) {
        }
        while (nextPresence(watchers[1], gus)) {
        }

        QVERIFY(m_campus.west.signal(SIGCONT));
        QVERIFY(nextPresence(watchers[1], gus));
        QCOMPARE(post(watchers[0], gus, "welcome back"), SendStatus::Stored);
        QCOMPARE(second.nextDelivery().content(), "welcome back");
    }

    void aDatabaseThatGoesBackStopsTheNodeAndTellsItsClients() {
        bench::PostgresService& postgres = m_services.postgres;
        const QString name = postgres.createDatabase();
        Branch node(m_services.urls(name));
        const Person hal = node.member(u"hal"_s);
        node.server.stop();
        postgres.run(u"postgres"_s, u"CREATE DATABASE earlier TEMPLATE "_s + name);
        QVERIFY(node.server.start());
        RawClient client = node.loggedIn(hal);
        QCOMPARE(post(client, hal, "forgotten"), SendStatus::Stored);
        postgres.run(u"postgres"_s, u"DROP DATABASE %1 WITH (FORCE)"_s.arg(name));
        postgres.run(u"postgres"_s, u"ALTER DATABASE earlier RENAME TO "_s + name);

        QVERIFY(client.awaitClose());
        SOON(node.server.log().contains("gone back to older data"));
        QVERIFY(node.server.start());
        QVERIFY(RawClient(node.server.port(), hal.credential())
                    .logIn({{u"mark"_s, client.mark.toHex()}})
                    .wentBack);
    }

    /// The chosen commits reach the disk and then wait for a standby that never comes, until they are cut
    /// off.
    void aCommitWhoseAnswerIsLostDoesNoHarm() {
        bench::PostgresService& postgres = m_services.postgres;
        const auto sql = [&](const QString& statement) { return postgres.run(m_campus.database, statement); };
        const auto cutOffACommit = [&] {
            return sql(u"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"_s) ==
                   "t";
        };
        const Person ida = m_campus.east.member(u"ida"_s);
        const protocol::InviteLink invite = m_campus.east.invite();
        sql(u"ALTER SYSTEM SET synchronous_commit = local"_s);
        sql(u"ALTER SYSTEM SET synchronous_standby_names = absent"_s);
        postgres.stop(SIGINT);
        postgres.start();
        sql(u"CREATE FUNCTION hang() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN SET LOCAL synchronous_commit "
            u"= on; RETURN NULL; END';"
            "CREATE TRIGGER hang AFTER INSERT ON envelopes EXECUTE FUNCTION hang();"
            "CREATE TRIGGER hang AFTER INSERT ON accounts EXECUTE FUNCTION hang()"_s);
        SOON(isWhole());
        RawClient recipient = m_campus.west.listening(ida);
        RawClient sender = m_campus.east.loggedIn(ida);
        RawClient stranger = m_campus.east.greeted();
        Person jo = newPerson(u"jo"_s);

        // Not with QTRY, which asks once more after it has succeeded.
        sender.send(ida.address(), "one");
        sender.tls.flush();
        QVERIFY(QTest::qWaitFor(cutOffACommit, PatienceMs));
        QCOMPARE(sender.nextStatus(), SendStatus::ServerStorage);
        QCOMPARE(recipient.nextDelivery().content(), "one");
        const QString join = stranger.request(op::Join, jo.joinRequest(invite).toJson());
        stranger.tls.flush();
        QVERIFY(QTest::qWaitFor(cutOffACommit, PatienceMs));
        QCOMPARE(errorOf(stranger.awaitReply(join)), u"storage"_s);
        sql(u"DROP FUNCTION hang CASCADE"_s);

        sender.require(op::Info, {{u"name"_s, jo.name}});
        QCOMPARE(jo.join(invite), QString());
        QCOMPARE(post(sender, ida, "two"), SendStatus::Skipped);
        QCOMPARE(post(sender, ida, "one", true), SendStatus::Stored);
        QCOMPARE(post(sender, ida, "two"), SendStatus::Stored);
        QCOMPARE(m_campus.east.drain(ida), (QByteArrayList{"one", "one", "two"}));
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::OutagesTest)
#include "outages_test.moc"
