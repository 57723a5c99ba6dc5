#pragma once

#include "tests/client/voice/wav_bytes.h"
#include "tests/support/program.h"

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

/// Sway without a screen, with PipeWire and the real portal, on this process's session bus.
class WaylandScreen {
public:
    WaylandScreen() = default;
    Q_DISABLE_COPY_MOVE(WaylandScreen)
    ~WaylandScreen() { qunsetenv("WAYLAND_DISPLAY"); }

    /// `hasService` says whether a name is on the bus.
    [[nodiscard]] bool start(const QByteArray& colour,
                             const std::function<bool(const QString&)>& hasService) {
        qputenv("WAYLAND_DISPLAY", "wayland-1");
        auto environment = QProcessEnvironment::systemEnvironment();
        for (const char* name : {"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"})
            environment.insert(QString::fromUtf8(name), m_folder.path());
        environment.insert(u"XDG_CURRENT_DESKTOP"_s, u"sway"_s);
        environment.insert(u"WLR_BACKENDS"_s, u"headless"_s);
        environment.insert(u"WLR_RENDERER"_s, u"pixman"_s);
        const auto run = [&](const QString& program, const QStringList& arguments,
                             const std::function<bool()>& isReady) {
            const Program& started = m_programs.emplace_back(program, arguments, environment);
            return QTest::qWaitFor([&] { return isReady() || !started.isRunning(); }, PatienceMs) &&
                   started.isRunning();
        };
        const auto has = [this](const QString& name) {
            return [this, name] { return QFile::exists(m_folder.filePath(name)); };
        };
        const QString sway = m_folder.filePath(u"sway.conf"_s);
        const QString portal = m_folder.filePath(u"portal.conf"_s);
        return writeFile(sway,
                         "xwayland disable\noutput * resolution 640x480 bg " + colour + " solid_color\n") &&
               writeFile(portal, "[screencast]\nchooser_type=none\n") &&
               run(Program::tool(u"sway"_s), {u"--config"_s, sway}, has(u"wayland-1"_s)) &&
               run(Program::tool(u"pipewire"_s), {}, has(u"pipewire-0"_s)) &&
               run(Program::tool(u"wireplumber"_s), {}, [] { return true; }) &&
               run(u"/usr/libexec/xdg-desktop-portal-wlr"_s, {u"--config"_s, portal},
                   [&] { return hasService(u"org.freedesktop.impl.portal.desktop.wlr"_s); }) &&
               run(u"/usr/libexec/xdg-desktop-portal"_s, {},
                   [&] { return hasService(u"org.freedesktop.portal.Desktop"_s); });
    }

    /// As the desktop's own "stop sharing" does, this ends the stream.
    void stopPortal() { m_programs.at(3).kill(); }

private:
    QTemporaryDir m_folder;
    std::deque<Program> m_programs;
};

} // namespace sotto::test
