#include "tests/e2e/newsroom.h"
#include "tests/support/file_office.h"
#include "tests/support/small_disk.h"

#include <QDateTime>

using namespace sotto;
using namespace sotto::test;

/// What becomes of a file after it has been sent: on the server, and in the profiles.
class KeptFilesTest : public QObject, Newsroom {
    Q_OBJECT

    struct SentFile {
        QString message;
        QString file;
        QByteArray content;
    };

    QTemporaryDir m_smallFolder;
    SmallDisk m_smallDisk{m_smallFolder.path()};
    Cli cy{u"cy"_s};
    std::optional<QTemporaryDir> m_folder;

    QString written(const QByteArray& content) const {
        QFile file(m_folder->filePath(u"tape.wav"_s));
        if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size())
            qFatal("a test file cannot be written");
        return file.fileName();
    }

    SentFile sendFile(const Cli& from, const QString& to, qsizetype size = 200'000) const {
        const QByteArray content = randomBytes(size);
        const QStringList before = onServer();
        const QString id = from.run({u"send-file"_s, to, written(content)}).values(u"id"_s).value(0);
        QStringList added = onServer();
        added.removeIf([&](const QString& name) { return before.contains(name); });
        return {id, added.value(0), content};
    }

    QStringList onServer() const { return namesIn(server.dataPath() + "/files"_L1); }
    static QStringList copiesOf(const Cli& member) { return namesIn(member.profilePath() + "/files"_L1); }

    bool saves(const Cli& member, const SentFile& sent) const {
        const Outcome saved = member.run({u"save"_s, sent.message, m_folder->filePath(u"saved"_s)});
        return bytesOf(saved.values(u"path"_s).value(0)) == sent.content;
    }

    static QJsonObject infoOn(const Cli& member, const SentFile& sent) {
        return member.run({u"file-info"_s, sent.message}).objects().value(0);
    }

    static QList<QJsonObject> rowsOfType(const Outcome& outcome, QLatin1StringView type) {
        QList<QJsonObject> rows = outcome.objects();
        rows.removeIf([type](const QJsonObject& row) { return row["type"_L1] != type; });
        return rows;
    }

    static Outcome later(const Cli& member, const QString& offset, const QStringList& arguments) {
        const QStringList program{offset, Program::path(u"sotto-cli"_s), u"--json"_s, u"--profile"_s,
                                  member.profilePath()};
        return Program(u"/usr/bin/faketime"_s, program + arguments, member.environment).finish();
    }

    static bool flipBit(const Cli& member, const SentFile& sent) {
        QFile copy(member.profilePath() + "/files/"_L1 + sent.file);
        char byte = 0;
        return copy.open(QIODevice::ReadWrite | QIODevice::ExistingOnly) && copy.seek(100'000) &&
               copy.getChar(&byte) && copy.seek(100'000) && copy.putChar(static_cast<char>(byte ^ 1));
    }

    bool configure(const QByteArray& settings) {
        server.stop();
        QFile file(server.dataPath() + "/server.conf"_L1);
        return file.open(QIODevice::WriteOnly) && file.write(settings) > 0 && file.flush() && server.start();
    }

    bool backUpServer() const {
        return server.admin({u"backup"_s, m_folder->filePath(u"server"_s)}).exitCode == 0;
    }
    bool restoreServer() {
        server.stop();
        return QDir(server.dataPath()).removeRecursively() &&
               server.admin({u"restore"_s, m_folder->filePath(u"server"_s)}).exitCode == 0 && server.start();
    }

private Q_SLOTS:
    void initTestCase() { QVERIFY(open({&cy}) && ana.befriend(ben) && save()); }
    void init() {
        m_folder.emplace();
        QVERIFY(restore());
    }

    void receiveFetchesUpToTheLimitAndSendDoesNot() {
        QCOMPARE(ben.run(words("fetch-limit")).objects().value(0)["fetch_limit"_L1].toInteger(), 100 * MiB);
        QVERIFY(ben.run(words("fetch-limit lots")).failedWith(2, u"no size"_s));
        QVERIFY(ben.succeeds(words("fetch-limit 17M")));
        const SentFile fits = sendFile(ana, u"ben"_s, 17 * MiB);
        const SentFile over = sendFile(ana, u"ben"_s, (17 * MiB) + 1);
        QVERIFY(ben.send(ana, u"thanks"_s));
        QVERIFY(copiesOf(ben).isEmpty());
        QVERIFY(ben.succeeds(words("receive")));
        QCOMPARE(copiesOf(ben), {fits.file});
        QVERIFY(ben.succeeds(words("fetch-limit 18M")) && ben.succeeds(words("receive")));

        server.stop();
        QVERIFY(saves(ben, fits) && saves(ben, over) && saves(ana, over));
        QVERIFY(!contentsOf(ben.profilePath()).contains(fits.content.first(32)));
    }

    void nothingIsFetchedForAnOpenInvitationOrFromSomeoneBlocked() {
        const QString group = ana.run(words("group create Desk ben cy")).values(u"id"_s).value(0);
        const SentFile sent = sendFile(ana, group);
        QVERIFY(cy.succeeds(words("receive")));
        QVERIFY(ben.succeeds(words("users")) && ben.succeeds(words("block ana")) &&
                ben.succeeds(words("receive")));
        QVERIFY(copiesOf(cy).isEmpty() && copiesOf(ben).isEmpty());

        QVERIFY(cy.succeeds({u"accept"_s, group}) && cy.succeeds(words("receive")));
        QVERIFY(ben.succeeds(words("unblock ana")) && ben.succeeds(words("receive")));
        QCOMPARE(copiesOf(cy), {sent.file});
        QCOMPARE(copiesOf(ben), {sent.file});
    }

    void aDroppedCopyStaysAwayUntilItIsSaved() {
        const SentFile sent = sendFile(ana, u"ben"_s);
        QVERIFY(ben.succeeds(words("receive")));
        const QJsonObject chat = rowsOfType(ben.run(words("storage --local")), "chat"_L1).value(0);
        QCOMPARE(chat["conversation"_L1].toString(), u"ana"_s);
        QCOMPARE(chat["size"_L1].toInteger(), sent.content.size());

        QVERIFY(ben.succeeds(words("drop ana")) && ben.succeeds(words("receive")));
        QVERIFY(copiesOf(ben).isEmpty());
        QVERIFY(saves(ben, sent));
        QCOMPARE(infoOn(ben, sent)["kept"_L1], true);
    }

    void aDamagedCopyIsFetchedAgain() {
        const SentFile sent = sendFile(ana, u"ben"_s);
        QVERIFY(ben.succeeds(words("receive")));
        QVERIFY(flipBit(ben, sent) && saves(ben, sent));
        QVERIFY(flipBit(ben, sent));
        QCOMPARE(later(ben, u"+31 days"_s, words("receive")).exitCode, 0);
        server.stop();
        QVERIFY(saves(ben, sent));
    }

    void fetchingLeavesRoomForMessages() {
        if (!m_smallDisk.isMounted())
            QSKIP("This user cannot mount a small disk.");
        const SentFile sent = sendFile(ana, u"ben"_s, 2 * MiB);
        const QString profile = m_smallFolder.filePath(u"ben"_s);
        QVERIFY(copyFolder(ben.profilePath(), profile));
        m_smallDisk.fill(17 * MiB);
        const Outcome received = ben.run({u"--profile"_s, profile, u"receive"_s});
        QCOMPARE(received.values(u"id"_s), {sent.message});
        QVERIFY(received.exitCode == 0 && received.err.contains("kept for messages"));
        QVERIFY(namesIn(profile + "/files"_L1).isEmpty());

        m_smallDisk.makeRoom();
        QVERIFY(ben.succeeds({u"--profile"_s, profile, u"receive"_s}));
        QCOMPARE(namesIn(profile + "/files"_L1), {sent.file});
    }

    void aRestoreWithoutRoomForItsFilesIsRefused() {
        if (!m_smallDisk.isMounted())
            QSKIP("This user cannot mount a small disk.");
        const SentFile sent = sendFile(ana, u"ben"_s, 2 * MiB);
        const QString backup = m_folder->filePath(u"ben.backup"_s);
        QVERIFY(ben.succeeds(words("receive")) && ben.succeeds({u"backup"_s, backup}));
        const QString profile = m_smallFolder.filePath(u"restored"_s);
        const QStringList restore{u"--profile"_s, profile, u"restore"_s, backup};
        m_smallDisk.fill(17 * MiB);
        const Outcome refused = ben.run(restore);
        m_smallDisk.makeRoom();
        QVERIFY(refused.exitCode != 0 && refused.err.contains("disk is full"));

        QVERIFY(ben.succeeds(restore));
        QCOMPARE(namesIn(profile + "/files"_L1), {sent.file});
    }

    void aDisappearingFileGoesWithItsLastReadersTimer() {
        const QString group = ana.run(words("group create Desk ben cy")).values(u"id"_s).value(0);
        QVERIFY(cy.succeeds({u"accept"_s, group}) && ana.succeeds({u"timer"_s, group, u"1h"_s}));
        const SentFile sent = sendFile(ana, group);
        QVERIFY(ben.succeeds(words("receive")));
        for (const Cli* member : {&ana, &ben}) {
            QCOMPARE(later(*member, u"+2 hours"_s, {u"history"_s, group}).exitCode, 0);
            QVERIFY(copiesOf(*member).isEmpty() && member->succeeds(words("receive")));
        }
        QVERIFY(cy.succeeds(words("receive")) && saves(cy, sent));
        QCOMPARE(onServer(), {sent.file});

        QCOMPARE(later(cy, u"+2 hours"_s, words("receive")).exitCode, 0);
        QVERIFY(onServer().isEmpty() && copiesOf(cy).isEmpty());
    }

    void aFileSentBeforeTheTimerWasKnownGoesToo() {
        const QString backup = m_folder->filePath(u"ana.backup"_s);
        QVERIFY(ana.succeeds({u"backup"_s, backup}) && ben.succeeds(words("timer ana 1h")));
        const Cli restored(u"ana"_s);
        QVERIFY(ana.succeeds(words("receive")) && restored.succeeds({u"restore"_s, backup}));
        const SentFile sent = sendFile(restored, u"ben"_s);
        QVERIFY(ben.succeeds(words("receive")) && restored.succeeds(words("receive")));
        QCOMPARE(later(restored, u"+2 hours"_s, words("receive")).exitCode, 0);
        QCOMPARE(onServer(), {sent.file});
        QCOMPARE(later(ben, u"+2 hours"_s, words("receive")).exitCode, 0);
        QVERIFY(onServer().isEmpty());
    }

    void aRestoredServerGetsBackWhatItLostAndLosesWhatWasDeleted() {
        const SentFile deleted = sendFile(ana, u"ben"_s);
        QVERIFY(backUpServer());
        const SentFile lost = sendFile(ana, u"ben"_s);
        const SentFile spoilt = sendFile(ana, u"ben"_s);
        QVERIFY(ana.succeeds({u"delete"_s, deleted.message}) && ben.send(ana, u"later"_s));
        QVERIFY(flipBit(ana, spoilt) && restoreServer());
        QCOMPARE(onServer(), {deleted.file});
        QVERIFY(ben.succeeds(words("receive")));
        QCOMPARE(infoOn(ben, lost)["gone"_L1], true);

        const Outcome back = ana.run(words("receive"));
        QCOMPARE(back.err.count("cannot put back"), 1);
        QVERIFY(onServer().contains(lost.file) && !onServer().contains(deleted.file));
        QVERIFY(ben.succeeds(words("receive")));
        QCOMPARE(copiesOf(ben), {lost.file});
        QCOMPARE(infoOn(ben, lost)["gone"_L1], false);
        QVERIFY(saves(ben, lost));
    }

    void aBackupCarriesTheSoundCopiesAndAFailedRestoreLeavesNone() {
        const SentFile spoilt = sendFile(ana, u"ben"_s);
        const SentFile received = sendFile(ana, u"ben"_s);
        const SentFile own = sendFile(ben, u"ana"_s, 0);
        const QString backup = m_folder->filePath(u"ben.backup"_s);
        QVERIFY(ben.succeeds(words("receive")) && flipBit(ben, spoilt));
        const Outcome written = ben.run({u"backup"_s, backup});
        QVERIFY(written.exitCode == 0 && written.err.contains("skipped: 1."));
        QVERIFY(ana.succeeds({u"free"_s, received.message}));

        const Cli restored(u"ben"_s);
        server.stop();
        QCOMPARE(restored.run({u"--timeout"_s, u"0.2"_s, u"restore"_s, backup}).exitCode, 75);
        QVERIFY(namesIn(restored.profilePath()).isEmpty());
        QVERIFY(server.start() && restored.succeeds({u"restore"_s, backup}));
        QVERIFY(saves(restored, spoilt));
        server.stop();
        QVERIFY(saves(restored, received) && saves(restored, own));
    }

    void aLinkCarriesWhatFitsAndTheNewDeviceFetchesAndDeletes() {
        QVERIFY(configure("max_file_size = 1M\n"));
        const SentFile older = sendFile(ana, u"ben"_s, 600'000);
        const SentFile freed = sendFile(ana, u"ben"_s, 600'000);
        QVERIFY(ana.succeeds({u"free"_s, freed.message}));

        const Cli laptop(u"ana"_s);
        QVERIFY(ana.link(laptop));
        QVERIFY(saves(laptop, freed));
        QCOMPARE(copiesOf(laptop), {freed.file});
        QVERIFY(laptop.succeeds(words("receive")));
        QCOMPARE(infoOn(laptop, older)["kept"_L1], true);

        QVERIFY(laptop.succeeds({u"delete"_s, older.message}));
        QVERIFY(onServer().isEmpty());
    }

    void anUploaderNearTheQuotaIsToldAndCanFreeIt() {
        QVERIFY(configure("max_file_size = 1M\nfile_quota = 1M\n"));
        const Outcome half = ana.run({u"send-file"_s, u"ben"_s, written(randomBytes(500'000))});
        QVERIFY(half.exitCode == 0 && half.err.isEmpty());
        QVERIFY(ben.succeeds(words("receive")));
        const Outcome near = ana.run({u"send-file"_s, u"ben"_s, written(randomBytes(450'000))});
        QVERIFY(near.exitCode == 0 && near.err.contains("nearly fill"));

        const Outcome storage = ana.run(words("storage"));
        QCOMPARE(rowsOfType(storage, "server"_L1).value(0)["used"_L1].toInteger(), 950'000);
        const QJsonObject largest = rowsOfType(storage, "upload"_L1).value(0);
        const QString id = half.values(u"id"_s).value(0);
        QCOMPARE(largest["id"_L1].toString(), id);
        QCOMPARE(largest["name"_L1].toString(), u"tape.wav"_s);
        QVERIFY(!largest.contains("expires"_L1));

        QVERIFY(ben.run({u"free"_s, id}).failedWith(1, u"no file of yours"_s));
        QCOMPARE(ana.run({u"free"_s, id}).objects().value(0)["used"_L1].toInteger(), 450'000);
        QVERIFY(ben.succeeds({u"save"_s, id, m_folder->path()}));
        QVERIFY(ana.run({u"drop"_s, id}).failedWith(1, u"--force"_s));
        QVERIFY(ana.succeeds({u"drop"_s, id, u"--force"_s}));
        QCOMPARE(copiesOf(ana).size(), 1);
    }

    void underARetentionTheDayIsKnownOffline() {
        QVERIFY(configure("file_retention = 7d\n"));
        const QDateTime before = QDateTime::currentDateTimeUtc();
        const SentFile sent = sendFile(ana, u"ben"_s);
        QVERIFY(ben.succeeds(words("receive")));
        server.stop();
        for (const Cli* member : {&ana, &ben}) {
            const QJsonObject info = infoOn(*member, sent);
            const QDateTime expires = QDateTime::fromString(info["expires"_L1].toString(), Qt::ISODateWithMs);
            QVERIFY(expires >= before.addDays(7) && expires <= QDateTime::currentDateTimeUtc().addDays(7));
            QCOMPARE(info["gone"_L1], false);
        }
        QCOMPARE(later(ben, u"+8 days"_s, {u"file-info"_s, sent.message}).values(u"gone"_s), words("true"));
    }
};

QTEST_GUILESS_MAIN(KeptFilesTest)
#include "kept_files_test.moc"
