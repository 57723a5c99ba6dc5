#include "tests/e2e/newsroom.h"
#include "tests/support/raw_database.h"
#include "tests/support/small_disk.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

using namespace sotto;
using namespace sotto::test;

class DevicesTest : public QObject, Newsroom {
    Q_OBJECT

    Cli cy{u"cy"_s};
    QTemporaryDir m_files;
    QString m_group;
    QString m_number;

    static QString linkOf(Program& primary) {
        return primary.waitForOutput("\n") ? primary.soFar().values(u"link"_s).value(0) : QString();
    }

    static QString safetyNumber(const Cli& asker, const Cli& other) {
        return asker.run({u"info"_s, other.name}).values(u"safety_number"_s).value(0);
    }

    static QByteArray readFile(const QString& path) {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(open({&cy}) && ana.befriend(ben) && ana.send(ben, u"<b>old</b> & \"co\""_s));
        m_group = ana.run(words("group create Desk ben")).values(u"id"_s).value(0);
        m_number = safetyNumber(ben, ana);
        QVERIFY(ben.succeeds({u"send"_s, m_group, u"earlier"_s}) && save());
    }

    void init() { QVERIFY(restore()); }

    void aLinkedDeviceGetsEverythingAndStaysInStepUntilItIsUnlinked() {
        Cli laptop(u"ana"_s);
        laptop.environment.insert(u"SOTTO_PASSPHRASE"_s, u"lantern over quay"_s);
        const auto primary = ana.start(words("link"));
        const QString link = linkOf(*primary);
        QVERIFY(laptop.run({u"join"_s, link, u"--name"_s, u"ana"_s}).failedWith(1, u"without a name"_s));
        QCOMPARE(laptop.run({u"join"_s, link}).values(u"name"_s), words("ana"));
        QCOMPARE(primary->finish().exitCode, 0);
        QVERIFY(Cli(u"ana"_s).run({u"join"_s, link}).failedWith(1, u"already been used"_s));
        QCOMPARE(laptop.run(words("devices")).values(u"current"_s), words("false true"));
        QCOMPARE(laptop.history(ben), ana.history(ben));
        QCOMPARE(safetyNumber(ben, ana), m_number);

        // Cy has never seen either device, and the laptop has never seen Cy.
        QVERIFY(ben.send(ana, u"to both"_s) && laptop.send(ben, u"from the laptop"_s) &&
                ana.succeeds(words("request cy")));
        QVERIFY(cy.succeeds(words("accept ana")) && laptop.succeeds({u"send"_s, m_group, u"later"_s}));
        QVERIFY(laptop.succeeds(words("read ben")) && laptop.send(cy, u"hi"_s) &&
                laptop.succeeds(words("block cy")));
        QVERIFY(laptop.succeeds({u"verify"_s, u"ben"_s, m_number}) && ben.succeeds(words("receive")));
        QCOMPARE(ana.stateOf(cy), u"blocked"_s);
        QCOMPARE(ana.run(words("info ben")).values(u"verified"_s), words("true"));
        const Outcome rows = ana.run(words("history ben --limit 2"));
        QCOMPARE(rows.values(u"text"_s), (QStringList{u"to both"_s, u"from the laptop"_s}));
        QCOMPARE(rows.values(u"unread"_s).first(), u"false"_s);
        QCOMPARE(rows.values(u"delivery"_s).last(), u"delivered"_s);
        for (const Cli* reader : {&ana, &laptop, &ben})
            QCOMPARE(messageTexts(reader->run({u"history"_s, m_group})), words("earlier later"));

        QVERIFY(laptop.run(words("link")).failedWith(1, u"primary"_s));
        QVERIFY(laptop.run({u"backup"_s, m_files.filePath(u"none"_s)}).failedWith(1, u"primary"_s));
        QVERIFY(ana.run(words("unlink 1")).failedWith(1, u"itself"_s));
        const auto listening = laptop.start(words("receive --follow"));
        QVERIFY(listening->waitForOutput("to both") && ana.succeeds(words("unlink 2")));
        QVERIFY(listening->finish().err.contains("unlinked"));
        QVERIFY(ben.send(ana, u"private"_s));
        QVERIFY(laptop.run(words("receive")).failedWith(1, u"unlinked"_s));
        QCOMPARE(ana.receive().last(), u"private"_s);
    }

    void aBackupBringsAllBackWithTheOldMachineGone() {
        const QString backup = m_files.filePath(u"ana.backup"_s);
        QVERIFY(ana.succeeds({u"backup"_s, backup}));
        QVERIFY(!readFile(backup).contains("earlier"));
        QVERIFY(ben.succeeds(words("send ana --lines"), "gone1\ngone2\n") && ana.succeeds(words("receive")));

        const Cli fresh(u"ana"_s);
        QCOMPARE(fresh.run({u"restore"_s, backup}).values(u"name"_s), words("ana"));
        QCOMPARE(fresh.history(ben), QStringList{u"<b>old</b> & \"co\""_s});
        QVERIFY(ana.run(words("receive")).failedWith(1, u"unlinked"_s));
        QVERIFY(fresh.send(ben, u"back"_s) && ben.send(ana, u"welcome"_s) &&
                ben.succeeds({u"send"_s, m_group, u"too"_s}));
        QCOMPARE(fresh.receive(), words("welcome too"));
        QCOMPARE(ben.history(ana).last(3), words("gone2 back welcome"));
        QCOMPARE(safetyNumber(ben, ana), m_number);
        QVERIFY(fresh.succeeds({u"group"_s, u"add"_s, m_group, u"cy"_s}));
        QCOMPARE(cy.run(words("group list")).values(u"title"_s), words("Desk"));
    }

    void anEditAfterARestoreReplacesThoseThatTheBackupMissed() {
        const QString backup = m_files.filePath(u"edits.backup"_s);
        const QString id = ana.run(words("send ben draft")).values(u"id"_s).value(0);
        QVERIFY(ana.succeeds({u"backup"_s, backup}) && ana.succeeds({u"edit"_s, id, u"second"_s}) &&
                ana.succeeds({u"edit"_s, id, u"third"_s}) && ben.succeeds(words("receive")));
        const Cli fresh(u"ana"_s);
        QVERIFY(fresh.succeeds({u"restore"_s, backup}) && fresh.succeeds({u"edit"_s, id, u"final"_s}) &&
                ben.succeeds(words("receive")));
        QCOMPARE(ben.history(ana).last(), u"final"_s);
    }

    void whatADeviceSentBeforeItWasReplacedStillArrives() {
        const QString backup = m_files.filePath(u"last.backup"_s);
        const QStringList texts = numbered(u"m"_s, 1500);
        QVERIFY(ana.succeeds({u"backup"_s, backup}) &&
                ana.succeeds(words("send ben --lines"), asLines(texts)));
        QVERIFY(Cli(u"ana"_s).succeeds({u"restore"_s, backup}));
        // The receipt for the first batch brings Ben the new device list.
        QCOMPARE(ben.receive().sliced(1), texts);
    }

    void aGrantIsVoidOnceThePrimaryHasGivenUp() {
        const auto hasNote = [this](int step) {
            return !runSql(serverDatabase(), "SELECT 1 FROM link_notes WHERE step = ?", {step}).isEmpty();
        };
        const auto send = [](Program& program, const QString& signal) {
            const QString process = QString::number(program.process().processId());
            return Program(u"/bin/bash"_s, {u"-c"_s, u"kill $0 $1"_s, signal, process}).finish().exitCode ==
                   0;
        };
        const auto primary = ana.start(words("link"));
        const QString link = linkOf(*primary);
        QVERIFY(send(*primary, u"-STOP"_s));
        const Cli laptop(u"ana"_s);
        const auto joining = laptop.start({u"--timeout"_s, u"600"_s, u"join"_s, link});
        QTRY_VERIFY_WITH_TIMEOUT(hasNote(1), PatienceMs);
        QVERIFY(send(*joining, u"-STOP"_s) && send(*primary, u"-CONT"_s));
        QTRY_VERIFY_WITH_TIMEOUT(hasNote(2), PatienceMs);
        primary->kill();

        QVERIFY(ana.succeeds(words("devices")) && send(*joining, u"-CONT"_s));
        QCOMPARE(joining->finish().exitCode, 1);
        QCOMPARE(ana.run(words("devices")).values(u"id"_s), words("1"));
    }

    void aBadBackupSaysSoAndChangesNothing() {
        const QString backup = m_files.filePath(u"bad.backup"_s);
        QVERIFY(ana.succeeds(words("send ben --lines"), asLines(numbered(QString(1000, u'x'), 200))) &&
                ana.succeeds({u"backup"_s, backup}));
        const QByteArray whole = readFile(backup);
        const auto flipped = [&](qsizetype at) {
            return QByteArray(whole).replace(at, 1, QByteArray(1, static_cast<char>(~whole[at])));
        };
        const qsizetype lastChunk = (whole.size() - 107) % 65'552;

        Cli fresh(u"ana"_s);
        for (const auto& [content, cause] : {std::pair(flipped(40), u"damaged"_s),
                                             {flipped(whole.size() - 1), u"damaged"_s},
                                             {whole.chopped(lastChunk), u"damaged"_s},
                                             {"hello"_ba, u"not a Sotto backup"_s},
                                             {flipped(8), u"newer version"_s},
                                             {whole, u"Wrong passphrase"_s}}) {
            QFile file(backup);
            QVERIFY(file.open(QIODevice::WriteOnly) && file.write(content) == content.size() && file.flush());
            if (content == whole)
                fresh.environment.insert(u"SOTTO_PASSPHRASE"_s, u"wrong"_s);
            QVERIFY(fresh.run({u"restore"_s, backup}).failedWith(1, cause));
            QVERIFY(!QFileInfo::exists(fresh.profilePath()));
        }
        QVERIFY(ana.run({u"restore"_s, backup}).failedWith(1, u"already a profile"_s));
        QCOMPARE(ana.run(words("devices")).values(u"id"_s), words("1"));
    }

    void anExportKeepsTextAsText() {
        const QString html = m_files.filePath(u"ben.html"_s);
        const QString json = m_files.filePath(u"ben.json"_s);
        QVERIFY(ana.succeeds({u"export"_s, u"ben"_s, html}) && ana.succeeds({u"export"_s, u"ben"_s, json}));
        QVERIFY(readFile(html).contains("<p>&lt;b&gt;old&lt;/b&gt; &amp; &quot;co&quot;</p>"));
        QCOMPARE(QJsonDocument::fromJson(readFile(json)).array().last().toObject(),
                 ana.run(words("history ben")).objects().last());
        QVERIFY(ana.run({u"export"_s, u"nobody"_s, html}).failedWith(1, u"Unknown user"_s));
        QVERIFY(ana.run({u"export"_s, u"ben"_s, databaseOf(ana)}).failedWith(1, u"the profile itself"_s));
        QVERIFY(readFile(html).contains("old"));
    }

    void anExportOntoAFullDiskKeepsTheOldOne() {
        const QTemporaryDir folder;
        const SmallDisk disk(folder.path());
        if (!disk.isMounted())
            QSKIP("This user may not mount a file system.");
        const QStringList command{u"export"_s, u"ben"_s, folder.filePath(u"ben.html"_s)};
        QVERIFY(ana.succeeds(command));
        disk.fill();
        QVERIFY(ana.run(command).failedWith(1, NoSpace));
        QVERIFY(readFile(command.last()).contains("old"));
    }

    void aNewPassphraseReplacesTheProfilesKey() {
        const QString id = ana.run(words("send ben typo")).values(u"id"_s).value(0);
        QVERIFY(ana.succeeds({u"edit"_s, id, u"mended"_s}));
        server.stop();
        QCOMPARE(ana.run(words("--timeout 0.2 send ben waiting")).exitCode, 75);
        const auto guessable = [this] {
            QString query =
                u"SELECT name_tag FROM peers UNION SELECT tag FROM peers UNION SELECT tag FROM conversations "
                "UNION SELECT slot FROM amendments UNION SELECT wrapped FROM key_slots"_s;
            for (const QVariant& table :
                 runSql(databaseOf(ana), "SELECT name FROM sqlite_schema WHERE sql LIKE '%sealed BLOB%'"))
                query += u" UNION SELECT sealed FROM "_s + table.toString();
            return runSql(databaseOf(ana), qPrintable(query));
        };
        const QVariantList before = guessable();
        const QVariant oldSlot = runSql(databaseOf(ana), "SELECT wrapped FROM key_slots").value(0);
        const auto putBack =
            qScopeGuard([this] { ana.environment.insert(u"SOTTO_PASSPHRASE"_s, Passphrase); });
        for (const QString& next : {u"heron over marsh"_s, u"lantern over quay"_s}) {
            ana.environment.insert(u"SOTTO_NEW_PASSPHRASE"_s, next);
            QVERIFY(ana.succeeds(words("passphrase")));
            QVERIFY(ana.run(words("history ben")).failedWith(1, u"Wrong passphrase"_s));
            ana.environment.insert(u"SOTTO_PASSPHRASE"_s, next);
        }
        const QByteArray disk = contentsOf(ana.profilePath());
        QVERIFY(before.size() > 100);
        QVERIFY(std::ranges::none_of(before,
                                     [&](const QVariant& old) { return disk.contains(old.toByteArray()); }));

        QCOMPARE(ana.run(words("check")).values(u"damaged"_s), words("0"));
        QVERIFY(server.start() && ana.succeeds({u"edit"_s, id, u"again"_s}) &&
                ben.send(ana, u"still there"_s));
        QCOMPARE(ana.receive().last(), u"still there"_s);
        QCOMPARE(ana.history(ben).mid(1), QStringList({u"again"_s, u"waiting"_s, u"still there"_s}));
        QCOMPARE(ben.history(ana), ana.history(ben));

        // A thief has the old passphrase and an old copy, and takes the file again.
        runSql(databaseOf(ana), "UPDATE key_slots SET wrapped = ?", {oldSlot});
        ana.environment.insert(u"SOTTO_PASSPHRASE"_s, Passphrase);
        QVERIFY(ana.run(words("history ben")).failedWith(1, u"damaged"_s));
    }

    void aBackupHoldsNothingOfADisappearingMessage() {
        QFile document(m_files.filePath(u"passing.txt"_s));
        QVERIFY(document.open(QIODevice::WriteOnly) && document.write(QByteArray(300'000, 'x')) > 0 &&
                document.flush());
        QVERIFY(ana.succeeds(words("timer ben 1d")) && ben.send(ana, u"seen"_s) &&
                ana.receive().contains("seen"_L1));
        const QString id = ana.run(words("send ben own")).values(u"id"_s).value(0);
        QVERIFY(ana.succeeds({u"send-file"_s, u"ben"_s, document.fileName()}) && ben.send(ana, u"unseen"_s));
        const QString path = m_files.filePath(u"timed.backup"_s);
        QVERIFY(ana.succeeds({u"edit"_s, id, u"edited"_s}) && ana.succeeds({u"backup"_s, path}));
        QCOMPARE_LT(QFileInfo(path).size(), 100'000);

        const Cli restored(u"ana"_s);
        QVERIFY(restored.succeeds({u"restore"_s, path}));
        const Outcome rows = restored.run(words("history ben"));
        QCOMPARE(rows.values(u"type"_s).mid(2), words("message timer lost"));
        QVERIFY(!rows.out.contains("seen") && !rows.out.contains("edited"));
    }

    void atATerminalALinkWaitsForItsCodeAndOtherDevicesAreTold() {
        const Cli laptop(u"ana"_s);
        const auto scripted = ana.start(words("link"));
        QVERIFY(laptop.succeeds({u"join"_s, linkOf(*scripted)}) && scripted->finish().exitCode == 0);
        QVERIFY(!laptop.run(words("receive")).values(u"type"_s).contains("device"_L1));

        const QRegularExpression code(u"\\d{3} \\d{3}"_s);
        for (const QByteArray& answer : {"n\n"_ba, "y\n"_ba}) {
            const QString command =
                u"'%1' --json --profile '%2' link"_s.arg(Program::path(u"sotto-cli"_s), ana.profilePath());
            Program terminal(u"/usr/bin/script"_s, {u"-qec"_s, command, u"/dev/null"_s}, ana.environment);
            QVERIFY(terminal.waitForOutput("}"));
            const QString link = QString::fromUtf8(terminal.soFar().out).section(u'"', 3, 3);
            const Cli desktop(u"ana"_s);
            const auto joiner = desktop.start({u"join"_s, link});
            QVERIFY(terminal.waitForOutput("[y/N]"));
            QTRY_VERIFY_WITH_TIMEOUT(joiner->soFar().err.contains("same code"), PatienceMs);
            const QString shown = code.match(QString::fromUtf8(joiner->soFar().err)).captured();
            QVERIFY(!shown.isEmpty() && terminal.soFar().out.contains(shown.toUtf8()));
            QCOMPARE(laptop.run(words("devices")).objects().size(), 2);

            terminal.process().write(answer);
            const int expected = answer.startsWith('y') ? 0 : 1;
            QCOMPARE(joiner->finish().exitCode, expected);
            QCOMPARE(terminal.finish().exitCode, expected);
        }
        const Outcome told = laptop.run(words("receive"));
        QCOMPARE(told.values(u"type"_s), words("device"));
        QCOMPARE(told.values(u"id"_s), words("3"));
        QVERIFY(laptop.run(words("receive")).out.isEmpty());
    }
};

QTEST_GUILESS_MAIN(DevicesTest)
#include "devices_test.moc"
