#include "client/core/api/groups.h"
#include "common/base/literals.h"
#include "tests/simulation/world/virtual_time.h"
#include "tests/simulation/world/world.h"

#include <QTest>

using namespace sotto;
using namespace sotto::simulation;

/// Forks of a group that few seeds reach. Nobody writes afterwards, so the changes alone must settle them.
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
};

QTEST_GUILESS_MAIN(ForksTest)
#include "forks_test.moc"
