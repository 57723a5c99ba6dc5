#include "tests/e2e/newsroom.h"
#include "tests/support/tcp_proxy.h"
#include "tests/support/tunnel_proxy.h"

#include <QTemporaryFile>

using namespace sotto;
using namespace sotto::test;

class ProxyTest : public QObject, Newsroom {
    Q_OBJECT

    const QString m_onion = QString(56, u'a') + u".onion"_s;

private Q_SLOTS:
    void initTestCase() {
        for (Cli* member : {&ana, &ben})
            member->environment.remove(u"no_proxy"_s);
        QVERIFY(open() && ana.befriend(ben) && save());
    }

    void init() { QVERIFY(restore()); }

    void aChosenProxyCarriesEverythingToAnOnionAddress_data() {
        QTest::addColumn<QString>("scheme");
        QTest::newRow("SOCKS5") << u"socks5"_s;
        QTest::newRow("HTTP") << u"http"_s;
    }

    void aChosenProxyCarriesEverythingToAnOnionAddress() {
        QFETCH(const QString, scheme);
        TunnelProxy proxy;
        const Cli source(u"source"_s);
        const QString link = server.invite({u"--host"_s, u"%1:%2"_s.arg(m_onion).arg(server.port())});
        QVERIFY(source.run({u"join"_s, link, u"--name"_s, source.name}).failedWith(1, u"only through Tor"_s));
        QCOMPARE(source.run({u"proxy"_s, proxy.url(scheme)}).values(u"proxy"_s),
                 QStringList{proxy.url(scheme)});
        QVERIFY(source.join(link) && source.befriend(ana));

        QTemporaryFile document;
        QVERIFY(document.open() && document.write(QByteArray(200'000, 'x')) > 0 && document.flush());
        QVERIFY(source.succeeds({u"send-file"_s, ana.name, document.fileName()}));
        const auto answer = ana.start(words("call source --seconds 1"));
        QCOMPARE(source.run(words("call ana --seconds 1")).values(u"transport"_s).last(), u"tls"_s);
        QCOMPARE(answer->finish().values(u"transport"_s).last(), u"udp"_s);
        QCOMPARE(proxy.hosts, QStringList{m_onion});
    }

    void nothingGoesAroundAProxyThatIsDownOrUnusable() {
        const TcpProxy direct(server.port());
        QVERIFY(ana.succeeds({u"server"_s, direct.address()}));
        const int before = direct.connectionCount();
        TunnelProxy proxy;
        proxy.stop();
        QVERIFY(ana.succeeds({u"proxy"_s, proxy.url(u"socks5"_s)}));
        QVERIFY(ana.run(words("--timeout 1 send ben waiting")).failedWith(75, u"The proxy at"_s));

        QVERIFY(ana.run(words("proxy socks4://127.0.0.1:9")).failedWith(1, u"cannot be used"_s));
        QFile setting(ana.profilePath() + "/proxy"_L1);
        QVERIFY(setting.resize(0));
        QVERIFY(ana.run(words("users")).failedWith(1, u"cannot be used"_s));
        QCOMPARE(direct.connectionCount(), before);

        QVERIFY(ana.succeeds(words("proxy none")) && ana.succeeds(words("users")));
        QCOMPARE(ben.receive(), words("waiting"));
    }

    void aPasswordIsNotPrinted() {
        QCOMPARE(ana.run(words("proxy http://ana:s3cret@127.0.0.1:9")).values(u"proxy"_s),
                 words("http://ana@127.0.0.1:9"));
        QCOMPARE(QFile::permissions(ana.profilePath() + "/proxy"_L1) & (QFile::ReadGroup | QFile::ReadOther),
                 0);
    }

    void theSystemsProxyIsUsedByTheClientAndByCheck() {
        TunnelProxy proxy;
        Cli& user = ana;
        const auto forget = qScopeGuard([&user] { user.environment.remove(u"ALL_PROXY"_s); });
        user.environment.insert(u"ALL_PROXY"_s, proxy.url(u"socks5h"_s));
        QVERIFY(user.send(ben, u"through it"_s));
        QCOMPARE(std::exchange(proxy.hosts, {}).size(), 1);
        const Outcome check =
            Program(u"sotto-server"_s, {u"check"_s, u"--data"_s, server.dataPath()}, user.environment)
                .finish();
        QVERIFY(check.out.contains("this server answers there"));
        QCOMPARE(std::exchange(proxy.hosts, {}).size(), 1);

        user.environment.insert(u"ALL_PROXY"_s, u"socks4://127.0.0.1:9"_s);
        QVERIFY(user.run(words("users"))
                    .failedWith(1, OnWindows ? u"The proxy in all_proxy"_s : u"The proxy in ALL_PROXY"_s));
        user.environment.insert(u"no_proxy"_s, u"example.org, 127.0.0.0/8"_s);
        QVERIFY(user.succeeds(words("users")));
        user.environment.remove(u"no_proxy"_s);
    }
};

QTEST_GUILESS_MAIN(ProxyTest)
#include "proxy_test.moc"
