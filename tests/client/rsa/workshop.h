#pragma once

#include "tests/support/program.h"

#include <QCryptographicHash>
#include <QDir>
#include <QRandomGenerator>
#include <QTemporaryDir>
#include <QTest>

namespace sotto::test {

/// With a 2048-bit key: the size of a block, and the plaintext that it holds in each format.
inline constexpr qsizetype Block = 256;
inline constexpr qsizetype Capacity = Block - 66;
inline constexpr qsizetype LegacyCapacity = Block - 42;
inline constexpr qsizetype Preamble = 12;

inline QByteArray noise(qsizetype size) {
    QByteArray bytes(size, '\0');
    QRandomGenerator generator(static_cast<quint32>(size));
    std::generate(bytes.begin(), bytes.end(), [&] { return static_cast<char>(generator.generate()); });
    return bytes;
}

/// Base of the tests of sotto-rsa. They run in a folder of their own, where `openssl` has made the private
/// keys ana.pem and ben.pem and the public keys ana.pub and ben.pub. Commands go through bash.
class Workshop : public QObject {
protected:
    void setUpWorkshop() {
        qunsetenv("SOTTO_PASSPHRASE");
        qunsetenv("SOTTO_CRYPTO");
        qputenv("PATH", Program::path({}).toUtf8() + ':' + qgetenv("PATH"));
        QVERIFY(QDir::setCurrent(m_folder.path()));
        for (const QByteArray name : {"ana", "ben"})
            QVERIFY(made("openssl genrsa -out " + name + ".pem 2048 && openssl rsa -pubout -in " + name +
                         ".pem -out " + name + ".pub"));
    }

    /// Runs a command line in a session without a terminal. A pipeline fails if any part of it does.
    static Outcome shell(const QByteArray& line, const QByteArray& input = {}) {
        return Program(Program::tool(u"setsid"_s),
                       {u"-w"_s, u"bash"_s, u"-o"_s, u"pipefail"_s, u"-c"_s, QString::fromUtf8(line)})
            .finish(input);
    }

    static Outcome rsa(const QByteArray& arguments, const QByteArray& input = {}) {
        return shell("sotto-rsa " + arguments, input);
    }

    /// What a command that must succeed prints.
    static QByteArray outputOf(const QByteArray& line, const QByteArray& input = {}) {
        const Outcome outcome = shell(line, input);
        if (outcome.exitCode != 0)
            QTest::qFail((line + ": " + outcome.err).constData(), __FILE__, __LINE__);
        return outcome.out;
    }

    static bool made(const QByteArray& line) {
        outputOf(line);
        return !QTest::currentTestFailed();
    }

    static void store(const QByteArray& name, const QByteArray& contents) {
        QFile file(QString::fromUtf8(name));
        QVERIFY(file.open(QIODevice::WriteOnly));
        QCOMPARE(file.write(contents), contents.size());
    }

    static QByteArray load(const QByteArray& name) {
        QFile file(QString::fromUtf8(name));
        return file.open(QIODevice::ReadOnly) ? file.readAll() : "(no such file)";
    }

    static QStringList files() { return QDir().entryList(QDir::Files | QDir::Hidden); }

    /// Whether decrypting `ciphertext` fails with `cause`, and leaves nothing behind.
    static bool isRefused(const QByteArray& ciphertext, const QString& cause,
                          const QByteArray& options = "-k ana.pem") {
        store("suspect", ciphertext);
        const QStringList before = files();
        return rsa("decrypt -i suspect -o unwanted " + options).failedWith(1, cause) && files() == before;
    }

    /// One OAEP operation by `openssl`. `key` is private.
    static QByteArray oaep(const QByteArray& operation, const QByteArray& key, const QByteArray& hash,
                           const QByteArray& input, const QByteArray& label = {}) {
        return outputOf("openssl pkeyutl -" + operation + " -inkey " + key +
                            " -pkeyopt rsa_padding_mode:oaep -pkeyopt rsa_oaep_md:" + hash +
                            (label.isEmpty() ? QByteArray() : " -pkeyopt rsa_oaep_label:" + label.toHex()),
                        input);
    }

    static QByteArray sha256(const QByteArray& bytes) {
        return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256);
    }

private:
    QTemporaryDir m_folder;
};

} // namespace sotto::test
