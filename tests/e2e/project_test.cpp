#include "tests/support/cli.h"
#include "tests/support/server_process.h"

#include <QDir>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

using namespace sotto;
using namespace sotto::test;

/// Promises about the programs as they are built.
class ProjectTest : public QObject {
    Q_OBJECT

    const QDir m_root{QStringLiteral(SOTTO_SOURCE_DIR)};

private Q_SLOTS:
    void onlyTheDesktopClientLinksAWindowSystem() {
        for (const QString& name : {u"sotto-server"_s, u"sotto-cli"_s}) {
            const QByteArray libraries = Program(u"/usr/bin/ldd"_s, {Program::path(name)}).finish().out;
            QVERIFY(libraries.contains("libQt6Core"));
            QVERIFY(!libraries.contains("libQt6Gui"));
        }
    }

    void aProcessHoldsOneOpenSsl() {
        ServerProcess server;
        Cli ana(u"ana"_s);
        QVERIFY(server.start() && ana.join(server.invite()));
        const auto client = ana.start({u"receive"_s, u"--follow"_s});
        QTRY_VERIFY_WITH_TIMEOUT(server.admin({u"users"_s, u"--json"_s}).out.contains("\"online\":true"),
                                 PatienceMs);
        for (const qint64 process : {server.processId(), client->process().processId()}) {
            QFile maps(u"/proc/%1/maps"_s.arg(process));
            QVERIFY(maps.open(QIODevice::ReadOnly));
            QSet<QString> libraries;
            for (const auto& match : QRegularExpression(u"/\\S*/lib(ssl|crypto)\\.so\\S*"_s)
                                         .globalMatch(QString::fromUtf8(maps.readAll())))
                libraries.insert(match.captured());
            QCOMPARE(libraries.size(), 2);
            QCOMPARE(QFileInfo(libraries.values().first()).path(),
                     QFileInfo(libraries.values().last()).path());
        }
    }

    void theProgramsAreHardened() {
        for (const QString& name : {u"sotto"_s, u"sotto-cli"_s, u"sotto-rsa"_s, u"sotto-server"_s}) {
            const QByteArray elf =
                Program(u"/usr/bin/readelf"_s, {u"-Wld"_s, u"--dyn-syms"_s, Program::path(name)})
                    .finish()
                    .out;
            for (const char* mark : {"GNU_RELRO", "BIND_NOW", " PIE", "__stack_chk_fail"})
                QVERIFY2(elf.contains(mark), mark);
            QVERIFY(!elf.contains(" RWE "));
        }
    }

    void aClientThatCrashesDumpsNoCore() {
        const QTemporaryDir folder;
        // It waits on the pipe for a key or a passphrase, which shows that main() has begun.
        const QString script = u"cd \"$1\"; mkfifo pipe; ulimit -Sc $(ulimit -Hc); \"${@:2}\" & exec 3>pipe;"
                               "grep core /proc/$!/limits; kill -ABRT $!; wait $!; rm pipe"_s;
        const auto crash = [&](const QString& program, const QStringList& arguments) {
            const QStringList shell{u"-c"_s, script, u"bash"_s, folder.path(), Program::path(program)};
            const Outcome outcome = Program(u"/bin/bash"_s, shell + arguments).finish();
            const QByteArray limit = outcome.out.simplified().split(' ').value(4);
            return (limit == "0" || limit == "1") && outcome.err.contains("Aborted") &&
                   !outcome.err.contains("dumped") && QDir(folder.path()).isEmpty();
        };
        QVERIFY(crash(u"sotto-rsa"_s, {u"public"_s, u"-k"_s, u"pipe"_s}));
        QVERIFY(
            crash(u"sotto-cli"_s, {u"--profile=."_s, u"--passphrase-file=pipe"_s, u"restore"_s, u"pipe"_s}));
    }

    void theShellCompletesCommandsAndOptions() {
        const auto completions = [this](const QString& line) {
            const QString script =
                u"PATH=$1:$PATH; source \"$2\"; COMP_WORDS=(\"${@:3}\"); COMP_CWORD=$(($# - 3));"
                "_sotto $3 \"${COMP_WORDS[-1]}\" ${COMP_WORDS[-2]}; echo ${COMPREPLY[@]}"_s;
            const QStringList shell{u"-c"_s, script, u"bash"_s, Program::path({}),
                                    m_root.filePath(u"resources/completion/sotto.bash"_s)};
            return Program(u"/bin/bash"_s, shell + line.split(u' ')).finish().out.trimmed();
        };
        QCOMPARE(completions(u"sotto-cli --json sen"_s), "send send-file");
        QCOMPARE(completions(u"sotto-cli group re"_s), "remove rename");
        QCOMPARE(completions(u"sotto-cli send sen"_s), "");
        QCOMPARE(completions(u"sotto-cli --profile sen"_s), "");
        QCOMPARE(completions(u"sotto-server inv"_s), "invite invites");
        QCOMPARE(completions(u"sotto-server run --li"_s), "--listen");
        QCOMPARE(completions(u"sotto-rsa "_s), "decrypt encrypt keygen public");
    }

    void theDemoTalksWithoutADisplayAndLeavesNothing() {
        const QTemporaryDir scratch;
        auto environment = QProcessEnvironment::systemEnvironment();
        environment.remove(u"DISPLAY"_s);
        environment.remove(u"WAYLAND_DISPLAY"_s);
        environment.insert(u"TMPDIR"_s, scratch.path());
        const Outcome demo =
            Program(m_root.filePath(u"scripts/demo"_s), {Program::path(u"."_s)}, environment).finish();
        QCOMPARE(demo.exitCode, 0);
        QVERIFY(demo.out.contains("ana: No. It only ever holds ciphertext"));
        QVERIFY(QDir(scratch.path()).isEmpty());
        for (const QString& process : QDir(u"/proc"_s).entryList({u"[0-9]*"_s}, QDir::Dirs)) {
            QFile commandLine(u"/proc/%1/cmdline"_s.arg(process));
            QVERIFY(!commandLine.open(QIODevice::ReadOnly) ||
                    !commandLine.readAll().contains(scratch.path().toUtf8()));
        }
    }
};

QTEST_GUILESS_MAIN(ProjectTest)
#include "project_test.moc"
