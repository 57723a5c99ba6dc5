// Sotto as a program of Windows: its installer, the user's own places, and the desktop's news.

#include "client/hardware/picture_sources.h"
#include "client/platform/windows/native.h"
#include "tests/client/gui/driver/window_driver.h"
#include "tests/e2e/lines.h"

#include <QSettings>
#include <QStandardPaths>
#include <QSystemTrayIcon>

#include <wtsapi32.h>

#include <bit>

namespace sotto::test {

class WindowsDesktopTest : public QObject {
    Q_OBJECT

    const QString m_local = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation);
    const QString m_installed = m_local + "/Programs/Sotto"_L1;
    const QString m_menuEntry =
        QStandardPaths::writableLocation(QStandardPaths::ApplicationsLocation) + "/Sotto.lnk"_L1;
    ServerProcess m_server;
    Cli m_ana{u"ana"_s};
    Cli m_ben{u"ben"_s};

    static QSettings registry(const char* key) {
        return {uR"(HKEY_CURRENT_USER\Software\)"_s + QString::fromLatin1(key), QSettings::NativeFormat};
    }

    static int install() {
        const QDir packages(QStringLiteral(SOTTO_SOURCE_DIR "/build/packages"));
        return QProcess::execute(packages.filePath(packages.entryList({u"*-setup.exe"_s}).value(0)),
                                 {u"/S"_s});
    }

    /// With the default profile.
    Outcome runInstalled(const QStringList& arguments) const {
        return Program(m_installed + "/sotto-cli"_L1, arguments, m_ana.environment).finish();
    }

    bool isOnline(const QString& name) const {
        return std::ranges::any_of(
            m_server.admin(words("users --json")).objects(),
            [&](const QJsonObject& user) { return user["name"_L1] == name && user["online"_L1].toBool(); });
    }

    static void tellWindows(UINT message, WPARAM detail) {
        for (const QWindow* window : QGuiApplication::topLevelWindows())
            ::SendMessageW(std::bit_cast<HWND>(window->winId()), message, detail, 0);
    }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(m_server.start() && m_ana.join(m_server.invite()) && m_ben.join(m_server.invite()) &&
                m_ana.befriend(m_ben));
        QVERIFY(QDir(m_local + "/sotto"_L1).removeRecursively() && QDir(m_installed).removeRecursively());
    }

    void itInstallsUpgradesAndLeavesTheProfile() {
        QCOMPARE(install(), 0);
        QCOMPARE(QFileInfo(m_menuEntry).symLinkTarget().toLower(),
                 QString(m_installed + "/sotto.exe"_L1).toLower());
        QCOMPARE(runInstalled({u"join"_s, m_server.invite(), u"--name=cy"_s}).exitCode, 0);
        QVERIFY(QFile::exists(m_local + "/sotto/profile.db"_L1));

        {
            Program window(m_installed + "/sotto"_L1, {}, m_ana.environment);
            EVENTUALLY(isOnline(u"cy"_s));
            QCOMPARE(install(), 2);
        }
        const auto login = R"(Microsoft\Windows\CurrentVersion\Run)";
        registry(login).setValue("Sotto-01234567"_L1, m_installed);
        QCOMPARE(install(), 0);
        QVERIFY(runInstalled(words("users")).out.contains("ben"));
        QVERIFY(registry(login).contains("Sotto-01234567"_L1));

        QCOMPARE(QProcess::execute(m_installed + "/uninstall.exe"_L1, {u"/S"_s}), 0);
        EVENTUALLY(!QFile::exists(m_installed));
        QVERIFY(!QFile::exists(m_menuEntry) && !registry(login).contains("Sotto-01234567"_L1));
        QCOMPARE(registry(R"(Classes\sotto)").allKeys(), QStringList());
        QVERIFY(Program(u"sotto-cli"_s, words("users"), m_ana.environment).finish().out.contains("ben"));
    }

    void aClickedLinkReachesTheWindowThatIsOpen() {
        QVERIFY(QDir(m_local + "/sotto"_L1).removeRecursively());
        QCOMPARE(install(), 0);
        WindowDriver driver(m_local + "/sotto"_L1, {});
        const QString invite = m_server.invite();
        // As the shell would. Wine's own does not know the user's classes.
        const QString handler = registry(R"(Classes\sotto\shell\open\command)").value("."_L1).toString();
        const QStringList line = QProcess::splitCommand(handler.arg(invite));
        QVERIFY(QProcess::startDetached(line.value(0), line.mid(1)));
        EVENTUALLY_EQUAL(driver.text("link"), invite);
    }

    void aProfileAndABackupAreTheUsersAlone() {
        const QString backup = QDir::homePath() + "/sotto.backup"_L1;
        QVERIFY(does(m_ana, "backup %", {backup}));
        const QString onLinux =
            QStringLiteral(SOTTO_SOURCE_DIR "/build/windows/wine/drive_c") + backup.sliced(2);
        // Wine keeps an access list as Linux's permissions, and shuts others out only if the list does.
        QCOMPARE(Program(u"/usr/bin/stat"_s, {u"--format=%A"_s, m_ana.profilePath(), onLinux})
                     .finish()
                     .out.count("---\n"),
                 2);
    }

    void aRedirectedFileIsNotOverwritten() {
        const QTemporaryDir folder;
        const QString key = folder.filePath(u"key"_s);
        const QString note = writeIn(folder, u"note"_s, "hello");
        QCOMPARE(
            Program(Program::tool(u"openssl"_s), {u"genrsa"_s, u"-out"_s, key, u"2048"_s}).finish().exitCode,
            0);
        QProcess rsa;
        rsa.setStandardInputFile(note);
        rsa.start(Program::path(u"sotto-rsa.exe"_s), {u"encrypt"_s, u"-k"_s, key, u"-o"_s, note});
        QVERIFY(rsa.waitForFinished(PatienceMs) && rsa.readAllStandardError().contains("destroy the input"));
        QCOMPARE(QFileInfo(note).size(), 5);
    }

    void aScreenAndAWindowCanBeSharedAndThereIsNoCamera() {
        QCOMPARE(hardware::cameraSource({})().error().code, ErrorCode::NoCamera);
        auto window = std::make_unique<QWidget>();
        window->setWindowTitle(u"Entwurf ü"_s);
        window->setStyleSheet(u"background: red"_s);
        window->setGeometry(0, 0, 800, 800);
        window->show();
        QVERIFY(QTest::qWaitForWindowExposed(window.get()));
        const QList<platform::Shareable> all = platform::shareables();
        const auto draft = std::ranges::find(all, window->windowTitle(), &platform::Shareable::title);
        QVERIFY(draft != all.end() && all.first().kind == platform::Shareable::Kind::Screen);
        const auto isRed = [](platform::Feed& feed) {
            const auto raw = *feed.next();
            const voice::Picture picture = raw ? hardware::toPicture(*raw) : voice::Picture();
            return !picture.isNull() &&
                   picture.plane(2)[picture.stride(2) * (picture.sizeOf(2).height() / 4) + 50] > 230;
        };
        const auto screen = *platform::startSharing(all.first());
        const auto alone = *platform::startSharing(*draft);
        EVENTUALLY(isRed(*screen));
        // Wine has no pixels of a window by itself.
        QVERIFY(alone->next());
        window.reset();
        QVERIFY(alone->next().is(ErrorCode::SharingEnded));
    }

    void theCredentialManagerUnlocks() {
        QVERIFY(does(m_ana, "keychain on"));
        QProcessEnvironment usual = m_ana.environment;
        m_ana.environment.remove(u"SOTTO_PASSPHRASE"_s);
        QVERIFY(does(m_ana, "users") && does(m_ana, "keychain off"));
        QCOMPARE_NE(run(m_ana, "users").exitCode, 0);
        m_ana.environment = usual;
    }

    void theWindowFollowsTheThemeAndLocksWithTheSession() {
        WindowDriver driver(m_ana.profilePath(), Passphrase, platform::Desktop::ofSession());
        QVERIFY(driver.waitUntilOnline());
        for (const int isLight : {0, 1}) {
            registry(R"(Microsoft\Windows\CurrentVersion\Themes\Personalize)")
                .setValue("AppsUseLightTheme"_L1, isLight);
            tellWindows(WM_SETTINGCHANGE, 0);
            EVENTUALLY_EQUAL(gui::theme::colors().surface,
                             (isLight ? gui::theme::Light : gui::theme::Dark).surface);
        }
        tellWindows(WM_WTSSESSION_CHANGE, WTS_SESSION_LOCK);
        EVENTUALLY(driver.shows("unlockScreen") && !driver.shows("messenger"));
    }

    void aNotificationOpensItsChat() {
        WindowDriver driver(m_ana.profilePath(), Passphrase, platform::Desktop::ofSession());
        QVERIFY(driver.waitUntilOnline());
        auto* icon = driver.window().findChild<QSystemTrayIcon*>();
        QVERIFY(icon != nullptr && icon->isVisible());
        driver.walkAway();
        QVERIFY(m_ben.send(m_ana, u"look"_s));
        // With the news that he has accepted.
        EVENTUALLY_EQUAL(icon->toolTip().left(8), u"Sotto: 2"_s);
        QVERIFY(!driver.shows("composer"));
        Q_EMIT icon->messageClicked();
        EVENTUALLY(driver.shows("composer") && driver.lastEntry().text == "look"_L1);
    }
};

} // namespace sotto::test

QTEST_MAIN(sotto::test::WindowsDesktopTest)
#include "desktop_test.moc"
