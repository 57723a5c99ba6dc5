#include "common/protocol/limits.h"
#include "tests/server/support/office.h"

#include <QJsonDocument>
#include <QTcpSocket>
#include <QTest>

namespace sotto::test {

namespace op = protocol::op;
using protocol::encodeFrame;
using protocol::FrameType;
using protocol::requestFrame;

class RequestsTest : public QObject {
    Q_OBJECT

    Office m_office;
    Person m_ana = m_office.member(u"ana"_s);
    Person m_ben = m_office.member(u"ben"_s);

    static QByteArray sendFrame(const protocol::DeviceAddress& from, const protocol::DeviceAddress& to,
                                qsizetype size = 100, char version = 1) {
        Writer writer;
        protocol::EnvelopeHeader{{}, from, to}.writeTo(writer);
        QByteArray envelope = writer.take().leftJustified(size, 'x', true);
        envelope[0] = version;
        return protocol::SendFrame{1, envelope}.encode();
    }

    static QJsonObject publish(RawClient& client, const Person& owner, int first, int count,
                               bool replace = false) {
        protocol::PublishPrekeysRequest request{owner.signPrekey(), {}, replace};
        for (int number = first; number < first + count; ++number)
            request.oneTime.push_back(QByteArray::number(number));
        return client.ask(op::PublishPrekeys, request.toJson());
    }

    static QByteArray fetchOneTime(RawClient& client, const Person& owner) {
        const QJsonObject reply =
            client.require(op::FetchPrekeys, protocol::FetchPrekeysRequest{owner.address()}.toJson());
        return protocol::PrekeyBundle::fromJson(reply).oneTime;
    }

private Q_SLOTS:
    void aBadFrameClosesOnlyItsConnection_data() {
        QTest::addColumn<int>("steps"); // none, hello, or hello and login
        QTest::addColumn<QByteArray>("bytes");
        const QJsonObject versions{{u"versions"_s, QJsonArray{protocol::ProtocolVersion}}};
        const auto ana = m_ana.address();
        const auto ben = m_ben.address();
        QTest::newRow("length zero") << 0 << QByteArray(4, '\0');
        QTest::newRow("HTTP") << 0 << "GET / HTTP/1.1\r\n\r\n"_ba;
        QTest::newRow("header over 64 KiB")
            << 1 << Writer().count(protocol::MaxFrameSizeBeforeLogin + 1).take();
        QTest::newRow("header over 1 MiB") << 2 << Writer().count(protocol::MaxFrameSize + 1).take();
        QTest::newRow("unknown type") << 2 << encodeFrame(static_cast<FrameType>(200));
        QTest::newRow("server's type") << 2 << encodeFrame(FrameType::Pong);
        QTest::newRow("not JSON") << 2 << encodeFrame(FrameType::Request, "{");
        QTest::newRow("deep JSON") << 2 << encodeFrame(FrameType::Request, QByteArray(500000, '['));
        QTest::newRow("numeric id") << 2 << encodeFrame(FrameType::Request, R"({"id":1,"op":"sync"})");
        QTest::newRow("no op") << 2 << encodeFrame(FrameType::Request, R"({"id":"1"})");
        QTest::newRow("long id") << 2 << requestFrame(QString(65, u'1'), op::Sync);
        QTest::newRow("login before hello") << 0 << requestFrame(u"1"_s, op::Login);
        QTest::newRow("second hello") << 1 << requestFrame(u"1"_s, op::Hello, versions);
        QTest::newRow("users before login") << 1 << requestFrame(u"1"_s, op::Users);
        QTest::newRow("send before login") << 1 << sendFrame({}, ben);
        QTest::newRow("ack before login") << 1 << protocol::AckFrame{{1}}.encode();
        QTest::newRow("second login") << 2 << requestFrame(u"1"_s, op::Login);
        QTest::newRow("join after login") << 2 << requestFrame(u"1"_s, op::Join);
        QTest::newRow("second listen") << 2 << requestFrame(u"1"_s, op::Listen).repeated(2);
        QTest::newRow("ping with a body") << 2 << encodeFrame(FrameType::Ping, "x");
        QTest::newRow("short ack") << 2 << encodeFrame(FrameType::Ack, "1234567");
        QTest::newRow("short send") << 2 << encodeFrame(FrameType::Send, "1");
        QTest::newRow("short envelope") << 2 << sendFrame(ana, ben, protocol::EnvelopeHeader::Size - 1);
        QTest::newRow("long envelope") << 2 << sendFrame(ana, ben, protocol::MaxEnvelopeSize + 1);
        QTest::newRow("newer envelope") << 2 << sendFrame(ana, ben, 100, 2);
        QTest::newRow("another's account") << 2 << sendFrame(ben, ben);
        QTest::newRow("another device") << 2 << sendFrame({ana.account, 2}, ben);
    }

    void aBadFrameClosesOnlyItsConnection() {
        QFETCH(const int, steps);
        QFETCH(const QByteArray, bytes);
        RawClient bystander = m_office.listening(m_ben);
        RawClient offender(m_office.server.port(), m_ana.credential());
        if (steps == 1)
            offender.hello();
        else if (steps == 2)
            offender.logIn();
        offender.tls.queue(bytes);
        QVERIFY(offender.awaitClose());
        bystander.require(op::Sync);
        QVERIFY(bystander.deliveries.empty());
    }

    void plainTextGetsClosed() {
        QTcpSocket socket;
        socket.connectToHost(QHostAddress::LocalHost, m_office.server.port());
        socket.write("GET / HTTP/1.1\r\n\r\n");
        QVERIFY(socket.waitForConnected(PatienceMs) && socket.waitForDisconnected(20'000));
    }

    void takesFramesAtTheLimitAndInPieces() {
        const auto padded = [](QLatin1StringView name, qsizetype size) {
            const QByteArray json =
                QJsonDocument(QJsonObject{{u"id"_s, u"big"_s},
                                          {u"op"_s, name},
                                          {u"versions"_s, QJsonArray{protocol::ProtocolVersion}}})
                    .toJson();
            return encodeFrame(FrameType::Request, json.leftJustified(size - 1, ' '));
        };
        RawClient client(m_office.server.port(), m_ana.credential());
        client.tls.queue(padded(op::Hello, protocol::MaxFrameSizeBeforeLogin));
        QCOMPARE(client.awaitReply(u"big"_s).value("version"_L1).toInt(), 2);
        for (const char byte : requestFrame(u"\"slow\""_s, op::Login)) {
            client.tls.queue({&byte, 1});
            client.tls.flush();
        }
        client.tls.queue(padded(op::Users, protocol::MaxFrameSize));
        QCOMPARE(client.awaitReply(u"\"slow\""_s).value("name"_L1).toString(), u"ana"_s);
        QVERIFY(client.awaitReply(u"big"_s).contains("users"_L1));
    }

    void agreesOnAVersionAndNamesWhatItCannotDo() {
        RawClient client(m_office.server.port(), m_ana.credential());
        QCOMPARE(client.tls.group(), "X25519MLKEM768");
        QCOMPARE(errorOf(client.ask(op::Hello, {{u"versions"_s, QJsonArray{9, 1}}})),
                 u"unsupported_version"_s);
        QCOMPARE(client.ask(op::Hello, {{u"versions"_s, QJsonArray{9, 2, 1}}, {u"new"_s, true}})
                     .value("version"_L1)
                     .toInt(),
                 2);
        QCOMPARE(errorOf(client.ask(op::Login, {{u"mark"_s, u"short"_s}})), u"malformed"_s);
        client.require(op::Login);
        QCOMPARE(errorOf(client.ask("teleport"_L1)), u"unknown_request"_s);
        for (const auto name :
             {op::Info, op::Watch, op::PublishDevices, op::PublishPrekeys, op::FetchPrekeys})
            QCOMPARE(errorOf(client.ask(name)), u"malformed"_s);
        QCOMPARE(errorOf(client.ask(op::Users, {{u"offset"_s, -1}})), u"malformed"_s);
    }

    void answersThousandsOfRequestsSentAtOnce() {
        RawClient client = m_office.loggedIn(m_ana);
        QStringList ids;
        for (int index = 0; index < 5000; ++index)
            ids.append(client.request(op::Info, {{u"name"_s, u"ben"_s}}));
        for (const QString& id : ids)
            QCOMPARE(client.awaitReply(id).value("name"_L1).toString(), u"ben"_s);
    }

    void listsAndDescribesUsers() {
        RawClient client = m_office.loggedIn(m_ana);
        const RawClient ben = m_office.listening(m_ben);
        const QJsonArray onlyBen{QJsonObject{{u"name"_s, u"ben"_s}, {u"online"_s, true}}};
        QCOMPARE(client.ask(op::Users, {{u"query"_s, u"be"_s}}).value("users"_L1).toArray(), onlyBen);
        QCOMPARE(client.ask(op::Users).value("users"_L1).toArray().size(), 2);

        const QJsonObject byName = client.ask(op::Info, {{u"name"_s, u"ben"_s}});
        QCOMPARE(protocol::fromBase64(byName["device_list"_L1]), m_ben.list.encoded);
        QVERIFY(byName["online"_L1].toBool());
        const QJsonObject byAccount = client.ask(op::Info, {{u"account"_s, m_ana.address().account.toHex()}});
        QCOMPARE(byAccount["name"_L1].toString(), u"ana"_s);
        QCOMPARE(byAccount["online"_L1], QJsonValue(false));
        QCOMPARE(errorOf(client.ask(op::Info, {{u"name"_s, u"nobody"_s}})), u"unknown_user"_s);
    }

    void tellsWatchersAndNobodyElse() {
        const Person cy = m_office.member(u"cy"_s);
        const QJsonArray names{u"cy"_s};
        RawClient watcher = m_office.loggedIn(m_ana);
        RawClient former = m_office.loggedIn(m_ben);
        QCOMPARE(watcher.require(op::Watch, {{u"names"_s, names}}).value("online"_L1).toArray(),
                 QJsonArray());
        former.require(op::Watch, {{u"names"_s, names}});
        former.require(op::Watch, {{u"names"_s, QJsonArray()}});
        {
            const RawClient present = m_office.listening(cy);
            QCOMPARE(watcher.nextEvent().value("online"_L1).toArray(), names);
            QCOMPARE(watcher.require(op::Watch, {{u"names"_s, names}}).value("online"_L1).toArray(), names);
        }
        QCOMPARE(watcher.nextEvent().value("offline"_L1).toArray(), names);
        former.ping();
        QVERIFY(former.events.empty());

        QStringList many(protocol::MaxWatchedNames, u"cy"_s);
        watcher.require(op::Watch, {{u"names"_s, QJsonArray::fromStringList(many)}});
        many.append(u"cy"_s);
        QCOMPARE(errorOf(watcher.ask(op::Watch, {{u"names"_s, QJsonArray::fromStringList(many)}})),
                 u"too_large"_s);
    }

    void handsOutEachPrekeyOnceAndWarnsWhenLow() {
        const Person dee = m_office.member(u"dee"_s);
        RawClient owner = m_office.listening(dee);
        RawClient asker = m_office.loggedIn(m_ana);
        QCOMPARE(fetchOneTime(asker, dee), QByteArray());
        QCOMPARE(owner.nextEvent().value("one_time"_L1).toInt(-1), 0);

        QCOMPARE(publish(owner, dee, 0, 21).value("one_time"_L1).toInt(), 21);
        QCOMPARE(fetchOneTime(asker, dee), "0");
        QCOMPARE(fetchOneTime(asker, dee), "1");
        const QJsonObject warning = owner.nextEvent();
        QCOMPARE(warning["event"_L1].toString(), u"prekeys_low"_s);
        QCOMPARE(warning["one_time"_L1].toInt(), 19);
        QCOMPARE(RawClient(m_office.server.port(), dee.credential()).logIn().prekeys.at(0).oneTime, 19);

        QCOMPARE(publish(owner, dee, 100, 190).value("one_time"_L1).toInt(), 200);
        QCOMPARE(fetchOneTime(asker, dee), "11");
        QCOMPARE(publish(owner, dee, 500, 3, true).value("one_time"_L1).toInt(), 3);
        QCOMPARE(fetchOneTime(asker, dee), "500");

        QCOMPARE(errorOf(publish(asker, dee, 0, 1)), u"bad_signature"_s);
        using Fetch = protocol::FetchPrekeysRequest;
        QCOMPARE(errorOf(asker.ask(op::FetchPrekeys, Fetch{dee.address(), 9}.toJson())), u"no_prekeys"_s);
        QCOMPARE(errorOf(asker.ask(op::FetchPrekeys, Fetch{{dee.address().account, 2}}.toJson())),
                 u"unknown_device"_s);
        QCOMPARE(errorOf(asker.ask(op::FetchPrekeys, Fetch{{{}, 1}}.toJson())), u"unknown_user"_s);
    }

    void oneAccountCannotDrainAnothersPrekeys() {
        const Person eli = m_office.member(u"eli"_s);
        RawClient owner = m_office.loggedIn(eli);
        publish(owner, eli, 0, 100);
        RawClient greedy = m_office.loggedIn(m_ana);
        for (int number = 0; number < 24; ++number)
            QCOMPARE(fetchOneTime(greedy, eli), QByteArray::number(number));
        RawClient again = m_office.loggedIn(m_ana);
        QCOMPARE(fetchOneTime(again, eli), QByteArray());
        RawClient other = m_office.loggedIn(m_ben);
        QCOMPARE(fetchOneTime(other, eli), "24");
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::RequestsTest)
#include "requests_test.moc"
