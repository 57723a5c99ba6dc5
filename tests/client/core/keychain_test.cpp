#include "client/core/api/keychain.h"
#include "tests/client/core/live_client.h"
#include "tests/client/core/private_keyring.h"
#include "tests/e2e/newsroom.h"
#include "tests/support/raw_database.h"

#include <QLocalServer>
#include <QThread>

#include <csignal>

using namespace sotto;
using namespace sotto::test;

class KeychainTest : public QObject {
    Q_OBJECT

    static constexpr QLatin1StringView BusVariable{"DBUS_SESSION_BUS_ADDRESS"};

    QProcessEnvironment withoutPassphrase() const {
        QProcessEnvironment environment = m_ana.environment;
        environment.remove(u"SOTTO_PASSPHRASE"_s);
        return environment;
    }

    /// With no passphrase, and no terminal to ask for one.
    Outcome runUnattended(const char* line) const {
        const QStringList start{u"--wait"_s, Program::path(u"sotto-cli"_s), u"--json"_s, u"--profile"_s,
                                m_ana.profilePath()};
        return Program(u"/usr/bin/setsid"_s, start + words(line), withoutPassphrase()).finish();
    }

    bool opensUnattended() const { return runUnattended("keychain").values(u"keychain"_s) == words("true"); }
    bool needsPassphrase(const char* line = "keychain") const {
        return runUnattended(line).failedWith(1, u"ask for the passphrase"_s);
    }

    QStringList state() const { return m_ana.run(words("keychain")).values(u"keychain"_s); }
    QByteArray slot() const {
        return runSql(Newsroom::databaseOf(m_ana), "SELECT wrapped FROM key_slots WHERE kind = 'keychain'")
            .value(0)
            .toByteArray();
    }

    PrivateKeyring m_keyring;
    Cli m_ana{u"ana"_s};
    QTemporaryDir m_folder;

private Q_SLOTS:
    void initTestCase() {
        if (!PrivateKeyring::isInstalled())
            QSKIP("gnome-keyring or dbus-daemon is not installed");
        qputenv(BusVariable.data(), m_keyring.address().toUtf8());
        ServerProcess server;
        QVERIFY(m_keyring.start() && server.start() && m_ana.join(server.invite()));
        QVERIFY(copyFolder(m_ana.profilePath(), m_folder.filePath(u"joined"_s)));
    }

    void init() {
        m_ana.environment.insert(BusVariable, m_keyring.address());
        QVERIFY(copyFolder(m_folder.filePath(u"joined"_s), m_ana.profilePath()));
    }

    void opensTheProfileOnlyWhileItIsOn() {
        const qsizetype entries = m_keyring.entries();
        QVERIFY(needsPassphrase());
        QCOMPARE(m_ana.run(words("keychain on")).values(u"keychain"_s), words("true"));
        QVERIFY(opensUnattended());
        QVERIFY(needsPassphrase("keychain on") && needsPassphrase("passphrase"));

        QVERIFY(m_ana.succeeds(words("keychain on")));
        QCOMPARE(m_keyring.entries(), entries + 1);
        const QByteArray wrapped = slot();
        QVERIFY(contentsOf(m_ana.profilePath()).contains(wrapped));
        QCOMPARE(runUnattended("keychain off").values(u"keychain"_s), words("false"));
        QCOMPARE(m_keyring.entries(), entries);
        QVERIFY(!contentsOf(m_ana.profilePath()).contains(wrapped));
        QVERIFY(needsPassphrase());
        QVERIFY(m_ana.run(words("keychain maybe")).failedWith(2, u"on or off"_s));
    }

    void aGivenPassphraseComesFirstAndANewOneKeepsTheKeychain() {
        QVERIFY(m_ana.succeeds(words("keychain on")));
        const QProcessEnvironment usual = m_ana.environment;
        m_ana.environment.insert(u"SOTTO_NEW_PASSPHRASE"_s, u"lantern over quay"_s);
        QVERIFY(m_ana.succeeds(words("passphrase")));
        m_ana.environment = usual;
        QVERIFY(m_ana.run(words("keychain")).failedWith(1, u"passphrase"_s));
        QVERIFY(opensUnattended());
    }

    void withTheKeychainGoneItAsksForThePassphraseAndKeepsTheProfile() {
        QVERIFY(m_ana.succeeds(words("keychain on")));
        const QByteArray before = contentsOf(m_ana.profilePath());
        PrivateKeyring empty;
        QVERIFY(empty.start());
        m_ana.environment.insert(BusVariable, empty.address());
        QVERIFY(needsPassphrase());
        empty.stop();
        QVERIFY(needsPassphrase());
        m_ana.environment.insert(BusVariable, "unix:path="_L1 + m_folder.filePath(u"no-bus"_s));
        QVERIFY(needsPassphrase());
        QCOMPARE(contentsOf(m_ana.profilePath()), before);

        const QString command =
            u"'%1' --profile '%2' keychain"_s.arg(Program::path(u"sotto-cli"_s), m_ana.profilePath());
        Program terminal(u"/usr/bin/script"_s, {u"-qec"_s, command, u"/dev/null"_s}, withoutPassphrase());
        QVERIFY(terminal.waitForOutput("Passphrase: "));
        terminal.process().write(QByteArray(Passphrase.data()) + '\n');
        QVERIFY(terminal.waitForOutput("The keychain can open this profile."));

        const Outcome off = m_ana.run(words("keychain off"));
        QCOMPARE(off.values(u"keychain"_s), words("false"));
        QVERIFY(off.err.contains("keeps an entry"));
    }

    void aDamagedSlotLeavesThePassphrase() {
        QVERIFY(m_ana.succeeds(words("keychain on")));
        QByteArray damaged = slot();
        damaged.back() = static_cast<char>(damaged.back() ^ 1);
        runSql(Newsroom::databaseOf(m_ana), "UPDATE key_slots SET wrapped = ? WHERE kind = 'keychain'",
               {damaged});
        QVERIFY(needsPassphrase());
        QVERIFY(m_ana.succeeds(words("keychain on")) && opensUnattended());
    }

    void withoutAKeychainNothingIsStoredInItsPlace() {
        const QTemporaryDir home;
        const QProcessEnvironment usual = m_ana.environment;
        for (const QString& variable : words("HOME XDG_CONFIG_HOME XDG_DATA_HOME"))
            m_ana.environment.insert(variable, home.path());
        m_ana.environment.insert(BusVariable, "unix:path="_L1 + m_folder.filePath(u"no-bus"_s));
        const Outcome outcome = m_ana.run(words("keychain on"));
        m_ana.environment = usual;
        QVERIFY(outcome.failedWith(1, u"keychain is missing"_s));
        QCOMPARE(contentsOf(home.path()), QByteArray());
        QCOMPARE(state(), words("false"));
    }

    void aKeychainThatHangsIsGivenUp() {
        QVERIFY(m_ana.succeeds(words("keychain on")));
        const QByteArray before = slot();
        QCOMPARE(::kill(m_keyring.daemonId(), SIGSTOP), 0);
        const bool asked = needsPassphrase("--timeout 0.3 keychain");
        const Outcome again = m_ana.run(words("--timeout 0.3 keychain on"));
        QCOMPARE(::kill(m_keyring.daemonId(), SIGCONT), 0);
        QVERIFY(asked && again.failedWith(1, u"did not answer"_s));
        QCOMPARE(slot(), before);
        QVERIFY(opensUnattended());
    }

    void theBusIsLeftAloneUnlessTheKeychainIsNeeded() {
        QLocalServer bus;
        QVERIFY(bus.listen(m_folder.filePath(u"silent-bus"_s)));
        const QString silent = "unix:path="_L1 + bus.fullServerName();
        m_ana.environment.insert(BusVariable, silent);
        QVERIFY(needsPassphrase() && m_ana.succeeds(words("keychain off")));
        m_ana.environment.insert(BusVariable, m_keyring.address());
        QVERIFY(m_ana.succeeds(words("keychain on")));
        m_ana.environment.insert(BusVariable, silent);
        QCOMPARE(state(), words("true"));
        QVERIFY(!bus.hasPendingConnections());
        QVERIFY(needsPassphrase("--timeout 0.5 keychain"));
        QTRY_VERIFY(bus.hasPendingConnections());
    }

    void aWrongPassphraseOrALaterNoLeavesItOff() {
        const qsizetype entries = m_keyring.entries();
        const LiveClient live(m_ana);
        std::vector<Result<core::KeychainAnswer>> answers;
        const auto note = [&](const Result<core::KeychainAnswer>& answer) { answers.push_back(answer); };
        live->keychain().turnOn(SecretBytes::fromPassphrase(u"wrong"_s), 1min, note);
        live->keychain().turnOn(SecretBytes::fromPassphrase(Passphrase), 1min, note);
        live->keychain().turnOff(1min, note);
        QTRY_COMPARE_WITH_TIMEOUT(answers.size(), 3U, PatienceMs);
        QVERIFY(answers.front().is(ErrorCode::WrongPassphrase));
        QVERIFY(!*live->keychain().isOn());
        QTRY_COMPARE_WITH_TIMEOUT(m_keyring.entries(), entries, PatienceMs);
    }

    void threadsThatComeAndGoCanUnlock() {
        QVERIFY(m_ana.succeeds(words("keychain on")));
        const auto crypto = *crypto::Provider::create();
        const SystemClock clock;
        const auto folder = *store::ProfileFolder::lock(m_ana.profilePath());
        for (int round = 0; round < 2; ++round) {
            QString name;
            const std::unique_ptr<QThread> thread(QThread::create([&] {
                QEventLoop loop;
                const auto open = [&](const core::Keychain::Key& key) {
                    if (key)
                        name = (*core::Client::open({crypto, clock}, folder, *key))->name();
                    loop.quit();
                };
                if (core::Keychain::unlock({crypto, clock}, *folder, 1min, loop, open))
                    loop.exec();
            }));
            thread->start();
            QTRY_VERIFY_WITH_TIMEOUT(thread->isFinished(), PatienceMs);
            QCOMPARE(name, u"ana"_s);
        }
    }
};

QTEST_GUILESS_MAIN(KeychainTest)
#include "keychain_test.moc"
