#include "server/routing/limits.h"
#include "tests/server/support/office.h"

#include <QTest>

namespace sotto::test {

namespace op = protocol::op;

class DeliveryTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void keepsAnEnvelopeUntilItIsAcknowledged() {
        const Office office;
        const Person ben = office.member(u"ben"_s);
        RawClient ana = office.loggedIn(office.member(u"ana"_s));
        const auto id = ana.send(ben.address(), "first");
        ana.require(op::Sync);
        QCOMPARE(ana.answers.at(0).envelope, id);
        QCOMPARE(ana.nextStatus(), SendStatus::Stored);

        RawClient reader = office.listening(ben);
        QCOMPARE(reader.deliveries.size(), 1U);
        const QByteArray largest(protocol::MaxEnvelopeSize - protocol::EnvelopeHeader::Size, 'L');
        QCOMPARE(post(ana, ben, largest), SendStatus::Stored);
        const auto first = reader.nextDelivery();
        const auto second = reader.nextDelivery();
        QCOMPARE(protocol::EnvelopeHeader::parse(first.envelope).value_or(protocol::EnvelopeHeader{}).id, id);
        QCOMPARE(second.content(), largest);

        // A handle means nothing on another connection, even one of the same device.
        RawClient sibling = office.loggedIn(ben);
        for (RawClient* other : {&ana, &sibling}) {
            other->acknowledge(first.handle);
            other->require(op::Sync);
        }
        reader.acknowledge(second.handle);
        reader.acknowledge(second.handle);
        reader.acknowledge(9999);
        reader.require(op::Sync);
        QCOMPARE(office.mailOf(ben), QByteArrayList{"first"});
        QVERIFY(reader.awaitClose());
    }

    void anAckCountsWithoutASyncOrAnOpenConnection() {
        const Office office;
        const Person ana = office.member(u"ana"_s);
        {
            RawClient client = office.listening(ana);
            QCOMPARE(post(client, ana, "note"), SendStatus::Stored);
            client.acknowledge(client.nextDelivery().handle);
            client.tls.flush();
        }
        QTRY_COMPARE_WITH_TIMEOUT(office.status().value("envelopes"_L1).toInt(-1), 0, PatienceMs);
    }

    void aReaderThatLagsGetsOneWindowAndThenAllInOrder() {
        constexpr int Count = 3000;
        const Office office;
        const Person ben = office.member(u"ben"_s);
        RawClient ana = office.loggedIn(office.member(u"ana"_s));
        RawClient reader = office.listening(ben);
        for (int number = 0; number < Count; ++number)
            ana.send(ben.address(), QByteArray::number(number));
        ana.require(op::Sync);
        reader.require(op::Sync);
        QCOMPARE(std::ssize(reader.deliveries), server::DeliveryWindow.envelopes);

        // New envelopes keep coming while it catches up.
        for (int number = 0; number < 2 * Count; ++number) {
            if (number < Count) {
                ana.send(ben.address(), QByteArray::number(Count + number));
                ana.tls.flush();
            } else if (number == Count) {
                ana.require(op::Sync);
            }
            const auto delivery = reader.nextDelivery();
            QCOMPARE(delivery.content(), QByteArray::number(number));
            reader.acknowledge(delivery.handle);
        }
        reader.require(op::Sync);
        QVERIFY(reader.deliveries.empty());
        QCOMPARE(office.mailOf(ben), QByteArrayList());
    }

    void aBotsHundredThousandMessagesAreAllTaken() {
        constexpr int Count = 100'000;
        const Office office;
        const Person ben = office.member(u"ben"_s);
        RawClient bot = office.loggedIn(office.member(u"bot"_s));
        const auto address = ben.address();
        for (int number = 0; number < Count; ++number) {
            bot.send(address, QByteArray::number(number).leftJustified(400));
            if (number >= 5000)
                QCOMPARE(bot.nextStatus(), SendStatus::Stored);
        }
        bot.require(op::Sync);
        const QByteArrayList mail = office.drain(ben);
        QCOMPARE(mail.size(), Count);
        for (int number = 0; number < Count; ++number)
            QCOMPARE(mail[number].trimmed().toInt(), number);
    }

    void aFullShareHoldsUpOneSenderForOneMailbox() {
        Office office("mailbox_share = 1M\n");
        const Person ana = office.member(u"ana"_s);
        const Person ben = office.member(u"ben"_s);
        const Person cy = office.member(u"cy"_s);
        const QByteArray quarter((server::MiB / 4) - protocol::EnvelopeHeader::Size, 'q');
        RawClient sender = office.loggedIn(ana);
        for (int part = 0; part < 3; ++part)
            sender.send(ben.address(), quarter);
        sender.send(ben.address(), quarter + 'x');
        sender.send(ben.address(), "would fit, but would overtake");
        sender.send(cy.address(), quarter);
        sender.send(ben.address(), quarter, {.listNumber = 1, .resume = true});
        using enum SendStatus;
        for (const SendStatus expected : {Stored, Stored, Stored, MailboxFull, Skipped, Stored, Stored})
            QCOMPARE(sender.nextStatus(), expected);

        office.server.kill();
        QVERIFY(office.server.start());
        sender = office.loggedIn(ana);
        QCOMPARE(post(sender, ben, "x"), MailboxFull);
        RawClient other = office.loggedIn(cy);
        QCOMPARE(post(other, ben, quarter), Stored);
        QCOMPARE(office.drain(ben).size(), 5);
        QCOMPARE(post(sender, ben, quarter), Skipped);
        QCOMPARE(post(sender, ben, quarter, true), Stored);
    }

    void oneSenderCannotFillTheDiskThroughManyMailboxes() {
        const Office office("sender_quota = 1M\n");
        const Person ana = office.member(u"ana"_s);
        const Person ben = office.member(u"ben"_s);
        const QByteArray large(400'000, 'x');
        RawClient sender = office.loggedIn(ana);
        QCOMPARE(post(sender, ben, large), SendStatus::Stored);
        QCOMPARE(post(sender, office.member(u"cy"_s), large), SendStatus::Stored);
        QCOMPARE(post(sender, ana, large), SendStatus::MailboxFull);
        QCOMPARE(office.server.admin({u"remove"_s, u"ben"_s}).exitCode, 0);
        QCOMPARE(post(sender, ana, large, true), SendStatus::Stored);
    }

    void saysWhyARecipientCannotBeReached() {
        const Office office;
        Person ben = office.member(u"ben"_s);
        RawClient ana = office.loggedIn(office.member(u"ana"_s));
        const auto statusFor = [&](const protocol::DeviceAddress& to, std::uint32_t listNumber) {
            ana.send(to, "hi", {.listNumber = listNumber, .resume = true});
            return ana.nextStatus();
        };
        QCOMPARE(statusFor({{}, 1}, 1), SendStatus::UnknownRecipient);
        QCOMPARE(statusFor({ben.address().account, 2}, 2), SendStatus::UnknownRecipient);
        QCOMPARE(statusFor(ben.address(), 2), SendStatus::Stored);

        ben.linkDevice(testForge());
        office.loggedIn(ben).require(op::PublishDevices,
                                     {{u"device_list"_s, protocol::toBase64(ben.list.encoded)}});
        QCOMPARE(statusFor(ben.address(), 1), SendStatus::StaleDeviceList);
        QCOMPARE(ana.events.size(), 1U);
        const QJsonObject event = ana.nextEvent();
        QCOMPARE(event["event"_L1].toString(), u"device_list"_s);
        QCOMPARE(protocol::fromBase64(event["device_list"_L1]), ben.list.encoded);
        QCOMPARE(office.mailOf(ben).size(), 1);
    }

    void aTransientEnvelopeIsNeitherStoredNorAnswered() {
        const Office office;
        const Person ben = office.member(u"ben"_s);
        RawClient ana = office.loggedIn(office.member(u"ana"_s));
        ana.send(ben.address(), "missed", {.listNumber = 1, .transient = true});
        ana.require(op::Sync);
        RawClient reader = office.listening(ben);
        ana.send(ben.address(), "typing", {.listNumber = 1, .transient = true});
        ana.require(op::Sync);
        const auto delivery = reader.nextDelivery();
        QCOMPARE(delivery.content(), "typing");
        QCOMPARE(delivery.handle, 0U);
        QVERIFY(ana.answers.empty());
        QCOMPARE(office.mailOf(ben), QByteArrayList());
    }

    void aClientCannotLeaveANoticeOfMissedMail() {
        const Office office;
        const Person ben = office.member(u"ben"_s);
        RawClient ana = office.loggedIn(office.member(u"ana"_s));
        QCOMPARE(post(ana, ben, "x"), SendStatus::Stored);
        ana.send(ben.address(), "");
        QVERIFY(ana.awaitClose());
        QCOMPARE(office.mailOf(ben), QByteArrayList{"x"});
    }

    void expiredEnvelopesGoAndTheirSpaceIsUsedAgain() {
        Office office("retention = 1s\n");
        const Person ana = office.member(u"ana"_s);
        for (int round = 0; round < 3; ++round) {
            RawClient sender = office.loggedIn(ana);
            for (int number = 0; number < 1500; ++number)
                sender.send(sender.address, QByteArray(1000, 'x'));
            for (int number = 0; number < 1500; ++number)
                QCOMPARE(sender.nextStatus(), SendStatus::Stored);
            QTRY_COMPARE_WITH_TIMEOUT(office.status().value("envelope_bytes"_L1).toInt(), server::NoticeSize,
                                      PatienceMs);
        }
        QCOMPARE(office.server.stop().exitCode, 0);
        // One round's envelopes take 2 MB.
        QCOMPARE_LT(QFile(office.dataFile(u"server.db"_s)).size(), 3'000'000);
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::DeliveryTest)
#include "delivery_test.moc"
