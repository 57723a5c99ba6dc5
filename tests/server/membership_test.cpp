#include "tests/server/support/office.h"

#include <QSslCipher>
#include <QSslConfiguration>
#include <QSslSocket>
#include <QTest>

namespace sotto::test {

namespace op = protocol::op;

class MembershipTest : public QObject {
    Q_OBJECT

    Office m_office;

    QString joinError(const QJsonObject& fields) const {
        return errorOf(m_office.greeted().ask(op::Join, fields));
    }

    static QString publishDevices(RawClient& client, const protocol::DeviceList& list) {
        return errorOf(
            client.ask(op::PublishDevices, {{u"device_list"_s, protocol::toBase64(list.encoded)}}));
    }

private Q_SLOTS:
    void presentsItsCaAndVerifiesUnderIt() {
        const auto link = m_office.invite();
        const auto connect = [&](QSslSocket& socket) {
            socket.connectToHostEncrypted(link.server.host, link.server.port, protocol::ServerPeerName);
            return socket.waitForEncrypted(PatienceMs);
        };
        QSslSocket first;
        first.setPeerVerifyMode(QSslSocket::VerifyNone);
        QVERIFY(connect(first));
        const QSslCertificate authority = first.peerCertificateChain().value(1);
        QCOMPARE(authority.digest(QCryptographicHash::Sha256), link.authority.toByteArray());

        QSslConfiguration pinned = QSslConfiguration::defaultConfiguration();
        pinned.setCaCertificates({authority});
        QSslSocket second;
        second.setSslConfiguration(pinned);
        QVERIFY(connect(second));
        QCOMPARE(second.sessionCipher().name(), u"TLS_AES_256_GCM_SHA384"_s);

        for (const QString& group : {u"X25519"_s, u"P-256"_s, u"P-384"_s}) {
            QSslConfiguration narrowed = pinned;
            narrowed.setBackendConfigurationOption("Groups", group);
            QSslSocket socket;
            socket.setSslConfiguration(narrowed);
            QVERIFY2(connect(socket), qPrintable(group));
        }

        pinned.setProtocol(QSsl::TlsV1_2);
        QSslSocket old;
        old.setSslConfiguration(pinned);
        QVERIFY(!connect(old));
    }

    void joinsAndLogsIn() {
        const Person ana = m_office.member(u"ana"_s);
        const auto reply = RawClient(m_office.server.port(), ana.credential()).logIn();
        QCOMPARE(reply.name, u"ana"_s);
        QCOMPARE(reply.address, ana.address());
        QCOMPARE(reply.listNumber, 1U);
        QVERIFY(!reply.wentBack);
        QCOMPARE(reply.prekeys.size(), 1U);
        QCOMPARE(reply.prekeys[0].oneTime, 0);
    }

    void aCertificateInAMembersNameGetsNowhere() {
        const Person victim = m_office.member(u"victim"_s);
        const Person thief = newPerson(u"thief"_s);
        const bench::ClientCredential forged{bench::selfSignedCertificate(thief.key, "victim"),
                                             thief.key.privateDer};
        QCOMPARE(m_office.loginError(forged), u"unknown_device"_s);
        QCOMPARE(m_office.loginError({}), u"unknown_device"_s);

        RawClient client = m_office.greeted(forged);
        QCOMPARE(errorOf(client.ask(op::Join, thief.joinRequest(m_office.invite(), false).toJson())),
                 u"invite_unknown"_s);
        client.request(op::Users);
        QVERIFY(client.awaitClose());
    }

    void aMembersCertificateAdmitsNoOtherAccount() {
        const Person member = m_office.member(u"member"_s);
        Person second = newPerson(u"second"_s);
        const auto link = m_office.invite();
        RawClient client = m_office.greeted(member.credential());
        QCOMPARE(errorOf(client.ask(op::Join, second.joinRequest(link, false).toJson())),
                 u"invite_unknown"_s);

        second.key = member.key;
        second.changeDevices([&](protocol::DeviceList& list) { list.devices = member.list.devices; });
        QCOMPARE(errorOf(client.ask(op::Join, second.joinRequest(link, false).toJson())), u"bad_key"_s);
    }

    void aSlotTakesOneValueFromEachAccountsPresentDevices() {
        Person ana = m_office.member(u"giver"_s);
        const Person laptop = ana.linkDevice(testForge());
        const Person ben = m_office.member(u"heir"_s);
        const auto digest = [](char filler) { return *crypto::Digest::from(QByteArray(32, filler)); };
        const auto claim = [&](const Person& asker, const Person& signer, char slot, char value,
                               bool shared = false, bool repeat = false) {
            const QByteArray record =
                signer.signClaim({digest(slot), digest(value), shared, signer.address()});
            const QJsonObject reply = m_office.loggedIn(asker).ask(
                op::Claim, {{u"claim"_s, protocol::toBase64(record)}, {u"repeat"_s, repeat}});
            return reply["value"_L1].toString(errorOf(reply));
        };
        QCOMPARE(claim(ben, ben, 's', 'b'), digest('b').toHex());
        QCOMPARE(claim(ben, ana, 's', '1'), digest('1').toHex());
        QCOMPARE(claim(ana, ana, 's', '2'), digest('1').toHex());
        QCOMPARE(claim(ben, ben, 's', 'b', true), digest('b').toHex());
        QCOMPARE(claim(ana, ana, 's', '2', true), digest('b').toHex());
        // The server has never been told of the laptop.
        QCOMPARE(claim(ben, laptop, 't', '3', false, true), u"unknown_device"_s);
        QCOMPARE(claim(ana, laptop, 't', '3'), u"unknown_device"_s);
        QCOMPARE(claim(ana, laptop, 't', '3', false, true), digest('3').toHex());
        const QByteArray forged = ben.signClaim({digest('u'), digest('4'), false, ana.address()});
        QCOMPARE(errorOf(m_office.loggedIn(ben).ask(op::Claim, {{u"claim"_s, protocol::toBase64(forged)}})),
                 u"bad_signature"_s);
    }

    void refusesBadNames_data() {
        QTest::addColumn<QString>("name");
        QTest::newRow("Cyrillic a") << u"d\u0430na"_s;
        QTest::newRow("zero-width space") << u"da\u200Bna"_s;
        QTest::newRow("upper case") << u"Dana"_s;
        QTest::newRow("trailing space") << u"dana "_s;
        QTest::newRow("quote") << u"da\"na"_s;
        QTest::newRow("empty") << QString();
        QTest::newRow("33 letters") << QString(33, u'd');
    }

    void refusesBadNames() {
        QFETCH(const QString, name);
        QCOMPARE(newPerson(name).join(m_office.invite()), u"malformed"_s);
    }

    void aRefusalLeavesTheInviteUnused() {
        m_office.member(u"dana"_s);
        const auto link = m_office.invite();
        QCOMPARE(newPerson(u"dana"_s).join(link), u"name_taken"_s);
        QCOMPARE(newPerson(QString(32, u'd')).join(link), QString());
        // The invite is checked first, so a stranger cannot probe for names.
        QCOMPARE(newPerson(u"dana"_s).join(link), u"invite_used"_s);
    }

    void anInviteHasItsUsesAndItsTime() {
        auto link = m_office.invite({u"--uses"_s, u"2"_s});
        Person first = newPerson(u"use1"_s);
        QCOMPARE(first.join(link), QString());
        QCOMPARE(newPerson(u"use2"_s).join(link), QString());
        QCOMPARE(newPerson(u"use3"_s).join(link), u"invite_used"_s);

        first.certificate.clear();
        QCOMPARE(first.join(link), QString());
        QCOMPARE(m_office.loginError(first.credential()), QString());

        link.token.bytes[0] ^= 1;
        QCOMPARE(newPerson(u"guess"_s).join(link), u"invite_unknown"_s);
        const auto brief = m_office.invite({u"--expires"_s, u"1s"_s});
        QTRY_COMPARE_WITH_TIMEOUT(newPerson(u"use1"_s).join(brief), u"invite_expired"_s, PatienceMs);
    }

    void oneOfManySimultaneousClaimsWins() {
        const auto link = m_office.invite();
        std::deque<std::pair<RawClient, QString>> claims;
        for (int index = 0; index < 6; ++index) {
            auto& [client, id] = claims.emplace_back(m_office.greeted(), QString());
            id = client.request(op::Join, newPerson(u"rival%1"_s.arg(index)).joinRequest(link).toJson());
        }
        for (auto& [client, id] : claims)
            client.tls.flush();
        QStringList errors;
        for (auto& [client, id] : claims)
            errors.append(errorOf(client.awaitReply(id)));
        QCOMPARE(errors.count(QString()), 1);
        QCOMPARE(errors.count(u"invite_used"_s), 5);
    }

    void checksEverySignatureOfAJoin() {
        const Person eve = newPerson(u"eve"_s);
        auto link = m_office.invite();
        const protocol::JoinRequest honest = eve.joinRequest(link);
        auto renamed = honest;
        renamed.name = u"eva"_s;
        QCOMPARE(joinError(renamed.toJson()), u"bad_signature"_s);
        auto otherPrekey = honest;
        otherPrekey.signedPrekey = newPerson(u"other"_s).signPrekey();
        QCOMPARE(joinError(otherPrekey.toJson()), u"bad_signature"_s);
        auto otherDevice = honest;
        otherDevice.device = 2;
        QCOMPARE(joinError(otherDevice.toJson()), u"malformed"_s);
        link.authority.bytes[0] ^= 1;
        QCOMPARE(joinError(eve.joinRequest(link).toJson()), u"bad_signature"_s);
        QCOMPARE(joinError(honest.toJson()), QString());
    }

    void guessingTokensIsCutShort() {
        const auto link = m_office.invite();
        auto guess = link;
        guess.token = {};
        const QJsonObject join = newPerson(u"guesser"_s).joinRequest(guess).toJson();
        RawClient client = m_office.greeted();
        for (int attempt = 0; attempt < 10; ++attempt)
            QCOMPARE(errorOf(client.ask(op::Join, join)), u"invite_unknown"_s);
        QCOMPARE(errorOf(client.ask(op::Join, join)), u"rate_limited"_s);
        QCOMPARE(newPerson(u"neighbour"_s).join(link), QString());
    }

    void followsDeviceChanges() {
        Person primary = m_office.member(u"primary"_s);
        const Person original = primary;
        Person laptop = primary.linkDevice(testForge());
        RawClient client = m_office.loggedIn(primary);
        // The envelope follows the new list without waiting for its reply.
        client.request(op::PublishDevices, {{u"device_list"_s, protocol::toBase64(primary.list.encoded)}});
        QCOMPARE(post(client, laptop, "to myself"), SendStatus::Stored);
        QCOMPARE(laptop.join(m_office.invite()), QString());
        RawClient onLaptop = m_office.listening(laptop);
        QCOMPARE(onLaptop.nextDelivery().content(), "to myself");

        Person fork = original;
        fork.linkDevice(testForge());
        QCOMPARE(publishDevices(client, primary.list), QString());
        QCOMPARE(publishDevices(client, original.list), u"stale_device_list"_s);
        QCOMPARE(publishDevices(client, fork.list), u"forked_device_list"_s);
        QCOMPARE(publishDevices(client, newPerson(u"other"_s).list), u"removed"_s);

        primary.changeDevices([](protocol::DeviceList& list) { list.devices.pop_back(); });
        QCOMPARE(publishDevices(client, primary.list), QString());
        QVERIFY(onLaptop.awaitClose());
        QCOMPARE(m_office.loginError(laptop.credential()), u"removed"_s);
        QCOMPARE(laptop.join(m_office.invite()), u"removed"_s);
        QCOMPARE(m_office.status().value("envelopes"_L1).toInt(-1), 0);
    }

    void aListCannotClaimSomeoneElsesKey() {
        const Person owner = m_office.member(u"owner"_s);
        Person squatter = m_office.member(u"squatter"_s);
        squatter.changeDevices([&](protocol::DeviceList& list) {
            list.devices.push_back(owner.list.devices.front());
            list.devices.back().id = list.nextDeviceId++;
        });
        RawClient client = m_office.loggedIn(squatter);
        QCOMPARE(publishDevices(client, squatter.list), u"bad_key"_s);
        QCOMPARE(m_office.loggedIn(owner).address, owner.address());
    }

    void aDevicesSeventeenthConnectionClosesItsFirst() {
        const Person busy = m_office.member(u"busy"_s);
        std::deque<RawClient> clients;
        for (int index = 0; index < 16; ++index)
            clients.push_back(m_office.loggedIn(busy));
        clients[0].ping();
        clients.push_back(m_office.loggedIn(busy));
        QVERIFY(clients[0].awaitClose());
        clients[1].ping();
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::MembershipTest)
#include "membership_test.moc"
