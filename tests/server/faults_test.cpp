#include "profiling/relay/process_meter.h"
#include "server/routing/limits.h"
#include "server/storage/sqlite/sqlite_store.h"
#include "tests/server/support/office.h"

#include <QRandomGenerator>
#include <QTest>

#include <poll.h>
#include <sys/resource.h>

#include <future>

namespace sotto::test {

namespace op = protocol::op;

class FaultsTest : public QObject {
    Q_OBJECT

    static bool limit(const Office& office, decltype(RLIMIT_NOFILE) resource, rlim_t value) {
        const auto process = static_cast<pid_t>(office.server.processId());
        rlimit limits{};
        ::prlimit(process, resource, nullptr, &limits);
        limits.rlim_cur = std::min(value, limits.rlim_max);
        return ::prlimit(process, resource, &limits, nullptr) == 0;
    }

    static std::vector<server::Descriptor> silentSockets(const Office& office, int count) {
        std::vector<server::Descriptor> sockets;
        sockets.reserve(count);
        for (int index = 0; index < count; ++index)
            sockets.push_back(bench::connectToLoopback(office.server.port()));
        return sockets;
    }

    /// Sends until the server refuses. Gives how many it stored.
    static int fill(RawClient& sender, const Person& to) {
        for (int stored = 0; stored < 1000; ++stored) {
            if (const SendStatus status = post(sender, to, QByteArray(50'000, 'x'));
                status != SendStatus::Stored)
                return status == SendStatus::ServerStorage ? stored : -1;
        }
        return -1;
    }

    /// Reads what the server wrote before it ended.
    static int storedAtTheEnd(RawClient& sender) {
        sender.awaitClose();
        return static_cast<int>(
            std::ranges::count(sender.answers, SendStatus::Stored, &protocol::StoredFrame::Answer::status));
    }

private Q_SLOTS:
    /// SOTTO_KILL_ROUNDS asks for a longer run.
    void killingTheServerLosesNothingAcknowledged() {
        constexpr int Burst = 4000;
        Office office;
        const Person ben = office.member(u"ben"_s);
        const std::array senders{office.member(u"ana"_s), office.member(u"cy"_s), office.member(u"dee"_s)};
        const int rounds = std::max(qEnvironmentVariableIntValue("SOTTO_KILL_ROUNDS"), 10);
        int cutShort = 0;
        qint64 acknowledged = 0;
        for (int round = 0; round < rounds; ++round) {
            std::deque<RawClient> clients;
            for (const Person& sender : senders) {
                RawClient& client = clients.emplace_back(office.loggedIn(sender));
                for (int number = 0; number < Burst; ++number)
                    client.send(ben.address(), sender.name.toLatin1() + ' ' + QByteArray::number(number));
            }
            for (RawClient& client : clients)
                client.tls.flush();
            const std::size_t moment = QRandomGenerator::global()->bounded(1, Burst / 2);
            clients.back().waitUntil([&] { return clients.back().answers.size() >= moment; });
            office.server.kill();
            QVERIFY(office.server.start());

            QHash<QByteArray, int> arrived;
            for (const QByteArray& content : office.drain(ben)) {
                const QByteArrayList words = content.split(' ');
                const int expected = arrived[words.front()]++;
                QCOMPARE(words.back().toInt(), expected);
            }
            for (std::size_t index = 0; index < senders.size(); ++index) {
                const int stored = storedAtTheEnd(clients[index]);
                QCOMPARE_GE(arrived[senders.at(index).name.toLatin1()], stored);
                const QJsonObject mark{{u"mark"_s, clients[index].mark.toHex()}};
                QVERIFY(
                    !RawClient(office.server.port(), senders.at(index).credential()).logIn(mark).wentBack);
                cutShort += stored < Burst ? 1 : 0;
                acknowledged += stored;
            }
        }
        QVERIFY(cutShort > 0);
        qInfo() << rounds << "rounds," << acknowledged << "acknowledged," << cutShort << "streams cut short";
    }

    void sigtermAnswersAllThatItStores() {
        Office office;
        const Person ana = office.member(u"ana"_s);
        RawClient sender = office.loggedIn(ana);
        for (int number = 0; number < 20'000; ++number)
            sender.send(sender.address, QByteArray::number(number));
        sender.waitUntil([&] { return !sender.answers.empty(); });
        QCOMPARE(office.server.stop().exitCode, 0);
        QCOMPARE(office.status().value("envelopes"_L1).toInt(), storedAtTheEnd(sender));
        QCOMPARE(QDir(office.server.dataPath()).entryList(QDir::Files | QDir::System),
                 (QStringList{u"server.db"_s, u"server.id"_s}));
    }

    void aFullDatabaseRefusesUntilMailIsFetched() {
        Office office("max_database_size = 1M\n", {u"--metrics"_s, u"127.0.0.1:0"_s});
        const QString metrics = office.status().value("metrics"_L1).toString();
        const Person ben = office.member(u"ben"_s);
        RawClient sender = office.loggedIn(office.member(u"ana"_s));
        const int stored = fill(sender, ben);
        QCOMPARE_GT(stored, 10);
        QVERIFY(httpGet(metrics, "/healthz").startsWith("HTTP/1.1 503"));
        QTRY_VERIFY_WITH_TIMEOUT(office.server.log().contains("no room left"), PatienceMs);
        QCOMPARE(post(sender, ben, "would fit, but would overtake"), SendStatus::Skipped);
        QVERIFY(office.server.admin({u"check"_s}).out.contains("cannot store messages"));

        QCOMPARE(office.drain(ben).size(), stored);
        QCOMPARE(post(sender, ben, QByteArray(50'000, 'x'), true), SendStatus::Stored);
        QVERIFY(httpGet(metrics, "/healthz").startsWith("HTTP/1.1 200"));
    }

    void stepsNeedNoRoomInAFullDatabase() {
        Office office("max_database_size = 1M\n");
        const Person ben = office.member(u"ben"_s);
        RawClient client = office.loggedIn(ben);
        QCOMPARE_GT(fill(client, ben), 10);
        while (post(client, ben, QByteArray(3000, 'x'), true) == SendStatus::Stored) {
        }
        client.request(op::Step, {{u"number"_s, qint64{1} << 50}});
        client.require(op::Sync);
        office.server.kill();
        QVERIFY(office.server.start());
        QCOMPARE(RawClient(office.server.port(), ben.credential()).logIn().step, qint64{1} << 50);
    }

    void aStepThatTheDiskRefusedIsStoredWithTheNextAck() {
        Office office;
        const Person ben = office.member(u"ben"_s);
        RawClient client = office.listening(ben);
        QCOMPARE(post(client, ben, "note"), SendStatus::Stored);
        QVERIFY(limit(office, RLIMIT_FSIZE, 1));
        client.request(op::Step, {{u"number"_s, 9}});
        QCOMPARE(errorOf(client.ask(op::Sync)), u"storage"_s);
        QVERIFY(limit(office, RLIMIT_FSIZE, RLIM_INFINITY));
        client.acknowledge(client.nextDelivery().handle);
        client.require(op::Sync);
        office.server.kill();
        QVERIFY(office.server.start());
        QCOMPARE(RawClient(office.server.port(), ben.credential()).logIn().step, 9);
    }

    void anAckThatTheDiskRefusedFreesItsRoomLater() {
        const Office office;
        const Person ben = office.member(u"ben"_s);
        RawClient client = office.listening(ben);
        QCOMPARE(post(client, ben, "note"), SendStatus::Stored);
        QVERIFY(limit(office, RLIMIT_FSIZE, 1));
        client.acknowledge(client.nextDelivery().handle);
        QCOMPARE(errorOf(client.ask(op::Sync)), u"storage"_s);
        QVERIFY(limit(office, RLIMIT_FSIZE, RLIM_INFINITY));
        QTRY_COMPARE(office.status().value("envelopes"_L1).toInt(-1), 0);
    }

    void aDiskThatTakesNoWriteStillServesReaders() {
        const Office office("mailbox_share = 1M\n");
        const Person ben = office.member(u"ben"_s);
        RawClient sender = office.loggedIn(office.member(u"ana"_s));
        const auto link = office.invite();
        QCOMPARE(post(sender, ben, "before"), SendStatus::Stored);
        QVERIFY(limit(office, RLIMIT_FSIZE, 1));
        // More than the share: what was rolled back must not count against it.
        const QByteArray large(400'000, 'x');
        for (int attempt = 0; attempt < 4; ++attempt)
            QCOMPARE(post(sender, ben, large, true), SendStatus::ServerStorage);
        Person cy = newPerson(u"cy"_s);
        QCOMPARE(cy.join(link), u"storage"_s);
        RawClient reader = office.listening(ben);
        reader.acknowledge(reader.nextDelivery().handle);
        QCOMPARE(errorOf(reader.ask(op::Sync)), u"storage"_s);
        QCOMPARE(office.mailOf(ben), QByteArrayList{"before"});

        QVERIFY(limit(office, RLIMIT_FSIZE, RLIM_INFINITY));
        QCOMPARE(post(sender, ben, large, true), SendStatus::Stored);
        QCOMPARE(cy.join(link), QString());
    }

    void aStalledDiskHoldsUpNeitherPingsNorLoginsNorMemory() {
        const Office office;
        const Person ben = office.member(u"ben"_s);
        RawClient sender = office.loggedIn(office.member(u"ana"_s));
        RawClient bot = office.loggedIn(office.member(u"bot"_s));
        const Person idle = office.member(u"idle"_s);
        const double before = bench::residentKib(office.server.processId());
        const auto store = server::SqliteStore::open(office.dataFile(u"server.db"_s));
        QVERIFY(store);
        QVERIFY((*store)->write([&] {
            sender.send(ben.address(), "waits");
            sender.ping();
            for (int number = 0; number < 200; ++number)
                bot.send(ben.address(), QByteArray(200'000, 'x'));
            // The server stops reading from the bot, and says that it is still there.
            while (bot.tls.input.isEmpty())
                QVERIFY(bot.tls.exchange(QDeadlineTimer(PatienceMs)));
            QCOMPARE(bot.tls.input, protocol::encodeFrame(protocol::FrameType::Pong));
            QVERIFY(bot.tls.unsentBytes() > 0);
            QCOMPARE_LT(bench::residentKib(office.server.processId()) - before, 10'000);
            office.listening(idle).require(op::Users);
            sender.ping();
            QVERIFY(sender.answers.empty());
        }));
        QCOMPARE(sender.nextStatus(), SendStatus::Stored);
        for (int number = 0; number < 200; ++number)
            QCOMPARE(bot.nextStatus(), SendStatus::Stored);
    }

    void aReaderThatStopsReadingCostsOthersNothing() {
        const Office office;
        const Person ben = office.member(u"ben"_s);
        RawClient sender = office.listening(office.member(u"ana"_s));
        RawClient deaf = office.listening(ben);
        const double before = bench::residentKib(office.server.processId());
        for (int number = 0; number < 50'000; ++number)
            deaf.request(op::Info, {{u"name"_s, u"ana"_s}});
        const QByteArray large(400'000, 'x');
        for (std::uint64_t number = 1; number <= 100; ++number) {
            deaf.acknowledge(number);
            deaf.tls.flush();
            sender.send(ben.address(), large, {.listNumber = 1, .transient = true});
            QCOMPARE(post(sender, ben, large), SendStatus::Stored);
        }
        // Unchecked, the replies and the envelopes of each kind would each take 40 MB or more.
        QCOMPARE_LT(bench::residentKib(office.server.processId()) - before, 25'000);
        QCOMPARE(deaf.awaitReply(u"50000"_s).value("name"_L1).toString(), u"ana"_s);
    }

    void silentSocketsGiveWayToRealClients() {
        rlimit own{};
        ::getrlimit(RLIMIT_NOFILE, &own);
        own.rlim_cur = own.rlim_max;
        if (::setrlimit(RLIMIT_NOFILE, &own) != 0 || own.rlim_max < 4000)
            QSKIP("needs 4,000 open files");
        const Office office("max_connections = 1000\n");
        const Person ana = office.member(u"ana"_s);
        RawClient early = office.listening(ana);
        const auto sockets = silentSockets(office, 3000);
        RawClient late = office.loggedIn(office.member(u"ben"_s));
        QCOMPARE(post(late, ana, "through the crowd"), SendStatus::Stored);
        QCOMPARE(early.nextDelivery().content(), "through the crowd");
        QCOMPARE_LE(office.status().value("connections"_L1).toInt(), 1000);
        pollfd oldest{sockets.front().get(), POLLIN, 0};
        QCOMPARE(::poll(&oldest, 1, 0), 1);
    }

    void runningOutOfDescriptorsStopsNobody() {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("UBSan needs two descriptors of its own to check a virtual call.");
#endif
        const Office office;
        const Person ana = office.member(u"ana"_s);
        RawClient early = office.listening(ana);
        QVERIFY(limit(office, RLIMIT_NOFILE, 64));
        const auto sockets = silentSockets(office, 300);
        RawClient late = office.loggedIn(ana);
        QCOMPARE(post(late, ana, "still here"), SendStatus::Stored);
        QCOMPARE(early.nextDelivery().content(), "still here");
    }

    void aServerFullOfMembersLetsTheNextInWhenOneLeaves() {
        Office office("max_connections = 2\n");
        const Person ana = office.member(u"ana"_s);
        RawClient staying = office.loggedIn(ana);
        std::optional<RawClient> leaving = office.loggedIn(ana);
        auto waiting = std::async(std::launch::async, [&] { return office.loggedIn(ana); });
        QTRY_VERIFY_WITH_TIMEOUT(office.server.log().contains("new ones wait"), PatienceMs);
        staying.ping();
        leaving.reset();
        QCOMPARE(waiting.get().address, ana.address());
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::FaultsTest)
#include "faults_test.moc"
