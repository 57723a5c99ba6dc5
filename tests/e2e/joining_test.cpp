#include "common/crypto/certificates.h"
#include "common/protocol/invite_link.h"
#include "tests/e2e/newsroom.h"
#include "tests/support/tcp_proxy.h"

#include <QSslKey>
#include <QSslServer>
#include <QTemporaryFile>

using namespace sotto;
using namespace sotto::test;

class JoiningTest : public QObject, Newsroom {
    Q_OBJECT

    static bool refused(const QString& link, const QString& name, const QString& cause, int code = 1) {
        const Cli newcomer(name);
        return newcomer.run({u"join"_s, link, u"--name"_s, name}).failedWith(code, cause) &&
               !QFileInfo::exists(newcomer.profilePath());
    }

    QSslCertificate realAuthority() const {
        QSslSocket socket;
        socket.setPeerVerifyMode(QSslSocket::VerifyNone);
        socket.connectToHostEncrypted(u"127.0.0.1"_s, server.port());
        return socket.waitForEncrypted(PatienceMs) ? socket.peerCertificateChain().last() : QSslCertificate();
    }

    QString inviteVia(quint16 port) const {
        return server.invite({u"--host"_s, u"127.0.0.1:%1"_s.arg(port)});
    }

private Q_SLOTS:
    void initTestCase() { QVERIFY(open()); }

    void aRefusedNameLeavesTheInviteUnused() {
        const QString link = server.invite();
        QVERIFY(refused(link, u"Ana"_s, u"already taken"_s));
        QVERIFY(refused(link, u"\u0430na"_s, u"U+0430"_s));
        QVERIFY(refused(link, u"an\u200ba"_s, u"U+200B"_s));
        QVERIFY(refused(link, u"Edith Müller"_s, u"Take edith.muller"_s));
        QVERIFY(refused(link, QString(33, u'a'), u"longer than 32"_s));
        QVERIFY(refused(link.chopped(1), u"cy"_s, u"cut off"_s));
        QVERIFY(ana.run({u"join"_s, link, u"--name"_s, u"cy"_s}).failedWith(1, u"already a profile"_s));

        const Cli cy(u"Cy"_s);
        const QString pasted = u" <%1>\n"_s.arg(QString(link).insert(60, "\r\n "_L1));
        QCOMPARE(cy.run({u"join"_s, pasted, u"--name"_s, cy.name}).values(u"name"_s), words("cy"));
        QVERIFY(refused(link, u"dana"_s, u"already been used"_s));
        QCOMPARE(server.admin(words("users --json")).objects().size(), 3);
    }

    void anExpiredInviteSaysSo() {
        const QString link = server.invite(words("--expires 1s"));
        const QDeadlineTimer expiry(2s);
        QTRY_VERIFY(expiry.hasExpired());
        QVERIFY(refused(link, u"dana"_s, u"expired"_s));
    }

    void anotherServerBehindTheAddressIsNamed() {
        ServerProcess other;
        QVERIFY(other.start());
        QVERIFY(refused(inviteVia(other.port()), u"dana"_s, u"wrong server"_s));
        QVERIFY(ana.run({u"server"_s, other.address()}).failedWith(1, u"wrong server"_s));
        other.stop();
        QVERIFY(refused(inviteVia(other.port()), u"dana"_s, u"does not answer"_s, 75));
        QVERIFY(ana.succeeds(words("users")));
    }

    void anImpostorThatAppendsTheRealAuthorityGetsNoByte() {
        const auto forger = crypto::CertificateAuthority::create();
        const crypto::Credential leaf = forger.issueServer(protocol::ServerPeerName);
        QSslConfiguration configuration;
        configuration.setPeerVerifyMode(QSslSocket::VerifyNone);
        configuration.setPrivateKey(QSslKey(leaf.privateKey.view().toByteArray(), QSsl::Ec, QSsl::Der));
        configuration.setLocalCertificateChain({QSslCertificate(leaf.certificate, QSsl::Der),
                                                QSslCertificate(forger.certificate(), QSsl::Der),
                                                realAuthority()});
        QSslServer impostor;
        impostor.setSslConfiguration(configuration);
        QVERIFY(impostor.listen(QHostAddress::LocalHost));
        int connections = 0;
        QByteArray overheard;
        connect(&impostor, &QSslServer::startedEncryptionHandshake, this, [&](QSslSocket* socket) {
            ++connections;
            connect(socket, &QSslSocket::readyRead, &impostor,
                    [&, socket] { overheard += socket->readAll(); });
        });

        QVERIFY(refused(inviteVia(impostor.serverPort()), u"dana"_s, u"wrong server"_s));
        // The second shows that the appended CA was taken, and that verifying is what stopped the client.
        QCOMPARE(connections, 2);
        QVERIFY(ana.run({u"server"_s, u"127.0.0.1:%1"_s.arg(impostor.serverPort())})
                    .failedWith(1, u"wrong server"_s));
        QVERIFY(overheard.isEmpty());
    }

    void aJoinThatLostItsAnswerFinishesWithTheSameKeys() {
        const Cli dana(u"dana"_s);
        const QString link = server.invite();
        QVERIFY(dana.join(link));
        const QString number = ana.run(words("info dana")).values(u"safety_number"_s).value(0);
        // The state in which a client dies just after the server has committed.
        QVERIFY(QFile::rename(databaseOf(dana), dana.profilePath() + "/joining.db"_L1));
        QVERIFY(dana.run(words("users")).failedWith(1, u"no profile"_s));
        QVERIFY(dana.join(link));
        QCOMPARE(dana.run(words("info ana")).values(u"safety_number"_s).value(0), number);
    }

    void theServerCanMove() {
        const TcpProxy elsewhere(server.port());
        QVERIFY(ben.succeeds({u"server"_s, elsewhere.address()}));
        const int before = elsewhere.connectionCount();
        QVERIFY(ben.succeeds(words("users")));
        QCOMPARE(elsewhere.connectionCount(), before + 1);
        QVERIFY(ben.succeeds({u"server"_s, server.address()}));
    }

    void aSilentAddressOfTheServersNameIsPassedOver() {
        QTcpServer silent;
        QTemporaryFile hosts;
        QVERIFY(silent.listen(QHostAddress(u"127.0.0.2"_s), server.port()));
        QVERIFY(hosts.open() && hosts.write("127.0.0.2 chat.test\n127.0.0.1 chat.test\n") > 0 &&
                hosts.flush());
        Cli cy(u"cyrus"_s);
        cy.environment.insert(u"LD_PRELOAD"_s, u"libnss_wrapper.so"_s);
        cy.environment.insert(u"NSS_WRAPPER_HOSTS"_s, hosts.fileName());
        QVERIFY(cy.join(server.invite({u"--host"_s, u"chat.test:%1"_s.arg(server.port())})));
        QVERIFY(cy.succeeds(words("users")));
        QVERIFY(silent.hasPendingConnections() || silent.waitForNewConnection(1000));
    }

    void aNetworkDriveIsRefused() {
        // The program sees a table of mounts in which every file system is NFS.
        const QString script = u"sed -E 's/ - [^ ]+ / - nfs4 /' /proc/$$/mountinfo > \"$1/mounts\" && "
                               "mount --bind \"$1/mounts\" /proc/$$/mountinfo && exec \"${@:2}\""_s;
        const QTemporaryDir folder;
        const auto onNfs = [&](const QString& program, const QStringList& arguments) {
            const QStringList shell{
                u"-rm"_s, u"bash"_s, u"-c"_s, script, u"bash"_s, folder.path(), Program::path(program)};
            return Program(u"/usr/bin/unshare"_s, shell + arguments, ana.environment).finish();
        };
        if (onNfs(u"sotto-cli"_s, words("--version")).exitCode != 0)
            QSKIP("This user may not mount anything");
        QVERIFY(onNfs(u"sotto-cli"_s, {u"--profile"_s, ana.profilePath(), u"users"_s})
                    .failedWith(1, u"network drive"_s));
        QVERIFY(
            onNfs(u"sotto-server"_s, words("run --listen 127.0.0.1:0 --data") << folder.filePath(u"data"_s))
                .failedWith(1, u"network drive"_s));
    }

    void aWrongPassphraseChangesNothing() {
        const QByteArray before = contentsOf(ana.profilePath());
        ana.environment.insert(u"SOTTO_PASSPHRASE"_s, u"wrong"_s);
        QVERIFY(ana.run(words("users")).failedWith(1, u"Wrong passphrase"_s));
        QCOMPARE(contentsOf(ana.profilePath()), before);

        QTemporaryFile savedByNotepad;
        QVERIFY(savedByNotepad.open());
        savedByNotepad.write("\xef\xbb\xbf" + QString(Passphrase).toUtf8() + "\r\n");
        savedByNotepad.flush();
        QVERIFY(ana.succeeds({u"--passphrase-file"_s, savedByNotepad.fileName(), u"users"_s}));
        ana.environment.insert(u"SOTTO_PASSPHRASE"_s, Passphrase);
    }

    void aNewPassphraseIsRefusedWithTheCause_data() {
        QTest::addColumn<QByteArray>("saved");
        QTest::addColumn<QString>("cause");
        const QByteArray good = QString(Passphrase).toUtf8();
        QTest::newRow("Windows-1251")
            << QByteArray::fromHex("e7e5ebb8edfbe920f7e0e9ede8ea0a") << u"not UTF-8"_s;
        QTest::newRow("UTF-16") << "g\0r\0e\0e\0n\0 \0k\0e\0t\0t\0l\0e\0\n\0"_ba << u"cannot be seen"_s;
        QTest::newRow("space") << good + " \n" << u"ends with a space"_s;
        QTest::newRow("empty line") << '\n' + good << u"is empty"_s;
        QTest::newRow("short") << "1"_ba << u"too short"_s;
        QTest::newRow("common") << "Password123!"_ba << u"too common"_s;
        QTest::newRow("no passphrase file") << good.repeated(1000) << u"too long"_s;
    }

    void aNewPassphraseIsRefusedWithTheCause() {
        QFETCH(const QByteArray, saved);
        QFETCH(const QString, cause);
        QTemporaryFile file;
        QVERIFY(file.open() && file.write(saved) > 0 && file.flush());
        const Cli newcomer(u"cy"_s);
        QVERIFY(
            newcomer
                .run({u"--passphrase-file"_s, file.fileName(), u"join"_s, server.invite(), u"--name=cy"_s})
                .failedWith(1, cause));
        QVERIFY(ana.run({u"passphrase"_s, u"--new-passphrase-file"_s, file.fileName()}).failedWith(1, cause));
    }

    void aSpaceThatMakesThePassphraseWrongIsNamed() {
        QTemporaryFile file;
        QVERIFY(file.open() && file.write(QString(Passphrase).toUtf8() + " \n") > 0 && file.flush());
        QVERIFY(ana.run({u"--passphrase-file"_s, file.fileName(), u"users"_s})
                    .failedWith(1, u"ends with a space"_s));
    }

    void aProfileOpensOnce() {
        const auto first = ben.start(words("receive --follow"));
        QVERIFY(ana.succeeds(words("request ben")) && first->waitForOutput("request"));
        QVERIFY(ben.run(words("users")).failedWith(1, u"in use"_s));
        first->kill();
        QVERIFY(ben.succeeds(words("users")));
    }

    void wrongUsageExitsWithTwo() {
        for (const char* line : {"fly", "send", "info a b", "join", "users --follow", "send ben hi --lines",
                                 "--timeout soon users", "history ben --limit 0", "send ben -x"})
            QVERIFY2(ana.run(words(line)).failedWith(2, u"--help"_s), line);
        QVERIFY(Cli(u"cy"_s).run({u"join"_s, server.invite()}).failedWith(2, u"--name"_s));
        QVERIFY(ana.run(words("--help")).out.contains("receive [--follow]"));
    }
};

QTEST_GUILESS_MAIN(JoiningTest)
#include "joining_test.moc"
