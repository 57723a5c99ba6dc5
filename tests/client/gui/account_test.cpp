// One account through its settings: privacy, devices, passphrase, export, backup and restore.

#include "client/core/wording.h"
#include "tests/client/core/private_keyring.h"
#include "tests/client/gui/driver/desk.h"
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
        m_desk->click("settings");
        m_desk->click(page);
        QCOMPARE(m_desk->flaws(), QStringList());
    }

    void closeSheets() {
        while (m_desk->shows("closeSheet"))
            m_desk->click("closeSheet");
    }

    ServerProcess m_server;
    Cli m_ana{u"ana"_s};
    Cli m_ben{u"ben"_s};
    QTemporaryDir m_folder;
    PrivateKeyring m_keyring;
    std::unique_ptr<Desk> m_desk;
    const QString m_newPassphrase = u"a new passphrase"_s;

private Q_SLOTS:
    void initTestCase() {
        qputenv("DBUS_SESSION_BUS_ADDRESS", m_keyring.address().toUtf8());
        QVERIFY(!PrivateKeyring::isInstalled() || m_keyring.start());
        QVERIFY(m_server.start());
        QVERIFY(m_ana.join(m_server.invite()) && m_ben.join(m_server.invite()) && m_ana.befriend(m_ben));
        QVERIFY(m_ben.send(m_ana, u"old <b>news</b>"_s));
        m_desk = std::make_unique<Desk>(m_ana.profilePath());
        QVERIFY(m_desk->waitUntilOnline());
        m_desk->choose("chatList", u"ben"_s);
        EVENTUALLY(m_desk->hasRow(u"old <b>news</b>"_s) && m_desk->row("chatList", u"ben"_s).unread == 0);
    }

    void cleanupTestCase() { m_desk.reset(); }

    void readReceiptsCanBeTurnedOff() {
        openSettings("privacySettings");
        EVENTUALLY(m_desk->widget<QCheckBox>("readReceipts").isChecked());
        m_desk->click("readReceipts");
        closeSheets();
        QVERIFY(m_ben.send(m_ana, u"did you read this?"_s));
        EVENTUALLY(m_desk->hasRow(u"did you read this?"_s));
        m_desk->attend();
        EVENTUALLY_EQUAL(m_desk->row("chatList", u"ben"_s).unread, 0);
        m_desk->send(u"maybe"_s);
        EVENTUALLY(m_desk->rowWith(u"maybe"_s).entry().delivery == core::DeliveryState::Sent);
        const auto deliveries = [this] {
            m_ben.receive();
            return m_ben.run({u"history"_s, u"ana"_s}).values(u"delivery"_s).last(3).first(2);
        };
        EVENTUALLY_EQUAL(deliveries(), QStringList({u"read"_s, u"delivered"_s}));
    }

    void aChatIsExported() {
        m_desk->click("chatOptions");
        Desk::chooseFromMenu({u"Export, unencrypted"_s, u"As a web page…"_s});
        m_desk->choosePath(m_folder.filePath(u"chat.html"_s));
        EVENTUALLY_EQUAL(m_desk->text("exportWritten"), u"Saved as "_s + m_folder.filePath(u"chat.html"_s));
        QVERIFY(contentsOf(m_folder.path()).contains("old &lt;b&gt;news"));
        closeSheets();
    }

    void aSecondDeviceIsLinkedAndUnlinked() {
        openSettings("deviceSettings");
        m_desk->click("linkDevice");
        EVENTUALLY(m_desk->shows("deviceLink"));
        Desk laptop(m_folder.filePath(u"laptop"_s));
        laptop.fill("link", m_desk->text("deviceLink"));
        QVERIFY(!laptop.shows("name"));
        laptop.click("join");
        EVENTUALLY(laptop.shows("joinCode") && m_desk->shows("linkCode"));
        QCOMPARE(laptop.text("joinCode"), m_desk->text("linkCode"));
        QCOMPARE(m_desk->flaws(), QStringList());
        m_desk->click("codeMatches");
        QVERIFY(laptop.waitUntilOnline());
        QCOMPARE(laptop.text("ownName"), u"ana"_s);
        laptop.choose("chatList", u"ben"_s);
        EVENTUALLY(laptop.hasRow(u"old <b>news</b>"_s));
        EVENTUALLY_EQUAL(m_desk->text("linkAdvice"), u"The new device is linked."_s);
        laptop.send(u"from the laptop"_s);
        QVERIFY(m_desk->rowWith(u"from the laptop"_s).entry().outgoing);
        laptop.click("settings");
        laptop.click("backupSettings");
        EVENTUALLY_EQUAL(laptop.text("backupError"), describe({ErrorCode::NotPrimary}));
        laptop.click("closeSheet");
        laptop.click("deviceSettings");
        laptop.fill("deviceName", u" "_s);
        laptop.click("renameDevice");
        EVENTUALLY_EQUAL(laptop.text("devicesError"), describe({ErrorCode::BadDeviceName}));
        laptop.fill("deviceName", u"<b>Travel laptop"_s);
        laptop.click("renameDevice");

        m_desk->click("linkDevice");
        EVENTUALLY(m_desk->shows("deviceLink"));
        const Cli stranger(u"ana"_s);
        const auto intrusion = stranger.start({u"join"_s, m_desk->text("deviceLink")});
        m_desk->click("codeDiffers");
        EVENTUALLY_EQUAL(m_desk->text("devicesError"), describe({ErrorCode::LinkDeclined}));
        QCOMPARE(intrusion->finish().exitCode, 1);
        QVERIFY(!laptop.shows("newDeviceBanner"));

        m_desk->click("linkDevice");
        EVENTUALLY(m_desk->shows("deviceLink"));
        const auto third = stranger.start({u"join"_s, m_desk->text("deviceLink")});
        m_desk->click("codeMatches");
        QCOMPARE(third->finish().exitCode, 0);
        EVENTUALLY(laptop.shows("newDeviceBanner"));
        laptop.click("closeSheet");
        laptop.click("closeSheet");
        laptop.click("knownDevice");
        EVENTUALLY(!laptop.shows("newDeviceBanner"));

        m_desk->chooseItem("devices", u"<b>Travel laptop"_s);
        const auto& devices = m_desk->widget<QListWidget>("devices");
        EVENTUALLY(devices.item(1)
                       ->data(Qt::AccessibleDescriptionRole)
                       .toString()
                       .startsWith(u"Device 2 · last seen"_s));
        m_desk->click("unlinkDevice");
        QVERIFY(m_desk->text("question").startsWith("<b>Travel laptop will"_L1));
        m_desk->click("confirm");
        EVENTUALLY(laptop.shows("connectionBanner"));
        EVENTUALLY_EQUAL(m_desk->widget<QListWidget>("devices").count(), 2);
        closeSheets();
    }

    void aProxyTakesOverAtOnceAndNothingGoesAroundIt() {
        TunnelProxy proxy;
        openSettings("proxySettings");
        m_desk->click("ownProxy");
        m_desk->fill("proxyUrl", u"tor"_s);
        m_desk->click("saveProxy");
        QVERIFY(m_desk->text("proxyError").contains("socks5://HOST:PORT"_L1));
        m_desk->fill("proxyUrl", proxy.url(u"socks5"_s));
        m_desk->click("saveProxy");
        closeSheets();
        EVENTUALLY(!proxy.hosts.isEmpty() && !m_desk->shows("connectionBanner"));

        proxy.stop();
        m_desk->click("changeProxy");
        m_desk->click("systemProxy");
        m_desk->click("saveProxy");
        EVENTUALLY(!m_desk->shows("connectionBanner"));
    }

    void thePassphraseChangesOnlyWithTheOldOne() {
        openSettings("privacySettings");
        m_desk->click("changePassphrase");
        m_desk->fill("currentPassphrase", u"a guess"_s);
        m_desk->fill("newPassphrase", u"1"_s);
        m_desk->click("submitPassphrase");
        QVERIFY(m_desk->text("passphraseError").contains("too short"_L1));
        m_desk->fill("newPassphrase", m_newPassphrase);
        m_desk->click("submitPassphrase");
        QVERIFY(m_desk->text("passphraseError").contains("differ"_L1));
        m_desk->fill("repeatedPassphrase", m_newPassphrase);
        m_desk->click("submitPassphrase");
        EVENTUALLY_EQUAL(m_desk->text("passphraseError"), describe({ErrorCode::WrongPassphrase}));
        m_desk->fill("currentPassphrase", Passphrase);
        m_desk->click("submitPassphrase");
        EVENTUALLY(!m_desk->shows("passphraseSheet"));
        closeSheets();
    }

    void aPageOfTheSettingsTakesTheirPlaceAndGivesItBack() {
        m_desk->click("settings");
        QStringList visited;
        for (int presses = 0; presses < 7; ++presses) {
            m_desk->press(Qt::Key_Tab);
            visited << m_desk->focus();
        }
        QCOMPARE(visited.mid(4),
                 QStringList({u"backupSettings"_s, u"storageSettings"_s, u"soundSettings"_s}));
        m_desk->press(Qt::Key_Return);
        QVERIFY(m_desk->shows("pushToTalk") && !m_desk->shows("darkTheme"));
        m_desk->press(Qt::Key_Escape);
        QVERIFY(m_desk->shows("darkTheme"));
        QCOMPARE(m_desk->focus(), u"soundSettings"_s);
        closeSheets();
    }

    void aBackupBringsTheAccountBackInAnEmptyProfile() {
        const QString backup = m_folder.filePath(u"ana.backup"_s);
        openSettings("backupSettings");
        m_desk->fill("backupPassphrase", m_newPassphrase);
        m_desk->click("writeBackup");
        m_desk->choosePath(backup);
        EVENTUALLY_EQUAL(m_desk->text("backupWritten"), u"Saved as "_s + backup);

        m_desk.reset();
        m_desk = std::make_unique<Desk>(m_folder.filePath(u"restored"_s), QString());
        m_desk->click("restoreBackup");
        m_desk->fill("backupPath", backup);
        m_desk->fill("backupPassphrase", Passphrase);
        m_desk->click("restore");
        EVENTUALLY_EQUAL(m_desk->text("restoreError"), describe({ErrorCode::WrongPassphrase}));
        m_desk->fill("backupPassphrase", m_newPassphrase);
        m_desk->click("restore");
        QVERIFY(m_desk->waitUntilOnline());
        m_desk->choose("chatList", u"ben"_s);
        EVENTUALLY(m_desk->hasRow(u"from the laptop"_s));
        QVERIFY(m_ben.send(m_ana, u"welcome back"_s));
        EVENTUALLY(m_desk->hasRow(u"welcome back"_s));
    }

    void theKeychainUnlocksAndThePassphraseStillDoesWithoutIt() {
        if (!PrivateKeyring::isInstalled())
            QSKIP("gnome-keyring is not installed");
        const auto restart = [this] {
            m_desk.reset();
            m_desk = std::make_unique<Desk>(m_folder.filePath(u"restored"_s), QString());
        };
        openSettings("privacySettings");
        m_desk->click("keychainSettings");
        EVENTUALLY(m_desk->widget("toggleKeychain").isEnabled());
        m_desk->fill("keychainPassphrase", m_newPassphrase);
        m_desk->click("toggleKeychain");
        EVENTUALLY_EQUAL(m_desk->text("toggleKeychain"), u"Turn off"_s);
        restart();
        QVERIFY(m_desk->waitUntilOnline());
        m_desk->click("lock");
        m_desk->click("useKeychain");
        QVERIFY(m_desk->waitUntilOnline());

        m_keyring.stop();
        restart();
        EVENTUALLY(m_desk->text("unlockError").contains("Type your passphrase"_L1));
        m_desk->type(m_newPassphrase);
        m_desk->press(Qt::Key_Return);
        QVERIFY(m_desk->waitUntilOnline());
        EVENTUALLY(m_desk->hasRow(u"welcome back"_s));
    }

    void theWindowLocksWhenItIsLeftAlone() {
        openSettings("privacySettings");
        m_desk->click("lockAfter300");
        m_desk.reset();
        QSettings file(m_folder.filePath(u"restored/window.ini"_s), QSettings::IniFormat);
        QCOMPARE(file.value("lockAfter"_L1).toInt(), 300);
        file.setValue("lockAfter"_L1, 1);
        file.sync();

        m_desk = std::make_unique<Desk>(m_folder.filePath(u"restored"_s), m_newPassphrase);
        QCOMPARE(m_desk->text("unlock"), u"Unlocking…"_s);
        EVENTUALLY_EQUAL(m_desk->text("unlock"), u"Unlock"_s);
        QVERIFY(!m_desk->shows("unlockError"));
    }
};

QTEST_MAIN(AccountTest)
#include "account_test.moc"
