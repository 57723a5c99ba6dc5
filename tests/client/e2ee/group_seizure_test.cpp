#include "tests/client/e2ee/group_replica.h"

#include <QTest>

using namespace sotto;
using namespace sotto::e2ee;
using namespace sotto::test;
using enum GroupChange::Kind;

namespace {

constexpr int People = 7;
constexpr int Devices = 4;

/// An honest owner runs a group, and hands it over now and then. Everyone else, former owners included, has a
/// modified client that signs any change on any parents.
class Siege {
public:
    explicit Siege(quint32 seed) {
        m_scene.random.seed(seed);
        replicas.emplace_back(m_scene).act('a', Create, "abcde");
        while (replicas.size() < Devices)
            replicas.emplace_back(replicas.back());
    }

    std::deque<Replica> replicas;
    char owner = 'a';
    /// Those whom an owner has made an admin and not dismissed since, and those who ever were.
    QSet<char> admins{'a'};
    QSet<char> everAdmins{'a'};
    int forgedAndTaken = 0;

    void step() {
        const int roll = below(10);
        if (roll < 2)
            actAsOwner();
        else if (roll < 4)
            anyReplica().learn(anyReplica());
        else
            forge(anyone());
    }

    void forge(char author) {
        if (author == owner)
            return;
        Replica& at = anyReplica();
        const auto kind = static_cast<GroupChange::Kind>(2 + below(10));
        const bool namesNobody = kind == Rename || kind == RestrictTimer || kind == ShareTimer;
        const char subject = kind == Leave || kind == Checkpoint ? author : anyone();
        if (kind == Remove && subject == author)
            return;
        // The state that it claims to know is any that this replica has been in.
        Replica past(m_scene);
        past.device = 1 + below(2);
        for (const GroupChange& change : std::span(at.held).first(1 + below(std::ssize(at.held))))
            past.log.add(change);
        const WallTime now = std::exchange(m_scene.now, below(2) == 0 ? WallTime() : m_scene.now);
        const GroupChange change =
            past.draft(author, kind, namesNobody ? QByteArray() : QByteArray(1, subject));
        m_scene.now = std::max(m_scene.now, now);
        forgedAndTaken += at.take(change) ? 1 : 0;
    }

    void settle() {
        for (bool learnt = true; std::exchange(learnt, false);) {
            for (Replica& one : replicas) {
                for (Replica& other : replicas)
                    learnt = (&one != &other && one.learn(other)) || learnt;
            }
        }
    }

    Replica& addNewcomer() {
        Replica& newcomer = replicas.emplace_back(m_scene);
        newcomer.takeAll(replicas.front(), changesForMember(replicas.front().log, std::nullopt));
        return newcomer;
    }

    char anyone() { return static_cast<char>('a' + below(People)); }

private:
    int below(qsizetype bound) { return m_scene.random.bounded(static_cast<int>(bound)); }
    Replica& anyReplica() { return replicas[below(std::ssize(replicas))]; }

    /// On the first replica.
    void actAsOwner() {
        Replica& own = replicas.front();
        const char subject = anyone();
        const auto kind = std::array{Add, Remove, Promote, Promote, Demote, Checkpoint, HandOver}[below(7)];
        const bool isSeated = own.log.state().roster().find(personOf(subject).account) != nullptr;
        if (kind == Checkpoint) {
            own.act(owner, Checkpoint, QByteArray(1, owner));
        } else if (subject != owner && isSeated == (kind != Add) &&
                   own.act(owner, kind, QByteArray(1, subject))) {
            owner = kind == HandOver ? subject : owner;
            if (kind == Promote || kind == HandOver)
                admins << subject;
            else if (kind != Add)
                admins.remove(subject);
            everAdmins += admins;
            // What the new owner's client signed before is their own doing.
            if (kind == HandOver)
                disarm();
        }
    }

    void disarm() {
        settle();
        replicas.front().act(owner, Checkpoint, QByteArray(1, owner));
        for (const Seat& seat : replicas.front().log.state().roster().seats) {
            if (seat.isAdmin())
                admins << seat.person.name.front().toLatin1();
        }
        everAdmins += admins;
        hasLeft = replicas.front().log.state().roster().find(personOf(owner).account) == nullptr;
    }

    GroupScene m_scene;

public:
    /// They had signed their own departure before the group was handed to them.
    bool hasLeft = false;
};

} // namespace

class GroupSeizureTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void nobodyGainsARightThatTheOwnerDidNotGive() {
        int forged = 0;
        int checked = 0;
        for (quint32 seed = 1; seed <= 400; ++seed) {
            const QByteArray label = "seed " + QByteArray::number(seed);
            const char* where = label.constData();
            Siege siege(seed);
            for (int step = 0; step < 120 && !siege.hasLeft; ++step)
                siege.step();
            siege.settle();
            forged += siege.forgedAndTaken;
            Replica& own = siege.replicas.front();
            siege.addNewcomer();
            for (Replica& other : siege.replicas) {
                QVERIFY2(other.roster() == own.roster(),
                         qPrintable(u"seed %1: %2 and %3"_s.arg(seed).arg(other.roster(), own.roster())));
                QVERIFY2(other.log.state().titledBy() == own.log.state().titledBy(), where);
            }
            if (siege.hasLeft)
                continue;
            ++checked;
            const Roster roster = own.log.state().roster();
            QVERIFY2(roster.owner == personOf(siege.owner).account && roster.isAdmin(roster.owner), where);
            for (const Seat& seat : roster.seats)
                QVERIFY2(!seat.isAdmin() || siege.admins.contains(seat.person.name.front().toLatin1()),
                         where);
            for (const GroupChange* change : own.log.state().changes()) {
                QVERIFY2(!own.log.counts(*change) || change->kind == Leave ||
                             siege.everAdmins.contains(static_cast<char>(change->author.account.bytes[3])),
                         where);
            }

            // From a checkpoint on, whoever is no admin can do nothing but leave.
            QVERIFY(own.act(siege.owner, Checkpoint, QByteArray(1, siege.owner)));
            for (int step = 0; step < 40; ++step) {
                if (const char author = siege.anyone(); !roster.isAdmin(personOf(author).account))
                    siege.forge(author);
            }
            siege.settle();
            for (const GroupChange* change : own.log.state().changes())
                QVERIFY2(!own.log.counts(*change) || change->kind == Leave, where);
            QVERIFY2(own.log.state().roster().owner == roster.owner, where);
        }
        QCOMPARE_GT(checked, 200);
        QCOMPARE_GT(forged, 10'000);
    }
};

QTEST_APPLESS_MAIN(GroupSeizureTest)
#include "group_seizure_test.moc"
