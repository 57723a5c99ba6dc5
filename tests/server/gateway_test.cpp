#include "server/net/endpoint.h"
#include "server/net/gateway.h"
#include "server/storage/sqlite_store.h"
#include "tests/server/support/office.h"

#include <QTest>

#include <sys/resource.h>

#include <future>

namespace sotto::server {

/// The gateway and the router in this process, on a clock that the test sets, and with no storage thread.
class GatewayTest : public QObject, BatchRunner {
    Q_OBJECT

    QTemporaryDir m_folder;
    std::unique_ptr<SqliteStore> m_store = *SqliteStore::open(m_folder.filePath(u"server.db"_s));
    SystemClock m_clock;
    Router m_router{test::testCrypto(), m_clock, *this, {}, *Snapshot::load(*m_store)};
    Poller m_poller{[this] { m_gateway->settle(); }};
    std::unique_ptr<Gateway> m_gateway;
    quint16 m_port = 0;

    void start(Batch& batch, std::function<void()> ran) override {
        batch.run(*m_store);
        QTimer::singleShot(0, this, [this, ran = std::move(ran)] {
            ran();
            m_poller.wake();
        });
    }

    /// Runs a client's blocking steps while the server's event loop turns.
    template <typename Steps>
    static auto aside(const Steps& steps) {
        auto result = std::async(std::launch::async, steps);
        while (result.wait_for(0s) != std::future_status::ready)
            QCoreApplication::processEvents();
        return result.get();
    }

    std::size_t connectionsAt(SteadyTime now) {
        m_gateway->tick(now);
        m_gateway->settle();
        return m_gateway->connectionCount();
    }

private Q_SLOTS:
    void init() {
        ListeningSocket socket = ListeningSocket::open({QHostAddress::LocalHost}).value_or(ListeningSocket());
        m_port = socket.endpoint.port;
        m_gateway =
            std::make_unique<Gateway>(m_poller, m_router, *TlsContext::create(m_router.node().authority),
                                      std::move(socket.descriptor), 10'000);
    }

    void closesWhatIsSlowToLogInOrFallsSilent() {
        const protocol::InviteLink link{{u"127.0.0.1"_s, m_port}, m_router.node().authorityHash};
        QVERIFY(m_store->write(
            [&] { m_store->invites().add(test::testCrypto().sha256({link.token}), 1, WallTime::max()); }));
        test::Person ana = test::newPerson(u"ana"_s);
        QCOMPARE(aside([&] { return ana.join(link); }), QString());

        const Descriptor silent = bench::connectToLoopback(m_port);
        auto stranger = aside([&] { return test::RawClient(m_port); });
        auto member = aside([&] { return test::RawClient(m_port, ana.credential()); });
        aside([&] { return member.logIn(); });
        QCOMPARE(connectionsAt(LoginDeadline), 3U);
        aside([&] {
            stranger.hello();
            member.ping();
        });
        QCOMPARE(connectionsAt(LoginDeadline + 5s), 1U);
        QCOMPARE(connectionsAt(LoginDeadline + protocol::ServerSilenceLimit), 1U);
        QCOMPARE(connectionsAt(LoginDeadline + protocol::ServerSilenceLimit + 5s), 0U);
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
