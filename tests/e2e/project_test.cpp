#include "tests/support/program.h"

#include <QDirIterator>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

using namespace sotto;
using namespace sotto::test;

/// Promises about the tree itself.
class ProjectTest : public QObject {
    Q_OBJECT

    const QDir m_root{QStringLiteral(SOTTO_SOURCE_DIR)};

    /// "client/core" for "client/core/delivery/inbox.h", and "server" for all of the server.
    static QString layerOf(const QString& path) {
        return path.startsWith("server/"_L1) ? u"server"_s : path.section(u'/', 0, 1);
    }

    static QStringList allowedBelow(const QString& layer) {
        static const QHash<QString, QStringList> direct{
            {u"common/sql"_s, {u"common/base"_s}},
            {u"common/crypto"_s, {u"common/base"_s}},
            {u"common/protocol"_s, {u"common/crypto"_s}},
            {u"common/net"_s, {u"common/protocol"_s}},
            {u"server"_s, {u"common/net"_s, u"common/sql"_s}},
            {u"client/text"_s, {u"common/protocol"_s}},
            {u"client/passphrase"_s, {u"common/base"_s}},
            {u"client/rsa"_s, {u"common/crypto"_s, u"client/passphrase"_s}},
            {u"client/e2ee"_s, {u"client/text"_s}},
            {u"client/store"_s, {u"common/protocol"_s, u"common/sql"_s}},
            {u"client/pictures"_s, {u"common/base"_s}},
            {u"client/core"_s, {u"client/e2ee"_s, u"client/store"_s, u"client/pictures"_s, u"common/net"_s}},
            {u"client/voice"_s, {u"client/core"_s}},
            {u"client/cli"_s, {u"client/voice"_s, u"client/passphrase"_s}},
            {u"client/gui"_s, {u"client/voice"_s, u"client/passphrase"_s}},
        };
        QStringList allowed{layer};
        for (const QString& below : direct.value(layer))
            allowed += allowedBelow(below);
        return allowed;
    }

    static bool mayInclude(const QString& file, const QString& header, bool ours) {
        static const QRegularExpression vendor(u"^(openssl|mbedtls|psa)/"_s);
        static const QRegularExpression outsideWorld(
            u"^Q(File|Dir|Timer|ElapsedTimer|.*Socket|Sql.*|Process)$"_s);
        const QString layer = layerOf(file);
        if (ours)
            return allowedBelow(layer).contains(layerOf(header));
        if (vendor.match(header).hasMatch())
            return layer == "common/crypto"_L1 || file.startsWith("server/net/tls_"_L1);
        return !outsideWorld.match(header).hasMatch() ||
               (layer != "client/e2ee"_L1 && layer != "common/protocol"_L1);
    }

private Q_SLOTS:
    void includesPointOneWay() {
        const QRegularExpression include(u"^#include ([<\"])(.+)[>\"]"_s,
                                         QRegularExpression::MultilineOption);
        int checked = 0;
        for (const QString& top : {u"common"_s, u"server"_s, u"client"_s}) {
            for (QDirIterator files(m_root.filePath(top), {u"*.h"_s, u"*.cpp"_s}, QDir::Files,
                                    QDirIterator::Subdirectories);
                 files.hasNext();) {
                QFile file(files.next());
                QVERIFY(file.open(QIODevice::ReadOnly));
                const QString name = m_root.relativeFilePath(file.fileName());
                for (const auto& match : include.globalMatch(QString::fromUtf8(file.readAll()))) {
                    QVERIFY2(mayInclude(name, match.captured(2), match.captured(1) == u'"'),
                             qPrintable(name + " includes "_L1 + match.captured(2)));
                    ++checked;
                }
            }
        }
        QVERIFY(checked > 100);
    }

    void onlyTheDesktopClientLinksAWindowSystem() {
        for (const QString& name : {u"sotto-server"_s, u"sotto-cli"_s}) {
            const QByteArray libraries = Program(u"/usr/bin/ldd"_s, {Program::path(name)}).finish().out;
            QVERIFY(libraries.contains("libQt6Core"));
            QVERIFY(!libraries.contains("libQt6Gui"));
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
