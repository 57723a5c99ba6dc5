#include "client/e2ee/group_log.h"
#include "client/e2ee/limits.h"

#include <QRandomGenerator>
#include <QTest>

using namespace sotto;
using namespace sotto::e2ee;

/// People are letters. In a roster an admin is a capital, and the oldest member comes first.
class GroupLogTest : public QObject {
    Q_OBJECT

    using Kind = GroupChange::Kind;
    QRandomGenerator m_random{1};

    static GroupPerson person(int letter) {
        GroupPerson someone{{}, QString(QChar(letter))};
        qToBigEndian(letter, someone.account.bytes.data());
        return someone;
    }

    GroupChange draft(const GroupLog& log, char author, Kind kind, const QByteArray& people) {
        GroupChange change{kind};
        for (const char letter : people)
            change.people.push_back(person(letter));
        change.author.account = person(author).account;
        change.parents = log.heads();
        if (!log.changes().empty())
            change.group = log.changes().front().id;
        std::ranges::generate(change.id.bytes, [this] { return static_cast<std::uint8_t>(m_random()); });
        return change;
    }

    Result<> act(GroupLog& log, char author, Kind kind, const QByteArray& people = {}) {
        return log.add(draft(log, author, kind, people));
    }

    /// "ABcd": a made it, and b became an admin later.
    GroupLog office() {
        GroupLog log;
        if (!act(log, 'a', Kind::Create, "abcd") || !act(log, 'a', Kind::Promote, "b"))
            qFatal("the group was not made");
        return log;
    }

    static QString roster(const GroupLog& log) {
        QString letters;
        for (const GroupState::Member& member : log.state().members)
            letters += member.adminBy ? member.person.name.toUpper() : member.person.name;
        return letters;
    }

    static bool learn(GroupLog& log, const GroupLog& from) {
        return std::ranges::all_of(
            from.changes(), [&](const GroupChange& change) { return static_cast<bool>(log.add(change)); });
    }

    static QString merged(GroupLog one, GroupLog other) {
        const bool agree = learn(one, other) && learn(other, one) && roster(one) == roster(other);
        return agree ? roster(one) : u"they differ"_s;
    }

private Q_SLOTS:
    void onlyAdminsChangeItAndAnyoneLeaves() {
        GroupLog log = office();
        for (const Kind kind : {Kind::Add, Kind::Remove, Kind::Rename, Kind::Promote, Kind::Demote}) {
            QVERIFY(act(log, 'c', kind, "d").is(ErrorCode::NotAnAdmin));
            QVERIFY(act(log, 'x', kind, "d").is(ErrorCode::NotInGroup));
        }
        QVERIFY(act(log, 'c', Kind::Leave, "c"));
        QCOMPARE(roster(log), u"ABd"_s);
    }

    void aChangeWaitsForItsParentAndBelongsToOneGroup() {
        GroupLog behind = office();
        GroupLog ahead = behind;
        QVERIFY(act(ahead, 'a', Kind::Add, "x"));
        QVERIFY(behind.add(draft(ahead, 'a', Kind::Add, "y")).is(ErrorCode::UnknownGroup));
        GroupChange foreign = draft(behind, 'a', Kind::Add, "y");
        foreign.group = {};
        QVERIFY(behind.add(foreign).is(ErrorCode::Malformed));
    }

    void theOldestMemberSucceedsTheLastAdmin() {
        GroupLog one = office();
        GroupLog other = one;
        QVERIFY(act(one, 'a', Kind::Leave, "a") && act(other, 'b', Kind::Leave, "b") && learn(one, other));
        QCOMPARE(roster(one), u"Cd"_s);
        QVERIFY(act(one, 'c', Kind::Add, "x") && learn(other, one));
        QCOMPARE(roster(other), u"Cdx"_s);
    }

    void aDepartureAfterADemotionStillVoidsWhatItsAuthorDidBeside() {
        GroupLog one = office();
        GroupLog other = one;
        QVERIFY(act(one, 'b', Kind::Demote, "a") && act(one, 'b', Kind::Remove, "c") &&
                act(one, 'a', Kind::Leave, "a") && act(other, 'a', Kind::Demote, "b"));
        QCOMPARE(merged(one, other), u"Bd"_s);
    }

    void additionsAndRemovalsOnBothBranchesHold() {
        GroupLog one = office();
        GroupLog other = one;
        QVERIFY(act(one, 'a', Kind::Add, "x") && act(one, 'a', Kind::Remove, "c") &&
                act(other, 'b', Kind::Remove, "d"));
        QCOMPARE(merged(one, other), u"ABx"_s);
    }

    void aRemovalBeatsAnAdditionThatDidNotKnowOfIt() {
        GroupLog one = office();
        GroupLog other = one;
        QVERIFY(act(one, 'a', Kind::Remove, "c") && act(other, 'b', Kind::Remove, "c") &&
                act(other, 'b', Kind::Add, "c"));
        QCOMPARE(merged(one, other), u"ABd"_s);
        QVERIFY(learn(other, one) && act(other, 'b', Kind::Add, "c"));
        QCOMPARE(roster(other), u"ABdc"_s);
    }

    void leavingOnceMoreDoesNotUndoBeingAddedAgain() {
        // The ids, and so the order of the replay, differ from round to round.
        for (int round = 0; round < 30; ++round) {
            GroupLog one = office();
            GroupLog other = one;
            QVERIFY(round % 2 == 0 ? act(one, 'b', Kind::Leave, "b") : act(one, 'a', Kind::Remove, "b"));
            QVERIFY(act(one, 'a', Kind::Add, "b") && act(one, 'a', Kind::Promote, "b"));
            for (int depth = 0; depth < round % 5; ++depth)
                QVERIFY(act(other, 'b', Kind::Rename));
            QVERIFY(act(other, 'b', Kind::Leave, "b"));
            QCOMPARE(merged(one, other), u"AcdB"_s);
            QVERIFY(learn(other, one) && act(other, 'b', Kind::Leave, "b"));
            QCOMPARE(merged(one, other), u"Acd"_s);
        }
    }

    void ofTwoAdminsWhoRemoveEachOtherTheSeniorStays() {
        for (int round = 0; round < 20; ++round) {
            GroupLog one = office();
            GroupLog other = one;
            QVERIFY(act(one, 'a', Kind::Remove, "b") && act(other, 'b', Kind::Remove, "a"));
            QCOMPARE(merged(one, other), u"Acd"_s);
        }
    }

    void aRemovedAdminGainsNothingFromAnOlderParent() {
        for (const Kind revocation : {Kind::Remove, Kind::Demote}) {
            GroupLog one = office();
            GroupLog other = one;
            QVERIFY(act(one, 'a', revocation, "b") && act(one, 'a', Kind::Add, "y"));
            QVERIFY(act(other, 'b', Kind::Add, "x") && act(other, 'b', Kind::Promote, "x") &&
                    act(other, 'x', Kind::Remove, "a") && act(other, 'x', Kind::Add, "z"));
            QCOMPARE(merged(one, other), revocation == Kind::Remove ? u"Acdy"_s : u"Abcdy"_s);
        }
    }

    void anAdminWhoLeftCannotUndoTheirOwnPast() {
        GroupLog one = office();
        GroupLog other = one;
        QVERIFY(act(one, 'a', Kind::Add, "x") && act(one, 'a', Kind::Leave, "a"));
        QVERIFY(act(other, 'a', Kind::Remove, "c") && act(other, 'a', Kind::Rename));
        QCOMPARE(merged(one, other), u"Bcdx"_s);
        GroupLog early = office();
        GroupLog late = early;
        QVERIFY(act(late, 'a', Kind::Add, "x") && act(late, 'a', Kind::Leave, "a") &&
                act(early, 'a', Kind::Leave, "a"));
        QCOMPARE(merged(early, late), u"Bcdx"_s);
    }

    void twoBranchesCannotOverfillIt() {
        GroupLog one = office();
        GroupLog other = one;
        for (const auto& [log, first] : {std::pair(&one, 1000), std::pair(&other, 2000)}) {
            GroupChange crowd = draft(*log, 'a', Kind::Add, {});
            for (int letter = first; letter < first + 300; ++letter)
                crowd.people.push_back(person(letter));
            QVERIFY(log->add(crowd));
        }
        QCOMPARE(merged(one, other).size(), MaxGroupMembers);
    }

    void anAdminByDefaultIsSettledAlikeWithAndWithoutAFork() {
        GroupLog one = office();
        GroupLog other = one;
        QVERIFY(act(one, 'a', Kind::Demote, "b") && act(one, 'a', Kind::Leave, "a"));
        QVERIFY(act(other, 'b', Kind::Rename) && act(other, 'b', Kind::Rename) &&
                act(other, 'b', Kind::Leave, "b"));
        QCOMPARE(merged(one, other), u"Cd"_s);

        QVERIFY(learn(one, other) && learn(other, one));
        QVERIFY(act(one, 'c', Kind::Promote, "d") && act(other, 'c', Kind::Rename));
        const QString before = roster(one);
        QCOMPARE(merged(one, other), before);
    }

    void anyOrderOfAnyChangesComesToOneState() {
        int accepted = 0;
        for (int round = 0; round < 150; ++round) {
            std::vector<GroupLog> replicas(3, office());
            for (int step = 0; step < 60; ++step) {
                GroupLog& log = replicas[m_random.bounded(3)];
                const auto author = static_cast<char>('a' + m_random.bounded(5));
                const auto kind = static_cast<Kind>(m_random.bounded(2, 8));
                const char target =
                    kind == Kind::Leave ? author : static_cast<char>('a' + m_random.bounded(6));
                if (m_random.bounded(6) == 0)
                    QVERIFY(learn(log, GroupLog(replicas[m_random.bounded(3)])));
                else if (kind != Kind::Remove || target != author)
                    accepted +=
                        act(log, author, kind, kind == Kind::Rename ? QByteArray() : QByteArray(1, target))
                            ? 1
                            : 0;
            }
            QVERIFY(learn(replicas[0], replicas[1]) && learn(replicas[2], replicas[1]));
            const QString agreed = merged(replicas[0], replicas[2]);
            QVERIFY2(agreed != "they differ"_L1 && (agreed.isEmpty() || agreed != agreed.toLower()),
                     qPrintable(QString::number(round)));
        }
        QVERIFY(accepted > 1000);
    }
};

QTEST_APPLESS_MAIN(GroupLogTest)
#include "group_log_test.moc"
