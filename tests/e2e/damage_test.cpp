#include "tests/e2e/newsroom.h"
#include "tests/support/damage.h"
#include "tests/support/raw_database.h"
#include "tests/support/small_disk.h"

using namespace sotto;
using namespace sotto::test;

class DamageTest : public QObject, Newsroom {
    Q_OBJECT

    QTemporaryDir m_files;
    QString m_group;

    QStringList command(const char* line) const {
        return words(line).replaceInStrings(u"GROUP"_s, m_group).replaceInStrings(u"DIR"_s, m_files.path());
    }

    static QByteArray valueOf(const Cli& owner, const char* query) {
        return runSql(databaseOf(owner), query).value(0).toByteArray();
    }

    static bool skipped(const Outcome& outcome, int rows) {
        return outcome.exitCode == 0 &&
               outcome.err.contains("were skipped: " + QByteArray::number(rows) + '.');
    }

    /// -1 if the exit code does not go with the count.
    static int damagedByCheck(const Cli& owner) {
        const Outcome outcome = owner.run(words("check"));
        const QJsonObject report = outcome.objects().value(0);
        const int damaged = report["damaged"_L1].toInt(-1);
        return outcome.exitCode == (damaged == 0 ? 0 : 1) && report["rows"_L1].toInt() > 0 ? damaged : -1;
    }

    static bool takeSample(Cli& member) {
        member.environment.insert(u"SOTTO_PASSPHRASE"_s, u"sample passphrase"_s);
        const QString sample =
            QStringLiteral(SOTTO_SOURCE_DIR "/tests/formats/0.1/%1/profile.db").arg(member.name);
        return QDir().mkpath(member.profilePath()) && QFile::copy(sample, databaseOf(member));
    }

private Q_SLOTS:
    void initTestCase() {
        // A slot whose checksums are lost is tried at the default cost.
        ana.keepsFullCost = ben.keepsFullCost = true;
        QVERIFY(open() && ana.befriend(ben));
        m_group = ana.run(words("group create Desk ben")).values(u"id"_s).value(0);
        QVERIFY(ben.succeeds(words("send ana --lines"), asLines(numbered(u"note "_s, 3))));
        QCOMPARE(ana.receive().size(), 3);
        QVERIFY(save());
    }

    void init() { QVERIFY(restore()); }

    void oneBadMessageCostsThatMessage() {
        QCOMPARE(damagedByCheck(ana), 0);
        const QByteArray sealed =
            valueOf(ana, "SELECT sealed FROM messages ORDER BY id DESC LIMIT 1 OFFSET 1");
        QCOMPARE(flipBitIn(databaseOf(ana), sealed), 1);

        const Outcome history = ana.run(words("history ben"));
        QVERIFY(skipped(history, 1));
        QCOMPARE(history.values(u"type"_s).sliced(2), words("message damaged message"));
        const Outcome search = ana.run(words("search note"));
        QVERIFY(skipped(search, 1));
        QCOMPARE(messageTexts(search), QStringList({u"note 1"_s, u"note 3"_s}));
        QVERIFY(skipped(ana.run(command("export ben DIR/ben.json")), 1));
        QVERIFY(readWhole(m_files.filePath(u"ben.json"_s)).contains("note 3"));
        QVERIFY(skipped(ana.run(command("backup DIR/backup")), 1));
        QVERIFY(ana.run(command("history GROUP")).err.isEmpty());
        QCOMPARE(damagedByCheck(ana), 1);
        QCOMPARE(damagedByCheck(ana), 1);

        // The bytes were kept, and count again once they are right.
        QCOMPARE(runSql(databaseOf(ana), "SELECT length(bytes) FROM damage").value(0).toInt(), sealed.size());
        runSql(databaseOf(ana), "UPDATE damage SET bytes = ?", {sealed});
        QCOMPARE(damagedByCheck(ana), 0);
        QCOMPARE(ana.history(ben), numbered(u"note "_s, 3));

        const Cli restored(u"ana"_s);
        QVERIFY(restored.succeeds(command("restore DIR/backup")));
        QCOMPARE(restored.run(words("history ben")).values(u"type"_s).count(u"damaged"_s), 1);
    }

    void aKeySlotOpensFromItsSpareOrSaysThatItIsDamaged() {
        const QByteArray slot = valueOf(ana, "SELECT wrapped FROM key_slots");
        QCOMPARE(flipBitIn(databaseOf(ana), slot), 1);
        QCOMPARE(damagedByCheck(ana), 1);
        QCOMPARE(flipBitIn(databaseOf(ana), slot.first(40), true), 2);
        QVERIFY(ana.run(words("history ben")).failedWith(1, u"key is damaged"_s));
    }

    void aNewPassphraseErasesBothCopiesOfTheOldSlot() {
        const QByteArray slot = valueOf(ben, "SELECT wrapped FROM key_slots");
        QCOMPARE(contentsOf(ben.profilePath()).count(slot), 2);
        ben.environment.insert(u"SOTTO_NEW_PASSPHRASE"_s, u"an entirely different phrase"_s);
        QVERIFY(ben.succeeds(words("passphrase")));
        QCOMPARE(contentsOf(ben.profilePath()).count(slot.first(40)), 0);
        zeroRootOf(databaseOf(ben), u"key_slots"_s);
        const QByteArray before = contentsOf(ben.profilePath());
        QVERIFY(ben.run(words("history ana")).failedWith(1, u"Wrong passphrase"_s));
        QCOMPARE(contentsOf(ben.profilePath()), before);
    }

    void theConversationGoesOnAfterALostPage_data() {
        QTest::addColumn<QString>("tree");
        for (const char* tree : {"channels", "prekeys", "deliveries", "outbox", "seen_envelopes"})
            QTest::newRow(tree) << QString::fromLatin1(tree);
    }

    void theConversationGoesOnAfterALostPage() {
        QFETCH(QString, tree);
        QVERIFY(ben.send(ana, u"waiting"_s));
        server.stop();
        QCOMPARE(ana.run(words("--timeout 1 send ben unsent")).exitCode, 75);
        QVERIFY(server.start());
        zeroRootOf(databaseOf(ana), tree);
        QVERIFY(ana.succeeds(command("send GROUP later")) && ben.succeeds(words("users")));
        QVERIFY(ana.succeeds(words("users")) && ben.succeeds(words("users")));
        QCOMPARE(ana.receive(), words("waiting"));
        QStringList received = ben.receive();
        received.sort();
        QCOMPARE(received, words("later unsent"));
        QVERIFY(damagedByCheck(ana) > 0);
        QCOMPARE(damagedByCheck(ana), 0);
    }

    void aGroupsMessageWhoseDeliveryIsDamagedIsNotCalledSent() {
        server.stop();
        QCOMPARE(ana.run(command("--timeout 1 send GROUP unsent")).exitCode, 75);
        QVERIFY(server.start());
        QCOMPARE(flipBitIn(databaseOf(ana), valueOf(ana, "SELECT sealed FROM deliveries ORDER BY id DESC")),
                 1);
        QVERIFY(skipped(ana.run(words("receive")), 1));
        QCOMPARE(ana.run(command("history GROUP --limit 1")).values(u"delivery"_s), words("failed"));
    }

    void aDeviceIsLinkedFromADamagedProfile() {
        zeroRootOf(databaseOf(ana), u"messages_in_order"_s);
        const Cli laptop(u"ana"_s);
        QVERIFY(ana.link(laptop));
        QCOMPARE(laptop.history(ben), numbered(u"note "_s, 3));
    }

    void whatIsLostWithItsSpareIsRebuiltWithNoMoreTrust() {
        QVERIFY(ana.succeeds(words("timer ben 7d")) && ana.succeeds(words("block ben")));
        runSql(databaseOf(ana), "DELETE FROM spares WHERE source NOT IN ('key_slots', 'settings')");
        for (const char* tree : {"peers", "conversations", "group_views", "group_changes"})
            runSql(
                databaseOf(ana),
                u"UPDATE %1 SET sealed = zeroblob(40)"_s.arg(QLatin1StringView(tree)).toLatin1().constData());
        QCOMPARE(ana.history(ben), numbered(u"note "_s, 3));
        QCOMPARE(ana.stateOf(ben), u"pending"_s);
        QCOMPARE(ana.run(words("group list")).values(u"title"_s), words("Desk"));
        QVERIFY(ana.succeeds(words("accept ben")) && ana.send(ben, u"timed"_s));
        // Someone may have been removed in a change that is lost, so it waits for a member's word.
        QCOMPARE(ana.run(command("send GROUP again")).exitCode, 75);
        QVERIFY(ben.succeeds(words("users")) && ana.succeeds(words("users")));
        QCOMPARE(ben.receive(), words("timed again"));
        QCOMPARE(valueOf(ben, "SELECT max(lifetime) FROM messages").toInt(), 7 * 24 * 3600);
    }

    void aProfileOfTheFirstReleaseSurvivesFlippedBitsAndGetsItsSpares() {
        Cli old(u"ana"_s);
        QVERIFY(takeSample(old));
        for (const char* query :
             {"SELECT wrapped FROM key_slots", "SELECT sealed FROM peers ORDER BY id DESC",
              "SELECT substr(sealed, 1, 200) FROM settings WHERE name = 'account'"})
            QCOMPARE(flipBitIn(databaseOf(old), valueOf(old, query)), 1);
        QCOMPARE(damagedByCheck(old), 3);
        zeroRootOf(databaseOf(old), u"settings"_s);
        QCOMPARE(old.history(ben).size(), 3);
    }

    void aFullDiskCanBeRead_data() {
        QTest::addColumn<bool>("damaged");
        QTest::newRow("sound") << false;
        QTest::newRow("damaged") << true;
    }

    void aFullDiskCanBeRead() {
        QFETCH(bool, damaged);
        QVERIFY(ana.succeeds(words("timer ben 7d")) && ana.send(ben, u"timed note"_s));
        runSql(databaseOf(ana), "UPDATE messages SET expires_at = 1000 WHERE lifetime > 0");
        if (damaged)
            zeroRootOf(databaseOf(ana), u"peers"_s);
        const QByteArray profile = readWhole(databaseOf(ana));
        const SmallDisk disk(ana.profilePath());
        if (!disk.isMounted())
            QSKIP("This user may not mount a file system.");
        writeWhole(databaseOf(ana), profile);
        disk.fill();

        QCOMPARE(ana.history(ben), numbered(u"note "_s, 3));
        QCOMPARE(messageTexts(ana.run(words("search note"))), numbered(u"note "_s, 3));
        QVERIFY(ana.succeeds(command("export ben DIR/ben.html")) && ana.succeeds(command("backup DIR/full")));
        QVERIFY(!readWhole(m_files.filePath(u"ben.html"_s)).contains("timed note"));
        QCOMPARE(damagedByCheck(ana), damaged ? 2 : 0);
    }

    void aFullDiskCanBeReadBeforeItsProfileIsMigrated() {
        Cli old(u"ana"_s);
        const SmallDisk disk(old.profilePath());
        if (!disk.isMounted())
            QSKIP("This user may not mount a file system.");
        QVERIFY(takeSample(old));
        disk.fill();
        QCOMPARE(old.history(ben).size(), 3);
        QCOMPARE(damagedByCheck(old), 0);
        QVERIFY(old.succeeds(command("--timeout 1 backup DIR/old")));
    }
};

QTEST_GUILESS_MAIN(DamageTest)
#include "damage_test.moc"
