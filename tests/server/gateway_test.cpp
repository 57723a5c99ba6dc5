#include "server/net/endpoint.h"
#include "server/net/gateway.h"
#include "server/setup/data_folder.h"
#include "tests/server/support/office.h"

#include <QTest>
#include <QTimer>

#include <sys/resource.h>

#include <future>

namespace sotto::server {

/// Does the work at once, and reports it from the event loop.
template <typename State>
class InlineRunner final : public Runner<State> {
public:
    InlineRunner(State& state, const Poller& poller) : m_state(state), m_poller(poller) {}

    void post(std::function<void(State&)> work, std::function<void()> done) override {
        work(m_state);
        QTimer::singleShot(0, &m_context, [this, done = std::move(done)] {
            done();
            m_poller.wake();
        });
    }

private:
    State& m_state;
    const Poller& m_poller;
    QObject m_context;
};

/// The gateway and the router in this process, on clocks that the test sets, and with no storage thread.
class GatewayTest : public QObject, Clock {
    Q_OBJECT

    QTemporaryDir m_folder;
    std::unique_ptr<SqliteStore> m_store = *SqliteStore::open(m_folder.filePath(u"server.db"_s));
    std::unique_ptr<FileStore> m_files = *DataFolder(m_folder.path()).openFiles();
    WallTime m_wallTime = SystemClock().now();
    Poller m_poller{[this] { m_gateway->settle(); }};
    InlineRunner<Store> m_storeRunner{*m_store, m_poller};
    InlineRunner<FileStore> m_fileRunner{*m_files, m_poller};
    Router m_router{test::testCrypto(), *this, m_storeRunner,
                    m_fileRunner,       {},    *Snapshot::load(*m_store, test::testCrypto())};
    std::unique_ptr<Gateway> m_gateway;
    quint16 m_port = 0;

    WallTime now() const override { return m_wallTime; }

    /// Runs a client's blocking steps while the server's event loop turns.
    template <typename Steps>
    static auto aside(const Steps& steps) {
        auto result = std::async(std::launch::async, steps);
        while (result.wait_for(0s) != std::future_status::ready)
            QCoreApplication::processEvents();
        return result.get();
    }

    test::RawClient newMember(const QString& name) {
        const protocol::InviteLink link{{u"127.0.0.1"_s, m_port},
                                        m_router.node().authorityHash,
                                        test::testCrypto().randomId<protocol::InviteToken>()};
        std::ignore = m_store->write(
            [&] { m_store->invites().add(test::testCrypto().sha256({link.token}), 1, WallTime::max()); });
        return aside([&] {
            test::Person person = test::newPerson(name);
            person.join(link);
            test::RawClient client(m_port, person.credential());
            client.logIn();
            return client;
        });
    }

    static QString errorFor(test::RawClient& client, QLatin1StringView op, const QJsonObject& fields) {
        return test::errorOf(aside([&] { return client.ask(op, fields); }));
    }

    std::size_t connectionsAt(SteadyTime now) {
        m_gateway->tick(now);
        m_gateway->settle();
        return m_gateway->connectionCount();
    }

private Q_SLOTS:
    void init() {
        ListeningSocket socket = ListeningSocket::bind({QHostAddress::LocalHost}).value_or(ListeningSocket());
        QVERIFY(socket.listen());
        m_port = socket.endpoint.port;
        m_gateway =
            std::make_unique<Gateway>(m_poller, m_router, *TlsContext::create(m_router.node().authority),
                                      std::move(socket.descriptor), 10'000);
    }

    void closesWhatIsSlowToLogInOrFallsSilent() {
        const Descriptor silent = bench::connectToLoopback(m_port);
        auto stranger = aside([&] { return test::RawClient(m_port); });
        auto member = newMember(u"ana"_s);
        QCOMPARE(connectionsAt(LoginDeadline), 3U);
        aside([&] {
            stranger.hello();
            member.ping();
        });
        QCOMPARE(connectionsAt(LoginDeadline + 5s), 1U);
        QCOMPARE(connectionsAt(LoginDeadline + protocol::ServerSilenceLimit), 1U);
        QCOMPARE(connectionsAt(LoginDeadline + protocol::ServerSilenceLimit + 5s), 0U);
    }

    void aLinkSlotLetsAStrangerWaitForAnHour() {
        using namespace protocol::op;
        auto primary = newMember(u"ben"_s);
        const QJsonObject slot{{u"link"_s, QString(32, u'a')}, {u"step"_s, 1}, {u"note"_s, u"AAAA"_s}};
        QCOMPARE(errorFor(primary, LinkOpen, slot), QString());
        auto newcomer = aside([&] { return test::RawClient(m_port); });
        aside([&] { newcomer.hello(); });
        m_wallTime += 59min;
        QCOMPARE(errorFor(newcomer, LinkPut, slot), QString());
        QCOMPARE(connectionsAt(LoginDeadline + 5s), 2U);
        m_wallTime += 59min;
        QCOMPARE(errorFor(newcomer, LinkGet, slot), QString());
        QCOMPARE(connectionsAt(protocol::ServerSilenceLimit + 10s), 1U);
        m_wallTime += 1min;
        QCOMPARE(errorFor(newcomer, LinkGet, slot), u"link_unknown"_s);
    }

    void filesExpireByTheirState() {
        using namespace protocol::op;
        auto owner = newMember(u"cy"_s);
        const protocol::FileId whole{{1}};
        const QJsonObject fields{
            {u"file"_s, whole.toHex()}, {u"size"_s, 0}, {u"first"_s, 0}, {u"count"_s, 1}};
        QCOMPARE(errorFor(owner, PutFile, {{u"file"_s, QString(32, u'b')}, {u"size"_s, 5}}), QString());
        QCOMPARE(errorFor(owner, PutFile, fields), QString());
        owner.tls.queue(protocol::ChunkFrame{whole, 0, QByteArray(16, 't')}.encode());
        QCOMPARE(errorFor(owner, SyncFile, fields), QString());

        SteadyTime elapsed{};
        const auto filesAfter = [&](std::chrono::hours wait) {
            m_wallTime += wait;
            m_router.tick(elapsed += wait);
            return QDir(m_folder.filePath(u"files"_s)).entryList(QDir::Files).size();
        };
        QCOMPARE(filesAfter(std::chrono::days(7)), 2);
        QCOMPARE(filesAfter(1h), 1);
        QCOMPARE(filesAfter(std::chrono::days(400)), 1);
        QCOMPARE(errorFor(owner, GetFile, fields), QString());
    }

    void boundsThoseWhoBeginAHandshakeAndStop() {
        rlimit own{};
        ::getrlimit(RLIMIT_NOFILE, &own);
        own.rlim_cur = own.rlim_max;
        if (::setrlimit(RLIMIT_NOFILE, &own) != 0 || own.rlim_max < 3 * MaxStrangers)
            QSKIP("needs 6,144 open files");
        std::vector<Descriptor> sockets;
        while (sockets.size() < MaxStrangers + 10) {
            sockets.push_back(bench::connectToLoopback(m_port));
            QCOMPARE(::write(sockets.back().get(), "\x16", 1), 1);
            QCoreApplication::processEvents();
        }
        QTRY_COMPARE_WITH_TIMEOUT(m_gateway->evictions(), 10, test::PatienceMs);
        aside([&] { test::RawClient(m_port).hello(); });
        QCOMPARE_LE(m_gateway->connectionCount(), MaxStrangers);
    }
};

} // namespace sotto::server

QTEST_GUILESS_MAIN(sotto::server::GatewayTest)
#include "gateway_test.moc"
