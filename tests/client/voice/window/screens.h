#pragma once

#include "tests/client/voice/wav_bytes.h"
#include "tests/support/program.h"

#include <QDBusConnectionInterface>
#include <QDBusMetaType>
#include <QDBusVirtualObject>
#include <QRect>
#include <QTemporaryDir>
#include <QTest>

#include <xcb/xcb.h>

#include <deque>

namespace sotto::test {

/// An X server of the test's own, which this process shares from now on, and whose windows the test lists as
/// a window manager would.
class XScreen {
public:
    [[nodiscard]] bool start() {
        if (!m_server.waitForOutput("\n"))
            return false;
        qputenv("DISPLAY", ':' + m_server.soFar().out.trimmed());
        qunsetenv("WAYLAND_DISPLAY");
        m_connection.reset(xcb_connect(nullptr, nullptr));
        return xcb_connection_has_error(x()) == 0;
    }

    xcb_window_t open(const QByteArray& title, const QRect& place, std::uint32_t colour) {
        const xcb_window_t root = xcb_setup_roots_iterator(xcb_get_setup(x())).data->root;
        const xcb_window_t window = xcb_generate_id(x());
        xcb_create_window(x(), 0, window, root, static_cast<std::int16_t>(place.x()),
                          static_cast<std::int16_t>(place.y()), static_cast<std::uint16_t>(place.width()),
                          static_cast<std::uint16_t>(place.height()), 0, XCB_WINDOW_CLASS_INPUT_OUTPUT, 0,
                          XCB_CW_BACK_PIXEL, &colour);
        xcb_change_property(x(), XCB_PROP_MODE_REPLACE, window, atom("_NET_WM_NAME"), atom("UTF8_STRING"), 8,
                            static_cast<std::uint32_t>(title.size()), title.constData());
        xcb_change_property(x(), XCB_PROP_MODE_APPEND, root, atom("_NET_CLIENT_LIST"), XCB_ATOM_WINDOW, 32, 1,
                            &window);
        xcb_map_window(x(), window);
        sync();
        return window;
    }

    void paint(xcb_window_t window, std::uint32_t colour) {
        xcb_change_window_attributes(x(), window, XCB_CW_BACK_PIXEL, &colour);
        xcb_clear_area(x(), 0, window, 0, 0, 0, 0);
        sync();
    }

    void close(xcb_window_t window) {
        xcb_destroy_window(x(), window);
        sync();
    }

private:
    xcb_connection_t* x() const { return m_connection.get(); }
    void sync() const { atom("WM_NAME"); }

    xcb_atom_t atom(ByteView name) const {
        const std::unique_ptr<xcb_intern_atom_reply_t, decltype(&std::free)> reply(
            xcb_intern_atom_reply(
                x(), xcb_intern_atom(x(), 0, static_cast<std::uint16_t>(name.size()), name.data()), nullptr),
            std::free);
        return reply->atom;
    }

    Program m_server{Program::tool(u"Xvfb"_s),
                     u"-displayfd 1 -nolisten tcp -screen 0 800x600x24"_s.split(u' ')};
    std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> m_connection{nullptr, xcb_disconnect};
};

/// The real portal and PipeWire, on this process's session bus. This object plays the desktop behind the
/// portal, whose screen is a red picture from GStreamer.
class WaylandScreen : public QDBusVirtualObject {
public:
    using Stream = std::pair<uint, QVariantMap>;

    [[nodiscard]] bool start() {
        qDBusRegisterMetaType<Stream>();
        qDBusRegisterMetaType<QList<Stream>>();
        for (const char* name :
             {"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR", "XDG_DESKTOP_PORTAL_DIR"})
            m_environment.insert(QString::fromUtf8(name), m_folder.path());
        m_environment.insert(u"XDG_CURRENT_DESKTOP"_s, u"test"_s);
        QDBusConnection bus = QDBusConnection::connectToBus(QDBusConnection::SessionBus, u"compositor"_s);
        const auto findNode = [this] {
            const Outcome listed =
                Program(Program::tool(u"pw-cli"_s), {u"info"_s, u"screen"_s}, m_environment).finish();
            m_node = listed.out.simplified().split(' ').value(1).toUInt();
            return m_node != 0;
        };
        return writeFile(m_folder.filePath(u"test.portal"_s),
                         "[portal]\nDBusName=org.freedesktop.impl.portal.desktop.test\n"
                         "Interfaces=org.freedesktop.impl.portal.ScreenCast\nUseIn=test\n") &&
               bus.registerVirtualObject(u"/org"_s, this, QDBusConnection::SubPath) &&
               bus.registerService(u"org.freedesktop.impl.portal.desktop.test"_s) &&
               run(u"/usr/bin/pipewire"_s,
                   [this] { return QFile::exists(m_folder.filePath(u"pipewire-0"_s)); }) &&
               run(u"/usr/bin/wireplumber"_s, [] { return true; }) &&
               run(u"/usr/libexec/xdg-desktop-portal"_s,
                   [&bus] {
                       return bus.interface()
                           ->isServiceRegistered(u"org.freedesktop.portal.Desktop"_s)
                           .value();
                   }) &&
               run(u"/usr/bin/gst-launch-1.0 videotestsrc is-live=true pattern=solid-color "
                   u"foreground-color=0xffc02010 ! "
                   "video/x-raw,format=RGBx,width=640,height=480,framerate=20/1 ! pipewiresink mode=provide "
                   "sync=false "
                   "stream-properties=p,node.name=screen,media.class=Video/Source"_s,
                   findNode);
    }

    void stopStream() { m_programs.back().kill(); }

    QString introspect(const QString& /*path*/) const override { return {}; }

    bool handleMessage(const QDBusMessage& call, const QDBusConnection& bus) override {
        QVariantMap results;
        if (call.member() == "GetAll"_L1)
            return bus.send(call.createReply(QVariantMap{
                {u"version"_s, 4U}, {u"AvailableSourceTypes"_s, 3U}, {u"AvailableCursorModes"_s, 3U}}));
        if (call.member() == "Start"_L1)
            results.insert(u"streams"_s, QVariant::fromValue(QList<Stream>{{m_node, {}}}));
        return bus.send(call.createReply({call.member() == "Start"_L1 && isRefused ? 1U : 0U, results}));
    }

    /// The user answers the desktop's question with no.
    bool isRefused = false;

private:
    bool run(const QString& line, const std::function<bool()>& isReady) {
        const QStringList words = line.split(u' ');
        Program& started = m_programs.emplace_back(words.first(), words.sliced(1), m_environment);
        if (QTest::qWaitFor([&] { return isReady() || !started.isRunning(); }, PatienceMs) &&
            started.isRunning())
            return true;
        qWarning() << line << started.soFar().err;
        return false;
    }

    QTemporaryDir m_folder;
    QProcessEnvironment m_environment = QProcessEnvironment::systemEnvironment();
    std::deque<Program> m_programs;
    uint m_node = 0;
};

} // namespace sotto::test
