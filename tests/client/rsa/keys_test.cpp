#include "tests/client/rsa/workshop.h"

#include <QStringEncoder>

namespace sotto::test {

/// Key files as `openssl` writes them and as people pass them on, and those of keygen.
class KeysTest : public Workshop {
    Q_OBJECT

    static bool isAnas(const QByteArray& options) {
        return outputOf("sotto-rsa public " + options) == load("ana.pub");
    }

    static bool carriesASignedFile(const QByteArray& key, const QByteArray& environment = {}) {
        const QByteArray plain = noise(1000);
        return outputOf(environment + " sotto-rsa encrypt -k " + key + " --sign " + key + " | " +
                            environment + " sotto-rsa decrypt -k " + key + " --verify " + key,
                        plain) == plain;
    }

    static QByteArray utf16(const QByteArray& text) {
        return QStringEncoder(QStringEncoder::Utf16LE,
                              QStringEncoder::Flag::WriteBom)(QString::fromUtf8(text));
    }

private Q_SLOTS:
    void initTestCase() {
        setUpWorkshop();
        store("letter", outputOf("sotto-rsa encrypt -k ana.pub", "hello"));
        store("phrase", "pässword\n");
    }

    void everyFormOfAKeyServes_data() {
        QTest::addColumn<QByteArray>("conversion");
        QTest::addColumn<bool>("isPrivate");
        const auto row = [](const char* conversion, bool isPrivate) {
            QTest::newRow(conversion) << QByteArray(conversion) << isPrivate;
        };
        row("rsa", true);
        row("rsa -traditional", true);
        row("rsa -aes256 -passout file:phrase", true);
        row("rsa -traditional -aes128 -passout file:phrase", true);
        row("rsa -traditional -des3 -passout file:phrase", true);
        row("pkcs8 -topk8 -scrypt -passout file:phrase", true);
        row("rsa -text", true);
        row("rsa -pubout", false);
        row("rsa -RSAPublicKey_out", false);
    }

    void everyFormOfAKeyServes() {
        QFETCH(const QByteArray, conversion);
        QFETCH(const bool, isPrivate);
        const QByteArray pem = outputOf("openssl " + conversion + " -in ana.pem");
        const QByteArray windows = QByteArray(pem).replace("\n", "\r\n");
        const QByteArray mailed = "Here it is:\n\n    " + QByteArray(pem).replace("\n", " \n    ") + "\nAna";
        for (const QByteArray& saved : {pem, windows, "\xEF\xBB\xBF" + windows, "Gr\xfc\xdf\r\n" + windows,
                                        QByteArray(pem).replace('\n', '\r'), pem.trimmed(), mailed}) {
            store("key", saved);
            if (isPrivate)
                QCOMPARE(outputOf("sotto-rsa decrypt -k key --passphrase-file phrase -i letter"), "hello");
            else
                QVERIFY(isAnas("-k key"));
        }
        QCOMPARE(outputOf("sotto-rsa encrypt -k key --passphrase-file phrase | sotto-rsa decrypt -k ana.pem",
                          "hi"),
                 "hi");
    }

    void thePrivateKeyIsFoundInABundle() {
        QVERIFY(made("(openssl req -x509 -key ana.pem -subj /CN=ana; cat ana.pub ana.pem) > bundle"));
        QCOMPARE(outputOf("sotto-rsa decrypt -k bundle -i letter"), "hello");
        QCOMPARE(outputOf("cat ana.pem | sotto-rsa decrypt -k - -i letter"), "hello");
    }

    void unusualKeysWorkOnBothBackEnds_data() {
        QTest::addColumn<QByteArray>("options");
        for (const char* options : {"-3 2048", "-primes 3 2048", "2050", "3072", "4096", "-primes 4 4608"})
            QTest::newRow(options) << QByteArray(options);
    }

    void unusualKeysWorkOnBothBackEnds() {
        QFETCH(const QByteArray, options);
        QVERIFY(made("openssl genrsa -out unusual " + options));
        QVERIFY(carriesASignedFile("unusual"));
        QVERIFY(carriesASignedFile("unusual", "SOTTO_CRYPTO=mbedtls"));
        QCOMPARE(
            outputOf(
                "sotto-rsa encrypt -k ana.pub --sign unusual | sotto-rsa decrypt -k ana.pem --verify unusual",
                "hi"),
            "hi");
        QCOMPARE(outputOf("sotto-rsa encrypt -k unusual --legacy | sotto-rsa decrypt --legacy -k unusual",
                          noise(999)),
                 noise(999));
    }

    void theLargestKeyHas8192Bits() {
        // Encrypting needs no primes, so any odd number will do for a modulus.
        const auto publicKey = [](const QByteArray& modulus) {
            store("numbers", "asn1=SEQUENCE:key\n[key]\nn=INTEGER:0x" + modulus + "\ne=INTEGER:65537\n");
            return made("openssl asn1parse -genconf numbers -out der && openssl rsa -RSAPublicKey_in -inform "
                        "DER -in der -pubout -out key");
        };
        QVERIFY(publicKey(QByteArray(2048, 'F')));
        QCOMPARE(outputOf("SOTTO_CRYPTO=mbedtls sotto-rsa encrypt -k key", "hi").size(), Preamble + 2048);
        QVERIFY(publicKey('1' + QByteArray(2048, 'F')));
        QVERIFY(rsa("encrypt -k key").failedWith(1, u"8193 bits, which is too large"_s));
        QVERIFY(publicKey(QByteArray(512, 'E')));
        QVERIFY(rsa("encrypt -k key").failedWith(1, u"is damaged"_s));
    }

    void otherKeysAreRefusedWithTheReason_data() {
        QTest::addColumn<QByteArray>("command");
        QTest::addColumn<QString>("reason");
        const auto row = [](const char* command, const char* reason) {
            QTest::newRow(command) << QByteArray(command) << QString::fromLatin1(reason);
        };
        row("openssl genrsa 2047", "2047 bits, which is too small");
        row("openssl genrsa 1024 | openssl rsa -pubout", "1024 bits, which is too small");
        row("openssl ecparam -genkey -name prime256v1", "EC, not RSA");
        row("openssl genpkey -algorithm ed25519 | openssl pkey -pubout", "ED25519, not RSA");
        row("openssl genpkey -algorithm rsa-pss", "RSA-PSS, not RSA");
        row("openssl req -x509 -key ana.pem -subj /CN=ana", "is a certificate");
        row("openssl rsa -in ana.pem -outform DER", "convert a DER key");
        row("iconv -t UTF-16 ana.pem", "not UTF-8");
        row("echo ssh-rsa AAAAB3NzaC1yc2E ana@desk", "SSH key");
        row("head -n 9 ana.pem", "damaged or cut off");
        row("sed 5d ana.pem", "damaged or cut off");
        row("true", "holds no key");
        row("head -c 70000 /dev/zero", "too large to be a key");
    }

    void otherKeysAreRefusedWithTheReason() {
        QFETCH(const QByteArray, command);
        QFETCH(const QString, reason);
        store("key", outputOf(command));
        QVERIFY(rsa("encrypt -k key -o unwanted", "hi").failedWith(1, reason));
        QVERIFY(!QFile::exists(u"unwanted"_s));
    }

    void damageToAnyNumberOfAPrivateKeyIsFound() {
        const QByteArray der = outputOf("openssl rsa -in ana.pem -traditional -outform DER");
        // Inside n, e, d, p, q, dP, dQ and qInv.
        for (const qsizetype position : {100, 271, 400, 600, 730, 860, 990, 1120}) {
            QByteArray damaged = der;
            damaged[position] = static_cast<char>(damaged[position] ^ 2);
            store("key", outputOf("openssl rsa -inform DER", damaged));
            QVERIFY(rsa("encrypt -k key").failedWith(1, u"its numbers"_s));
        }
    }

    void aPublicKeyNeitherDecryptsNorSigns() {
        QVERIFY(rsa("decrypt -k ana.pub -i letter").failedWith(1, u"only a public key"_s));
        QVERIFY(rsa("encrypt -k ana.pub --sign ben.pub").failedWith(1, u"ben.pub holds only a public key"_s));
    }

    void thePassphraseComesFromAFileOrTheEnvironment() {
        for (const QByteArray form : {"", "-traditional"}) {
            QVERIFY(made("openssl rsa -in ana.pem -aes256 -passout file:phrase -out locked " + form));
            QCOMPARE(outputOf("SOTTO_PASSPHRASE=pässword sotto-rsa public -k locked"), load("ana.pub"));
            QVERIFY(shell("SOTTO_PASSPHRASE=password sotto-rsa public -k locked")
                        .failedWith(1, u"passphrase is wrong"_s));
            QVERIFY(rsa("encrypt -k locked", "pässword\n").failedWith(1, u"needs a passphrase"_s));
        }
        for (const QByteArray saved : {"pässword", "\xEF\xBB\xBFpässword\r\n", "pa\u0308ssword\n"}) {
            store("saved", saved);
            QVERIFY(isAnas("-k locked --passphrase-file saved"));
        }
        for (const auto& [saved, cause] :
             {std::pair(utf16("pässword\r\n"), u"not UTF-8"_s), std::pair("p\xe4ssword"_ba, u"not UTF-8"_s),
              std::pair("pässword \n"_ba, u"ends with a space"_s)}) {
            store("saved", saved);
            QVERIFY(rsa("public -k locked --passphrase-file saved").failedWith(1, cause));
        }
        store("saved", "pa\u0308ssword\n");
        QVERIFY(made("openssl rsa -in ana.pem -aes256 -passout file:saved -out decomposed"));
        QVERIFY(isAnas("-k decomposed --passphrase-file saved"));
        QVERIFY(rsa("public -k locked --passphrase-file absent").failedWith(1, u"Cannot read absent"_s));
    }

    void thePassphraseIsAskedOnceOnTheTerminal() {
        QVERIFY(made("openssl rsa -in ana.pem -aes256 -passout file:phrase -out locked"));
        Program terminal(
            Program::tool(u"script"_s),
            {u"-qec"_s, u"cat letter | sotto-rsa decrypt -k locked -o opened"_s, u"/dev/null"_s});
        QVERIFY(terminal.waitForOutput("Passphrase for locked: "));
        const Outcome outcome = terminal.finish("pässword\n");
        QCOMPARE(outcome.exitCode, 0);
        QCOMPARE(outcome.out.count("Passphrase"), 1);
        QVERIFY(!outcome.out.contains("pässword"));
        QCOMPARE(load("opened"), "hello");
    }

    void keygenWritesAPairThatOpensslAccepts() {
        QVERIFY(rsa("keygen -o new.pem").failedWith(1, u"--no-passphrase"_s));
        QVERIFY(
            shell("SOTTO_PASSPHRASE= sotto-rsa keygen -o new.pem").failedWith(1, u"Choose a passphrase"_s));
        QVERIFY(rsa("keygen -o new.pem --no-passphrase").err.contains("no passphrase"));
        QVERIFY(outputOf("openssl rsa -in new.pem -check -text -noout").contains("(3072 bit, 2 primes)"));
        QCOMPARE(load("new.pub.pem"), outputOf("openssl rsa -in new.pem -pubout"));
        QCOMPARE(outputOf("stat -c %a new.pem"), "600\n");
        QVERIFY(carriesASignedFile("new.pem"));
        QCOMPARE(outputOf("SOTTO_CRYPTO=openssl sotto-rsa keygen --bits 2048 --no-passphrase | openssl rsa "
                          "-check -noout"),
                 "RSA key ok\n");
    }

    void keygenProtectsTheKeyWithAPassphrase() {
        QVERIFY(rsa("keygen -k guarded --passphrase-file phrase").failedWith(1, u"too short"_s));
        store("longer", "lantern über quay\n");
        QVERIFY(made("sotto-rsa keygen --bits 2048 -k guarded --passphrase-file longer"));
        QVERIFY(load("guarded").startsWith("-----BEGIN ENCRYPTED PRIVATE KEY-----"));
        QCOMPARE(outputOf("openssl rsa -in guarded -passin file:longer -pubout"), load("guarded.pub.pem"));
        QVERIFY(outputOf("SOTTO_PASSPHRASE=x sotto-rsa keygen --bits 2048 --no-passphrase")
                    .startsWith("-----BEGIN PRIVATE KEY"));
        QVERIFY(rsa("keygen --passphrase-file /dev/null").failedWith(1, u"is empty"_s));
        const QByteArray longest = "SOTTO_PASSPHRASE=" + noise(512).toHex().first(1023);
        QVERIFY(made("export " + longest + "; sotto-rsa keygen --bits 2048 | sotto-rsa public -k -"));
        QVERIFY(shell(longest + "x sotto-rsa keygen").failedWith(1, u"over 1023 bytes"_s));
    }

    void keygenNoticesAMistypedPassphrase() {
        Program terminal(Program::tool(u"script"_s),
                         {u"-qec"_s, u"sotto-rsa keygen -o mistyped"_s, u"/dev/null"_s});
        QVERIFY(terminal.waitForOutput("Choose a passphrase"));
        terminal.process().write("lantern over quay\n");
        QVERIFY(terminal.waitForOutput("Type it again"));
        const Outcome outcome = terminal.finish("two\n");
        QCOMPARE(outcome.exitCode, 1);
        QVERIFY(outcome.out.contains("differ"));
        QVERIFY(!QFile::exists(u"mistyped"_s));
    }

    void keygenReplacesNothing() {
        const QByteArray key = load("ana.pem");
        QVERIFY(rsa("keygen -o ana.pem").failedWith(1, u"ana.pem exists"_s));
        QCOMPARE(load("ana.pem"), key);
        store("cleo.pub.pem", "kept");
        QVERIFY(rsa("keygen -o cleo.pem").failedWith(1, u"cleo.pub.pem exists"_s));
        QCOMPARE(load("cleo.pub.pem"), "kept");
        QVERIFY(!QFile::exists(u"cleo.pem"_s));
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::KeysTest)
#include "keys_test.moc"
