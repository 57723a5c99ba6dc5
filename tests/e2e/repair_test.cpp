#include "common/protocol/envelope.h"
#include "tests/e2e/newsroom.h"
#include "tests/support/raw_database.h"
#include "tests/support/small_disk.h"

using namespace sotto;
using namespace sotto::test;

class RepairTest : public QObject, Newsroom {
    Q_OBJECT

    Cli cy{u"cy"_s};
    QTemporaryDir m_backup;

    QByteArray newestEnvelope() const {
        return runSql(serverDatabase(), "SELECT envelope FROM envelopes ORDER BY id DESC LIMIT 1")
            .value(0)
            .toByteArray();
    }

    bool replaceNewestEnvelope(const QByteArray& envelope) {
        server.stop();
        runSql(serverDatabase(),
               "UPDATE envelopes SET envelope = ? WHERE id = (SELECT max(id) FROM envelopes)", {envelope});
        return server.start();
    }

    bool putServerBack() {
        server.stop();
        return copyFolder(m_backup.path(), server.dataPath()) && server.start();
    }

    bool backUpServer() {
        server.stop();
        return copyFolder(server.dataPath(), m_backup.path()) && server.start();
    }

    /// Every row that `reader` has from `author` but requests and replies, so that a placeholder would show.
    static QStringList rowsFrom(const Cli& reader, const Cli& author) {
        QStringList rows;
        for (const QJsonObject& row : reader.run({u"history"_s, author.name}).objects()) {
            const QString type = row["type"_L1].toString();
            if (row["from"_L1] == author.name && type != "request"_L1 && type != "reply"_L1)
                rows.append(type == "message"_L1 ? row["text"_L1].toString() : type);
        }
        return rows;
    }

private Q_SLOTS:
    void initTestCase() { QVERIFY(open({&cy}) && ana.befriend(ben) && save()); }
    void init() { QVERIFY(restore()); }

    void aFullDiskWarnsAndLosesNothing() {
        QVERIFY(copyFolder(ben.profilePath(), m_backup.path()));
        const SmallDisk disk(ben.profilePath());
        if (!disk.isMounted())
            QSKIP("This user may not mount a file system.");
        QVERIFY(QFile::copy(m_backup.filePath(u"profile.db"_s), databaseOf(ben)));
        const QStringList texts = numbered(QString(2000, u'x'), 200);
        QVERIFY(ana.succeeds(words("send ben --lines"), asLines(texts)));

        QStringList printed;
        for (const qint64 spare : {0, 200'000}) {
            disk.fill(spare);
            const Outcome outcome = ben.run(words("receive"));
            QCOMPARE(outcome.exitCode, 1);
            QVERIFY2(outcome.err.contains("disk is full"), outcome.err.constData());
            printed += messageTexts(outcome);
        }
        disk.makeRoom();
        printed += ben.receive();
        printed.removeDuplicates();
        QCOMPARE(printed, texts);
    }

    void aProfileThatWasPutBackReadsAndIsRead() {
        QVERIFY(copyFolder(ana.profilePath(), m_backup.path()));
        QVERIFY(ana.send(ben, u"a1"_s) && ben.send(ana, u"b1"_s) && ana.send(ben, u"a2"_s) &&
                ben.send(ana, u"b2"_s) && ana.send(ben, u"a3"_s) && ben.succeeds(words("receive")) &&
                ana.succeeds(words("receive")));
        QVERIFY(copyFolder(m_backup.path(), ana.profilePath()));

        QVERIFY(ana.send(ben, u"a4"_s) && ben.send(ana, u"b3"_s) && settle());
        QCOMPARE(ben.receive(), words("a4"));
        // What Ben wrote in between comes back too.
        QCOMPARE(rowsFrom(ana, ben), words("b1 b2 b3"));
        QVERIFY(ana.send(ben, u"a5"_s));
        QCOMPARE(ben.receive(), words("a5"));
    }

    void aProfileFromBeforeTheRequestAsksItsUserAgain() {
        QVERIFY(copyFolder(cy.profilePath(), m_backup.path()) && cy.befriend(ana));
        QVERIFY(copyFolder(m_backup.path(), cy.profilePath()));
        QVERIFY(ana.send(cy, u"kept"_s) && settle());
        QVERIFY(cy.receive().isEmpty());
        QVERIFY(cy.succeeds(words("accept ana")));
        QCOMPARE(cy.receive(), words("kept"));
    }

    void twoWhoAskAtOnceBecomeContactsOnOneChannel() {
        QVERIFY(ana.succeeds(words("info cy")) && cy.succeeds(words("info ana")));
        server.stop();
        QCOMPARE(ana.run(words("--timeout 0.3 request cy")).exitCode, 75);
        QCOMPARE(cy.run(words("--timeout 0.3 request ana")).exitCode, 75);
        QVERIFY(server.start());
        const auto first = ana.start(words("users"));
        QVERIFY(cy.succeeds(words("users")) && first->finish().exitCode == 0 && settle());
        QCOMPARE(ana.stateOf(cy), u"accepted"_s);
        QCOMPARE(cy.stateOf(ana), u"accepted"_s);

        const auto newestChannel = [this] {
            return newestEnvelope().mid(protocol::EnvelopeHeader::Size + 1, 16);
        };
        QVERIFY(ana.send(cy, u"one"_s));
        const QByteArray anas = newestChannel();
        QVERIFY(cy.send(ana, u"two"_s));
        QCOMPARE(newestChannel(), anas);
        QCOMPARE(cy.receive() + ana.receive(), words("one two"));
    }

    void aLostPrekeyIsMadeUpFor() {
        QVERIFY(ana.succeeds(words("request cy hello")));
        runSql(databaseOf(cy), "DELETE FROM prekeys WHERE kind = 2");
        QVERIFY(cy.run(words("receive")).out.isEmpty());
        QVERIFY(ana.succeeds(words("users")));
        QCOMPARE(cy.run(words("receive")).values(u"text"_s), words("hello"));
        // The server's other prekeys were lost too, and have been replaced.
        QVERIFY(ben.succeeds(words("request cy too")));
        QCOMPARE(cy.run(words("receive")).values(u"text"_s), words("too"));
    }

    void aTamperedEnvelopeIsNotShownAndItsMessageComesAgain_data() {
        QTest::addColumn<int>("offset");
        QTest::newRow("id") << 5;
        QTest::newRow("kind of content") << 89;
        QTest::newRow("channel") << 95;
        QTest::newRow("position") << 110;
        QTest::newRow("ratchet key") << 120;
        QTest::newRow("ciphertext") << 250;
    }

    void aTamperedEnvelopeIsNotShownAndItsMessageComesAgain() {
        QFETCH(const int, offset);
        QVERIFY(ana.send(ben, u"genuine"_s));
        QByteArray envelope = newestEnvelope();
        envelope[offset] = static_cast<char>(envelope[offset] ^ 4);
        QVERIFY(replaceNewestEnvelope(envelope));
        QVERIFY(ben.run(words("receive")).out.isEmpty());
        QVERIFY(ana.succeeds(words("users")));
        QCOMPARE(ben.run(words("receive")).values(u"text"_s), words("genuine"));
    }

    void replayedAndMisaddressedEnvelopesAreNotShownAndTheGapsAreFilled() {
        QVERIFY(ana.befriend(cy) && ana.send(ben, u"once"_s));
        const QByteArray original = newestEnvelope();
        QCOMPARE(ben.receive(), words("once"));
        QVERIFY(ana.send(cy, u"private"_s));
        const QByteArray forCy = newestEnvelope();
        const QByteArray underANewId = QByteArray(original).replace(1, 4, "new!");
        const QByteArray readdressed = QByteArray(forCy).replace(53, 36, original.mid(53, 36));

        const QStringList displaced = numbered(u"d"_s, 4);
        for (const auto& [text, forged] : {std::pair(displaced[0], original),
                                           {displaced[1], underANewId},
                                           {displaced[2], forCy},
                                           {displaced[3], readdressed}})
            QVERIFY(ana.send(ben, text) && replaceNewestEnvelope(forged));
        QVERIFY(ben.run(words("receive")).out.isEmpty());
        QVERIFY(settle());
        QCOMPARE(rowsFrom(ben, ana), words("once") + displaced);
    }

    void aDroppedEnvelopeIsAskedFor() {
        QVERIFY(ana.send(ben, u"dropped"_s));
        server.stop();
        runSql(serverDatabase(), "DELETE FROM envelopes");
        QVERIFY(server.start() && ana.send(ben, u"next"_s) && settle());
        QCOMPARE(rowsFrom(ben, ana), words("dropped next"));
    }

    void aServerThatWentBackLosesNothing() {
        QVERIFY(ana.send(ben, u"before"_s) && backUpServer());
        QCOMPARE(ben.receive(), words("before"));
        const QStringList texts = numbered(u"m"_s, 2500);
        QVERIFY(ana.succeeds(words("send ben --lines"), asLines(texts)) && putServerBack() && settle());
        QCOMPARE(ben.receive(), texts);
    }

    void someoneWhoJoinedAfterTheBackupReturnsByThemselves() {
        const Cli dana(u"dana"_s);
        QVERIFY(backUpServer() && dana.join(server.invite()) && ana.befriend(dana) &&
                ana.send(dana, u"stored"_s));
        QVERIFY(putServerBack());
        QCOMPARE(ana.run(words("send dana waiting")).exitCode, 75);
        QVERIFY(dana.send(ana, u"back"_s));
        QCOMPARE(ana.receive(), words("back"));
        QCOMPARE(dana.receive(), words("stored waiting"));
    }
};

QTEST_GUILESS_MAIN(RepairTest)
#include "repair_test.moc"
