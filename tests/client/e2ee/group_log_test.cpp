#include "client/e2ee/limits.h"
#include "tests/client/e2ee/group_replica.h"

#include <QTest>

using namespace sotto;
using namespace sotto::e2ee;
using namespace sotto::test;
using enum GroupChange::Kind;

class GroupLogTest : public QObject {
    Q_OBJECT

    GroupScene m_scene;

    /// "A*Bcd"
    Replica office() {
        Replica log(m_scene);
        if (!log.act('a', Create, "abcd") || !log.act('a', Promote, "b"))
            qFatal("the group was not made");
        return log;
    }

    /// A change of 0.1.
    bool actAsBefore(Replica& log, char author, GroupChange::Kind kind, const QByteArray& people) {
        GroupChange change = log.draft(author, kind == Create ? Add : kind, people);
        change.kind = kind;
        change.isOld = true;
        change.previous = 0;
        change.stamp = change.lamport = std::ssize(log.held) + 1;
        return static_cast<bool>(log.take(change));
    }

    Replica oldOffice() {
        Replica log(m_scene);
        if (!actAsBefore(log, 'a', Create, "abcd") || !actAsBefore(log, 'a', Promote, "c") ||
            !actAsBefore(log, 'c', Promote, "b"))
            qFatal("the group was not made");
        return log;
    }

private Q_SLOTS:
    void init() { m_scene.winners.clear(); }

    void adminsManageMembersAndOnlyTheOwnerAdmins() {
        Replica log = office();
        for (const auto kind : {Add, Remove, Promote, Demote})
            QVERIFY(!log.act('c', kind, "d") && !log.act('x', kind, "d"));
        QVERIFY(!log.act('c', Rename) && !log.act('c', RestrictTimer) && log.act('a', Promote, "c"));
        QVERIFY(!log.act('b', Promote, "d") && !log.act('b', Demote, "c") && !log.act('b', Remove, "c"));
        QVERIFY(!log.act('b', Remove, "a") && !log.act('b', Demote, "a") && !log.act('a', Demote, "a"));
        QVERIFY(log.take(log.draft('b', Checkpoint, "b")).is(ErrorCode::NotTheOwner));
        QVERIFY(log.take(log.draft('b', HandOver, "b")).is(ErrorCode::NotTheOwner));
        QCOMPARE(log.roster(), u"A*BCd"_s);
        QVERIFY(log.act('b', Remove, "d") && log.act('b', Add, "x") && log.act('c', Leave, "c"));
        QCOMPARE(log.roster(), u"A*Bx"_s);
    }

    void aChangeWaitsForWhatItBuildsOn() {
        Replica behind = office();
        Replica ahead = behind;
        QVERIFY(ahead.act('a', Add, "x"));
        QVERIFY(behind.take(ahead.draft('a', Add, "y")).is(ErrorCode::UnknownGroup));
        QVERIFY(behind.act('a', Checkpoint, "a"));
        QVERIFY(behind.take(ahead.draft('a', Add, "y")).is(ErrorCode::UnknownGroup));
        QVERIFY(ahead.take(behind.draft('a', Add, "y")).is(ErrorCode::UnknownGroup));
    }

    void additionsAndRemovalsOnBothBranchesHold() {
        Replica one = office();
        Replica other = one;
        QVERIFY(one.act('a', Add, "x") && one.act('a', Remove, "c") && other.act('b', Remove, "d"));
        QCOMPARE(merged(one, other), u"A*Bx"_s);
    }

    void aFormerAdminGainsNothingFromAnOlderParent() {
        for (const auto revocation : {Remove, Demote}) {
            for (const bool isFirst : {false, true}) {
                Replica one = office();
                Replica other = one;
                QVERIFY(!isFirst || (one.act('a', revocation, "b") && one.act('a', Add, "y")));
                QVERIFY(other.act('b', Add, "xz") && other.act('b', Remove, "c") &&
                        other.act('b', Leave, "b"));
                QVERIFY(!other.act('x', Remove, "a") && !other.act('x', Promote, "z"));
                QVERIFY(isFirst || (one.act('a', revocation, "b") && one.act('a', Add, "y")));
                QCOMPARE(merged(one, other), u"A*cdy"_s);
                QVERIFY(one.act('a', Checkpoint, "a"));
                QCOMPARE(merged(one, other), u"A*cdy"_s);
            }
        }
    }

    void whatARevocationDescendsFromStands() {
        Replica log = office();
        QVERIFY(log.act('b', Add, "x") && log.act('b', Remove, "c") && log.act('a', Remove, "b"));
        Replica again(m_scene);
        for (const GroupChange& change : log.held)
            again.log.add(change);
        QCOMPARE(again.roster(), u"A*dx"_s);
    }

    void anAdminCannotRemoveSomeoneFromBeforeTheirPromotion() {
        Replica one = office();
        Replica other = one;
        QVERIFY(other.act('b', Remove, "c") && one.act('a', Promote, "c"));
        QCOMPARE(merged(one, other), u"A*BCd"_s);
    }

    void aCheckpointLosesNoChangeThatCameBesideIt() {
        Replica one = office();
        Replica other = one;
        QVERIFY(other.act('b', Remove, "c") && other.act('b', Add, "x") && other.act('d', Leave, "d"));
        QVERIFY(one.act('a', Checkpoint, "a") && one.act('a', Add, "y") && one.act('a', HandOver, "y"));
        QCOMPARE(merged(one, other), u"ABY*x"_s);
    }

    void aNewcomerHearsOfNoFormerMemberAndTakesNoOldChangeAgain() {
        Replica log = office();
        QVERIFY(log.act('b', Add, "x") && log.act('b', Remove, "x") && log.act('c', Leave, "c"));
        QVERIFY(log.log.wantsCheckpoint() && log.act('a', Checkpoint, "a") && log.act('b', Add, "nc"));
        QVERIFY(!log.log.wantsCheckpoint());
        Replica newcomer(m_scene);
        newcomer.learn(log);
        QCOMPARE(newcomer.held.size(), 3U);
        QVERIFY(!newcomer.log.hasNamed(personOf('x').account));
        for (const GroupChange& change : log.held)
            std::ignore = newcomer.take(change);
        QCOMPARE(newcomer.roster(), u"A*Bdnc"_s);
    }

    void aFormerOwnerCannotTakeItBack() {
        Replica one = office();
        Replica other = one;
        QVERIFY(one.act('a', HandOver, "c") && one.act('c', Remove, "a"));
        QVERIFY(other.take(other.draft('a', HandOver, "a")).is(ErrorCode::HandoverLost));
        QVERIFY(other.act('a', Remove, "c") && other.act('a', Promote, "d") &&
                other.act('a', Checkpoint, "a"));
        QCOMPARE(merged(one, other), u"BC*d"_s);
    }

    void someoneWhoIsOutIsShownThatAndNothingLater() {
        Replica log = office();
        Replica out = log;
        Replica voided = log;
        QVERIFY(voided.act('b', Add, "x") && log.act('a', Checkpoint, "a") && log.act('a', Remove, "c") &&
                log.act('a', Demote, "b") && log.act('a', Checkpoint, "a") && log.act('a', Add, "y"));
        log.learn(voided);
        out.takeAll(log, changesForOutsider(log.log, personOf('c').account));
        QCOMPARE(out.roster(), u"A*Bd"_s);
        voided.takeAll(log, changesForOutsider(log.log, personOf('x').account));
        QCOMPARE(voided.roster(), u"A*bd"_s);
    }

    void anOwnerIsKnownOnlyForACheckpointThatIsHeld() {
        Replica log = office();
        QVERIFY(log.act('a', Checkpoint, "a"));
        const Epoch first = log.log.epoch();
        QVERIFY(log.act('a', HandOver, "c"));
        QVERIFY(log.log.ownerAt(first) == personOf('a').account);
        QVERIFY(log.log.ownerAt(log.log.epoch()) == personOf('c').account);
        for (const Epoch& guess : {Epoch(), Epoch{1, first.stamp + 1}, Epoch{3, first.stamp}})
            QVERIFY(!log.log.ownerAt(guess));
    }

    void aMessageIsNotForSomeoneWhomOnlyItsAuthorsCheckpointLeftOut() {
        Replica one = office();
        Replica other = one;
        QVERIFY(one.act('a', Remove, "c") && one.act('a', Checkpoint, "a") && other.act('a', HandOver, "c"));
        // The checkpoint first, and then also the removal.
        for (const GroupChange& change : {one.held.back(), one.held[one.held.size() - 2]}) {
            QVERIFY(other.take(change));
            QCOMPARE(other.roster(), u"ABC*d"_s);
            const auto known = other.log.membersKnownTo({{}, one.log.state().heads(), one.log.epoch()});
            QVERIFY(known.contains(personOf('d').account) && !known.contains(personOf('c').account));
        }
    }

    void aChangeBuildsOnlyOnWhatEveryMemberIsSent() {
        Replica log = office();
        const ChangeId old = log.held.back().id;
        QVERIFY(log.act('a', Checkpoint, "a"));
        GroupChange trap = log.draft('c', Rename);
        trap.parents.push_back(old);
        QVERIFY(log.take(trap).is(ErrorCode::UnknownGroup));
    }

    void aMembersVoidChangesAreBoundedAndCostNoCheckpoint() {
        Replica log = office();
        QVERIFY(log.act('a', Checkpoint, "a") && !log.act('c', Remove, "d") && !log.log.wantsCheckpoint());
        std::size_t taken = 1;
        for (; taken < 1000 && !log.log.isFlood(log.draft('c', Rename)); ++taken)
            log.act('c', Rename);
        QCOMPARE(taken, ChangesPerCheckpoint);
        QVERIFY(!log.log.isFlood(log.draft('c', Leave, "c")));
    }

    void aMemberCannotLetMadeUpAccountsSign() {
        Replica log = office();
        QVERIFY(!log.act('c', Add, "x") && log.log.isByNobody(log.draft('x', Rename)));
        QVERIFY(log.act('b', Add, "x") && !log.log.isByNobody(log.draft('x', Leave, "x")));
    }

    void anAdditionDoesNotOutliveTheDepartureThatFollowedIt() {
        Replica log = office();
        const GroupChange leaving = log.draft('c', Leave, "c");
        QVERIFY(!log.log.hasLeftSince(leaving.author.account, 0) && log.take(leaving));
        QVERIFY(log.log.hasLeftSince(leaving.author.account, leaving.stamp - 1));
        QVERIFY(!log.log.hasLeftSince(leaving.author.account, leaving.stamp));
    }

    void theOwnerFindsWhomALateAdditionHasBroughtBack() {
        Replica one = office();
        Replica other = one;
        QVERIFY(other.act('b', Add, "xy") && one.act('a', Add, "x") && one.act('a', Remove, "x") &&
                one.act('a', Checkpoint, "a"));
        one.learn(other);
        QCOMPARE(one.log.revived().size(), 1U);
        QCOMPARE(one.log.revived().front().account, personOf('x').account);
    }

    void twoBranchesCannotOverfillIt() {
        Replica one = office();
        Replica other = one;
        for (const auto& [log, first] : {std::pair(&one, 1000), std::pair(&other, 2000)}) {
            GroupChange crowd = log->draft('a', Add);
            for (int letter = first; letter < first + 300; ++letter)
                crowd.people.push_back(personOf(letter));
            QVERIFY(log->take(crowd));
        }
        QCOMPARE(merged(one, other).remove(u'*').size(), MaxGroupMembers);
    }

    void aMemberCannotUseUpTheStamps() {
        Replica log = office();
        GroupChange leap = log.draft('c', Rename);
        leap.stamp = MaxJsonInteger;
        QVERIFY(log.take(leap).is(ErrorCode::Malformed));
        leap.stamp = Stamp{1} << 43;
        QVERIFY(log.take(leap) && log.act('a', Remove, "c") && log.act('b', Add, "x"));
        QCOMPARE(log.roster(), u"A*Bdx"_s);
    }

    void aLaterKindIsKeptAndOnlyTheOwnersCanAskForAnUpdate() {
        const auto later = static_cast<GroupChange::Kind>(60);
        Replica log = office();
        QVERIFY(!log.act('b', FirstRequired) && log.act('b', later));
        QVERIFY(!log.log.state().roster().needsUpdate && !log.log.wantsCheckpoint());
        Replica newcomer(m_scene);
        newcomer.learn(log);
        QCOMPARE(newcomer.held.back().kind, later);
        QVERIFY(log.act('a', Demote, "b") && log.log.wantsCheckpoint());
        QVERIFY(log.act('a', FirstRequired) && log.log.state().roster().needsUpdate);
    }

    void anOldGroupGoesToItsMostSeniorAdmin() {
        Replica log = oldOffice();
        QCOMPARE(log.roster(), u"A*BCd"_s);
        QVERIFY(actAsBefore(log, 'a', Leave, "a"));
        QCOMPARE(log.roster(), u"BC*d"_s);
        QVERIFY(log.take(log.draft('b', HandOver, "b")).is(ErrorCode::NotTheOwner));
        QVERIFY(log.act('b', Add, "x") && log.act('c', HandOver, "c"));
        QCOMPARE(log.roster(), u"BC*dx"_s);
        Replica newcomer(m_scene);
        newcomer.takeAll(log, changesForMember(log.log, std::nullopt));
        QCOMPARE(newcomer.roster(), u"BC*dx"_s);
        QVERIFY(!newcomer.log.hasNamed(personOf('a').account));
    }

    void membersOfAnOldGroupWithDifferentHeadsAgree() {
        Replica one = oldOffice();
        Replica other = one;
        QVERIFY(actAsBefore(other, 'b', Remove, "d") && actAsBefore(other, 'c', Demote, "a"));
        QCOMPARE(other.roster(), u"aBC*"_s);
        QVERIFY(one.act('a', HandOver, "a"));
        QVERIFY(other.take(other.draft('c', HandOver, "c")).is(ErrorCode::HandoverLost));
        QCOMPARE(merged(one, other), u"A*BC"_s);
    }

    void theOldRulesEndWithTheFirstCheckpoint() {
        Replica one = oldOffice();
        Replica other = one;
        QVERIFY(actAsBefore(one, 'a', Remove, "b") && one.act('a', HandOver, "a"));
        QVERIFY(actAsBefore(other, 'b', Remove, "a") && actAsBefore(other, 'b', Add, "x"));
        QCOMPARE(merged(one, other), u"A*Cd"_s);
    }
};

QTEST_APPLESS_MAIN(GroupLogTest)
#include "group_log_test.moc"
