// One bad page or row of envelopes costs those envelopes, and their senders learn of it.

#include "tests/server/support/office.h"
#include "tests/support/raw_database.h"

#include <QTest>

namespace sotto::test {

class DamageTest : public QObject {
    Q_OBJECT

    static constexpr int Count = 60;
    static constexpr qint64 PageSize = 4096;

    /// A stopped server on which Ana has written to Ben, four envelopes to a page.
    struct Scene {
        Scene() : ana(office.member(u"ana"_s)), ben(office.member(u"ben"_s)) {
            RawClient sender = office.loggedIn(ana);
            for (int number = 0; number < Count; ++number)
                post(sender, ben, "letter " + QByteArray::number(number).leftJustified(800));
            mark = sender.mark;
            office.server.stop();
        }

        QString database() const { return office.dataFile(u"server.db"_s); }

        void spoilPage(qint64 number) const {
            QFile file(database());
            QVERIFY(file.open(QIODevice::ReadWrite) && file.seek((number - 1) * PageSize));
            QCOMPARE(file.write(QByteArray(PageSize, '?')), PageSize);
        }

        qint64 rootOf(const QString& name) const {
            return runSql(database(), "SELECT rootpage FROM sqlite_schema WHERE name = ?", {name})
                .at(0)
                .toInt();
        }

        void spoil(const QString& part) const {
            QFile file(database());
            QVERIFY(file.open(QIODevice::ReadOnly));
            if (part == "page"_L1)
                spoilPage((file.readAll().indexOf("letter 30") / PageSize) + 1);
            else if (part == "row"_L1)
                runSql(database(), "UPDATE envelopes SET envelope = x'00' WHERE id = 31");
            else
                spoilPage(rootOf(part));
        }

        void checkThatItCarriesOn(int lost) const {
            RawClient sender(office.server.port(), ana.credential());
            QVERIFY(sender.logIn({{u"mark"_s, mark.toHex()}}).wentBack);
            QCOMPARE(post(sender, ben, "afterwards"), SendStatus::Stored);
            const QByteArrayList mail = office.drain(ben);
            QCOMPARE(mail.size(), Count - lost + 1);
            QVERIFY(mail.first().startsWith("letter 0") && mail[mail.size() - 2].startsWith("letter 59"));
            QCOMPARE(office.server.admin({u"check"_s}).exitCode, 0);
        }

        Office office;
        Person ana;
        Person ben;
        protocol::Mark mark;
    };

    static void addKindsOfDamage() {
        QTest::addColumn<QString>("part");
        QTest::addColumn<int>("lost");
        QTest::newRow("page") << u"page"_s << 4;
        QTest::newRow("row") << u"row"_s << 1;
        QTest::newRow("index") << u"envelopes_by_mailbox"_s << 0;
    }

private Q_SLOTS:
    void checkReportsItAndRepairMendsIt_data() { addKindsOfDamage(); }

    void checkReportsItAndRepairMendsIt() {
        QFETCH(const QString, part);
        QFETCH(const int, lost);
        Scene scene;
        ServerProcess& server = scene.office.server;
        QVERIFY(server.admin({u"repair"_s}).out.startsWith("Nothing"));
        scene.spoil(part);
        const Outcome checked = server.admin({u"check"_s});
        QVERIFY2(checked.exitCode == 1 && checked.out.contains("sotto-server repair"),
                 checked.out.constData());
        const Outcome repaired = server.admin({u"repair"_s});
        QVERIFY2(repaired.out.contains("read: " + QByteArray::number(lost) + ';'),
                 (repaired.out + repaired.err).constData());
        QVERIFY(server.start());
        QVERIFY(server.admin({u"repair"_s}).failedWith(1, u"Stop it first"_s));
        scene.checkThatItCarriesOn(lost);
    }

    void aServerThatMeetsItRepairsItself_data() { addKindsOfDamage(); }

    void aServerThatMeetsItRepairsItself() {
        QFETCH(const QString, part);
        QFETCH(const int, lost);
        Scene scene;
        ServerProcess& server = scene.office.server;
        scene.spoil(part);
        QVERIFY(server.start());
        RawClient reader = scene.office.loggedIn(scene.ben);
        reader.request(protocol::op::Listen);
        reader.tls.flush();
        const auto servesAgain = [&] {
            const qsizetype starts = server.log().count("listening on");
            return server.log().contains("Repaired") && starts == (part == "page"_L1 ? 2 : 3);
        };
        QTRY_VERIFY2_WITH_TIMEOUT(servesAgain(), server.log().constData(), PatienceMs);
        scene.checkThatItCarriesOn(lost);
        QCOMPARE(server.stop().exitCode, 0);
    }

    void aBackupGoesOnAndSaysWhatItLacks() {
        Scene scene;
        ServerProcess& server = scene.office.server;
        scene.spoil(u"page"_s);
        const QString backup = scene.office.scratchFile(u"backup"_s);
        const Outcome made = server.admin({u"backup"_s, backup});
        QVERIFY2(made.exitCode == 0 && made.err.contains("not in the backup: 4."), made.err.constData());
        QCOMPARE(server.admin({u"restore"_s, backup}).exitCode, 0);
        QVERIFY(server.start());
        scene.checkThatItCarriesOn(4);
    }

    void damageToTheMembersNeedsARestore() {
        Scene scene;
        ServerProcess& server = scene.office.server;
        const QString backup = scene.office.scratchFile(u"backup"_s);
        QCOMPARE(server.admin({u"backup"_s, backup}).exitCode, 0);
        scene.spoil(u"accounts"_s);
        const QByteArray before = contentsOf(server.dataPath());
        QVERIFY(server.admin({u"repair"_s}).failedWith(1, u"sotto-server restore"_s));
        QVERIFY(server.admin({u"run"_s, u"--listen"_s, server.address()})
                    .failedWith(1, u"sotto-server restore"_s));
        QVERIFY(contentsOf(server.dataPath()) == before);
        QCOMPARE(server.admin({u"restore"_s, backup}).exitCode, 0);
        QVERIFY(server.start());
        QCOMPARE(scene.office.drain(scene.ben).size(), Count);
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::DamageTest)
#include "damage_test.moc"
