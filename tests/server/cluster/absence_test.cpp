// What the server keeps for devices that are away, replaced or put back, on one server and on a cluster.

#include "server/routing/limits.h"
#include "tests/server/cluster/site.h"
#include "tests/server/support/blob.h"

#include <QSaveFile>

#include <set>

namespace sotto::test {

using protocol::EnvelopeHeader;

/// Moves the wall clock of the programs that start while this lives, also while they run.
class ShiftedClock {
public:
    ShiftedClock() {
        set(0s);
        qputenv("LD_PRELOAD", SOTTO_FAKETIME);
        qputenv("FAKETIME_DONT_FAKE_MONOTONIC", "1");
        qputenv("FAKETIME_NO_CACHE", "1");
        qputenv("FAKETIME_TIMESTAMP_FILE", QFile::encodeName(path()));
    }
    ShiftedClock(const ShiftedClock&) = delete;
    ShiftedClock& operator=(const ShiftedClock&) = delete;
    ~ShiftedClock() { qunsetenv("LD_PRELOAD"); }

    void set(std::chrono::seconds ahead) const {
        QSaveFile file(path());
        if (!file.open(QIODevice::WriteOnly) || file.write('+' + QByteArray::number(ahead.count())) < 0 ||
            !file.commit())
            qFatal("the clock cannot be set");
    }

private:
    QString path() const { return m_folder.filePath(u"offset"_s); }

    QTemporaryDir m_folder;
};

class AbsenceTest : public QObject {
    Q_OBJECT

    Services m_services;

    static qint64 stepOf(const Office& office, const Person& person) {
        return RawClient(office.server.port(), person.credential()).logIn().step;
    }

    static qint64 lastSeen(RawClient& asker, const Person& device) {
        for (const auto& entry : asker.require(op::Devices).value("devices"_L1).toArray()) {
            if (entry.toObject().value("device"_L1) == QString::number(device.device))
                return entry.toObject().value("last_seen"_L1).toInteger(-1);
        }
        return -1;
    }

    static QByteArray formerList(RawClient& asker, const Person& person, protocol::DeviceId device) {
        const QJsonObject reply = asker.require(op::Info, {{u"account"_s, person.address().account.toHex()},
                                                           {u"device"_s, QString::number(device)}});
        return protocol::ClientInfo::fromJson(reply).value().formerList;
    }

    static void keepOnly(Person& device) {
        device.changeDevices([&](protocol::DeviceList& list) {
            std::erase_if(list.devices, [&](const auto& record) { return record.id != device.device; });
            list.primary = device.device;
        });
    }

    /// Who the notices that wait for `person` are from. Anything else that waits there shows as no address.
    static std::multiset<protocol::DeviceAddress> noticesFor(const Office& office, const Person& person) {
        std::multiset<protocol::DeviceAddress> senders;
        for (const RawClient::Delivery& delivery : office.listening(person).deliveries) {
            const EnvelopeHeader header = EnvelopeHeader::parse(delivery.envelope).value();
            const bool isNotice = delivery.content().isEmpty() && header.to == person.address();
            senders.insert(isNotice ? header.from : protocol::DeviceAddress());
        }
        return senders;
    }

    static void write(const Office& office, const Person& from, const Person& to, int count = 1) {
        RawClient sender = office.loggedIn(from);
        for (int number = 0; number < count; ++number)
            sender.send(to.address(), "some words", {to.list.number});
        for (int number = 0; number < count; ++number)
            QCOMPARE(sender.nextStatus(), SendStatus::Stored);
    }

private Q_SLOTS:
    void initTestCase_data() { addBothKindsOfSite(); }

    void aStepNeverFallsAndIsOnDiskWithTheAcksAndSendsThatFollow() {
        Site site(m_services);
        const Person ana = site.east.member(u"ana"_s);
        QCOMPARE(stepOf(site.west(), ana), 0);
        RawClient client = site.east.listening(ana);
        QCOMPARE(errorOf(client.ask(op::Step, {{u"number"_s, -1}})), u"malformed"_s);
        QCOMPARE(errorOf(client.ask(op::Step, {{u"number"_s, u"7"_s}})), u"malformed"_s);
        client.require(op::Step, {{u"number"_s, 256}});
        QCOMPARE(stepOf(site.east, ana), 256);
        client.require(op::Sync);
        RawClient other = site.west().loggedIn(ana);
        other.request(op::Step, {{u"number"_s, 255}});
        other.require(op::Sync);
        QCOMPARE(stepOf(site.west(), ana), 256);

        constexpr qint64 Large = qint64{1} << 40;
        QCOMPARE(post(client, ana, "note"), SendStatus::Stored);
        const auto handle = client.nextDelivery().handle;
        client.request(op::Step, {{u"number"_s, Large}});
        client.acknowledge(handle);
        client.tls.flush();
        SOON(site.figure("envelopes"_L1) == 0);
        site.kill();
        QVERIFY(site.start());
        QCOMPARE(stepOf(site.west(), ana), Large);

        RawClient sender = site.east.loggedIn(ana);
        sender.request(op::Step, {{u"number"_s, Large + 1}});
        QCOMPARE(post(sender, ana, "another note"), SendStatus::Stored);
        site.kill();
        QVERIFY(site.start());
        QCOMPARE(stepOf(site.west(), ana), Large + 1);
    }

    void aDeviceIsSeenFromItsFirstStepUntilItLeaves() {
        const ShiftedClock clock;
        Site site(m_services);
        Person ana = site.east.member(u"ana"_s);
        const Person laptop = linkedTo(ana, site.east);
        RawClient asker = site.east.loggedIn(ana);
        site.west().listening(laptop).require(op::Sync);
        QCOMPARE(lastSeen(asker, laptop), 0);

        const WallTime start = SystemClock().now();
        asker.request(op::Step, {{u"number"_s, 0}});
        QCOMPARE_GE(lastSeen(asker, ana), start.count());
        std::optional<RawClient> idle = site.west().listening(laptop);
        idle->require(op::Step, {{u"number"_s, 1}});
        SOON(lastSeen(asker, laptop) >= start.count());
        clock.set(1h);
        SOON((idle->ping(), lastSeen(asker, laptop) >= (start + 1h).count()));
        clock.set(1h + 2min);
        idle.reset();
        SOON(lastSeen(asker, laptop) >= (start + 1h + 2min).count());
    }

    void keepsTheLastListsThatHeldDroppedDevices() {
        Site site(m_services);
        Person ana = site.east.member(u"ana"_s);
        RawClient asker = site.west().loggedIn(site.west().member(u"ben"_s));
        RawClient owner = site.east.loggedIn(ana);
        QHash<protocol::DeviceId, QByteArray> lastLists;
        while (lastLists.size() <= server::MaxFormerLists) {
            while (std::ssize(ana.list.devices) < protocol::MaxDevices)
                ana.linkDevice(testForge());
            publishList(owner, ana);
            for (const auto& record : std::span(ana.list.devices).subspan(1))
                lastLists.insert(record.id, ana.list.encoded);
            keepOnly(ana);
            publishList(owner, ana);
        }
        const protocol::DeviceId newest = ana.list.nextDeviceId - 1;
        const protocol::DeviceId oldestKept = newest - server::MaxFormerLists + 1;
        for (const protocol::DeviceId device : {newest, oldestKept})
            QCOMPARE(formerList(asker, ana, device), lastLists.value(device));
        for (const protocol::DeviceId device : {ana.device, oldestKept - 1, newest + 1})
            QCOMPARE(formerList(asker, ana, device), QByteArray());

        QCOMPARE(site.east.server.admin({u"remove"_s, u"ana"_s}).exitCode, 0);
        if (isClustered())
            QCOMPARE(m_services.postgres.run(site.database, u"SELECT count(*) FROM former_lists"_s).trimmed(),
                     "0");
        else
            QVERIFY(!contentsOf(site.east.server.dataPath()).contains(lastLists.value(newest).right(100)));
    }

    void mailAndFilesWaitWithoutEndUnlessARetentionIsChosen() {
        const ShiftedClock clock;
        Site site(m_services, "retention = 100d\nfile_retention = 100d\n");
        site.kill();
        site.east.writeConfig("retention = off\nfile_retention = OFF\n");
        QVERIFY(site.start());
        const Person ana = site.east.member(u"ana"_s);
        const Blob whole{{5}};
        {
            RawClient client = site.west().loggedIn(ana);
            QCOMPARE(client.require(op::FileLimits).value("retention"_L1).toInteger(-1), 0);
            QCOMPARE(post(client, ana, "for later"), SendStatus::Stored);
            QCOMPARE(whole.upload(client), QString());
            client.require(op::PutFile, Blob{{5}}.fields());
        }
        site.kill();
        site.east.writeConfig("");
        clock.set(std::chrono::days(400));
        QVERIFY(site.start());
        SOON(site.figure("files"_L1) == 1);
        RawClient client = site.west().loggedIn(ana);
        QVERIFY(whole.comesBackWhole(client));
        QCOMPARE(site.west().mailOf(ana), QByteArrayList{"for later"});

        site.kill();
        site.east.writeConfig("retention = 399d\nfile_retention = 399d\n");
        QVERIFY(site.start());
        SOON(site.figure("files"_L1) == 0 && site.figure("envelope_bytes"_L1) == server::NoticeSize);
    }

    void expiredMailLeavesOneNoticeForEachDeviceThatWrote() {
        Site site(m_services, "retention = 1s\n");
        Person ana = site.east.member(u"ana"_s);
        const Person laptop = linkedTo(ana, site.east);
        const Person ben = site.east.member(u"ben"_s);
        for (const int count : {server::EnvelopesPerSweepStep + 1, 2}) {
            write(site.east, ana, ben, count);
            write(site.west(), laptop, ben);
            SOON(site.figure("envelope_bytes"_L1) == 2 * server::NoticeSize);
        }
        QCOMPARE(noticesFor(site.west(), ben), (std::multiset{ana.address(), laptop.address()}));
        QCOMPARE(site.west().drain(ben).size(), 2);
        QCOMPARE(site.figure("envelopes"_L1), 0);
    }

    void aListenerGetsTheNoticeAndTheSenderAllOfItsShare() {
        Site site(m_services, "retention = 2s\nmailbox_share = 2M\n");
        const Person ana = site.east.member(u"ana"_s);
        const Person ben = site.east.member(u"ben"_s);
        const QByteArray quarter(protocol::MaxEnvelopeSize - EnvelopeHeader::Size, 'q');
        RawClient reader = site.west().listening(ben);
        RawClient sender = site.east.loggedIn(ana);
        const auto sendQuarters = [&](int count) {
            for (int part = 0; part < count; ++part)
                QCOMPARE(post(sender, ben, quarter, true), SendStatus::Stored);
        };
        // The third is beyond the reader's window when it expires. The fourth has been sent to it.
        for (const int count : {3, 1}) {
            sendQuarters(count);
            SOON(site.figure("envelope_bytes"_L1) == server::NoticeSize);
            for (int part = 0; part < count; ++part) {
                const RawClient::Delivery delivery = reader.nextDelivery();
                QCOMPARE(delivery.content().size(), part < 2 ? quarter.size() : 0);
                reader.acknowledge(delivery.handle);
            }
            reader.require(op::Sync);
            QCOMPARE(site.figure("envelopes"_L1), 0);
        }
        sendQuarters(4);
        QCOMPARE(post(sender, ben, "x"), SendStatus::MailboxFull);
    }

    void aRestoredDeviceLearnsWhoWroteToTheDevicesThatItReplaces() {
        Site site(m_services);
        Person ana = site.east.member(u"ana"_s);
        const Person anasLaptop = linkedTo(ana, site.east);
        const Person cy = site.east.member(u"cy"_s);
        Person ben = site.east.member(u"ben"_s);
        const Person bensLaptop = linkedTo(ben, site.east);
        write(site.east, ana, ben, 3);
        write(site.east, ana, bensLaptop);
        write(site.west(), anasLaptop, ben);
        write(site.west(), cy, bensLaptop);
        write(site.east, ben, bensLaptop);
        write(site.east, bensLaptop, ben);

        // The second restore inherits notices alone.
        const std::multiset senders{ana.address(), anasLaptop.address(), cy.address()};
        for (int restore = 0; restore < 2; ++restore) {
            ben = ben.linkDevice(testForge());
            keepOnly(ben);
            QCOMPARE(ben.join(site.east.invite()), QString());
            QCOMPARE(noticesFor(site.west(), ben), senders);
            QCOMPARE(site.figure("envelopes"_L1), 3);
        }
    }

    void onlyANewPrimaryInheritsNoticesAndGetsThemWhileItListens() {
        Site site(m_services);
        const Person ana = site.east.member(u"ana"_s);
        Person ben = site.east.member(u"ben"_s);
        write(site.east, ana, linkedTo(ben, site.east));
        keepOnly(ben);
        RawClient owner = site.east.loggedIn(ben);
        publishList(owner, ben);
        QCOMPARE(site.figure("envelopes"_L1), 0);

        Person heir = linkedTo(ben, site.east);
        write(site.east, ana, ben);
        RawClient reader = site.west().listening(heir);
        keepOnly(heir);
        RawClient publisher = site.east.loggedIn(heir);
        publishList(publisher, heir);
        QCOMPARE(EnvelopeHeader::parse(reader.nextDelivery().envelope).value().from, ana.address());
    }

    void abandonedDevicesLeaveRoomToWriteToOthers() {
        Site site(m_services, "sender_quota = 1M\n");
        const Person ana = site.east.member(u"ana"_s);
        const Person ben = site.east.member(u"ben"_s);
        RawClient sender = site.east.loggedIn(ana);
        for (int absent = 0; absent < 4; ++absent) {
            const Person gone = site.east.member(u"gone%1"_s.arg(absent));
            for (const int size : {30'000, 1000}) {
                while (post(sender, gone, QByteArray(size, 'x'), true) == SendStatus::Stored) {
                }
            }
        }
        QCOMPARE_GT(site.figure("envelope_bytes"_L1), server::MiB / 4 * 3);
        for (int round = 0; round < 3; ++round) {
            QCOMPARE(post(sender, ben, QByteArray(100'000, 'x')), SendStatus::Stored);
            QCOMPARE(site.west().drain(ben).size(), 1);
        }
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::AbsenceTest)
#include "absence_test.moc"
