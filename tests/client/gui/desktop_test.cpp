// The program among others: its command line, a second instance, signals, and the desktop's services.

#include "client/core/api/wording.h"
#include "tests/client/gui/driver/fake_desktop.h"
#include "tests/client/gui/driver/window_driver.h"
#include "tests/support/server_process.h"
#include "tests/support/small_disk.h"

#include <QClipboard>
#include <QDBusArgument>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVariant>

#include <csignal>

using namespace sotto;
using namespace sotto::test;

/// What a desktop with a tray has on its bus.
class FakeTray : public QObject {
    Q_OBJECT
    Q_CLASSINFO("D-Bus Interface", "org.kde.StatusNotifierWatcher")
    Q_PROPERTY(bool IsStatusNotifierHostRegistered MEMBER m_hasHost CONSTANT)

public:
    /// The icon's name on the bus.
    const QString& item() const { return m_item; }

public Q_SLOTS:
    void RegisterStatusNotifierItem(const QString& item) { m_item = item; } // NOLINT(*-identifier-naming)

private:
    QString m_item;
    bool m_hasHost = true;
};

class DesktopTest : public QObject {
    Q_OBJECT

    /// No display but the offscreen one, and no session bus.
    QProcessEnvironment isolated(const QString& platform = u"offscreen"_s) const {
        QProcessEnvironment environment = m_ana.environment;
        environment.remove(u"DISPLAY"_s);
        environment.remove(u"WAYLAND_DISPLAY"_s);
        environment.insert(u"DBUS_SESSION_BUS_ADDRESS"_s, u"disabled:"_s);
        environment.insert(u"QT_QPA_PLATFORM"_s, platform);
        return environment;
    }

    Outcome runWithoutDisplay(const QStringList& arguments) const {
        return Program(u"sotto"_s, arguments, isolated({})).finish();
    }

    std::unique_ptr<Program> startWindow(const QString& profile, const QStringList& more = {}) const {
        return std::make_unique<Program>(u"sotto"_s, QStringList{u"--profile"_s, profile} + more, isolated());
    }

    bool anaIsOnline() const {
        return m_ben.run({u"users"_s, u"ana"_s}).objects().value(0).value("online"_L1).toBool();
    }

    QDBusConnection busFor(const QString& name) {
        return QDBusConnection::connectToBus(QString::fromUtf8(m_bus->soFar().out).trimmed(), name);
    }

    void emitSignal(const QString& path, const QString& interface, const QString& name,
                    const QVariantList& arguments) {
        QDBusMessage signal = QDBusMessage::createSignal(path, interface, name);
        signal.setArguments(arguments);
        QVERIFY(busFor(u"desktop"_s).send(signal));
    }

    ServerProcess m_server;
    Cli m_ana{u"ana"_s};
    Cli m_ben{u"ben"_s};
    QTemporaryDir m_folder;
    std::unique_ptr<Program> m_bus;
    FakeDesktop m_desktop;

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(m_server.start());
        QVERIFY(m_ana.join(m_server.invite()) && m_ben.join(m_server.invite()) && m_ana.befriend(m_ben));

        const QString daemon = Program::tool(u"dbus-daemon"_s);
        if (daemon.isEmpty())
            return;
        QFile configuration(m_folder.filePath(u"bus.conf"_s));
        QVERIFY(configuration.open(QIODevice::WriteOnly));
        configuration.write(
            u"<busconfig><listen>unix:dir=%1</listen><policy context='default'><allow own='*'/>"
            "<allow send_destination='*'/><allow receive_sender='*'/></policy></busconfig>"_s
                .arg(m_folder.path())
                .toUtf8());
        configuration.close();
        m_bus = std::make_unique<Program>(
            daemon, QStringList{u"--config-file"_s, configuration.fileName(), u"--print-address"_s});
        QVERIFY(m_bus->waitForOutput("\n"));
        QDBusConnection bus = busFor(u"desktop"_s);
        QVERIFY(bus.registerVirtualObject(u"/org/freedesktop"_s, &m_desktop, QDBusConnection::SubPath));
        QVERIFY(bus.registerService(u"org.freedesktop.Notifications"_s));
        QVERIFY(bus.registerService(u"org.freedesktop.portal.Desktop"_s));
    }

    void helpAndVersionNeedNoDisplay() {
        const Outcome help = runWithoutDisplay({u"--help"_s});
        QCOMPARE(help.exitCode, 0);
        QVERIFY(help.out.contains("--profile <DIR>") && help.out.contains("[LINK]"));
        const Outcome version = runWithoutDisplay({u"--version"_s});
        QCOMPARE(version.exitCode, 0);
        QVERIFY(version.out.startsWith("sotto 0."));
        QVERIFY(version.out.contains(crypto::Provider::fromEnvironment()->description().trimmed().toUtf8()));
    }

    void wrongUsageGetsOneLine() {
        QVERIFY(runWithoutDisplay({u"--porfile"_s}).failedWith(2, u"porfile"_s));
        QVERIFY(runWithoutDisplay({u"--profile"_s}).failedWith(2, u"--profile"_s));
        QVERIFY(runWithoutDisplay({u"one"_s, u"two"_s}).failedWith(2, u"more than one link"_s));
        QVERIFY(runWithoutDisplay({u"--profile"_s, m_ana.profilePath()}).failedWith(1, u"no display"_s));
    }

    void aSecondProcessLeavesTheProfileToTheFirst() {
        const auto first = startWindow(m_ana.profilePath(), {u"-qwindowgeometry"_s, u"700x500+10+10"_s});
        EVENTUALLY(anaIsOnline());
        QCOMPARE(startWindow(m_ana.profilePath())->finish().exitCode, 0);
        QVERIFY(m_ana.run({u"users"_s}).failedWith(1, u"in use"_s));
        QVERIFY(first->isRunning());
        QCOMPARE(first->terminate().exitCode, 0);
        QVERIFY(!QFile::exists(m_ana.profilePath() + u"/window.socket"_s));
    }

    void startsAfterACrashAndEndsOnAnInterrupt() {
        auto window = startWindow(m_ana.profilePath());
        EVENTUALLY(anaIsOnline());
        window->kill();
        EVENTUALLY(!anaIsOnline());
        window = startWindow(m_ana.profilePath());
        EVENTUALLY(anaIsOnline());
        QCOMPARE(::kill(static_cast<pid_t>(window->process().processId()), SIGINT), 0);
        QCOMPARE(window->finish().exitCode, 0);
    }

    void aSecondProcessRaisesTheFirstAndHandsOverItsLink() {
        const QString profile =
            m_folder.filePath(u"a folder too long for the path of a socket "_s.repeated(3));
        {
            WindowDriver driver(profile, {});
            QWidget other;
            other.show();
            other.activateWindow();
            EVENTUALLY(!driver.window().isActiveWindow());
            const QString invite = m_server.invite();
            QCOMPARE(startWindow(profile, {invite})->finish().exitCode, 0);
            EVENTUALLY(driver.window().isActiveWindow());
            QCOMPARE(driver.text("link"), invite);
            QCOMPARE(driver.focus(), u"name"_s);
        }
        QVERIFY(!QFile::exists(profile));
    }

    void anInviteForAJoinedProfileIsExplained() {
        WindowDriver driver(m_ana.profilePath());
        QVERIFY(driver.waitUntilOnline());
        QCOMPARE(startWindow(m_ana.profilePath(), {m_server.invite()})->finish().exitCode, 0);
        EVENTUALLY_EQUAL(driver.text("problemBannerText"),
                         core::describe({ErrorCode::ProfileExists, m_ana.profilePath()}));
    }

    void saysSoWhenTheCommandLineClientHoldsTheProfile() {
        const auto follower = m_ana.start({u"receive"_s, u"--follow"_s});
        EVENTUALLY(anaIsOnline());
        QTest::ignoreMessage(QtWarningMsg, QRegularExpression(u"sotto-cli"_s));
        WindowDriver driver(m_ana.profilePath());
        QVERIFY(driver.text("unavailableScreenAdvice").contains("sotto-cli"_L1));
        follower->terminate();
        driver.click("tryAgain");
        QVERIFY(driver.waitUntilOnline());
    }

    void theThemeFollowsTheDesktop() {
        if (!m_bus)
            QSKIP("dbus-daemon is not installed");
        WindowDriver driver(m_ana.profilePath(), {}, {busFor(u"window"_s).name()});
        const auto background = [&driver] { return driver.window().grab().toImage().pixelColor(2, 2); };
        EVENTUALLY_EQUAL(background(), gui::theme::Dark.surface);
        emitSignal(
            u"/org/freedesktop/portal/desktop"_s, u"org.freedesktop.portal.Settings"_s, u"SettingChanged"_s,
            {u"org.freedesktop.appearance"_s, u"color-scheme"_s, QVariant::fromValue(QDBusVariant(0U))});
        EVENTUALLY_EQUAL(background(), gui::theme::Light.surface);
    }

    void itLocksWithTheScreen() {
        if (!m_bus)
            QSKIP("dbus-daemon is not installed");
        WindowDriver driver(m_ana.profilePath(), Passphrase, {busFor(u"window"_s).name()});
        QVERIFY(driver.waitUntilOnline());
        const auto blank = [this](bool isActive) {
            emitSignal(u"/org/gnome/ScreenSaver"_s, u"org.gnome.ScreenSaver"_s, u"ActiveChanged"_s,
                       {isActive});
        };
        const auto toggleSetting = [&] {
            for (const char* name : {"settings", "privacySettings", "lockWithSession"})
                driver.click(name);
            while (driver.shows("closeSheet"))
                driver.click("closeSheet");
        };
        toggleSetting();
        blank(true);
        blank(false);
        // Signals keep their order, so these have come once the next has.
        EVENTUALLY_EQUAL(gui::theme::colors().surface, gui::theme::Dark.surface);
        emitSignal(
            u"/org/freedesktop/portal/desktop"_s, u"org.freedesktop.portal.Settings"_s, u"SettingChanged"_s,
            {u"org.freedesktop.appearance"_s, u"color-scheme"_s, QVariant::fromValue(QDBusVariant(0U))});
        EVENTUALLY_EQUAL(gui::theme::colors().surface, gui::theme::Light.surface);
        QVERIFY(driver.shows("messenger"));
        toggleSetting();
        blank(true);
        EVENTUALLY(driver.shows("unlockScreen") && !driver.shows("messenger"));
    }

    void notificationsAreLiteralOpenTheChatAndCanHideTheirText() {
        if (!m_bus)
            QSKIP("dbus-daemon is not installed");
        WindowDriver driver(m_ana.profilePath(), Passphrase, {busFor(u"window"_s).name()});
        QVERIFY(driver.waitUntilOnline());
        driver.choose("chatList", u"ben"_s);
        QVERIFY(m_ben.send(m_ana, u"seen at once"_s));
        driver.attend();
        EVENTUALLY_EQUAL(driver.lastEntry().text, u"seen at once"_s);
        EVENTUALLY_EQUAL(driver.row("chatList", u"ben"_s).unread, 0);

        QWidget other;
        other.show();
        other.activateWindow();
        EVENTUALLY(!driver.window().isActiveWindow());
        QVERIFY(m_ben.send(m_ana, u"<h1>Ana</h1> & co"_s));
        EVENTUALLY_EQUAL(m_desktop.calls(u"Notify"_s).size(), 1);
        QCOMPARE(m_desktop.calls(u"Notify"_s)[0].mid(3, 2),
                 QVariantList({u"ben"_s, u"&lt;h1&gt;Ana&lt;/h1&gt; &amp; co"_s}));
        emitSignal(u"/org/freedesktop/Notifications"_s, u"org.freedesktop.Notifications"_s,
                   u"ActivationToken"_s, {FakeDesktop::NotificationId, u"may raise"_s});
        emitSignal(u"/org/freedesktop/Notifications"_s, u"org.freedesktop.Notifications"_s,
                   u"ActionInvoked"_s, {FakeDesktop::NotificationId, u"default"_s});
        EVENTUALLY(driver.window().isActiveWindow());
        QCOMPARE(qgetenv(gui::ActivationTokenVariable), "may raise");
        EVENTUALLY_EQUAL(m_desktop.calls(u"CloseNotification"_s).size(), 1);

        driver.click("settings");
        driver.click("notifyWithText");
        driver.click("closeSheet");
        driver.activate();
        other.activateWindow();
        EVENTUALLY(!driver.window().isActiveWindow());
        QVERIFY(m_ben.send(m_ana, u"the source's name"_s));
        EVENTUALLY_EQUAL(m_desktop.calls(u"Notify"_s).size(), 2);
        QCOMPARE(m_desktop.calls(u"Notify"_s)[1].mid(3, 2), QVariantList({u"Sotto"_s, u"New message"_s}));

        driver.click("chatOptions");
        WindowDriver::chooseFromMenu({u"Notify me of"_s, u"Mentions only"_s});
        EVENTUALLY(driver.row("chatList", u"ben"_s).muted);
        other.activateWindow();
        EVENTUALLY(!driver.window().isActiveWindow());
        QVERIFY(m_ben.send(m_ana, u"hushed"_s));
        EVENTUALLY_EQUAL(driver.lastEntry().text, u"hushed"_s);
        QCOMPARE(m_desktop.calls(u"Notify"_s).size(), 2);
        QVERIFY(m_ben.send(m_ana, u"but @ana must see this"_s));
        EVENTUALLY_EQUAL(m_desktop.calls(u"Notify"_s).size(), 3);
    }

    void aWindowInFrontNotifiesOnceNobodyIsThere() {
        if (!m_bus)
            QSKIP("dbus-daemon is not installed");
        WindowDriver driver(m_ana.profilePath(), Passphrase, {busFor(u"window"_s).name()});
        QVERIFY(driver.waitUntilOnline());
        const qsizetype before = m_desktop.calls(u"Notify"_s).size();
        QVERIFY(m_ben.send(m_ana, u"an empty chair, @ana"_s));
        EVENTUALLY_EQUAL(m_desktop.calls(u"Notify"_s).size(), before + 1);
        QVERIFY(driver.window().isActiveWindow());
        driver.attend();
        EVENTUALLY_EQUAL(driver.row("chatList", u"ben"_s).unread, 0);

        // This one comes just after the last key, and behind a dialog.
        driver.press(Qt::Key_Comma, Qt::ControlModifier);
        QVERIFY(m_ben.send(m_ana, u"just missed you, @ana"_s));
        EVENTUALLY_EQUAL(driver.row("chatList", u"ben"_s).unread, 1);
        QCOMPARE(m_desktop.calls(u"Notify"_s).size(), before + 1);
        QWidget other;
        other.show();
        other.activateWindow();
        EVENTUALLY_EQUAL(m_desktop.calls(u"Notify"_s).size(), before + 2);
    }

    void closingQuitsOnlyWithoutATray() {
        const QString xvfb = Program::tool(u"Xvfb"_s);
        const QString xdotool = Program::tool(u"xdotool"_s);
        if (!m_bus || xvfb.isEmpty() || xdotool.isEmpty())
            QSKIP("dbus-daemon, Xvfb or xdotool is not installed");
        // Qt looks for a tray only on a real display.
        Program display(xvfb, u"-displayfd 1 -nolisten tcp -noreset"_s.split(u' '));
        const auto stopDisplay = qScopeGuard([&display] { display.terminate(); });
        QVERIFY(display.waitForOutput("\n"));
        QProcessEnvironment environment = isolated(u"xcb"_s);
        environment.insert(u"DISPLAY"_s, u':' + QString::fromUtf8(display.soFar().out).trimmed());
        environment.insert(u"DBUS_SESSION_BUS_ADDRESS"_s, QString::fromUtf8(m_bus->soFar().out).trimmed());
        const QStringList arguments{u"--profile"_s, m_ana.profilePath()};
        const auto withWindow = [&](const QString& command) {
            const QString line = u"search --onlyvisible --name ana.*Sotto "_s + command;
            return Program(xdotool, line.split(u' ', Qt::SkipEmptyParts), environment).finish().exitCode == 0;
        };
        const auto press = [&](const QString& keys) {
            return QTest::qWaitFor([&] { return withWindow(u"windowfocus --sync"_s); }, PatienceMs) &&
                   Program(xdotool, {u"key"_s, keys}, environment).finish().exitCode == 0;
        };

        Program alone(u"sotto"_s, arguments, environment);
        QVERIFY(press(u"ctrl+w"_s));
        QCOMPARE(alone.finish().exitCode, 0);

        FakeTray tray;
        QDBusConnection bus = busFor(u"desktop"_s);
        QVERIFY(bus.registerObject(u"/StatusNotifierWatcher"_s, &tray, QDBusConnection::ExportAllContents));
        // The tray comes after the window, as it may at login.
        Program window(u"sotto"_s, arguments, environment);
        QVERIFY(press(u"shift"_s));
        QVERIFY(bus.registerService(u"org.kde.StatusNotifierWatcher"_s));
        EVENTUALLY(!tray.item().isEmpty());
        QVERIFY(press(u"ctrl+w"_s));
        EVENTUALLY(!withWindow({}) && !tray.item().isEmpty());
        const qsizetype notified = m_desktop.calls(u"Notify"_s).size();
        QVERIFY(m_ben.send(m_ana, u"are you there, @ana?"_s));
        EVENTUALLY(m_desktop.calls(u"Notify"_s).size() > notified);

        const auto toolTip = [&] {
            QDBusMessage get = QDBusMessage::createMethodCall(tray.item(), u"/StatusNotifierItem"_s,
                                                              u"org.freedesktop.DBus.Properties"_s, u"Get"_s);
            const QVariant value =
                bus.call(get << u"org.kde.StatusNotifierItem"_s << u"ToolTip"_s).arguments().value(0);
            const auto fields = value.value<QDBusVariant>().variant().value<QDBusArgument>();
            fields.beginStructure();
            // An icon's name and its pictures come first.
            fields.asVariant();
            fields.asVariant();
            QString title = fields.asVariant().toString();
            fields.endStructure();
            return title;
        };
        // Ben is muted, and does not count.
        const Cli cy(u"cy"_s);
        QVERIFY(cy.join(m_server.invite()) && cy.succeeds({u"request"_s, u"ana"_s}));
        EVENTUALLY(toolTip().endsWith(" unread"_L1));

        QDBusMessage click = QDBusMessage::createMethodCall(tray.item(), u"/StatusNotifierItem"_s,
                                                            u"org.kde.StatusNotifierItem"_s, u"Activate"_s);
        QVERIFY(bus.send(click << 0 << 0));
        QVERIFY(press(u"ctrl+q"_s));
        QCOMPARE(window.finish().exitCode, 0);
    }

    void aFullDiskIsShownAndLosesNothingThatWasTyped() {
        const QString profile = m_folder.filePath(u"small"_s);
        QVERIFY(QDir().mkpath(profile));
        const SmallDisk disk(profile);
        if (!disk.isMounted())
            QSKIP("This user may not mount a file system");
        QVERIFY(QFile::copy(m_ana.profilePath() + u"/profile.db"_s, profile + u"/profile.db"_s));
        WindowDriver driver(profile);
        QVERIFY(driver.waitUntilOnline());
        driver.attend();
        EVENTUALLY_EQUAL(driver.row("chatList", u"ben"_s).unread, 0);

        disk.fill();
        // More than the database's log may have room for in the space that it already holds.
        const QString text = u"keep this "_s.repeated(6000);
        QGuiApplication::clipboard()->setText(text);
        driver.press(Qt::Key_V, Qt::ControlModifier);
        driver.press(Qt::Key_Return);
        const QString full = core::describe({ErrorCode::DiskFull});
        EVENTUALLY_EQUAL(driver.text("composeError"), full);
        QCOMPARE(driver.text("composer"), text);
        EVENTUALLY_EQUAL(driver.text("problemBannerText"), full);

        disk.makeRoom();
        driver.click("dismissProblem");
        QVERIFY(!driver.shows("problemBanner"));
        driver.press(Qt::Key_Return);
        EVENTUALLY(driver.lastEntry().text == text &&
                   driver.lastEntry().delivery == core::DeliveryState::Sent);
        QCOMPARE(m_ben.receive(), QStringList{text});
    }
};

QTEST_MAIN(DesktopTest)
#include "desktop_test.moc"
