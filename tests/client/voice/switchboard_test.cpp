#include "common/protocol/limits.h"
#include "profiling/voice/bare_seat.h"
#include "server/voice/udp_port.h"
#include "tests/server/support/office.h"

#include <QTest>

namespace sotto::test {

using bench::BareSeat;
using protocol::callFields;
using protocol::DatagramKind;
namespace op = protocol::op;

/// A real server, and seats that speak the wire protocol. It forwards in order, so the arrival of a later
/// frame shows that an earlier one was dropped.
class SwitchboardTest : public QObject {
    Q_OBJECT

    Office m_office;
    std::deque<Person> m_people;
    protocol::CallId m_call;

    RawClient logIn(int user) const { return m_office.loggedIn(m_people.at(user)); }

    BareSeat sit(int user, const protocol::CallId& call) const {
        BareSeat seat(testCrypto(), logIn(user), call);
        seat.confirmAddress();
        return seat;
    }

    static QByteArray frameOf(const BareSeat& sender, ByteView content = "some sound") {
        Writer writer;
        protocol::SFrameHeader{protocol::voiceKeyId(sender.source, 9), 0}.write(writer);
        return writer.raw(content).take();
    }

    static void tunnel(RawClient& client, ByteView frame) {
        client.tls.queue(protocol::encodeFrame(protocol::FrameType::Voice, frame));
        client.ping();
    }

    static QByteArray nextTunnelled(RawClient& client) {
        for (const QDeadlineTimer deadline(bench::Patience);;) {
            const auto frame = *protocol::peekFrame(client.tls.input, protocol::MaxFrameSize);
            if (!frame && !client.tls.exchange(deadline))
                return {};
            if (!frame)
                continue;
            QByteArray body = frame->body.toByteArray();
            client.tls.input.remove(0, frame->wireSize());
            if (frame->type == protocol::FrameType::Voice)
                return body;
        }
    }

    static std::vector<protocol::DeviceAddress> nextRoster(RawClient& client) {
        return protocol::CallRoster::fromJson(client.nextEvent()).value().devices;
    }

private Q_SLOTS:
    void initTestCase() {
        const protocol::InviteLink invite = m_office.invite({u"--uses"_s, u"30"_s});
        for (int user = 0; user <= protocol::MaxCallSeats; ++user)
            QCOMPARE(m_people.emplace_back(newPerson(u"u%1"_s.arg(user))).join(invite), QString());
    }

    void init() { m_call = testCrypto().randomId<protocol::CallId>(); }

    void framesReachTheOtherSeatsByEitherWay() {
        BareSeat ana = sit(0, m_call);
        BareSeat ben = sit(1, m_call);
        BareSeat cy(testCrypto(), logIn(2), m_call);
        ana.send(DatagramKind::Frame, frameOf(ana));
        QCOMPARE(ben.expect(DatagramKind::Frame), frameOf(ana));
        QCOMPARE(nextTunnelled(cy.client), frameOf(ana));
        tunnel(cy.client, frameOf(cy));
        QCOMPARE(ana.expect(DatagramKind::Frame), frameOf(cy));
        QCOMPARE(ben.expect(DatagramKind::Frame), frameOf(cy));

        tunnel(ben.client, frameOf(ben));
        QCOMPARE(ana.expect(DatagramKind::Frame), frameOf(ben));
        ana.send(DatagramKind::Frame, frameOf(ana, "for Ben, by his way"));
        QCOMPARE(nextTunnelled(ben.client), frameOf(ana, "for Ben, by his way"));
    }

    void nothingComesFromOutsideTheCall() {
        BareSeat ana = sit(0, m_call);
        BareSeat ben = sit(1, m_call);
        BareSeat elsewhere = sit(2, testCrypto().randomId<protocol::CallId>());
        BareSeat gone = sit(3, m_call);
        gone.client.require(op::CallLeave, callFields(m_call));
        const bench::LoopbackUdp stranger(bench::serverPortOf(ana.client));

        const QByteArray sent = ana.hop.seal(DatagramKind::Frame, frameOf(ana, "first")).toByteArray();
        ana.udp.send(sent);
        QCOMPARE(ben.expect(DatagramKind::Frame), frameOf(ana, "first"));
        for (const QByteArray& bytes :
             {sent, sent.chopped(1), frameOf(ana), QByteArray(), QByteArray(1400, 'x')}) {
            stranger.send(bytes);
            ana.udp.send(bytes);
        }
        for (BareSeat* outsider : {&elsewhere, &gone}) {
            for (const QByteArray& frame : {frameOf(*outsider), frameOf(ana)}) {
                outsider->send(DatagramKind::Frame, frame);
                tunnel(outsider->client, frame);
            }
        }
        ana.send(DatagramKind::Frame, frameOf(ben, "in Ben's name"));
        ana.send(DatagramKind::Frame, frameOf(ana, "last"));
        QCOMPARE(ben.expect(DatagramKind::Frame), frameOf(ana, "last"));
        QVERIFY(!stranger.receive() && !elsewhere.udp.receive() && !gone.udp.receive() && !ana.udp.receive());
    }

    void aNewAddressGetsAndGivesNothingUntilItIsConfirmed() {
        BareSeat ana = sit(0, m_call);
        BareSeat ben = sit(1, m_call);
        const bench::LoopbackUdp old =
            std::exchange(ana.udp, bench::LoopbackUdp(bench::serverPortOf(ana.client)));
        ana.send(DatagramKind::Frame, frameOf(ana, "too early"));
        const QByteArray cookie = ana.expect(DatagramKind::Challenge);
        ana.send(DatagramKind::Probe, protocol::AddressCookie());
        QCOMPARE(ana.expect(DatagramKind::Challenge), cookie);
        ben.send(DatagramKind::Frame, frameOf(ben, "to the old address"));
        QVERIFY(old.receive(bench::Patience));

        ana.send(DatagramKind::Probe, cookie);
        ana.expect(DatagramKind::Confirmed);
        ana.send(DatagramKind::Frame, frameOf(ana));
        QCOMPARE(ben.expect(DatagramKind::Frame), frameOf(ana));
        ben.send(DatagramKind::Frame, frameOf(ben));
        QCOMPARE(ana.expect(DatagramKind::Frame), frameOf(ben));
        QVERIFY(!old.receive());
    }

    void aFrameHasAtMost400Bytes() {
        BareSeat ana = sit(0, m_call);
        BareSeat ben = sit(1, m_call);
        const QByteArray longest = frameOf(ana).leftJustified(protocol::MaxVoiceFrameSize, 'x');
        tunnel(ana.client, longest + 'x');
        tunnel(ana.client, longest);
        QCOMPARE(ben.expect(DatagramKind::Frame), longest);
    }

    void videoGoesOnlyToWhoeverLooksAndOnlyInItsSendersName() {
        BareSeat ana = sit(0, m_call);
        BareSeat ben = sit(1, m_call);
        BareSeat cy = sit(2, m_call);
        const auto next = [](BareSeat& seat) {
            return protocol::parseVideoMessage(seat.expect(DatagramKind::Video)).value();
        };
        const auto sendAs = [](BareSeat& seat, protocol::VoiceSource source, const QByteArray& bytes) {
            seat.send(DatagramKind::Video, protocol::encodeVideoMessage(protocol::VideoPacket{
                                               0, {{{source}, 1, 7, true, false, 0, 1, bytes}}}));
        };
        // Any message moves the server's clock for this call on.
        while (!ana.udp.receive(20ms))
            ben.send(DatagramKind::Video, protocol::encodeVideoMessage(protocol::VideoViews{{{ana.source}}}));
        sendAs(cy, ana.source, "forged");
        sendAs(cy, cy.source, "not looked at");
        sendAs(ana, ana.source, "real");
        std::optional<protocol::VideoPiece> piece;
        while (!piece) {
            ben.send(DatagramKind::Video, "nonsense");
            piece = std::get<protocol::VideoPacket>(next(ben)).piece;
        }
        QCOMPARE(piece->bytes, "real");
        while (const auto bytes = cy.udp.receive())
            QVERIFY(std::holds_alternative<protocol::VideoReport>(
                protocol::parseVideoMessage(cy.hop.open(*bytes).value().body).value()));
    }

    void aSeatThatSendsTooFastIsThinnedOut() {
        BareSeat ana = sit(0, m_call);
        BareSeat ben(testCrypto(), logIn(1), m_call);
        BareSeat cy = sit(2, m_call);
        constexpr int Burst = 5000;
        for (int count = 1; count < Burst; ++count)
            ana.client.tls.queue(protocol::encodeFrame(protocol::FrameType::Voice, frameOf(ana)));
        tunnel(ana.client, frameOf(ana));
        cy.send(DatagramKind::Frame, frameOf(cy));
        int passed = 0;
        while (nextTunnelled(ben.client) == frameOf(ana))
            ++passed;
        QVERIFY2(passed >= 390 && passed < Burst / 5, qPrintable(QString::number(passed)));
    }

    void theRosterFollowsTheSeats() {
        RawClient ana = logIn(0);
        QCOMPARE(errorOf(ana.ask(op::CallPeek, callFields(m_call))), u"unknown_call"_s);
        QCOMPARE(errorOf(ana.ask(op::CallJoin, {{u"call"_s, u"12"_s}})), u"malformed"_s);
        bench::takeSeat(ana, m_call);
        QVERIFY(nextRoster(ana) == std::vector{ana.address});
        {
            RawClient ben = logIn(1);
            bench::takeSeat(ben, m_call);
            QVERIFY((nextRoster(ana) == std::vector{ana.address, ben.address}));
            RawClient benAgain = logIn(1);
            bench::takeSeat(benAgain, m_call);
            ben.require(op::CallLeave, callFields(m_call));
            QCOMPARE(ana.require(op::CallPeek, callFields(m_call))["seats"_L1].toInt(), 2);
            ana.events.clear();
        }
        QVERIFY(nextRoster(ana) == std::vector{ana.address});
        bench::takeSeat(ana, testCrypto().randomId<protocol::CallId>());
        QCOMPARE(errorOf(ana.ask(op::CallPeek, callFields(m_call))), u"unknown_call"_s);
    }

    void aCallHolds25() {
        std::deque<BareSeat> seats;
        for (int user = 0; user < protocol::MaxCallSeats; ++user)
            seats.push_back(sit(user, m_call));
        RawClient late = logIn(protocol::MaxCallSeats);
        QCOMPARE(errorOf(late.ask(op::CallJoin, callFields(m_call))), u"call_full"_s);
        BareSeat first = std::move(seats.front());
        seats.pop_front();
        first.send(DatagramKind::Frame, frameOf(first));
        for (BareSeat& seat : seats)
            QCOMPARE(seat.expect(DatagramKind::Frame), frameOf(first));
        first.client.require(op::CallLeave, callFields(m_call));
        QCOMPARE(errorOf(late.ask(op::CallJoin, callFields(m_call))), QString());
    }

    void aServerWithManyAddressesAnswersFromTheOneThatWasAsked_data() {
        QTest::addColumn<QString>("host");
        QTest::newRow("IPv4") << u"0.0.0.0"_s;
        QTest::newRow("both families") << server::Endpoint::everywhere(0).toString().chopped(2);
    }

    void aServerWithManyAddressesAnswersFromTheOneThatWasAsked() {
        QFETCH(const QString, host);
        const quint16 port = bench::LoopbackUdp().port();
        server::Poller poller([] {});
        server::UdpPort echo(
            [&echo](const server::UdpPath& from, ByteView datagram) { echo.queue(from, datagram); });
        QVERIFY(echo.open(poller, *server::Endpoint::parse(host, port)));
        // A connected socket takes datagrams from 127.0.0.2 alone.
        const bench::LoopbackUdp client(port, 2);
        client.send("hello");
        std::optional<QByteArray> answer;
        const auto answered = [&] {
            answer = client.receive();
            return answer.has_value();
        };
        QVERIFY(QTest::qWaitFor(answered, PatienceMs));
        QCOMPARE(answer, "hello"_ba);
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::SwitchboardTest)
#include "switchboard_test.moc"
