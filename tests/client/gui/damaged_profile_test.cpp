#include "tests/client/gui/driver/window_driver.h"
#include "tests/e2e/newsroom.h"
#include "tests/support/damage.h"
#include "tests/support/raw_database.h"
#include "tests/support/small_disk.h"

using namespace sotto;
using namespace sotto::test;

class DamagedProfileTest : public QObject, Newsroom {
    Q_OBJECT

    static void damageLastMessage(const Cli& owner) {
        const QString file = databaseOf(owner);
        QCOMPARE(
            flipBitIn(file,
                      runSql(file, "SELECT sealed FROM messages ORDER BY id DESC").first().toByteArray()),
            1);
    }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(open() && ana.befriend(ben) && ben.send(ana, u"kept"_s) && ben.send(ana, u"struck"_s));
        QCOMPARE(ana.receive().size(), 2);
        QVERIFY(save());
    }

    void init() { QVERIFY(restore()); }

    void aBadRowAndABadPageCostThatRow() {
        damageLastMessage(ana);
        zeroRootOf(databaseOf(ana), u"conversations"_s);
        WindowDriver driver(ana.profilePath());
        QVERIFY(driver.waitUntilOnline());
        driver.choose("chatList", u"ben"_s);
        EVENTUALLY(driver.hasRow(u"kept"_s));
        QCOMPARE(driver.lastEntry().kind, core::EntryKind::Damaged);
        QVERIFY(ben.send(ana, u"next"_s));
        EVENTUALLY(driver.hasRow(u"next"_s));
    }

    void aFullDiskShowsTheHistoryAndIsWrittenToOnceItHasRoom() {
        QVERIFY(ana.succeeds(words("timer ben 7d")) && ana.send(ben, u"timed"_s));
        runSql(databaseOf(ana), "UPDATE messages SET expires_at = 1000 WHERE lifetime > 0");
        const QByteArray profile = readWhole(databaseOf(ana));
        const SmallDisk disk(ana.profilePath());
        if (!disk.isMounted())
            QSKIP("This user may not mount a file system.");
        writeWhole(databaseOf(ana), profile);
        disk.fill();

        WindowDriver driver(ana.profilePath());
        driver.choose("chatList", u"ben"_s);
        EVENTUALLY(driver.hasRow(u"kept"_s));
        QVERIFY(!driver.hasRow(u"timed"_s));
        disk.makeRoom();
        QVERIFY(driver.waitUntilOnline());
        driver.send(u"room again"_s);
        EVENTUALLY(driver.hasRow(u"room again"_s) &&
                   driver.lastEntry().delivery == core::DeliveryState::Sent);
    }
};

QTEST_MAIN(DamagedProfileTest)
#include "damaged_profile_test.moc"
