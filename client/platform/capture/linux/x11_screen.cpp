#include "client/platform/capture/linux/screens.h"

#include <QDeadlineTimer>
#include <QRect>
#include <QThread>
#include <QtEndian>

#include <xcb/composite.h>
#include <xcb/damage.h>
#include <xcb/randr.h>
#include <xcb/xfixes.h>

namespace sotto::platform {
namespace {

template <typename T>
using XReply = std::unique_ptr<T, decltype(&std::free)>;

/// A connection of its own, since the window's belongs to another thread.
class XServer {
public:
    XServer() : m_connection(xcb_connect(nullptr, nullptr), xcb_disconnect) {}

    xcb_connection_t* get() const { return m_connection.get(); }
    bool isWell() const { return xcb_connection_has_error(get()) == 0; }
    xcb_window_t root() const { return xcb_setup_roots_iterator(xcb_get_setup(get())).data->root; }

    /// Null if the request failed.
    template <typename Reply, typename Cookie>
    XReply<Reply> answer(Reply* (*wait)(xcb_connection_t*, Cookie, xcb_generic_error_t**),
                         Cookie cookie) const {
        xcb_generic_error_t* error = nullptr;
        XReply<Reply> reply(wait(get(), cookie, &error), std::free);
        const XReply<xcb_generic_error_t> ignored(error, std::free);
        return reply;
    }

    QByteArray property(xcb_window_t window, ByteView name) const {
        const auto atom =
            answer(xcb_intern_atom_reply,
                   xcb_intern_atom(get(), 0, static_cast<std::uint16_t>(name.size()), name.data()));
        const auto value =
            answer(xcb_get_property_reply,
                   xcb_get_property(get(), 0, window, atom ? atom->atom : 0, XCB_ATOM_ANY, 0, 4096));
        return value ? QByteArray(static_cast<const char*>(xcb_get_property_value(value.get())),
                                  xcb_get_property_value_length(value.get()))
                     : QByteArray();
    }

    /// By the atom of each one's name.
    std::vector<std::pair<xcb_atom_t, QRect>> monitors() const {
        std::vector<std::pair<xcb_atom_t, QRect>> found;
        if (const auto list =
                answer(xcb_randr_get_monitors_reply, xcb_randr_get_monitors(get(), root(), 1))) {
            for (auto each = xcb_randr_get_monitors_monitors_iterator(list.get()); each.rem > 0;
                 xcb_randr_monitor_info_next(&each))
                found.emplace_back(each.data->name,
                                   QRect(each.data->x, each.data->y, each.data->width, each.data->height));
        }
        return found;
    }

    bool isVisible(xcb_window_t window) const {
        const auto state = answer(xcb_get_window_attributes_reply, xcb_get_window_attributes(get(), window));
        return state && state->map_state == XCB_MAP_STATE_VIEWABLE;
    }

private:
    std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> m_connection;
};

void drawPointer(const xcb_xfixes_get_cursor_image_reply_t& pointer, QPoint corner, MutableBytes pixels,
                 QSize size) {
    const std::uint32_t* image = xcb_xfixes_get_cursor_image_cursor_image(&pointer);
    const QRect shown = QRect(corner, QSize(pointer.width, pointer.height)).intersected({{}, size});
    for (qsizetype y = shown.top(); y <= shown.bottom(); ++y) {
        for (qsizetype x = shown.left(); x <= shown.right(); ++x) {
            // Its colours are multiplied by its alpha.
            const std::uint32_t over = image[(y - corner.y()) * pointer.width + x - corner.x()];
            for (unsigned colour = 0; colour < 3; ++colour) {
                std::uint8_t& under = pixels[4 * (y * size.width() + x) + colour];
                under = static_cast<std::uint8_t>((over >> 8 * colour) + under * (255 - (over >> 24U)) / 255);
            }
        }
    }
}

class X11Screen final : public Feed {
public:
    explicit X11Screen(Shareable what) : m_what(std::move(what)) {}

    bool start() {
        xcb_connection_t* x = m_server.get();
        if (!m_server.isWell() ||
            !m_server.answer(xcb_xfixes_query_version_reply, xcb_xfixes_query_version(x, 4, 0)) ||
            !m_server.answer(xcb_damage_query_version_reply, xcb_damage_query_version(x, 1, 1)))
            return false;
        m_window = isWindow() ? static_cast<xcb_window_t>(m_what.id) : m_server.root();
        if (isWindow()) {
            if (!m_server.answer(xcb_composite_query_version_reply, xcb_composite_query_version(x, 0, 4)))
                return false;
            // From now on the server keeps the window's own pixels, whatever lies over it.
            xcb_composite_redirect_window(x, m_window, XCB_COMPOSITE_REDIRECT_AUTOMATIC);
        }
        m_damage = xcb_generate_id(x);
        m_pixmap = xcb_generate_id(x);
        xcb_damage_create(x, m_damage, m_window, XCB_DAMAGE_REPORT_LEVEL_NON_EMPTY);
        return true;
    }

    Result<std::optional<RawPicture>> next() override {
        QThread::msleep(std::max<qint64>(m_due.remainingTime(), 0));
        m_due.setRemainingTime(ScreenInterval);
        xcb_connection_t* x = m_server.get();
        const std::optional<QRect> area = place();
        const auto pointer =
            m_server.answer(xcb_xfixes_get_cursor_image_reply, xcb_xfixes_get_cursor_image(x));
        if (!area || !m_server.isWell())
            return ErrorCode::SharingEnded;
        const bool showsPointer = pointer && area->contains(pointer->x, pointer->y);
        const QPoint corner =
            showsPointer ? QPoint(pointer->x - pointer->xhot, pointer->y - pointer->yhot) - area->topLeft()
                         : QPoint();
        bool hasChanged = std::exchange(m_pointer, corner) != corner || !m_image;
        while (const XReply<xcb_generic_event_t> event{xcb_poll_for_event(x), std::free})
            hasChanged = true;
        if (!hasChanged)
            return std::optional<RawPicture>();

        xcb_damage_subtract(x, m_damage, XCB_NONE, XCB_NONE);
        grab(*area);
        // A window that is minimised has no pixels.
        if (!m_image)
            return std::optional<RawPicture>();
        if (m_image->depth != 24 && m_image->depth != 32)
            return ErrorCode::SharingUnavailable;
        const MutableBytes pixels(xcb_get_image_data(m_image.get()),
                                  xcb_get_image_data_length(m_image.get()));
        if (showsPointer && std::ssize(pixels) >= qsizetype{4} * area->width() * area->height())
            drawPointer(*pointer, corner, pixels, area->size());
        return std::optional(RawPicture{
            RawPicture::Format::Bgrx, area->size(), 4 * area->width(), {pixels.data(), std::ssize(pixels)}});
    }

private:
    bool isWindow() const { return m_what.kind == Shareable::Kind::Window; }

    /// On the whole desktop. Nothing once it has gone.
    std::optional<QRect> place() const {
        if (!isWindow()) {
            const auto monitors = m_server.monitors();
            const auto found =
                std::ranges::find(monitors, m_what.id, [](const auto& each) { return each.first; });
            return found == monitors.end() ? std::nullopt : std::optional(found->second);
        }
        xcb_connection_t* x = m_server.get();
        const auto size = m_server.answer(xcb_get_geometry_reply, xcb_get_geometry(x, m_window));
        const auto corner = m_server.answer(xcb_translate_coordinates_reply,
                                            xcb_translate_coordinates(x, m_window, m_server.root(), 0, 0));
        return size && corner ? std::optional(QRect(corner->dst_x, corner->dst_y, size->width, size->height))
                              : std::nullopt;
    }

    void grab(const QRect& area) {
        xcb_connection_t* x = m_server.get();
        if (isWindow())
            xcb_composite_name_window_pixmap(x, m_window, m_pixmap);
        const QPoint from = isWindow() ? QPoint() : area.topLeft();
        m_image = m_server.answer(
            xcb_get_image_reply,
            xcb_get_image(x, XCB_IMAGE_FORMAT_Z_PIXMAP, isWindow() ? m_pixmap : m_window,
                          static_cast<std::int16_t>(from.x()), static_cast<std::int16_t>(from.y()),
                          static_cast<std::uint16_t>(area.width()), static_cast<std::uint16_t>(area.height()),
                          ~0U));
        if (isWindow())
            xcb_free_pixmap(x, m_pixmap);
    }

    Shareable m_what;
    XServer m_server;
    xcb_window_t m_window = 0;
    xcb_damage_damage_t m_damage = 0;
    xcb_pixmap_t m_pixmap = 0;
    XReply<xcb_get_image_reply_t> m_image{nullptr, std::free};
    QPoint m_pointer;
    QDeadlineTimer m_due;
};

} // namespace

QList<Shareable> shareablesOnX11() {
    const XServer server;
    if (!server.isWell())
        return {};
    QList<Shareable> found;
    for (const auto& [name, area] : server.monitors())
        found.append({Shareable::Kind::Screen, name, u"%1 × %2"_s.arg(area.width()).arg(area.height())});
    const QByteArray list = server.property(server.root(), "_NET_CLIENT_LIST");
    for (qsizetype at = 0; at + 4 <= list.size(); at += 4) {
        const auto window = qFromUnaligned<xcb_window_t>(list.constData() + at);
        QString title = QString::fromUtf8(server.property(window, "_NET_WM_NAME"));
        if (title.isEmpty())
            title = QString::fromLatin1(server.property(window, "WM_NAME"));
        if (!title.isEmpty() && server.isVisible(window))
            found.append({Shareable::Kind::Window, window, title});
    }
    return found;
}

Result<std::unique_ptr<Feed>> shareOnX11(const Shareable& what) {
    auto screen = std::make_unique<X11Screen>(what);
    if (!screen->start())
        return ErrorCode::SharingUnavailable;
    return std::unique_ptr<Feed>(std::move(screen));
}

} // namespace sotto::platform
