#include "tests/client/rsa/workshop.h"
#include "tests/support/small_disk.h"

namespace sotto::test {

/// Files, pipes, terminals and the command line.
class FilesTest : public Workshop {
    Q_OBJECT

    /// What `line` shows on a terminal.
    static Outcome onTerminal(const QByteArray& line) {
        return shell("script -qec '" + line + "' /dev/null");
    }

    /// Larger than any buffer on the way.
    const QByteArray m_plain = noise(100'000);

private Q_SLOTS:
    void initTestCase() {
        setUpWorkshop();
        store("plain", m_plain);
        store("note", "hello");
        QVERIFY(made("sotto-rsa encrypt -k ana.pub -i plain -o sealed && sotto-rsa encrypt -k ana.pub -i "
                     "note -o letter"));
    }

    void aFullDiskKeepsTheOldOutput() {
        QVERIFY(QDir().mkdir(u"disk"_s));
        const SmallDisk disk(QDir().absoluteFilePath(u"disk"_s));
        if (!disk.isMounted())
            QSKIP("this user may not mount a file system");
        store("disk/out", "old");
        disk.fill();
        // A short output meets the full disk only when it is flushed.
        for (const QByteArray input : {"note", "plain"}) {
            QVERIFY(rsa("encrypt -k ana.pub -o disk/out -i " + input).failedWith(1, NoSpace));
            QCOMPARE(load("disk/out"), "old");
        }
        QVERIFY(shell("TMPDIR=disk sotto-rsa encrypt -k ana.pub --legacy", m_plain)
                    .failedWith(1, u"temporary file"_s));
    }

    void anExistingOutputSurvivesAFailureAndYieldsToASuccess() {
        store("out", "old");
        QVERIFY(made("chmod 640 out"));
        QVERIFY(rsa("decrypt -k ana.pem -o out", load("sealed").chopped(Block)).failedWith(1, u"cut off"_s));
        QCOMPARE(load("out"), "old");
        QCOMPARE(outputOf("sotto-rsa decrypt -k ana.pem -i sealed -o out 2>&1; stat -c %a out"), "640\n");
        QCOMPARE(load("out"), m_plain);
    }

    void newPlaintextIsForItsOwnerAlone() {
        QCOMPARE(outputOf("umask 022; sotto-rsa decrypt -k ana.pem -i letter -o mine; stat -c %a mine"),
                 "600\n");
        QCOMPARE(outputOf("umask 022; sotto-rsa encrypt -k ana.pem -i note -o theirs; stat -c %a theirs"),
                 "644\n");
    }

    void anInterruptedRunLeavesNothing() {
        const QStringList before = files();
        Program program(u"sotto-rsa"_s, {u"decrypt"_s, u"-k"_s, u"ana.pem"_s, u"-o"_s, u"partial"_s});
        program.process().write(load("sealed").chopped(Block));
        // The pipe holds less than this, so the program has opened its output by then.
        QTRY_COMPARE_WITH_TIMEOUT(program.process().bytesToWrite(), 0, PatienceMs);
        QVERIFY(program.isRunning());
        program.terminate();
        QCOMPARE(files(), before);
    }

    void aSourceIsNeverOverwritten() {
        const QByteArray key = load("ana.pem");
        QVERIFY(made("ln -s note alias"));
        QVERIFY(rsa("encrypt -k ana.pub -i note -o alias").failedWith(1, u"destroy the input"_s));
        QVERIFY(rsa("encrypt -k ana.pub -o note < note").failedWith(1, u"destroy the input"_s));
        QVERIFY(rsa("encrypt -k ana.pub -i note >> note").failedWith(1, u"destroy the input"_s));
        QVERIFY(rsa("decrypt -k ana.pem -i letter -o ./ana.pem").failedWith(1, u"destroy the key"_s));
        QVERIFY(rsa("public -k ana.pem -o ana.pem").failedWith(1, u"destroy the key"_s));
        QVERIFY(rsa("encrypt -k ben.pub --sign ana.pem -i note -o ana.pem").failedWith(1, u"signer's key"_s));
        QVERIFY(rsa("public -k ben.pub -o ana.pem").failedWith(1, u"destroy a private key"_s));
        QCOMPARE(load("note"), "hello");
        QCOMPARE(load("ana.pem"), key);
    }

    void pipesAndLinksStayWhatTheyAre() {
        QCOMPARE(outputOf("mkfifo fifo; sotto-rsa decrypt -k ana.pem -i letter -o fifo & timeout 60 cat "
                          "fifo; test -p fifo"),
                 "hello");
        QCOMPARE(outputOf("ln -s real link; touch real; sotto-rsa decrypt -k ana.pem -i letter -o link; cat "
                          "real; test -L link"),
                 "hello");
        QCOMPARE(outputOf("sotto-rsa decrypt -k <(cat ana.pem) -i <(cat letter) -o -"), "hello");
    }

    void standardInputIsReadFromWhereItStands() {
        const QByteArray skip = "{ dd bs=5 count=1 of=/dev/null status=none; sotto-rsa ";
        QCOMPARE(
            outputOf(skip + "encrypt -k ana.pub --legacy; } < plain | sotto-rsa decrypt -k ana.pem --legacy"),
            m_plain.sliced(5));
        QVERIFY(made("(cat note; sotto-rsa encrypt -k ana.pub --sign ben.pem -i note) > prefixed"));
        QCOMPARE(outputOf(skip + "decrypt -k ana.pem --verify ben.pub; } < prefixed"), "hello");
    }

    void aFileThatClaimsToBeEmptyIsReadToItsEnd() {
        QCOMPARE(outputOf("sotto-rsa encrypt -k ana.pub --legacy -i /proc/filesystems | sotto-rsa decrypt -k "
                          "ana.pem --legacy"),
                 load("/proc/filesystems"));
    }

    void aLegacyInputThatGrowsIsRefused() {
        store("growing", noise(1'000'000));
        // The program waits at the full pipe, far from the end of its input, until the rest is read.
        QVERIFY(rsa("encrypt -k ana.pub --legacy --threads 1 -i growing | { head -c 1; echo more >> growing; "
                    "cat; } > /dev/null")
                    .failedWith(1, u"changed while it was read"_s));
    }

    void troubleWithAPathIsNamed() {
        QVERIFY(rsa("encrypt -k absent").failedWith(1, u"Cannot read absent (No such file"_s));
        QVERIFY(rsa("encrypt -k ana.pub -i absent").failedWith(1, u"Cannot read absent (No such file"_s));
        QVERIFY(rsa("encrypt -k ana.pub -i . -o unwanted").failedWith(1, u"directory"_s));
        QVERIFY(rsa("encrypt -k ana.pub -o unwanted < .").failedWith(1, u"Cannot read standard input"_s));
        QVERIFY(rsa("encrypt -k ana.pub -i note -o .").failedWith(1, u"directory"_s));
        QVERIFY(rsa("encrypt -k ana.pub -i note -o absent/out").failedWith(1, u"Cannot write absent/out"_s));
        QVERIFY(
            rsa("encrypt -k ana.pub -i note > /dev/full").failedWith(1, u"Cannot write standard output"_s));
        QVERIFY(rsa(R"(encrypt -k $'a\e[2J\nb')").failedWith(1, u"a?[2J?b"_s));
        QVERIFY(rsa(R"(encrypt -k ana.pub -i note -o $'caf\xe9')").failedWith(1, u"not valid UTF-8"_s));
        QVERIFY(!QFile::exists(u"unwanted"_s));
    }

    void anyNameServesInAnyLocale() {
        QCOMPARE(outputOf("LC_ALL=C sotto-rsa decrypt -k ana.pem -i letter -o '-Zoë 100%1 😀' && cat './-Zoë "
                          "100%1 😀'"),
                 "hello");
        QCOMPARE(outputOf("sotto-rsa decrypt -k ana.pem -i letter -o :colon && cat :colon"), "hello");
        QCOMPARE(outputOf("sotto-rsa encrypt -k ana.pem -i :colon | sotto-rsa decrypt -k ana.pem"), "hello");
    }

    void onlyATerminalShowsProgress() {
        const Outcome shown = onTerminal("sotto-rsa decrypt -k ana.pem -i sealed -o out");
        QCOMPARE(shown.exitCode, 0);
        QVERIFY(shown.out.contains("\rDecrypting ["));
        QVERIFY(shown.out.contains("% of 132.0 KiB"));
        QVERIFY(shown.out.endsWith("\r\x1b[K"));
        QVERIFY(onTerminal("cat plain | sotto-rsa encrypt -k ana.pub -o out")
                    .out.contains("\rEncrypting 3.0 KiB"));
        QCOMPARE(rsa("encrypt -k ana.pub -i plain -o out").err, "");
    }

    void aTerminalGetsTheOutputOnlyOnRequest() {
        const Outcome refused = onTerminal("sotto-rsa decrypt -k ana.pem -i letter");
        QCOMPARE(refused.exitCode, 2);
        QVERIFY(refused.out.contains("garble"));
        QCOMPARE(onTerminal("sotto-rsa decrypt -k ana.pem -i letter -o -").out, "hello");
        QVERIFY(onTerminal("sotto-rsa encrypt -k ana.pem -o out").out.contains("No input was given"));
    }

    void wrongUsageExitsWith2_data() {
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* arguments, const char* cause) {
            QTest::newRow(arguments) << QString::fromLatin1(cause);
        };
        row(" ", "No command");
        row("seal -k ana.pub", "no command \"seal\"");
        row("encrypt", "No key");
        row("encrypt -k", "lacks its value");
        row("encrypt -k ana.pub plain", "belongs to no option");
        row("encrypt -k ana.pub --fast", "Unknown option");
        row("encrypt -k ana.pub -k ben.pub", "given twice");
        row("encrypt -k ana.pub --verify ben.pub", "does not take --verify");
        row("encrypt -k ana.pub --legacy --sign ben.pem", "no signature");
        row("encrypt -k ana.pub --threads 0", "from 1 to 256");
        row("encrypt -k ana.pub --threads 257", "from 1 to 256");
        row("encrypt -k -", "only one");
        row("decrypt -k ana.pem -i letter --verify ''", "empty value");
        row("keygen --bits 2040", "from 2048 to 8192");
        row("keygen --bits 8200", "from 2048 to 8192");
        row("keygen --bits 2049", "multiple of 8");
        row("keygen -k one -o two", "not both");
    }

    void wrongUsageExitsWith2() {
        QFETCH(const QString, cause);
        QVERIFY(rsa(QTest::currentDataTag()).failedWith(2, cause));
    }

    void helpAndVersionGoToStandardOutput() {
        QVERIFY(outputOf("sotto-rsa --help").contains("sotto-rsa decrypt -k KEY.pem"));
        QVERIFY(outputOf("sotto-rsa --version").contains("RSA private operations: OpenSSL"));
        QVERIFY(
            outputOf("SOTTO_CRYPTO=mbedtls sotto-rsa --version").contains("RSA private operations: mbedTLS"));
        QVERIFY(shell("SOTTO_CRYPTO=sodium sotto-rsa keygen").failedWith(1, u"mbedtls or openssl"_s));
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::FilesTest)
#include "files_test.moc"
