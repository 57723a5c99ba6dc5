// Whole calls through a real server: between sotto-cli processes, and between phones that the test can watch.

#include "client/core/api/connectivity.h"
#include "client/core/api/groups.h"
#include "tests/client/voice/handset.h"
#include "tests/client/voice/wav_bytes.h"
#include "tests/support/server_process.h"
#include "tests/support/tcp_proxy.h"
#include "tests/support/tunnel_proxy.h"

#include <QNetworkDatagram>
#include <QUdpSocket>

#define SOON(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, PatienceMs)

namespace sotto::test {

using core::CallOutcome;
using Reason = voice::CallEnd::Reason;

/// Stands between one client and the server like a home router: for TCP and for UDP, on one port.
class Nat {
public:
    explicit Nat(quint16 serverPort) : tcp(serverPort), m_serverPort(serverPort) {
        if (!m_inside.bind(QHostAddress::LocalHost, tcp.port()))
            qFatal("the UDP side of the proxy's port is taken");
        QObject::connect(&m_inside, &QUdpSocket::readyRead, &m_inside, [this] {
            while (m_inside.hasPendingDatagrams()) {
                const QNetworkDatagram datagram = m_inside.receiveDatagram();
                m_clientPort = static_cast<quint16>(datagram.senderPort());
                if (passesOut)
                    m_outside->writeDatagram(datagram.data(), QHostAddress::LocalHost, m_serverPort);
            }
        });
        changeAddress();
    }

    /// The server sees the client's datagrams come from another port, and the old one goes dead.
    void changeAddress() {
        auto socket = std::make_unique<QUdpSocket>();
        socket->bind(QHostAddress::LocalHost);
        m_outside = std::move(socket);
        QObject::connect(m_outside.get(), &QUdpSocket::readyRead, &m_inside, [this] {
            while (m_outside->hasPendingDatagrams()) {
                const QByteArray bytes = m_outside->receiveDatagram().data();
                if (passesIn && m_inside.writeDatagram(bytes, QHostAddress::LocalHost, m_clientPort) > 0)
                    ++passedIn;
            }
        });
        passedIn = 0;
    }

    TcpProxy tcp;
    bool passesOut = true;
    bool passesIn = true;
    /// Since the last change of address.
    int passedIn = 0;

private:
    quint16 m_serverPort;
    quint16 m_clientPort = 0;
    QUdpSocket m_inside;
    std::unique_ptr<QUdpSocket> m_outside;
};

class CallsTest : public QObject {
    Q_OBJECT

    ServerProcess m_server;
    Cli m_ana{u"ana"_s};
    Cli m_ben{u"ben"_s};
    Cli m_cy{u"cy"_s};
    QString m_desk;
    QTemporaryDir m_files;

    QString newGroup(const QString& kind = u"group"_s) const {
        return m_ana.run({kind, u"create"_s, u"Desk"_s, u"ben"_s, u"cy"_s}).values(u"id"_s).value(0);
    }

    QString recordingOf(const Cli& who) const { return m_files.filePath(who.name + "-heard.wav"_L1); }

    QStringList callLine(const Cli& who, const QString& to, int seconds, int hertz,
                         const WavFormat& format = {}) const {
        const QString input = m_files.filePath(who.name + ".wav"_L1);
        if (!writeFile(input,
                       wavBytes(tone(hertz, std::chrono::seconds(seconds), 8000, format.rate), format)))
            qFatal("cannot write a sound file");
        return {u"--timeout"_s, u"80"_s,
                u"call"_s,      to,
                u"--input"_s,   input,
                u"--output"_s,  recordingOf(who),
                u"--seconds"_s, QString::number(seconds)};
    }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(m_server.start());
        for (const Cli* member : {&m_ana, &m_ben, &m_cy})
            QVERIFY(member->join(m_server.invite()));
        QVERIFY(m_ana.befriend(m_ben) && m_ana.befriend(m_cy));
        m_desk = newGroup();
    }

    void threeWhoCallAtOnceEachRecordTheOtherTwo() {
        const std::array<std::tuple<const Cli*, int, WavFormat>, 3> people{{{&m_ana, AnaHz, {44'100, 2, 16}},
                                                                            {&m_ben, BenHz, {16'000, 1, 16}},
                                                                            {&m_cy, CyHz, {48'000, 1, 32}}}};
        // On a loaded machine two may be done before the third has started, and then they talk for longer.
        bool allHeard = false;
        for (int seconds = 3; !allHeard && seconds < 60; seconds *= 4) {
            std::vector<std::unique_ptr<Program>> calls;
            calls.reserve(people.size());
            for (const auto& [who, hertz, format] : people)
                calls.push_back(who->start(callLine(*who, m_desk, seconds, hertz, format)));
            allHeard =
                std::ranges::count(calls, 0, [](const auto& call) { return call->finish().exitCode; }) == 3;
            for (const auto& [who, hertz, format] :
                 allHeard ? std::span(people) : std::span(people).first(0)) {
                const Sound heard = bench::readSound(recordingOf(*who));
                QCOMPARE(QFileInfo(recordingOf(*who)).size(), 44 + seconds * voice::SampleRate * 2);
                // A frame that a loaded machine drops clicks at every pitch.
                QCOMPARE_LE(tenthsOf(hertz, heard), seconds);
                for (const int other : {AnaHz, BenHz, CyHz})
                    allHeard = allHeard && (other == hertz || tenthsOf(other, heard) >= 15);
            }
        }
        QVERIFY(allHeard);
    }

    void aCallRingsIsAnsweredCarriesChatAndEnds() {
        Handset ana(m_ana, AnaHz);
        Handset ben(m_ben, BenHz);
        QVERIFY(ana.join(u"ben"_s));
        SOON(ben.rings());
        QCOMPARE(ben.phone.openCalls().first().caller, u"ana"_s);
        SOON(ana.status.phase == voice::CallStatus::Phase::Calling);

        QVERIFY(ben.join(u"ana"_s));
        QVERIFY(!ben.rings() && ben.outcome(u"ana"_s) == CallOutcome::Answered);
        QVERIFY(ana.hears(BenHz) && ben.hears(AnaHz));
        QVERIFY(!ana.justHeard(AnaHz));
        SOON(ana.status.overUdp && ana.status.speaking && ana.status.others.value(0).speaking);
        QCOMPARE(ana.outcome(u"ben"_s), CallOutcome::Answered);
        QVERIFY(ana.client.send(m_ben, u"the link I meant"_s));
        SOON(ben.client.last(m_ana).text == "the link I meant"_L1);

        ben.phone.hangUp();
        SOON(ana.end);
        QCOMPARE(ana.end->reason, Reason::OthersLeft);
        SOON(ben.phone.openCalls().isEmpty() && ana.phone.openCalls().isEmpty());
    }

    void aCallIsDeclinedOrMissed() {
        Handset ana(m_ana, AnaHz);
        {
            Handset ben(m_ben, BenHz);
            QVERIFY(ana.join(u"ben"_s));
            SOON(ben.rings());
            ben.phone.decline(u"ana"_s);
            SOON(ana.end);
            QVERIFY(ana.end->reason == Reason::Declined && ben.outcome(u"ana"_s) == CallOutcome::Declined);
            QCOMPARE(ana.outcome(u"ben"_s), CallOutcome::Declined);

            QVERIFY(ana.join(u"ben"_s));
            SOON(ben.rings());
            ana.phone.hangUp();
            SOON(!ben.rings());
            QCOMPARE(ben.outcome(u"ana"_s), CallOutcome::Missed);
            QCOMPARE(ana.outcome(u"ben"_s), CallOutcome::Missed);
        }
        QVERIFY(ana.join(u"ben"_s));
        SOON(ana.status.phase == voice::CallStatus::Phase::Calling);
        ana.phone.hangUp();
        QVERIFY(ana.client.settle());
        const Handset ben(m_ben, BenHz);
        for (const QDeadlineTimer deadline(PatienceMs); ben.outcome(u"ana"_s) != CallOutcome::Missed;) {
            QVERIFY(!deadline.hasExpired());
            QVERIFY2(!ben.rings(), "a call that is over does not ring");
            QVERIFY(ben.client.settle());
        }
    }

    void aCallInProgressIsJoinedAfterItsRingWasTakenIn() {
        Handset ana(m_ana, AnaHz);
        Handset ben(m_ben, BenHz);
        QVERIFY(ana.join(m_desk));
        SOON(ben.rings());
        QVERIFY(ben.join(m_desk) && ben.hears(AnaHz));
        QVERIFY(m_cy.succeeds({u"receive"_s}));

        Handset cy(m_cy, CyHz);
        SOON(cy.phone.openCalls().value(0).seats == 2);
        QVERIFY(cy.join(m_desk));
        QVERIFY(cy.hears(AnaHz) && cy.hears(BenHz) && ana.hears(CyHz) && ben.hears(CyHz));
        QCOMPARE(ben.others(), QStringList({u"ana"_s, u"cy"_s}));

        ana.phone.hangUp();
        SOON(ben.others() == QStringList{u"cy"_s});
        QVERIFY(ben.hears(CyHz) && cy.hears(BenHz));
        SOON(ana.phone.openCalls().value(0).seats == 2);
        QVERIFY(!ana.rings());
    }

    void someoneRemovedIsOutOfTheCall_data() {
        QTest::addColumn<QString>("kind");
        QTest::newRow("group") << u"group"_s;
        QTest::newRow("room") << u"room"_s;
    }

    void someoneRemovedIsOutOfTheCall() {
        QFETCH(const QString, kind);
        const QString group = newGroup(kind);
        Handset ana(m_ana, AnaHz);
        Handset ben(m_ben, BenHz);
        Handset cy(m_cy, CyHz);
        QVERIFY(ana.join(group) && ben.join(group) && cy.join(group));
        ana.turnCameraOn();
        QVERIFY(cy.hears(AnaHz) && cy.hears(BenHz) && cy.sees(u"ana"_s, AnaHz));
        QVERIFY(ana.client->groups().remove(group, u"cy"_s));
        SOON(cy.end && ben.others() == QStringList{u"ana"_s});
        QCOMPARE(cy.end->error.value().code, ErrorCode::NotInGroup);
        QVERIFY(ana.hears(BenHz) && ben.hears(AnaHz));
        QVERIFY(ben.sees(u"ana"_s, AnaHz));
        QVERIFY(!cy.join(group) && cy.phone.openCalls().isEmpty());
    }

    void aCallSurvivesTheNetworkAndTheServer() {
        Nat nat(m_server.port());
        QVERIFY(m_ben.succeeds({u"server"_s, nat.tcp.address()}));
        const auto goBack =
            qScopeGuard([this] { QVERIFY(m_ben.succeeds({u"server"_s, m_server.address()})); });
        Handset ana(m_ana, AnaHz);
        Handset ben(m_ben, BenHz);
        const auto talk = [&] {
            return ana.hears(BenHz) && ben.hears(AnaHz) && ana.sees(u"ben"_s, BenHz) &&
                   ben.sees(u"ana"_s, AnaHz);
        };

        nat.passesOut = false;
        QVERIFY(ana.join(u"ben"_s) && ben.join(u"ana"_s));
        ana.turnCameraOn();
        ben.turnCameraOn();
        QVERIFY2(talk() && !ben.status.overUdp, "UDP is blocked from the start");
        nat.passesOut = true;
        SOON(ben.status.overUdp && nat.passedIn > 20);

        nat.changeAddress();
        SOON(nat.passedIn > 20);
        QVERIFY2(talk(), "the client has a new address");

        nat.passesIn = false;
        SOON(!ben.status.overUdp && ben.status.hasPoorLink());
        QVERIFY2(talk(), "UDP is blocked one way");
        nat.passesIn = true;

        nat.tcp.cut();
        nat.changeAddress();
        SOON(nat.passedIn > 20);
        QVERIFY2(talk(), "both connections have a new address");

        m_server.kill();
        SOON(ana.status.phase == voice::CallStatus::Phase::Reconnecting);
        QVERIFY(m_server.start());
        SOON(ana.others() == QStringList{u"ben"_s});
        QVERIFY2(talk(), "the server has restarted");
        QVERIFY(!ana.end && !ben.end);
    }

    void theCommandListensWithoutAMicrophoneOverTls() {
        const TcpProxy noUdp(m_server.port());
        QVERIFY(m_ben.succeeds({u"server"_s, noUdp.address()}));
        const auto goBack =
            qScopeGuard([this] { QVERIFY(m_ben.succeeds({u"server"_s, m_server.address()})); });
        Handset ana(m_ana, AnaHz);
        QVERIFY(ana.join(u"ben"_s));
        SOON(ana.status.phase == voice::CallStatus::Phase::Calling);
        const auto call =
            m_ben.start({u"call"_s, u"Ana"_s, u"--output"_s, recordingOf(m_ben), u"--seconds"_s, u"3"_s});
        SOON(ana.status.others.value(0).muted);
        const Outcome outcome = call->finish();
        QCOMPARE(outcome.exitCode, 0);
        QVERIFY(outcome.err.contains("no microphone"));
        QCOMPARE(outcome.objects().first()["name"_L1].toString(), u"ana"_s);
        QCOMPARE(outcome.objects().last()["transport"_L1].toString(), u"tls"_s);
        QVERIFY(tenthsOf(AnaHz, bench::readSound(recordingOf(m_ben))) > 0);
        SOON(ana.end);
    }

    void someoneBehindAProxyIsHeard() {
        const TunnelProxy proxy;
        QVERIFY(m_ben.succeeds({u"proxy"_s, proxy.url(u"socks5"_s)}));
        const auto goBack = qScopeGuard([this] { QVERIFY(m_ben.succeeds({u"proxy"_s, u"none"_s})); });
        const auto ana = m_ana.start(callLine(m_ana, u"ben"_s, 3, AnaHz));
        QCOMPARE(m_ben.run(callLine(m_ben, u"ana"_s, 3, BenHz)).values(u"transport"_s).last(), u"tls"_s);
        QCOMPARE(ana->finish().exitCode, 0);
        QVERIFY(tenthsOf(BenHz, bench::readSound(recordingOf(m_ana))) > 0);
    }

    void theCommandSaysWhyThereWasNoCallAndLeavesNoFile() {
        QFile::remove(recordingOf(m_ben));
        const QStringList line = callLine(m_ben, u"ana"_s, 1, BenHz);
        const auto with = [&](const QString& option, const QString& value) {
            QStringList changed = line;
            changed[changed.indexOf(option) + 1] = value;
            return m_ben.run(changed);
        };
        const QString notes = m_files.filePath(u"notes.wav"_s);
        QVERIFY(writeFile(notes, "minutes of the meeting"));
        QVERIFY(with(u"--input"_s, notes).failedWith(1, u"is not a WAV file"_s));
        QVERIFY(with(u"--input"_s, notes + u'x').failedWith(1, u"cannot be read"_s));
        QVERIFY(with(u"--input"_s, m_files.path()).failedWith(1, u"cannot be read"_s));
        QVERIFY(with(u"--output"_s, notes + "/out.wav"_L1).failedWith(1, u"cannot be written"_s));
        QVERIFY(with(u"--output"_s, m_files.filePath(u"ben.wav"_s)).failedWith(2, u"same file"_s));
        QVERIFY(with(u"--seconds"_s, u"0"_s).failedWith(2, u"--seconds"_s));
        QVERIFY(with(u"call"_s, u"cy"_s).failedWith(1, u"cy"_s));
        Outcome unanswered;
        // A loaded machine may spend a short timeout on connecting.
        for (int seconds = 1; seconds < 60 && unanswered.exitCode != 1; seconds *= 4)
            unanswered = with(u"--timeout"_s, QString::number(seconds));
        QVERIFY(unanswered.failedWith(1, u"Nobody answered"_s));

        Handset ana(m_ana, AnaHz);
        const auto call = m_ben.start(line);
        SOON(ana.rings());
        ana.phone.decline(u"ben"_s);
        QVERIFY(call->finish().failedWith(1, u"declined"_s));
        QCOMPARE(QDir(m_files.path()).entryList({u"ben-heard*"_s}), QStringList());
    }

    void answeringOrDecliningOnOneDeviceStopsTheOther() {
        const Cli laptopProfile(u"ben"_s);
        QVERIFY(m_ben.link(laptopProfile));

        Handset ana(m_ana, AnaHz);
        Handset ben(m_ben, BenHz);
        Handset laptop(laptopProfile, CyHz);
        QVERIFY(ana.join(u"ben"_s));
        SOON(ben.rings() && laptop.rings());
        QVERIFY(laptop.join(u"ana"_s));
        SOON(!ben.rings());
        QCOMPARE(ben.outcome(u"ana"_s), CallOutcome::Answered);
        QVERIFY(ana.hears(CyHz) && laptop.hears(AnaHz));
        laptop.phone.hangUp();
        SOON(ana.end);

        QVERIFY(ana.join(u"ben"_s));
        SOON(ben.rings() && laptop.rings());
        ben.phone.decline(u"ana"_s);
        SOON(!laptop.rings());
        QCOMPARE(laptop.outcome(u"ana"_s), CallOutcome::Declined);
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::CallsTest)
#include "calls_test.moc"
