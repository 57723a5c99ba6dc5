#include "client/core/api/backups.h"
#include "client/core/api/contacts.h"
#include "client/core/api/conversations.h"
#include "client/core/api/devices.h"
#include "client/core/api/directory.h"
#include "client/core/api/editing.h"
#include "client/core/api/files.h"
#include "client/core/api/rooms.h"
#include "client/core/api/team.h"
#include "common/protocol/file_requests.h"
#include "common/protocol/requests.h"
#include "tests/simulation/world/crossings.h"

#include <QTest>

using namespace sotto;
using namespace sotto::simulation;

/// Disks that go back or fill up at moments that few seeds reach.
class SetbacksTest : public Crossings {
    Q_OBJECT

private Q_SLOTS:
    void aProfileThatIsPutBackToBeforeTheUpgradeGetsItsMailAgain() {
        const QString group = upgrade({"ana1", "ana2", "ben1", "dan1"});
        (*m_world)["ben2"].isGone = true;
        (*m_world)["cy1"].startAfter(5s);
        for (int waited = 0; !(*m_world)["cy1"].isOnline() && waited < 10'000; ++waited)
            m_world->scene.runFor(1ms);
        // So Ben's receipt comes before Cy has sealed her text anew.
        withhold("cy1", [](const QByteArray& frame) {
            return frame.contains(ByteView(protocol::op::FetchPrekeys));
        });
        m_world->scene.runFor(10s);
        Computer& ben = (*m_world)["ben1"];
        const QStringList texts = ben.texts(group);
        QVERIFY(texts.contains(u"in-a-mailbox-2"_s));
        (*m_world)["cy1"].kill(1s);
        m_world->scene.runFor(10s);
        ben.putBack(Beginning::beforeUpgrade().disks[u"ben1"_s], 1s);
        m_world->scene.runFor(1min);
        QCOMPARE(ben.texts(group), texts);
    }

    void aProfileThatIsPutBackBeforeTheServerAnswersGetsBackWhatItDid() {
        Computer& laptop = (*m_world)["ben2"];
        // It hears no receipt either, after which its ratchet would show what it has lost.
        keepWaiting("ben2", 10s);
        const auto sent = laptop->conversations().send(u"cy"_s, {u"Our source is Eve"_s});
        m_world->scene.runFor(1s);
        const DiskImage copy = laptop.disk.image();
        QVERIFY(sent && laptop->editing().edit(sent->first().row, u"We have a source"_s));
        QVERIFY(laptop->conversations().send(u"cy"_s, {u"Friday"_s}));
        m_world->scene.runFor(1s);
        laptop.putBack(copy, 1s);
        QVERIFY(m_world->settle());
        QCOMPARE(laptop.texts(u"cy"_s), (QStringList{u"We have a source"_s, u"Friday"_s}));
    }

    void aRestoredServerWhoseDiskIsFullAtFirstStillTakesBackWhomItForgot() {
        (*m_world)["dan1"].kill(20s);
        m_world->server.putBack(Beginning::usual().earlyServer, 1s);
        QVERIFY(m_world->scene.runUntil([this] { return m_world->server.isUp(); }, 5s));
        m_world->server.disk.whenFull = [] {};
        m_world->scene.runFor(10s);
        m_world->server.disk.whenFull = nullptr;
        QVERIFY(m_world->settle() && (*m_world)["dan1"].isOnline());
    }

    /// It was away, so only its sibling can tell that the server went back.
    void aDeviceThatIsAskedByItsSiblingNoticesWhatItLacks() {
        Computer& cy = (*m_world)["cy1"];
        const DiskImage copy = m_world->server.disk.image();
        (*m_world)["ben2"].kill(20s);
        QVERIFY(cy->conversations().send(u"ben"_s, {u"Friday"_s}));
        m_world->scene.runFor(5s);
        cy.throwAway();
        m_world->server.putBack(copy, 1s);
        QVERIFY(m_world->settle());
        QCOMPARE((*m_world)["ben2"].texts(u"cy"_s), QStringList{u"Friday"_s});
    }

    void aTextThatASiblingHasOnlyAsACopyOutlastsItsDevice() {
        upgrade({"ana1", "ana2", "ben1", "ben2", "dan1"});
        Computer& primary = (*m_world)["ben1"];
        // Nothing can be sealed for Cy before her own upgrade.
        QVERIFY((*m_world)["ben2"]->conversations().send(u"cy"_s, {u"Friday"_s}));
        m_world->scene.runFor(5s);
        primary.putBack(Beginning::beforeUpgrade().disks[u"ben1"_s], 1s);
        m_world->scene.runFor(10s);
        primary->devices().unlink(2, [](const Result<>&) {});
        (*m_world)["cy1"].startAfter(5s);
        QVERIFY(m_world->settle());
        QVERIFY((*m_world)["cy1"].texts(u"ben"_s).contains(u"Friday"_s));
    }

    /// Ana's primary has yet to upgrade, so nothing can leave for it.
    void aTextOutlastsTheUnlinkingOfItsWriterAndItsOnlyReader() {
        const QString group = upgrade({"ana2", "ben1", "ben2", "cy1"});
        m_world->scene.runFor(10s);
        QVERIFY((*m_world)["ben2"]->conversations().send(group, {u"Friday"_s}));
        m_world->scene.runFor(10s);
        QVERIFY((*m_world)["ana2"].texts(group).contains(u"Friday"_s));
        (*m_world)["ana2"].throwAway();
        (*m_world)["ben2"].throwAway();
        (*m_world)["ana1"].start();
        m_world->scene.runFor(10s);
        for (const char* primary : {"ana1", "ben1"})
            (*m_world)[primary]->devices().unlink(2, [](const Result<>&) {});
        m_world->scene.runFor(1min);
        QVERIFY((*m_world)["ana1"].texts(group).contains(u"Friday"_s));
    }

    /// Cy has yet to upgrade, so nothing can leave for her.
    void aSiblingsCopyDoesNotMarkAsSentWhatHasYetToLeave() {
        upgrade({"ana1", "ben1", "ben2"});
        m_world->scene.runFor(10s);
        Computer& sibling = (*m_world)["ben1"];
        const DiskImage copy = sibling.disk.image();
        QVERIFY(sibling->conversations().send(u"ana"_s, {u"Friday"_s}));
        m_world->scene.runFor(10s);
        sibling.putBack(copy, 1s);
        m_world->scene.runFor(1min);
        const core::Entry row = (*m_world)["ben2"].timeline(u"cy"_s).last();
        QCOMPARE(row.text, u"in-an-outbox-2"_s);
        QCOMPARE(row.delivery, core::DeliveryState::Sending);
    }

    void aNoteThatALinkCopiesBeforeItHasLeftEndsAsSent() {
        Computer& ana = (*m_world)["ana1"];
        withhold("ana1", [](const QByteArray& frame) { return typeOf(frame) == protocol::FrameType::Send; });
        QVERIFY(ana->conversations().send(u"ana"_s, {u"Friday"_s}));
        const Computer& laptop = m_world->link(ana);
        m_world->scene.runFor(10s);
        QCOMPARE(laptop.timeline(u"ana"_s).value(0).text, u"Friday"_s);
        ana.kill(1s);
        QVERIFY(m_world->settle());
        QCOMPARE(laptop.timeline(u"ana"_s).value(0).delivery, core::DeliveryState::Sent);
    }

    void anEditThatIsStillInTheOutboxOutlastsItsText() {
        Computer& cy = (*m_world)["cy1"];
        QVERIFY(cy->editing().setTimer(u"dan"_s, 20s) && m_world->settle());
        const auto sent = cy->conversations().send(u"dan"_s, {u"Our source is Eve"_s});
        m_world->scene.runFor(1s);
        m_world->server.kill(1min);
        m_world->scene.runFor(1s);
        QVERIFY(sent && cy->editing().edit(sent->first().row, u"We have a source"_s) && m_world->settle());
        QCOMPARE(cy.texts(u"dan"_s), QStringList());
        QCOMPARE((*m_world)["dan1"].texts(u"cy"_s), QStringList{u"We have a source"_s});
    }

    void aProfileThatIsPutBackGetsWhatItHadConfirmedFromSomeoneWhoIsAwayForDays() {
        Computer& cy = (*m_world)["cy1"];
        Computer& dan = (*m_world)["dan1"];
        const DiskImage copy = cy.disk.image();
        QVERIFY(dan->conversations().send(u"cy"_s, {u"Friday"_s}) && m_world->settle());
        dan.kill(10min);
        cy.putBack(copy, 1s);
        for (int day = 0; day < 3; ++day) {
            m_world->scene.runFor(1min);
            m_world->scene.skipped += 25h;
            cy.kill(1s);
        }
        m_world->scene.runFor(10min);
        QVERIFY(m_world->settle());
        QCOMPARE(cy.texts(u"dan"_s), QStringList{u"Friday"_s});
    }

    /// Dan's copy has never heard of the channel that the text was on, and Cy has left that since.
    void aProfileThatIsPutBackByMonthsIsLedToTheLastTextsOnAnyChannel() {
        Computer& cy = (*m_world)["cy1"];
        Computer& dan = (*m_world)["dan1"];
        const auto changeChannel = [&] {
            const DiskImage copy = cy.disk.image();
            QVERIFY(cy->conversations().send(u"ana"_s, {u"forgotten"_s}) && m_world->settle());
            cy.putBack(copy, 1s);
            QVERIFY(m_world->settle());
        };
        const DiskImage copy = dan.disk.image();
        changeChannel();
        QVERIFY(cy->conversations().send(u"dan"_s, {u"Friday"_s}) && m_world->settle());
        changeChannel();
        changeChannel();
        for (int sweep = 0; sweep < 3; ++sweep) {
            m_world->scene.skipped += std::chrono::days(100);
            cy.kill(1s);
            QVERIFY(m_world->settle());
        }
        dan.putBack(copy, 1s);
        QVERIFY(m_world->settle());
        QCOMPARE(dan.texts(u"cy"_s), QStringList{u"Friday"_s});
    }

    /// Dan's copy is older than Ben's place in the team, and Ben never writes again.
    void aProfileThatIsPutBackGetsTheFirstTextOfAColleague_data() {
        QTest::addColumn<bool>("knowsTeam");
        QTest::newRow("with the team") << true;
        QTest::newRow("from before the team") << false;
    }

    void aProfileThatIsPutBackGetsTheFirstTextOfAColleague() {
        QFETCH(const bool, knowsTeam);
        Computer& ana = (*m_world)["ana1"];
        Computer& ben = (*m_world)["ben1"];
        Computer& dan = (*m_world)["dan1"];
        const auto verify = [this](Computer& device, const QString& name) {
            device->directory().lookUp(name, [](const auto& /*found*/) {});
            m_world->scene.runFor(2s);
            const QString number = *device->contacts().safetyNumber(name);
            return device->contacts().verify(name, number) ? number : QString();
        };
        DiskImage copy = dan.disk.image();
        QVERIFY(m_world->outcomeOf([&](const auto& done) { ana->team().found(u"Gazette"_s, done); }));
        QVERIFY(!verify(ben, u"ana"_s).isEmpty() && !verify(dan, u"ana"_s).isEmpty());
        const auto vouch = [&](const QString& name) {
            const QString number = verify(ana, name);
            return m_world->outcomeOf([&](const auto& done) { ana->team().vouch(name, number, done); }) &&
                   m_world->settle();
        };
        // Dan asks the three oldest colleagues for a room's key, and Ben must not be one.
        QVERIFY(m_world->hire(ana, u"fay"_s).isOnline() && m_world->hire(ana, u"kim"_s).isOnline());
        QVERIFY(vouch(u"dan"_s));
        if (knowsTeam)
            copy = dan.disk.image();
        QVERIFY(vouch(u"ben"_s) && ben->conversations().send(u"dan"_s, {u"Friday"_s}) && m_world->settle());
        dan.putBack(copy, 1s);
        QVERIFY(m_world->settle());
        QVERIFY(knowsTeam || (!verify(dan, u"ana"_s).isEmpty() && m_world->settle()));
        QCOMPARE(dan.texts(u"ben"_s), QStringList{u"Friday"_s});
    }

    /// When Ben's primary asks, its text still waits on his laptop for a change of the group.
    void aProfileThatIsPutBackGetsItsOwnTextOnceItsSiblingCanShowIt() {
        Computer& ben = (*m_world)["ben1"];
        const QString desk = Beginning::usual().desk;
        const DiskImage copy = ben.disk.image();
        deafen("ben2", 1s);
        QVERIFY(on("ana1").rename(desk, u"Tips"_s));
        m_world->scene.runFor(1500ms);
        for (const char* label : {"ana1", "ana2", "cy1"})
            (*m_world)[label].kill(5min);
        QVERIFY(ben->conversations().send(desk, {u"Friday"_s}));
        keepWaiting("ben1", 2s);
        m_world->scene.runFor(1s);
        ben.putBack(copy, 1s);
        m_world->scene.runFor(8min);
        QCOMPARE(ben.texts(desk), QStringList{u"Friday"_s});
    }

    /// Both are put back, so their questions cross, and each keeps the channel that the other gives up.
    void twoWhoHaveEachErasedTheOthersChannelOpenANewOne() {
        Computer& cy = (*m_world)["cy1"];
        Computer& dan = (*m_world)["dan1"];
        const std::array copies{cy.disk.image(), dan.disk.image()};
        QVERIFY(dan->conversations().send(u"cy"_s, {u"one"_s}) && m_world->settle());
        cy.putBack(copies[0], 1s);
        dan.putBack(copies[1], 1s);
        QVERIFY(m_world->settle());
        for (int month = 0; month < 2; ++month) {
            m_world->scene.skipped += std::chrono::days(100);
            cy.kill(1s);
            dan.kill(1s);
            QVERIFY(m_world->settle());
        }
        QVERIFY(dan->conversations().send(u"cy"_s, {u"two"_s}));
        m_world->scene.runFor(10s);
        QCOMPARE(cy.texts(u"dan"_s), QStringList{u"two"_s});
    }

    void aProfileThatIsPutBackToBeforeALinkStillGivesThatDeviceWhatItWrites() {
        Computer& cy = (*m_world)["cy1"];
        const DiskImage copy = cy.disk.image();
        const Computer& linked = m_world->link(cy);
        QVERIFY(m_world->settle());
        cy.putBack(copy, 1ms);
        m_world->scene.runFor(2ms);
        QVERIFY(cy->conversations().send(u"dan"_s, {u"at once"_s}) && m_world->settle());
        QCOMPARE(linked.texts(u"dan"_s), QStringList{u"at once"_s});
    }

    void aLinkThatFailsOnTheServersFullDiskLeavesNoDevice() {
        Computer& cy = (*m_world)["cy1"];
        m_world->exchange.overhear = [this](const Cable& /*cable*/, ByteView bytes) {
            if (const QByteArray frame = bytes.toByteArray();
                frame.contains("link_put") && frame.contains(R"("step":4)"))
                m_world->server.disk.whenFull = [] {};
        };
        m_world->link(cy);
        m_world->scene.runFor(10s);
        m_world->exchange.overhear = nullptr;
        QVERIFY(std::exchange(m_world->server.disk.whenFull, nullptr));
        m_world->scene.runFor(3min);
        QCOMPARE(cy->devices().list()->size(),
                 std::ranges::count(m_world->present(), u"cy"_s, &Computer::user));
    }

    /// Dan is no contact of Ben's, so he asks only about the group.
    void aDeviceAsksItsSiblingWhenAStrangerInAGroupWasPutBack() {
        const auto group = on("cy1").create(u"Tips"_s, {u"ben"_s, u"dan"_s});
        QVERIFY(group && m_world->settle());
        Computer& dan = (*m_world)["dan1"];
        const DiskImage copy = dan.disk.image();
        deafen("ben2", 2s);
        QVERIFY(dan->conversations().send(group->id, {u"Friday"_s}));
        m_world->scene.runFor(3s);
        dan.putBack(copy, 1s);
        QVERIFY(m_world->settle());
        QCOMPARE((*m_world)["ben2"].texts(group->id), QStringList{u"Friday"_s});
    }

    /// Ben's primary has missed the receipt for his laptop's text, and so sends that after its own.
    void anOldTextThatASiblingSendsLateHidesNoGapFromARestore() {
        Computer& ben = (*m_world)["ben1"];
        Computer& cy = (*m_world)["cy1"];
        cy.kill(2s);
        QVERIFY((*m_world)["ben2"]->conversations().send(u"cy"_s, {u"one"_s}));
        m_world->scene.runFor(1s);
        deafen("ben1", 4s);
        m_world->scene.runFor(5s);
        const Disk shelf;
        QVERIFY(cy->backups().write(shelf.path() + "/backup"_L1, Computer::passphrase()));
        cy.kill(3s);
        QVERIFY(ben->conversations().send(u"cy"_s, {u"two"_s}));
        ben->devices().unlink(2, [](const Result<>&) {});
        QVERIFY(m_world->settle());
        cy.throwAway();
        const Computer& restored = m_world->restore(u"cy"_s, shelf.path() + "/backup"_L1, {});
        QVERIFY(m_world->settle());
        QCOMPARE(std::ranges::count(restored.timeline(u"ben"_s), core::EntryKind::Lost, &core::Entry::kind),
                 1);
    }

    /// Ben's second device has the deletion, and gets the text only from the backup.
    void aDeletionThatCameWithoutItsTextReachesARestoredDevice() {
        Computer& primary = (*m_world)["ben1"];
        deafen("ben2", 1s);
        const auto sent = primary->conversations().send(u"cy"_s, {u"regret"_s});
        m_world->scene.runFor(1500ms);
        const Disk shelf;
        QVERIFY(sent && primary->backups().write(shelf.path() + "/backup"_L1, Computer::passphrase()));
        QVERIFY(primary->editing().remove(sent->first().row));
        m_world->scene.runFor(1s);
        primary.throwAway();
        const Computer& restored = m_world->restore(u"ben"_s, shelf.path() + "/backup"_L1, {});
        QVERIFY(m_world->settle());
        QVERIFY(!restored.texts(u"cy"_s).contains(u"regret"_s));
    }

    /// Her lost primary signed the only checkpoint, and her backup knows only Dan, who is then put back.
    void aRestoredHeirBelievesThoseWhomTheHandoverListsAndTellsWhoHasLeft() {
        Computer& cy = (*m_world)["cy1"];
        Computer& dan = (*m_world)["dan1"];
        dan->directory().lookUp(u"ana"_s, [](const auto& /*found*/) {});
        const auto group = on("dan1").create(u"Tips"_s, {u"cy"_s});
        const Disk shelf;
        QVERIFY(group && m_world->settle());
        QVERIFY(cy->backups().write(shelf.path() + "/backup"_L1, Computer::passphrase()));
        const DiskImage copy = dan.disk.image();
        QVERIFY(on("dan1").add(group->id, {u"ana"_s}) && m_world->settle() && on("ana1").accept(group->id));
        QVERIFY(on("dan1").leave(group->id) && m_world->settle());
        cy.throwAway();
        dan.putBack(copy, 1s);
        const Computer& restored = m_world->restore(u"cy"_s, shelf.path() + "/backup"_L1, {});
        QVERIFY(m_world->settle());
        QVERIFY((*m_world)["ana1"]->conversations().send(group->id, {u"Friday"_s}) && m_world->settle());
        QCOMPARE(restored.texts(group->id), QStringList{u"Friday"_s});
        QCOMPARE(on("dan1").list()->size(), 0);
    }

    /// Nothing can be sealed for Ben's primary before its upgrade, and by then Dan has forgotten the group.
    void aDeviceThatLearnsOfAGroupFromItsSiblingGetsItsTextsToo() {
        upgrade({"ana1", "ana2", "ben2", "cy1", "dan1"});
        Computer& dan = (*m_world)["dan1"];
        m_world->scene.runFor(3s);
        const DiskImage copy = dan.disk.image();
        dan->directory().lookUp(u"ben"_s, [](const auto& /*found*/) {});
        m_world->scene.runFor(3s);
        const auto group = on("dan1").create(u"Tips"_s, {u"ben"_s});
        QVERIFY(group && dan->conversations().send(group->id, {u"Friday"_s}));
        m_world->scene.runFor(3s);
        dan.putBack(copy, 1s);
        (*m_world)["ben1"].startAfter(5s);
        QVERIFY(m_world->settle() && on("ben2").accept(group->id) && m_world->settle());
        QCOMPARE((*m_world)["ben1"].texts(group->id), QStringList{u"Friday"_s});
    }

    /// Dan hears of the loss before the group, whose creator is then lost.
    void aLossThatIsToldBeforeItsGroupShowsAsAGap() {
        Computer& cy = (*m_world)["cy1"];
        Computer& dan = (*m_world)["dan1"];
        (*m_world)["ana2"].throwAway();
        (*m_world)["ana1"]->directory().lookUp(u"dan"_s, [](const auto& /*found*/) {});
        QVERIFY(m_world->settle());
        deafen("dan1", 5s);
        const auto group = on("ana1").create(u"Tips"_s, {u"cy"_s, u"dan"_s});
        QVERIFY(group && (*m_world)["ana1"]->editing().setTimer(group->id, 20s));
        m_world->scene.runFor(2s);
        (*m_world)["ana1"].throwAway();
        QVERIFY(cy->conversations().send(group->id, {u"Friday"_s}));
        m_world->scene.runFor(5min);
        QVERIFY(m_world->settle() && on("dan1").accept(group->id) && m_world->settle());
        QCOMPARE(std::ranges::count(dan.timeline(group->id), core::EntryKind::Lost, &core::Entry::kind), 1);
    }

    /// Ana never hears that her creation was stored, so she signs another for the restored server.
    void aRoomThatIsCreatedAgainAfterARestoreKeepsWhatWasSaidInIt() {
        Computer& ana = (*m_world)["ana1"];
        Computer& cy = (*m_world)["cy1"];
        for (const char* label : {"ana2", "ben1", "ben2"})
            (*m_world)[label].throwAway();
        QVERIFY(m_world->outcomeOf([&](const auto& done) { ana->team().found(u"Gazette"_s, done); }));
        const QString number = *cy->contacts().safetyNumber(u"ana"_s);
        QVERIFY(cy->contacts().verify(u"ana"_s, number));
        QVERIFY(m_world->outcomeOf([&](const auto& done) { ana->team().vouch(u"cy"_s, number, done); }));
        const DiskImage copy = m_world->server.disk.image();
        const auto room = ana->rooms().create({.title = u"Tips"_s, .isOpen = true});
        m_world->exchange.overhear = [&](const Cable& cable, ByteView frame) {
            for (Cable& one : m_world->exchange.cables) {
                if (&one == &cable && &one.owner == &ana &&
                    frame.toByteArray().contains(ByteView(protocol::op::RoomAppend)))
                    one.down.stall(20s);
            }
        };
        m_world->scene.runFor(2s);
        m_world->exchange.overhear = nullptr;
        ana.kill(10s);
        cy->rooms().browse([](const auto& /*rooms*/) {});
        m_world->scene.runFor(2s);
        QVERIFY(room && cy->rooms().join(room->id));
        m_world->scene.runFor(2s);
        QVERIFY(cy->conversations().send(room->id, {u"Friday"_s}));
        m_world->scene.runFor(2s);
        cy.kill(20s);
        m_world->server.putBack(copy, 1s);
        QVERIFY(m_world->settle() && cy->conversations().send(room->id, {u"Monday"_s}) && m_world->settle());
        QCOMPARE(ana.texts(room->id), (QStringList{u"Friday"_s, u"Monday"_s}));
        QCOMPARE(std::ranges::count(cy.timeline(room->id), core::EntryKind::GroupCreated, &core::Entry::kind),
                 1);
    }

    /// The request is on neither disk any more, and Ben's other device knows only how it ended.
    void twoWhoArePutBackToBeforeTheyMetAreAskedAgain() {
        Computer& ben = (*m_world)["ben1"];
        Computer& dan = (*m_world)["dan1"];
        const auto group = on("cy1").create(u"Tips"_s, {u"ben"_s, u"dan"_s});
        QVERIFY(group && m_world->settle());
        const DiskImage bens = ben.disk.image();
        const DiskImage dans = dan.disk.image();
        QVERIFY(ben->contacts().request(u"dan"_s, {}) && m_world->settle());
        QVERIFY(dan->contacts().accept(u"ben"_s) && m_world->settle());
        dan.putBack(dans, 1s);
        ben.putBack(bens, 1s);
        QVERIFY(m_world->settle() && (*m_world)["ben2"]->conversations().send(group->id, {u"Friday"_s}));
        QVERIFY(m_world->settle());
        QCOMPARE(dan->contacts().find(u"ben"_s)->state, core::ContactState::Pending);
    }

    void anAnswerThatAPutBackProfileMakesAgainKeepsItsPlace() {
        Computer& ben = (*m_world)["ben1"];
        Computer& dan = (*m_world)["dan1"];
        QVERIFY(on("cy1").create(u"Tips"_s, {u"ben"_s, u"dan"_s}) && m_world->settle());
        QVERIFY(ben->contacts().request(u"dan"_s, {}) && dan->contacts().request(u"ben"_s, {}));
        const DiskImage copy = dan.disk.image();
        QVERIFY(m_world->settle() && ben->conversations().send(u"dan"_s, {u"Friday"_s}) && m_world->settle());
        dan.putBack(copy, 1s);
        QVERIFY(m_world->settle());
        QCOMPARE(dan.timeline(u"ben"_s).size(), ben.timeline(u"dan"_s).size());
        QCOMPARE(dan.timeline(u"ben"_s).last().text, u"Friday"_s);
    }

    void aFileGoesUpAgainIfTheReplyToItsUploadIsFromBeforeARestore() {
        Computer& cy = (*m_world)["cy1"];
        const DiskImage copy = m_world->server.disk.image();
        QVERIFY(cy->files().sendBytes(u"dan"_s, u"notes"_s, "notes"));
        m_world->exchange.overhear = [&](const Cable& cable, ByteView frame) {
            for (Cable& one : m_world->exchange.cables) {
                if (&one == &cable && frame.toByteArray().contains(ByteView(protocol::op::SyncFile)))
                    one.down.stall(10s);
            }
        };
        m_world->scene.runFor(2s);
        m_world->exchange.overhear = nullptr;
        m_world->server.putBack(copy, 1s);
        m_world->scene.runFor(3min);
        QVERIFY((*m_world)["dan1"]->files().isKept((*m_world)["dan1"].timeline(u"cy"_s).last().id));
    }

    void aLinkThatAnotherReplacesLeavesNoDevice() {
        Computer& cy = (*m_world)["cy1"];
        m_world->link(cy);
        for (int waited = 0; cy->devices().list()->size() == 1 && waited < 10'000; ++waited)
            m_world->scene.runFor(1ms);
        m_world->server.kill(3s);
        m_world->link(cy);
        m_world->scene.runFor(3min);
        QVERIFY(m_world->settle());
        QCOMPARE(cy->devices().list()->size(),
                 std::ranges::count(m_world->present(), u"cy"_s, &Computer::user));
    }
};

QTEST_GUILESS_MAIN(SetbacksTest)
#include "setbacks_test.moc"
