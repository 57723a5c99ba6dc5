#include "client/core/api/conversations.h"
#include "client/core/api/devices.h"
#include "client/core/api/directory.h"
#include "client/core/api/editing.h"
#include "client/core/api/integrity.h"
#include "tests/simulation/world/crossings.h"

#include <QTest>

using namespace sotto;
using namespace sotto::simulation;

/// Changes of a group that cross as few seeds have them do. What is under way must settle them.
class ForksTest : public Crossings {
    Q_OBJECT

    static QString desk() { return Beginning::usual().desk; }

    QStringList membersOn(const char* label) {
        QStringList names;
        for (const core::Group& group : QList(*on(label).list())) {
            for (const core::Member& member : group.members)
                names << member.name;
        }
        return names;
    }

    bool meetDan(const char* label) {
        (*m_world)[label]->directory().lookUp(u"dan"_s, [](const auto& /*found*/) {});
        return m_world->settle();
    }

    /// Dan then writes.
    bool addDanByADeviceThatIsThenUnlinked(std::initializer_list<const char*> unaware) {
        if (!meetDan("ben2"))
            return false;
        for (const char* label : unaware)
            deafen(label, 2s);
        std::ignore = on("ben2").add(desk(), {u"dan"_s});
        m_world->scene.runFor(1s);
        (*m_world)["ben2"].throwAway();
        m_world->scene.runFor(2s);
        (*m_world)["ben1"]->devices().unlink(2, [](const Result<>&) {});
        const auto write = [this](const char* label, const QString& to) {
            return (*m_world)[label]->conversations().send(to, {u"Hello"_s}) && m_world->settle();
        };
        return m_world->settle() && write("ana1", u"ben"_s) && write("cy1", u"ben"_s) &&
               on("dan1").accept(desk()) && write("dan1", desk());
    }

private Q_SLOTS:
    void someoneWhoLeftOnTwoDevicesCanBeAddedAgain() {
        QVERIFY(on("ben1").leave(desk()) && on("ben2").leave(desk()) && m_world->settle());
        QVERIFY(on("ana1").add(desk(), {u"ben"_s}) && m_world->settle());
        for (const char* label : {"ana1", "ben1", "ben2", "cy1"})
            QCOMPARE(membersOn(label), (QStringList{u"ana"_s, u"cy"_s, u"ben"_s}));
    }

    void someoneWhoseRemovalProvesVoidLearnsWhatTheyMissed() {
        keepWaiting("ana2", 10s);
        QVERIFY(on("ana1").remove(desk(), u"ben"_s));
        m_world->scene.runFor(2s);
        QVERIFY(on("cy1").leave(desk()) && on("ana2").leave(desk()) && m_world->settle());
        for (const char* label : {"ben1", "ben2"})
            QCOMPARE(membersOn(label), QStringList{u"ben"_s});
    }

    void whatSomeoneChangedWhileTheySeemedOutCountsForAll() {
        isolate("ben1", 3s);
        isolate("ben2", 3s);
        isolate("ana2", 6s);
        QVERIFY(on("ana1").remove(desk(), u"ben"_s) && on("ana2").handOver(desk(), u"ben"_s));
        QVERIFY(on("ben2").rename(desk(), u"Ben's"_s) && m_world->settle());
        for (const char* label : {"ana1", "ben1", "cy1"})
            QCOMPARE(on(label).find(desk())->title, u"Ben's"_s);
    }

    void aTitleThatWasWithheldAsVoidArrivesOnceItCounts_data() {
        QTest::addColumn<bool>("isAuthorLost");
        QTest::newRow("from its author") << false;
        QTest::newRow("from the owner") << true;
    }

    /// Ben is asked for it while the handover that voids his removal still waits on his devices.
    void aTitleThatWasWithheldAsVoidArrivesOnceItCounts() {
        QFETCH(const bool, isAuthorLost);
        for (const char* label : {"ben1", "ben2"})
            withhold(label, [](const QByteArray& frame) { return frame.contains(R"("claim")"); });
        isolate("ben1", 2s);
        isolate("ana2", 4s);
        QVERIFY(on("ana1").remove(desk(), u"ben"_s) && on("ana2").handOver(desk(), u"ben"_s));
        QVERIFY(on("ben1").rename(desk(), u"Ben's"_s));
        m_world->scene.runFor(8s);
        (*m_world)["ben1"].isGone = isAuthorLost;
        (*m_world)["ben1"].kill(1s);
        (*m_world)["ben2"].kill(1s);
        QVERIFY(m_world->settle());
        for (Computer* device : m_world->present()) {
            if (device->user() != "dan"_L1)
                QCOMPARE((*device)->groups().find(desk())->title, u"Ben's"_s);
        }
    }

    /// The owner's primary takes Cy's timer before it hears of the rule.
    void aTimerThatCrossesItsRestrictionEndsTheSameForAll() {
        isolate("ana2", 5s);
        QVERIFY(on("ana2").keepTimerToAdmins(desk(), true) &&
                (*m_world)["cy1"]->editing().setTimer(desk(), 1h));
        QVERIFY(m_world->settle());
        for (const char* label : {"ana1", "ana2", "ben1", "cy1"}) {
            for (const core::Chat& chat : QList(*(*m_world)[label]->conversations().chats()))
                QCOMPARE(chat.timer.count(), 0);
        }
    }

    void aRemovalThatACheckpointHasMadeFinalHoldsForTheRemovedToo() {
        isolate("ana2", 5s);
        (*m_world)["ana2"].clockError += 24h;
        QVERIFY(on("ben1").remove(desk(), u"cy"_s) && on("ana2").remove(desk(), u"ben"_s) &&
                m_world->settle());
        QCOMPARE(membersOn("ana2"), QStringList{u"ana"_s});
        QCOMPARE(membersOn("cy1"), QStringList());
    }

    /// Clocks that are behind give both checkpoints the next free stamp.
    void whoeverOnlyTheLoserOfTwoLikeCheckpointsListsIsTold() {
        for (const char* label : {"ana1", "ana2", "ben1"})
            (*m_world)[label].clockError -= 24h;
        isolate("ana2", 5s);
        QVERIFY(on("ana2").remove(desk(), u"ben"_s) && on("ana2").add(desk(), {u"ben"_s}));
        QVERIFY(on("ben1").remove(desk(), u"cy"_s) && m_world->settle());
        QCOMPARE(membersOn("cy1").contains(u"cy"_s), membersOn("ana1").contains(u"cy"_s));
    }

    /// The owner drops what Ben's second device sends once he is out, and so lacks what Cy builds on.
    void aRemovalHoldsThoughItsAuthorLeavesOnAnotherDevice() {
        isolate("ben2", 5s);
        (*m_world)["ben2"].clockError += 24h;
        QVERIFY(on("ben1").remove(desk(), u"cy"_s) && on("ben1").leave(desk()));
        QVERIFY(on("ben2").leave(desk()) && m_world->settle());
        QCOMPARE(membersOn("ana2"), QStringList{u"ana"_s});
        QCOMPARE(membersOn("cy1"), QStringList());
    }

    /// To Cy the promotion voids the removal, and the members no longer hear its author.
    void aRemovalThatTheOwnerHasMadeFinalHoldsAfterTheOwnerHasLeft() {
        isolate("ana2", 10s);
        (*m_world)["ben1"].clockError += 24h;
        QVERIFY(on("ben1").remove(desk(), u"cy"_s));
        m_world->scene.runFor(3s);
        QVERIFY(on("ana1").leave(desk()));
        m_world->scene.runFor(3s);
        QVERIFY(on("ana2").setAdmin(desk(), u"cy"_s, true) && m_world->settle());
        QCOMPARE(membersOn("ben1"), QStringList{u"ben"_s});
        QCOMPARE(membersOn("cy1"), QStringList());
    }

    /// Cy has had the handover, which is later than her removal.
    void aRemovalFromBeforeTheFirstTermThatACheckpointHasMadeFinalHolds() {
        const QString group = upgrade({"ana2", "ben1", "ben2", "cy1", "dan1"});
        m_world->scene.runFor(3s);
        isolate("ana2", 10s);
        isolate("ben1", 4s);
        QVERIFY(on("ben1").remove(group, u"cy"_s) && on("ana2").setAdmin(group, u"ben"_s, false));
        (*m_world)["ana1"].start();
        QVERIFY(m_world->settle());
        QCOMPARE(membersOn("ana1"), (QStringList{u"ana"_s, u"ben"_s}));
        QCOMPARE(membersOn("cy1"), QStringList());
    }

    /// Dan's log begins with the first term, and the proof with the creation before it.
    void aNewcomerToAGroupOf01TakesARemovalFromBeforeItsFirstTerm() {
        const QString group = upgrade({"ben1", "ben2", "cy1", "dan1"});
        const auto lookUpDan = [this](const char* label) {
            m_world->scene.runFor(3s);
            (*m_world)[label]->directory().lookUp(u"dan"_s, [](const auto& /*found*/) {});
            m_world->scene.runFor(3s);
        };
        lookUpDan("ben1");
        isolate("ben1", 15s);
        (*m_world)["ana1"].start();
        (*m_world)["ana2"].start();
        lookUpDan("ana1");
        QVERIFY(on("ana1").add(group, {u"dan"_s}));
        m_world->scene.runFor(3s);
        QVERIFY(on("dan1").accept(group));
        (*m_world)["ana1"].kill(1min);
        QVERIFY(on("ben1").add(group, {u"dan"_s}) && on("ben1").remove(group, u"dan"_s));
        m_world->scene.runFor(20s);
        QVERIFY(!membersOn("ana2").contains(u"dan"_s));
        QCOMPARE(membersOn("dan1"), QStringList());
    }

    /// Nothing can be sealed for Cy before her own upgrade. Ben hears of the checkpoint last.
    void aRemovalThatSeemedVoidForAWhileStillArrives() {
        const QString group = upgrade({"ana1", "ana2", "ben1", "ben2"});
        m_world->scene.runFor(10s);
        isolate("ana2", 3s);
        deafen("ben1", 2s);
        (*m_world)["ana2"].clockError += 1s;
        QVERIFY(on("ben1").remove(group, u"cy"_s) && on("ana2").setAdmin(group, u"ben"_s, false));
        m_world->scene.runFor(5s);
        (*m_world)["ben1"].kill(1s);
        (*m_world)["cy1"].startAfter(5s);
        (*m_world)["dan1"].start();
        QVERIFY(m_world->settle());
        QCOMPARE(membersOn("ben1"), (QStringList{u"ana"_s, u"ben"_s}));
        QCOMPARE(membersOn("cy1"), QStringList());
    }

    void anOwnerWhoLeavesRightAfterTheUpgradeHandsOver() {
        const QString group = upgrade({"ana2", "ben1", "ben2", "cy1", "dan1"});
        QVERIFY(on("ana2").leave(group));
        (*m_world)["ana1"].startAfter(1min);
        QVERIFY(m_world->settle());
        for (const char* label : {"ben1", "ben2", "cy1"})
            QCOMPARE(on(label).find(group)->owner, u"ben"_s);
    }

    /// The restore empties the slot, and takes with it the mail that would have told the second device.
    void aRestoreBetweenTheUpgradesOfTheOwnersDevicesLosesNoText() {
        const QString group = upgrade({"ana1", "ben1", "ben2", "cy1", "dan1"});
        m_world->scene.runFor(10s);
        for (const char* label : {"ana1", "ben1", "ben2", "cy1"})
            (*m_world)[label].kill(20s);
        m_world->server.putBack(Beginning::beforeUpgrade().disks[u"server"_s], 1s);
        (*m_world)["ana2"].startAfter(2s);
        QVERIFY(m_world->settle());
        QVERIFY((*m_world)["ana2"]->conversations().send(group, {u"from the laptop"_s}) && m_world->settle());
        QVERIFY((*m_world)["cy1"].texts(group).contains(u"from the laptop"_s));
    }

    void textsCrossASplitThatARestoreHasLetHappen() {
        const DiskImage server = m_world->server.disk.image();
        (*m_world)["ana2"].kill(10s);
        (*m_world)["ben2"].kill(10s);
        QVERIFY(on("ana1").handOver(desk(), u"ben"_s));
        m_world->scene.runFor(5s);
        for (const char* label : {"ana1", "ben1", "cy1"})
            (*m_world)[label].kill(20s);
        m_world->server.putBack(server, 1s);
        m_world->scene.runFor(10s);
        (*m_world)["ana2"].clockError += 24h;
        QVERIFY(on("ana2").handOver(desk(), u"cy"_s) && m_world->settle());
        QCOMPARE(on("ben2").find(desk())->owner, u"cy"_s);
        QCOMPARE(on("cy1").find(desk())->owner, u"ben"_s);

        QVERIFY(on("ana1").rename(desk(), u"One"_s) && on("ana2").rename(desk(), u"Two"_s) &&
                m_world->settle());
        for (const char* label : {"ben2", "cy1"})
            QVERIFY((*m_world)[label]->conversations().send(desk(), {QString::fromLatin1(label)}) &&
                    m_world->settle());
        for (const char* label : {"ana1", "ana2", "ben1", "ben2", "cy1"})
            QCOMPARE((*m_world)[label].texts(desk()), (QStringList{u"ben2"_s, u"cy1"_s}));
    }

    void anAdditionThatCrossesTheOwnersLeavingIsVoidForTheNewcomerToo() {
        QVERIFY(meetDan("ana2") && on("ana1").leave(desk()));
        isolate("ana2", 5s);
        m_world->scene.runFor(1s);
        QVERIFY(on("ana2").add(desk(), {u"dan"_s}) && m_world->settle());
        QCOMPARE(membersOn("dan1").contains(u"dan"_s), membersOn("cy1").contains(u"dan"_s));
    }

    /// Of Ben's two departures, only the one that crossed the addition shows that.
    void aNewcomerIsShownTheDepartureThatVoidsTheirAddition() {
        QVERIFY(meetDan("ben2"));
        isolate("ben1", 5s);
        QVERIFY(on("ben2").add(desk(), {u"dan"_s}));
        m_world->scene.runFor(2s);
        isolate("ben2", 6s);
        QVERIFY(on("dan1").accept(desk()) && on("ben2").leave(desk()) && on("ben1").leave(desk()) &&
                m_world->settle());
        QCOMPARE(membersOn("ana1"), (QStringList{u"ana"_s, u"cy"_s}));
        QCOMPARE(membersOn("dan1"), QStringList());
    }

    /// The checkpoint and the demotion come from two devices.
    void aNewcomerIsToldThoughTheirAdderLearnsOfTheCheckpointFirst() {
        QVERIFY(meetDan("ben2"));
        deafen("ben2", 1s);
        QVERIFY(on("ben2").add(desk(), {u"dan"_s}) && on("ana2").setAdmin(desk(), u"ben"_s, false));
        (*m_world)["ana1"].kill(3s);
        m_world->scene.runFor(7s);
        QVERIFY((*m_world)["ana2"]->conversations().send(u"ben"_s, {u"Sorry"_s}) && m_world->settle());
        QCOMPARE(membersOn("ben2"), (QStringList{u"ana"_s, u"ben"_s, u"cy"_s}));
        QCOMPARE(membersOn("dan1"), QStringList());
    }

    /// The demotion is from before the first term, and a checkpoint has taken it in.
    void aNewcomerIsShownALateRevocationOfTheirAdder() {
        const QString group = upgrade({"ana2", "ben1", "ben2", "cy1", "dan1"});
        m_world->scene.runFor(3s);
        (*m_world)["ben2"]->directory().lookUp(u"dan"_s, [](const auto& /*found*/) {});
        m_world->scene.runFor(3s);
        isolate("ana2", 5s);
        (*m_world)["ana1"].start();
        m_world->scene.runFor(3s);
        deafen("ben2", 4s);
        (*m_world)["ana1"].kill(5s);
        QVERIFY(on("ana2").setAdmin(group, u"ben"_s, false) && on("ben2").add(group, {u"dan"_s}));
        m_world->scene.runFor(10s);
        QVERIFY((*m_world)["ana2"]->conversations().send(u"ben"_s, {u"Sorry"_s}) && m_world->settle());
        QVERIFY(!membersOn("ana1").contains(u"dan"_s));
        QCOMPARE(membersOn("dan1"), QStringList());
    }

    /// Ben never gets his demotion, without which Dan cannot take the removal that follows it.
    void aNewcomerWhoseAdderHasNoProofIsToldByTheOwner() {
        QVERIFY(meetDan("ben1"));
        m_world->server.kill(2s);
        m_world->scene.runFor(1s);
        (*m_world)["ana2"].clockError += 1s;
        QVERIFY(on("ana2").setAdmin(desk(), u"ben"_s, false) && on("ana2").remove(desk(), u"ben"_s));
        QVERIFY(on("ben1").add(desk(), {u"dan"_s}) && on("ana2").add(desk(), {u"ben"_s}));
        (*m_world)["ben1"].kill(8s);
        (*m_world)["ben2"].kill(8s);
        QVERIFY(m_world->settle());
        QVERIFY(!membersOn("cy1").contains(u"dan"_s));
        QCOMPARE(membersOn("dan1"), QStringList());
        (*m_world)["dan1"].kill(1s);
        QVERIFY(m_world->settle());
        QCOMPARE(membersOn("dan1"), QStringList());

        QVERIFY(meetDan("ana1") && on("ana1").add(desk(), {u"dan"_s}) && m_world->settle());
        QCOMPARE(membersOn("dan1"), membersOn("cy1"));
    }

    void someoneWhoseAdditionNoMemberBearsOutIsToldByTheOwner() {
        QVERIFY(addDanByADeviceThatIsThenUnlinked({"ana1", "ana2", "ben1", "cy1"}));
        QCOMPARE(membersOn("dan1"), QStringList());
        QCOMPARE((*m_world)["cy1"].texts(desk()), QStringList());
    }

    void theOwnersWordLapsesOnceAMemberBearsTheAdditionOut() {
        QVERIFY(addDanByADeviceThatIsThenUnlinked({"ana1", "ana2", "ben1"}));
        QVERIFY((*m_world)["cy1"]->conversations().send(desk(), {u"Welcome"_s}) && m_world->settle());
        for (const char* label : {"ana1", "ben1", "cy1", "dan1"})
            QVERIFY(membersOn(label).contains(u"dan"_s));
    }

    void aGroupWhoseOwnerAndHeirLeaveAtOnceGetsAnOwner() {
        QVERIFY(on("ana2").leave(desk()) && on("ben2").leave(desk()) && m_world->settle());
        QCOMPARE(on("cy1").find(desk())->owner, u"cy"_s);
    }

    /// Cy drops Ben's departure, since a checkpoint has him out already. The handover then lists him again.
    void anHeirWhoHasLeftIsAskedByThoseWhoDroppedThat() {
        isolate("ana2", 5s);
        deafen("cy1", 100ms);
        (*m_world)["ana1"].kill(1s);
        QVERIFY(on("ana2").leave(desk()) && on("ben1").leave(desk()));
        m_world->scene.runFor(4s);
        deafen("ben1", 3s);
        deafen("ben2", 3s);
        (*m_world)["cy1"].kill(5s);
        QVERIFY(m_world->settle());
        QCOMPARE(membersOn("cy1"), QStringList{u"cy"_s});
        QCOMPARE(on("cy1").find(desk())->owner, u"cy"_s);
    }

    /// Cy has not heard of Dan, so only Ana, who is out by then, can tell him.
    void aNewcomerInheritsFromAnHeirWhoLeftWithoutKnowingThem() {
        QVERIFY(meetDan("ana1"));
        isolate("cy1", 2s);
        deafen("cy1", 10s);
        QVERIFY(on("ana1").add(desk(), {u"dan"_s}) && on("ana1").remove(desk(), u"ben"_s));
        QVERIFY(on("ana1").leave(desk()) && on("cy1").leave(desk()));
        m_world->scene.runFor(2min);
        QVERIFY(on("dan1").accept(desk()) && m_world->settle());
        QCOMPARE(membersOn("dan1"), QStringList{u"dan"_s});
        QCOMPARE(on("dan1").find(desk())->owner, u"dan"_s);
    }

    /// Whenever Cy learns that the device is dropped, its handover counts or leaves the slot free.
    void aHandoverThatCrossesItsDevicesUnlinkingLeavesAnOwner() {
        QFETCH_GLOBAL(const quint64, seed);
        isolate("ben1", 1s);
        isolate("ben2", 1s);
        QVERIFY(on("ana2").leave(desk()));
        m_world->scene.runFor(seed * 15ms);
        (*m_world)["ana1"]->devices().unlink(2, [](const Result<>&) {});
        QVERIFY(m_world->settle());
        QVERIFY((*m_world)["cy1"]->conversations().send(desk(), {u"anyone?"_s}) && m_world->settle());
        const QString owner = on("cy1").find(desk())->owner;
        QVERIFY(membersOn("cy1").contains(owner));
        QCOMPARE(on("ben1").find(desk())->owner, owner);
    }

    /// The primary is lost before it has passed the handover on.
    void aHandoverThatHasWonCountsForThoseWhoHearOfTheUnlinkingFirst() {
        for (const char* label : {"ben1", "ben2", "cy1"})
            (*m_world)[label].kill(20s);
        m_world->scene.runFor(1s);
        withhold("ana1", [](const QByteArray& frame) { return typeOf(frame) == protocol::FrameType::Send; });
        QVERIFY(on("ana2").handOver(desk(), u"ben"_s));
        m_world->scene.runFor(2s);
        (*m_world)["ana1"]->devices().unlink(2, [](const Result<>&) {});
        m_world->scene.runFor(2s);
        (*m_world)["ana1"].throwAway();
        QVERIFY(m_world->settle());
        for (const char* label : {"ben1", "ben2", "cy1"})
            QCOMPARE(on(label).find(desk())->owner, u"ben"_s);
    }

    void aHandoverThatTheServerRefusesIsGivenUp() {
        for (const char* label : {"ben1", "ben2", "cy1"})
            (*m_world)[label].kill(20s);
        m_world->scene.runFor(1s);
        for (const char* label : {"ana1", "ana2"})
            withhold(label, [](const QByteArray& frame) { return frame.contains(R"("claim")"); });
        QVERIFY(on("ana2").handOver(desk(), u"ben"_s));
        m_world->scene.runFor(2s);
        (*m_world)["ana1"]->devices().unlink(2, [](const Result<>&) {});
        m_world->scene.runFor(2s);
        (*m_world)["ana1"].kill(1s);
        QVERIFY(m_world->settle());
        for (const char* label : {"ana1", "ben1", "ben2", "cy1"})
            QCOMPARE(on(label).find(desk())->owner, u"ana"_s);
    }

    /// The primary drops it, and then lists Cy in its next checkpoint.
    void aDepartureThatComesBeforeItsAdditionIsSentAgain() {
        QVERIFY(on("ana1").remove(desk(), u"cy"_s) && m_world->settle());
        deafen("ana1", 1s);
        QVERIFY(on("ana2").add(desk(), {u"cy"_s}));
        m_world->scene.runFor(2s);
        deafen("ana2", 2s);
        QVERIFY(on("cy1").leave(desk()));
        m_world->scene.runFor(3s);
        QVERIFY(on("ana2").setAdmin(desk(), u"ben"_s, false) && m_world->settle());
        QCOMPARE(membersOn("ana1"), (QStringList{u"ana"_s, u"ben"_s}));
    }

    void aDepartureThatIsDatedAheadEndsTheSameForAll() {
        Computer& cy = (*m_world)["cy1"];
        cy.clockError += std::chrono::days(365);
        isolate("cy1", 2s);
        QVERIFY(on("ana1").remove(desk(), u"cy"_s) && on("cy1").leave(desk()) && m_world->settle());
        QVERIFY(on("ana1").add(desk(), {u"cy"_s}) && m_world->settle());
        cy.kill(1s);
        m_world->scene.runFor(2s);
        QVERIFY(m_world->settle());
        QCOMPARE(cy->integrity().check()->damaged, 0);
        QCOMPARE(membersOn("ben1").contains(u"cy"_s), membersOn("cy1").contains(u"cy"_s));
    }

    void aSiblingSendsNobodyWhatWasWrittenWithoutThem() {
        QVERIFY(meetDan("ana1"));
        isolate("ben2", 5s);
        QVERIFY(on("ben2").rename(desk(), u"One"_s) && on("ben2").rename(desk(), u"Two"_s));
        QVERIFY((*m_world)["ben2"]->conversations().send(desk(), {u"before Dan"_s}));
        (*m_world)["ana1"].clockError -= 1h;
        QVERIFY(on("ana1").add(desk(), {u"dan"_s}) && m_world->settle() && on("dan1").accept(desk()));
        (*m_world)["ben1"]->devices().unlink(2, [](const Result<>&) {});
        m_world->scene.runFor(1min);
        QCOMPARE((*m_world)["cy1"].texts(desk()), QStringList{u"before Dan"_s});
        QCOMPARE((*m_world)["dan1"].texts(desk()), QStringList());
    }

    void aSiblingSendsNothingToSomeoneWhoseRemovalWasVoid() {
        isolate("ben2", 5s);
        QVERIFY(on("ben2").remove(desk(), u"cy"_s));
        QVERIFY((*m_world)["ben2"]->conversations().send(desk(), {u"without Cy"_s}));
        (*m_world)["ana2"].clockError += 24h;
        (*m_world)["ana1"].kill(10s);
        QVERIFY(on("ana2").setAdmin(desk(), u"cy"_s, true) && m_world->settle());
        (*m_world)["ben1"]->devices().unlink(2, [](const Result<>&) {});
        QVERIFY(m_world->settle() && membersOn("ben1").contains(u"cy"_s));
        QCOMPARE((*m_world)["ana1"].texts(desk()), QStringList{u"without Cy"_s});
        QCOMPARE((*m_world)["cy1"].texts(desk()), QStringList());
    }

    /// The checkpoint stands in for the removal, which the sibling has missed.
    void aSiblingThatLacksTheVoidRemovalSendsNothingEither() {
        Computer& sibling = (*m_world)["ben2"];
        isolate("ana2", 2s);
        (*m_world)["ana1"].kill(3s);
        (*m_world)["cy1"].kill(15s);
        deafen("ben1", 3s);
        deafen("ben2", 1s);
        QVERIFY(on("ben1").remove(desk(), u"cy"_s) && on("ana2").setAdmin(desk(), u"cy"_s, true));
        m_world->scene.runFor(1500ms);
        QVERIFY((*m_world)["ben1"]->conversations().send(desk(), {u"without Cy"_s}));
        m_world->scene.runFor(100ms);
        (*m_world)["ben1"].kill(20s);
        m_world->scene.runFor(10s);
        QVERIFY(sibling.texts(desk()).contains(u"without Cy"_s) && m_world->settle());
        const DiskImage copy = (*m_world)["ben1"].disk.image();
        QVERIFY(sibling->conversations().send(u"ana"_s, {u"later"_s}) && m_world->settle());
        (*m_world)["ben1"].putBack(copy, 1s);
        QVERIFY(m_world->settle() && membersOn("ben2").contains(u"cy"_s));
        QCOMPARE((*m_world)["cy1"].texts(desk()), QStringList());
    }

    /// Neither of the two can show the other the state in which it was written.
    void aReaderWhoIsOutRefusesAnEarlierTextOfAWriterWhoIsOut() {
        deafen("cy1", 6s);
        QVERIFY(on("ana1").setAdmin(desk(), u"ben"_s, false));
        m_world->scene.runFor(1s);
        isolate("ben2", 20s);
        QVERIFY((*m_world)["ben2"]->conversations().send(desk(), {u"Friday"_s}));
        QVERIFY(on("ana1").setAdmin(desk(), u"cy"_s, true));
        m_world->scene.runFor(1s);
        QVERIFY(on("ana1").remove(desk(), u"ben"_s));
        m_world->scene.runFor(6s);
        QVERIFY(on("ana1").remove(desk(), u"cy"_s) && m_world->settle());
        const QList<core::Entry> rows = (*m_world)["ben2"].timeline(desk());
        const auto row = std::ranges::find(rows, u"Friday"_s, &core::Entry::text);
        QVERIFY(row != rows.end() && row->failedFor.contains(u"cy"_s));
    }
};

QTEST_GUILESS_MAIN(ForksTest)
#include "forks_test.moc"
