// Two windows in one video call, with a file as the camera and real screens. The cases continue one another.

#include "client/gui/app/messenger.h"
#include "client/gui/features/call/call_bar.h"
#include "tests/client/gui/driver/fake_desktop.h"
#include "tests/client/gui/driver/window_driver.h"
#include "tests/client/voice/window/screens.h"
#include "tests/client/voice/y4m_bytes.h"
#include "tests/support/server_process.h"

#include <QWindow>

namespace sotto::test {

class WatchingTest : public QObject {
    Q_OBJECT

    static constexpr QRgb Red = 0xc02010;
    static constexpr QRgb Green = 0x20a040;
    static constexpr QRgb Blue = 0x2030c0;

    ServerProcess m_server;
    Cli m_anaProfile{u"ana"_s};
    Cli m_benProfile{u"ben"_s};
    QTemporaryDir m_folder;
    const QString m_camera = m_folder.filePath(u"camera.y4m"_s);
    std::optional<Program> m_bus;
    FakeDesktop m_desktop;
    XScreen m_screen;
    std::optional<WindowDriver> m_ana;
    std::optional<WindowDriver> m_ben;

    static QDBusConnection bus(const QString& name) {
        return QDBusConnection::connectToBus(QDBusConnection::SessionBus, name);
    }
    static gui::Calls& callsOf(WindowDriver& driver) {
        return driver.window().findChild<gui::Messenger*>()->calls();
    }
    static gui::CallWindow& windowOf(WindowDriver& driver) {
        return driver.window().findChild<gui::CallBar*>()->videoWindow();
    }

    static void clickInVideo(WindowDriver& driver, const char* name) {
        QTest::mouseClick(windowOf(driver).findChild<QAbstractButton*>(QLatin1StringView(name)),
                          Qt::LeftButton);
    }

    /// Null unless it shows.
    static gui::VideoTile* tileOf(WindowDriver& driver, const QString& name) {
        for (auto* tile : windowOf(driver).findChildren<gui::VideoTile*>()) {
            if (tile->isVisible() && tile->accessibleName() == name)
                return tile;
        }
        return nullptr;
    }

    /// In its middle, within what coding changes.
    static bool hasColour(QWidget* tile, QRgb wanted) {
        const QRgb seen =
            tile != nullptr ? tile->grab().toImage().pixel(tile->rect().center() + QPoint(30, 30)) : 0;
        return std::max({std::abs(qRed(seen) - qRed(wanted)), std::abs(qGreen(seen) - qGreen(wanted)),
                         std::abs(qBlue(seen) - qBlue(wanted))}) < 12;
    }

    bool benSeesScreen(QRgb colour) { return hasColour(tileOf(*m_ben, u"Screen of ana"_s), colour); }

    bool isCameraOpen() const {
        return std::ranges::any_of(
            QDir(u"/proc/self/fd"_s).entryInfoList(QDir::Files),
            [this](const QFileInfo& file) { return file.symLinkTarget() == m_camera; });
    }

    void plugCamera() const {
        const QByteArray pixels = QByteArray::fromHex("40a02000").repeated(1280 * 720);
        QVERIFY(writeFile(m_camera, y4mBytes({hardware::toPicture({{}, {1280, 720}, 4 * 1280, pixels})}, 2)));
    }

    static int linesSeen(WindowDriver& driver) {
        const voice::VideoTrack track{callsOf(driver).status().value().others.at(0).source};
        return callsOf(driver).video().pictureOf(track).value_or(voice::Picture()).size().height();
    }

private Q_SLOTS:
    void initTestCase() {
        // It starts no service by itself.
        const QString settings = m_folder.filePath(u"bus.conf"_s);
        QVERIFY(writeFile(settings,
                          "<busconfig><type>session</type><listen>unix:dir=" + m_folder.path().toUtf8() +
                              "</listen><policy context='default'><allow send_destination='*'/>"
                              "<allow receive_sender='*'/><allow own='*'/></policy></busconfig>"));
        m_bus.emplace(Program::tool(u"dbus-daemon"_s),
                      QStringList{u"--config-file"_s, settings, u"--print-address"_s});
        QVERIFY(m_bus->waitForOutput("\n") && m_screen.start());
        qputenv("DBUS_SESSION_BUS_ADDRESS", m_bus->soFar().out.trimmed());
        qputenv("SOTTO_CAMERA", m_camera.toUtf8());
        QVERIFY(bus(u"desktop"_s).registerVirtualObject(u"/org"_s, &m_desktop, QDBusConnection::SubPath) &&
                bus(u"desktop"_s).registerService(u"org.freedesktop.Notifications"_s));

        QVERIFY(m_server.start() && m_anaProfile.join(m_server.invite()) &&
                m_benProfile.join(m_server.invite()));
        QVERIFY(m_anaProfile.befriend(m_benProfile));
        QVERIFY(m_ana.emplace(m_anaProfile.profilePath(), Passphrase, platform::Desktop{bus(u"ana"_s).name()})
                    .waitUntilOnline());
        QVERIFY(m_ben.emplace(m_benProfile.profilePath()).waitUntilOnline());
        m_ana->choose("chatList", u"ben"_s);
        m_ben->choose("chatList", u"ana"_s);
    }

    void aMissingCameraSaysSo() {
        m_ana->click("startVideoCall");
        EVENTUALLY(m_ana->text("cameraProblem").startsWith("No camera was found"_L1));
        QVERIFY(!m_ana->widget("joinWithCamera").isEnabled());
        m_ana->press(Qt::Key_Escape);
    }

    void thePreviewIsTheUsersAloneAndClosesTheCamera() {
        plugCamera();
        m_ben->click("startCall");
        m_ana->click("answerCall");
        EVENTUALLY(m_ben->text("callState").contains("encrypted"_L1));
        QVERIFY(!isCameraOpen());
        m_ana->click("startVideoCall");
        EVENTUALLY(hasColour(&m_ana->widget("cameraPreview"), Green));
        QCOMPARE(m_ana->flaws(), QStringList());
        m_ben->send(u"can you see me?"_s);
        EVENTUALLY_EQUAL(m_ana->lastEntry().text, u"can you see me?"_s);
        QTest::qWait(500);
        QVERIFY(isCameraOpen() && !callsOf(*m_ben).status().value().others.at(0).offers.camera);
        m_ana->press(Qt::Key_Escape);
        QVERIFY(!isCameraOpen() && !windowOf(*m_ben).isVisible());
        callsOf(*m_ana).hangUp();
        EVENTUALLY(!m_ana->shows("callBar") && !m_ben->shows("callBar"));
    }

    void aCallBeginsWithTheCameraAndSaysThatItIsOn() {
        m_ana->click("startVideoCall");
        m_ana->click("joinWithCamera");
        EVENTUALLY_EQUAL(m_ana->text("videoNotice"), u"Your camera is on."_s);
        EVENTUALLY(hasColour(tileOf(*m_ana, u"You"_s), Green));
        m_ben->click("answerCall");
        EVENTUALLY(m_ben->shows("callBar") && hasColour(tileOf(*m_ben, u"ana"_s), Green));
        EVENTUALLY_EQUAL(tileOf(*m_ana, u"ben"_s)->accessibleDescription(), u"Camera off"_s);
        QCOMPARE(m_ana->flaws() + m_ben->flaws(), QStringList());
    }

    void whatIsSentFollowsTheSizeOfItsTile() {
        gui::CallWindow& window = windowOf(*m_ben);
        EVENTUALLY_EQUAL(linesSeen(*m_ben), 720);
        clickInVideo(*m_ben, "gridView");
        EVENTUALLY_EQUAL(linesSeen(*m_ben), 360);
        QCOMPARE(tileOf(*m_ben, u"ana"_s)->size(), tileOf(*m_ben, u"You"_s)->size());
        clickInVideo(*m_ben, "fullScreen");
        QVERIFY(window.isFullScreen());
        clickInVideo(*m_ben, "smallWindow");
        QVERIFY(!window.isFullScreen() && window.windowFlags().testFlag(Qt::WindowStaysOnTopHint));
        QVERIFY(tileOf(*m_ben, u"You"_s) == nullptr && window.width() < 400);
        clickInVideo(*m_ben, "smallWindow");
        QVERIFY(!window.windowFlags().testFlag(Qt::WindowStaysOnTopHint) && window.width() > 600);
    }

    void closingTheVideoStopsItUnlessTheCameraIsOn() {
        for (WindowDriver* driver : {&*m_ana, &*m_ben}) {
            windowOf(*driver).activateWindow();
            QVERIFY(QTest::qWaitForWindowActive(&windowOf(*driver)));
            QTest::keyClick(windowOf(*driver).windowHandle(), Qt::Key_W, Qt::ControlModifier);
        }
        EVENTUALLY(!windowOf(*m_ben).isVisible() && linesSeen(*m_ben) <= 0);
        EVENTUALLY(windowOf(*m_ana).windowFlags().testFlag(Qt::WindowStaysOnTopHint));
        EVENTUALLY(tileOf(*m_ana, u"You"_s) != nullptr);
        m_ben->click("showVideo");
        EVENTUALLY(hasColour(tileOf(*m_ben, u"ana"_s), Green));
    }

    void aCameraThatStopsSaysSoAndTheCallGoesOn() {
        QVERIFY(QFile::resize(m_camera, 0));
        EVENTUALLY(m_ana->text("videoNotice").startsWith("The camera was unplugged"_L1));
        EVENTUALLY_EQUAL(tileOf(*m_ben, u"ana"_s)->accessibleDescription(), u"Camera off"_s);
        QVERIFY(!m_ana->widget<QAbstractButton>("camera").isChecked() && !isCameraOpen());
        plugCamera();
        m_ana->press(Qt::Key_Y, Qt::ControlModifier | Qt::ShiftModifier);
        EVENTUALLY(hasColour(tileOf(*m_ben, u"ana"_s), Green));
        m_ana->click("camera");
        QVERIFY(!m_ana->shows("videoNotice") && !isCameraOpen());
    }

    void aWindowIsSharedWithoutWhatCoversIt() {
        const xcb_window_t draft = m_screen.open("R&D <b>draft</b>", {20, 20, 401, 301}, Red);
        m_screen.open("A source's name", {0, 0, 800, 600}, Blue);
        m_ana->click("share");
        WindowDriver::chooseFromMenu({u"R&&D <b>draft</b>"_s});
        QCOMPARE(m_ana->text("videoNotice"), u"You are sharing “R&D <b>draft</b>”."_s);
        for (const QDeadlineTimer deadline(PatienceMs); !benSeesScreen(Red); QTest::qWait(10))
            QVERIFY(!benSeesScreen(Blue) && !deadline.hasExpired());
        m_screen.paint(draft, Green);
        EVENTUALLY(benSeesScreen(Green));
        m_screen.close(draft);
        EVENTUALLY(m_ana->text("videoNotice").startsWith("Sharing has ended"_L1));
        EVENTUALLY(tileOf(*m_ben, u"Screen of ana"_s) == nullptr);
    }

    void notificationsKeepQuietWhileAScreenIsShared() {
        const auto arrives = [this](const QString& text) {
            m_ben->activate();
            m_ana->walkAway();
            m_ben->send(text);
            return QTest::qWaitFor([&] { return m_ana->lastEntry().text == text; }, PatienceMs);
        };
        const auto lastShown = [this] {
            return m_desktop.calls(u"Notify"_s)
                .value(m_desktop.calls(u"Notify"_s).size() - 1)
                .value(4)
                .toString();
        };
        QVERIFY(arrives(u"before"_s));
        EVENTUALLY_EQUAL(lastShown(), u"before"_s);
        const qsizetype closed = m_desktop.calls(u"CloseNotification"_s).size();
        m_ana->widget<QAbstractButton>("share").click();
        WindowDriver::chooseFromMenu({u"Screen 1 (800 × 600)"_s});
        EVENTUALLY(benSeesScreen(Blue) && m_desktop.calls(u"CloseNotification"_s).size() > closed);
        QVERIFY(arrives(u"the source is"_s));
        EVENTUALLY(m_ana->row("chatList", u"ben"_s).detail == "the source is"_L1);
        m_ana->click("share");
        QVERIFY(arrives(u"after"_s));
        EVENTUALLY_EQUAL(lastShown(), u"after"_s);
        for (const QVariantList& shown : m_desktop.calls(u"Notify"_s))
            QVERIFY(!shown.value(4).toString().contains("source"_L1));
    }

    void onWaylandThePortalGivesTheScreen() {
        qputenv("WAYLAND_DISPLAY", "wayland-1");
        m_ana->click("share");
        EVENTUALLY(m_ana->text("videoNotice").contains("install PipeWire"_L1));

        WaylandScreen wayland;
        QVERIFY(wayland.start());
        wayland.isRefused = true;
        m_ana->click("share");
        EVENTUALLY(!m_ana->shows("videoNotice"));
        wayland.isRefused = false;
        m_ana->click("share");
        QCOMPARE(m_ana->text("videoNotice"), u"You are sharing your screen."_s);
        EVENTUALLY(benSeesScreen(Red));
        wayland.stopStream();
        EVENTUALLY(m_ana->text("videoNotice").startsWith("Sharing has ended"_L1));
    }

    void hangingUpEndsTheCameraAndTheNextCallHasNone() {
        m_ana->click("camera");
        EVENTUALLY(hasColour(tileOf(*m_ben, u"ana"_s), Green));
        clickInVideo(*m_ben, "hangUp");
        EVENTUALLY(!m_ana->shows("callBar") && !m_ben->shows("callBar"));
        QVERIFY(!isCameraOpen() && !windowOf(*m_ana).isVisible() && !windowOf(*m_ben).isVisible());
        m_ana->click("startCall");
        QVERIFY(!m_ana->widget<QAbstractButton>("camera").isChecked() && !isCameraOpen());
    }
};

} // namespace sotto::test

QTEST_MAIN(sotto::test::WatchingTest)
#include "watching_test.moc"
