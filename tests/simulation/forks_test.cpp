#include "client/core/api/contacts.h"
#include "client/core/api/conversations.h"
#include "client/core/api/devices.h"
#include "client/core/api/directory.h"
#include "client/core/api/editing.h"
#include "client/core/api/groups.h"
#include "client/core/api/integrity.h"
#include "common/base/literals.h"
#include "common/protocol/frame.h"
#include "common/protocol/limits.h"
#include "common/protocol/requests.h"
#include "tests/simulation/world/virtual_time.h"
#include "tests/simulation/world/world.h"

#include <QTest>

using namespace sotto;
using namespace sotto::simulation;

/// Crossings that few seeds reach. Nobody writes afterwards, so what is under way must settle them.
class ForksTest : public QObject {
    Q_OBJECT

    std::optional<World> m_world;

    static QString desk() { return Beginning::usual().desk; }
    core::Groups& on(const char* label) { return (*m_world)[label]->groups(); }

    QStringList membersOn(const char* label) {
        QStringList names;
        for (const core::Group& group : QList(*on(label).list())) {
            for (const core::Member& member : group.members)
                names << member.name;
        }
        return names;
    }

    /// It goes on, and neither hears nor is heard.
    void isolate(const char* label, Duration span) {
        for (Cable& cable : m_world->exchange.cables) {
            if (&cable.owner == &(*m_world)[label]) {
                cable.up.stall(span);
                cable.down.stall(span);
            }
        }
    }

    /// Those frames of its present connection never reach the server.
    void withhold(const char* label, bool (*isWithheld)(const QByteArray&)) {
        for (Cable& cable : m_world->exchange.cables) {
            if (&cable.owner == &(*m_world)[label] && cable.up.receiver)
                cable.up.receiver = [isWithheld, pass = cable.up.receiver](const QByteArray& frame) {
                    if (!isWithheld(frame))
                        pass(frame);
                };
        }
    }

    static std::optional<protocol::FrameType> typeOf(const QByteArray& frame) {
        const auto parsed = *protocol::peekFrame(frame, protocol::MaxFrameSize);
        return parsed ? std::optional(parsed->type) : std::nullopt;
    }

    /// For that long, the envelopes that come over its present connection are lost.
    void deafen(const char* label, Duration span) {
        const Duration end = m_world->scene.elapsed() + span;
        for (Cable& cable : m_world->exchange.cables) {
            if (&cable.owner == &(*m_world)[label] && cable.down.receiver)
                cable.down.receiver = [this, end, pass = cable.down.receiver](const QByteArray& frame) {
                    if (typeOf(frame) != protocol::FrameType::Deliver || m_world->scene.elapsed() > end)
                        pass(frame);
                };
        }
    }

    /// Begins anew from the disks of 0.1, with the server and these devices. Returns the group's id.
    QString upgrade(std::initializer_list<const char*> labels) {
        QFETCH_GLOBAL(const quint64, seed);
        m_world.emplace(seed, Beginning::beforeUpgrade()).server.start();
        for (const char* label : labels)
            (*m_world)[label].start();
        return on(*labels.begin()).list()->first().id;
    }

    bool meetDan(const char* label) {
        (*m_world)[label]->directory().lookUp(u"dan"_s, [](const auto& /*found*/) {});
        return m_world->settle();
    }

public:
    static void initMain() { VirtualTime::install(); }

private Q_SLOTS:
    /// The seed decides in which order the changes arrive.
    void initTestCase_data() {
        QTest::addColumn<quint64>("seed");
        for (quint64 seed = 1; seed <= 6; ++seed)
            QTest::addRow("seed %llu", seed) << seed;
    }

    void init() {
        QFETCH_GLOBAL(const quint64, seed);
        m_world.emplace(seed, Beginning::usual()).start();
        QVERIFY(m_world->settle());
    }

    void cleanup() { m_world.reset(); }

    void someoneWhoLeftOnTwoDevicesCanBeAddedAgain() {
        QVERIFY(on("ben1").leave(desk()) && on("ben2").leave(desk()) && m_world->settle());
        QVERIFY(on("ana1").add(desk(), {u"ben"_s}) && m_world->settle());
        for (const char* label : {"ana1", "ben1", "ben2", "cy1"})
            QCOMPARE(membersOn(label), (QStringList{u"ana"_s, u"cy"_s, u"ben"_s}));
    }

    void someoneWhoseRemovalProvesVoidLearnsWhatTheyMissed() {
        Computer& away = (*m_world)["ana2"];
        for (Cable& cable : m_world->exchange.cables) {
            if (&cable.owner == &away)
                cable.down.stall(10s);
        }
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

    void aRemovalThatACheckpointHasMadeFinalHoldsForTheRemovedToo() {
        isolate("ana2", 5s);
        (*m_world)["ana2"].clockError += 24h;
        QVERIFY(on("ben1").remove(desk(), u"cy"_s) && on("ana2").remove(desk(), u"ben"_s) &&
                m_world->settle());
        QCOMPARE(membersOn("ana2"), QStringList{u"ana"_s});
        QCOMPARE(membersOn("cy1"), QStringList());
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
        QVERIFY(on("ben1").add(group, {u"dan"_s}) && on("ben1").remove(group, u"dan"_s) && m_world->settle());
        QVERIFY(!membersOn("ana1").contains(u"dan"_s));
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
        isolate("ben2", 6s);
        QVERIFY(on("ana2").setAdmin(group, u"ben"_s, false) && on("ben2").add(group, {u"dan"_s}));
        m_world->scene.runFor(4s);
        (*m_world)["ben2"].kill(3s);
        QVERIFY(m_world->settle());
        QCOMPARE(membersOn("dan1").contains(u"dan"_s), membersOn("ana1").contains(u"dan"_s));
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

    void aGroupWhoseOwnerAndHeirLeaveAtOnceGetsAnOwner() {
        QVERIFY(on("ana2").leave(desk()) && on("ben2").leave(desk()) && m_world->settle());
        QCOMPARE(on("cy1").find(desk())->owner, u"cy"_s);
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
        (*m_world)["ana2"].kill(10s);
        QVERIFY(on("cy1").leave(desk()));
        m_world->scene.runFor(15s);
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
        m_world->link(cy);
        for (int waited = 0; cy->devices().list()->size() == 1 && waited < 10'000; ++waited)
            m_world->scene.runFor(1ms);
        m_world->scene.runFor(100ms);
        m_world->server.disk.whenFull = [] {};
        m_world->scene.runFor(10s);
        m_world->server.disk.whenFull = nullptr;
        m_world->scene.runFor(3min);
        QCOMPARE(cy->devices().list()->size(),
                 std::ranges::count(m_world->present(), u"cy"_s, &Computer::user));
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

QTEST_GUILESS_MAIN(ForksTest)
#include "forks_test.moc"
