// One account through its settings: privacy, devices, passphrase, export, backup and restore.

#include "client/core/api/wording.h"
#include "tests/client/core/private_keyring.h"
#include "tests/client/gui/driver/window_driver.h"
#include "tests/support/server_process.h"
#include "tests/support/tunnel_proxy.h"

#include <QCheckBox>
#include <QSettings>

using namespace sotto;
using namespace sotto::test;
using core::describe;

class AccountTest : public QObject {
    Q_OBJECT

    void openSettings(const char* page) {
        m_driver->click("settings");
        m_driver->click(page);
        QCOMPARE(m_driver->flaws(), QStringList());
    }

    void closeSheets() {
        while (m_driver->shows("closeSheet"))
            m_driver->click("closeSheet");
    }

    ServerProcess m_server;
    Cli m_ana{u"ana"_s};
    Cli m_ben{u"ben"_s};
    QTemporaryDir m_folder;
    PrivateKeyring m_keyring;
    std::unique_ptr<WindowDriver> m_driver;
    const QString m_newPassphrase = u"a new passphrase"_s;

private Q_SLOTS:
    void initTestCase() {
        qputenv("DBUS_SESSION_BUS_ADDRESS", m_keyring.address().toUtf8());
#ifdef Q_OS_LINUX
        QVERIFY(!PrivateKeyring::isInstalled() || m_keyring.start());
#endif
        QVERIFY(m_server.start());
        QVERIFY(m_ana.join(m_server.invite()) && m_ben.join(m_server.invite()) && m_ana.befriend(m_ben));
        QVERIFY(m_ben.send(m_ana, u"old <b>news</b>"_s));
        m_driver = std::make_unique<WindowDriver>(m_ana.profilePath());
        QVERIFY(m_driver->waitUntilOnline());
        m_driver->choose("chatList", u"ben"_s);
        EVENTUALLY(m_driver->hasRow(u"old <b>news</b>"_s) && m_driver->row("chatList", u"ben"_s).unread == 0);
    }

    void cleanupTestCase() { m_driver.reset(); }

    void readReceiptsCanBeTurnedOff() {
        openSettings("privacySettings");
        EVENTUALLY(m_driver->widget<QCheckBox>("readReceipts").isChecked());
        m_driver->click("readReceipts");
        closeSheets();
        QVERIFY(m_ben.send(m_ana, u"did you read this?"_s));
        EVENTUALLY(m_driver->hasRow(u"did you read this?"_s));
        m_driver->attend();
        EVENTUALLY_EQUAL(m_driver->row("chatList", u"ben"_s).unread, 0);
        m_driver->send(u"maybe"_s);
        EVENTUALLY(m_driver->rowWith(u"maybe"_s).entry().delivery == core::DeliveryState::Sent);
        const auto deliveries = [this] {
            m_ben.receive();
            return m_ben.run({u"history"_s, u"ana"_s}).values(u"delivery"_s).last(3).first(2);
        };
        EVENTUALLY_EQUAL(deliveries(), QStringList({u"read"_s, u"delivered"_s}));
    }

    void aChatIsExported() {
        m_driver->click("chatOptions");
        WindowDriver::chooseFromMenu({u"Export, unencrypted"_s, u"As a web page…"_s});
        m_driver->choosePath(m_folder.filePath(u"chat.html"_s));
        EVENTUALLY_EQUAL(m_driver->text("exportWritten"), u"Saved as "_s + m_folder.filePath(u"chat.html"_s));
        QVERIFY(contentsOf(m_folder.path()).contains("old &lt;b&gt;news"));
        closeSheets();
    }

    void aSecondDeviceIsLinkedAndUnlinked() {
        openSettings("deviceSettings");
        m_driver->click("linkDevice");
        EVENTUALLY(m_driver->shows("deviceLink"));
        WindowDriver laptop(m_folder.filePath(u"laptop"_s));
        laptop.fill("link", m_driver->text("deviceLink"));
        QVERIFY(!laptop.shows("name"));
        laptop.click("join");
        EVENTUALLY(laptop.shows("joinCode") && m_driver->shows("linkCode"));
        QCOMPARE(laptop.text("joinCode"), m_driver->text("linkCode"));
        QCOMPARE(m_driver->flaws(), QStringList());
        m_driver->click("codeMatches");
        QVERIFY(laptop.waitUntilOnline());
        QCOMPARE(laptop.text("ownName"), u"ana"_s);
        laptop.choose("chatList", u"ben"_s);
        EVENTUALLY(laptop.hasRow(u"old <b>news</b>"_s));
        EVENTUALLY_EQUAL(m_driver->text("linkAdvice"), u"The new device is linked."_s);
        laptop.send(u"from the laptop"_s);
        QVERIFY(m_driver->rowWith(u"from the laptop"_s).entry().outgoing);
        laptop.click("settings");
        laptop.click("backupSettings");
        EVENTUALLY_EQUAL(laptop.text("backupError"), describe({ErrorCode::NotPrimary}));
        laptop.click("deviceSettings");
        laptop.fill("deviceName", u" "_s);
        laptop.click("renameDevice");
        EVENTUALLY_EQUAL(laptop.text("devicesError"), describe({ErrorCode::BadDeviceName}));
        laptop.fill("deviceName", u"<b>Travel laptop"_s);
        laptop.click("renameDevice");

        m_driver->click("linkDevice");
        EVENTUALLY(m_driver->shows("deviceLink"));
        const Cli stranger(u"ana"_s);
        const auto intrusion = stranger.start({u"join"_s, m_driver->text("deviceLink")});
        m_driver->click("codeDiffers");
        EVENTUALLY_EQUAL(m_driver->text("devicesError"), describe({ErrorCode::LinkDeclined}));
        QCOMPARE(intrusion->finish().exitCode, 1);
        QVERIFY(!laptop.shows("newDeviceBanner"));

        m_driver->click("linkDevice");
        EVENTUALLY(m_driver->shows("deviceLink"));
        const auto third = stranger.start({u"join"_s, m_driver->text("deviceLink")});
        m_driver->click("codeMatches");
        QCOMPARE(third->finish().exitCode, 0);
        EVENTUALLY(laptop.shows("newDeviceBanner"));
        laptop.click("closeSheet");
        laptop.click("knownDevice");
        EVENTUALLY(!laptop.shows("newDeviceBanner"));

        m_driver->chooseItem("devices", u"<b>Travel laptop"_s);
        const auto& devices = m_driver->widget<QListWidget>("devices");
        EVENTUALLY(devices.item(1)
                       ->data(Qt::AccessibleDescriptionRole)
                       .toString()
                       .startsWith(u"Device 2 · last seen"_s));
        m_driver->click("unlinkDevice");
        QVERIFY(m_driver->text("question").startsWith("<b>Travel laptop will"_L1));
        m_driver->click("confirm");
        EVENTUALLY(laptop.shows("connectionBanner"));
        EVENTUALLY_EQUAL(m_driver->widget<QListWidget>("devices").count(), 2);
        closeSheets();
    }

    void aProxyTakesOverAtOnceAndNothingGoesAroundIt() {
        TunnelProxy proxy;
        openSettings("proxySettings");
        m_driver->click("ownProxy");
        m_driver->fill("proxyUrl", u"tor"_s);
        m_driver->click("saveProxy");
        QVERIFY(m_driver->text("proxyError").contains("socks5://HOST:PORT"_L1));
        m_driver->fill("proxyUrl", proxy.url(u"socks5"_s));
        m_driver->click("saveProxy");
        closeSheets();
        EVENTUALLY(!proxy.hosts.isEmpty() && !m_driver->shows("connectionBanner"));

        proxy.stop();
        m_driver->click("changeProxy");
        m_driver->click("systemProxy");
        m_driver->click("saveProxy");
        EVENTUALLY(!m_driver->shows("connectionBanner"));
    }

    void thePassphraseChangesOnlyWithTheOldOne() {
        openSettings("privacySettings");
        m_driver->click("changePassphrase");
        m_driver->fill("currentPassphrase", u"a guess"_s);
        m_driver->fill("newPassphrase", u"1"_s);
        m_driver->click("submitPassphrase");
        QVERIFY(m_driver->text("passphraseError").contains("too short"_L1));
        m_driver->fill("newPassphrase", m_newPassphrase);
        m_driver->click("submitPassphrase");
        QVERIFY(m_driver->text("passphraseError").contains("differ"_L1));
        m_driver->fill("repeatedPassphrase", m_newPassphrase);
        m_driver->click("submitPassphrase");
        EVENTUALLY_EQUAL(m_driver->text("passphraseError"), describe({ErrorCode::WrongPassphrase}));
        m_driver->fill("currentPassphrase", Passphrase);
        m_driver->click("submitPassphrase");
        EVENTUALLY(!m_driver->shows("passphraseSheet"));
        closeSheets();
    }

    void theSettingsAreOnePageWithAListOfSections() {
        m_driver->click("settings");
        QCOMPARE(m_driver->focus(), u"generalSettings"_s);
        for (int presses = 0; presses < 7; ++presses)
            m_driver->press(Qt::Key_Down);
        QVERIFY(m_driver->shows("pushToTalk") && !m_driver->shows("darkTheme"));
        QCOMPARE(m_driver->focus(), u"soundSettings"_s);
        QVERIFY(!m_driver->widget<QPushButton>("generalSettings").isChecked());
        m_driver->press(Qt::Key_Escape);
        QVERIFY(!m_driver->shows("settingsSheet"));
    }

    void aBackupBringsTheAccountBackInAnEmptyProfile() {
        const QString backup = m_folder.filePath(u"ana.backup"_s);
        openSettings("backupSettings");
        m_driver->fill("backupPassphrase", m_newPassphrase);
        m_driver->click("writeBackup");
        m_driver->choosePath(backup);
        EVENTUALLY_EQUAL(m_driver->text("backupWritten"), u"Saved as "_s + backup);

        m_driver.reset();
        m_driver = std::make_unique<WindowDriver>(m_folder.filePath(u"restored"_s), QString());
        m_driver->click("restoreBackup");
        m_driver->fill("backupPath", backup);
        m_driver->fill("backupPassphrase", Passphrase);
        m_driver->click("restore");
        EVENTUALLY_EQUAL(m_driver->text("restoreError"), describe({ErrorCode::WrongPassphrase}));
        m_driver->fill("backupPassphrase", m_newPassphrase);
        m_driver->click("restore");
        QVERIFY(m_driver->waitUntilOnline());
        m_driver->choose("chatList", u"ben"_s);
        EVENTUALLY(m_driver->hasRow(u"from the laptop"_s));
        QVERIFY(m_ben.send(m_ana, u"welcome back"_s));
        EVENTUALLY(m_driver->hasRow(u"welcome back"_s));
    }

    void theKeychainUnlocksAndThePassphraseStillDoesWithoutIt() {
        if (!PrivateKeyring::isInstalled())
            QSKIP("gnome-keyring is not installed");
        const auto restart = [this] {
            m_driver.reset();
            m_driver = std::make_unique<WindowDriver>(m_folder.filePath(u"restored"_s), QString());
        };
        openSettings("privacySettings");
        m_driver->click("keychainSettings");
        EVENTUALLY(m_driver->widget("toggleKeychain").isEnabled());
        m_driver->fill("keychainPassphrase", m_newPassphrase);
        m_driver->click("toggleKeychain");
        EVENTUALLY_EQUAL(m_driver->text("toggleKeychain"), u"Turn off"_s);
        restart();
        QVERIFY(m_driver->waitUntilOnline());
        m_driver->click("lock");
        m_driver->click("useKeychain");
        QVERIFY(m_driver->waitUntilOnline());

        m_keyring.stop();
        restart();
        EVENTUALLY(m_driver->text("unlockError").contains("Type your passphrase"_L1));
        m_driver->type(m_newPassphrase);
        m_driver->press(Qt::Key_Return);
        QVERIFY(m_driver->waitUntilOnline());
        EVENTUALLY(m_driver->hasRow(u"welcome back"_s));
    }

    void theWindowLocksWhenItIsLeftAlone() {
        openSettings("privacySettings");
        m_driver->click("lockAfter300");
        m_driver.reset();
        QSettings file(m_folder.filePath(u"restored/window.ini"_s), QSettings::IniFormat);
        QCOMPARE(file.value("lockAfter"_L1).toInt(), 300);
        file.setValue("lockAfter"_L1, 1);
        file.sync();

        m_driver = std::make_unique<WindowDriver>(m_folder.filePath(u"restored"_s), m_newPassphrase);
        QCOMPARE(m_driver->text("unlock"), u"Unlocking…"_s);
        EVENTUALLY_EQUAL(m_driver->text("unlock"), u"Unlock"_s);
        QVERIFY(!m_driver->shows("unlockError"));
    }
};

QTEST_MAIN(AccountTest)
#include "account_test.moc"
