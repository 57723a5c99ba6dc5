#include "client/platform/capture/feed.h"
#include "client/platform/windows/native.h"

#include <QDeadlineTimer>
#include <QRect>
#include <QThread>

#include <dwmapi.h>

namespace sotto::platform {
namespace {

/// PW_RENDERFULLCONTENT: also what a window draws with the graphics card.
constexpr UINT WholeContent = 2;

QRect fromNativeRect(const RECT& rect) {
    return {rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top};
}

/// On the whole desktop. Nothing once it has gone.
std::optional<QRect> placeOf(const Shareable& what) {
    MONITORINFO monitor{sizeof monitor};
    const bool isThere = what.kind == Shareable::Kind::Window
                             ? ::GetWindowRect(std::bit_cast<HWND>(what.id), &monitor.rcMonitor)
                             : ::GetMonitorInfoW(std::bit_cast<HMONITOR>(what.id), &monitor);
    return isThere ? std::optional(fromNativeRect(monitor.rcMonitor)) : std::nullopt;
}

class GdiScreen final : public Feed {
public:
    explicit GdiScreen(Shareable what) : m_what(std::move(what)) {}
    Q_DISABLE_COPY_MOVE(GdiScreen)

    ~GdiScreen() override {
        ::DeleteDC(m_canvas);
        ::DeleteObject(m_bitmap);
    }

    Result<std::optional<RawPicture>> next() override {
        QThread::msleep(static_cast<unsigned long>(std::max<qint64>(m_due.remainingTime(), 0)));
        m_due.setRemainingTime(ScreenInterval);
        const std::optional<QRect> area = placeOf(m_what);
        if (!area)
            return ErrorCode::SharingEnded;
        // Nothing can be had of a window that is minimised, or while the session is locked.
        if (!resize(area->size()) || !grab(*area))
            return std::optional<RawPicture>();
        drawPointer(*area);
        ::GdiFlush();
        const int stride = 4 * m_size.width();
        return std::optional(
            RawPicture{RawPicture::Format::Bgrx,
                       m_size,
                       stride,
                       {static_cast<const char*>(m_pixels), qsizetype{stride} * m_size.height()}});
    }

private:
    bool resize(QSize size) {
        if (size == m_size)
            return true;
        // A negative height puts the first line first.
        const BITMAPINFO format{{sizeof(BITMAPINFOHEADER), size.width(), -size.height(), 1, 32, BI_RGB}};
        void* pixels = nullptr;
        HBITMAP bitmap = ::CreateDIBSection(m_canvas, &format, DIB_RGB_COLORS, &pixels, nullptr, 0);
        if (bitmap == nullptr)
            return false;
        ::SelectObject(m_canvas, bitmap);
        ::DeleteObject(std::exchange(m_bitmap, bitmap));
        m_pixels = pixels;
        m_size = size;
        return true;
    }

    bool grab(const QRect& area) {
        if (m_what.kind == Shareable::Kind::Window) {
            auto* window = std::bit_cast<HWND>(m_what.id);
            return !::IsIconic(window) && !::IsHungAppWindow(window) &&
                   ::PrintWindow(window, m_canvas, WholeContent);
        }
        HDC desktop = ::GetDC(nullptr);
        const bool isCopied =
            ::BitBlt(m_canvas, 0, 0, area.width(), area.height(), desktop, area.x(), area.y(), SRCCOPY);
        ::ReleaseDC(nullptr, desktop);
        return isCopied;
    }

    void drawPointer(const QRect& area) {
        CURSORINFO pointer{sizeof pointer};
        ICONINFO shape{};
        if (!::GetCursorInfo(&pointer) || pointer.flags != CURSOR_SHOWING ||
            !::GetIconInfo(pointer.hCursor, &shape))
            return;
        ::DrawIconEx(m_canvas, pointer.ptScreenPos.x - area.x() - static_cast<int>(shape.xHotspot),
                     pointer.ptScreenPos.y - area.y() - static_cast<int>(shape.yHotspot), pointer.hCursor, 0,
                     0, 0, nullptr, DI_NORMAL);
        ::DeleteObject(shape.hbmMask);
        ::DeleteObject(shape.hbmColor);
    }

    Shareable m_what;
    HDC m_canvas = ::CreateCompatibleDC(nullptr);
    HBITMAP m_bitmap = nullptr;
    void* m_pixels = nullptr;
    QSize m_size;
    QDeadlineTimer m_due;
};

BOOL CALLBACK listMonitor(HMONITOR monitor, HDC /*context*/, RECT* rect, LPARAM list) {
    const QRect area = fromNativeRect(*rect);
    std::bit_cast<QList<Shareable>*>(list)->append({Shareable::Kind::Screen, std::bit_cast<quint64>(monitor),
                                                    u"%1 × %2"_s.arg(area.width()).arg(area.height())});
    return TRUE;
}

BOOL CALLBACK listWindow(HWND window, LPARAM list) {
    // A store app that is suspended, and a window on another virtual desktop, are "visible" and cloaked.
    DWORD cloak = 0;
    ::DwmGetWindowAttribute(window, DWMWA_CLOAKED, &cloak, sizeof cloak);
    std::array<wchar_t, 256> title{};
    if (::IsWindowVisible(window) && !::IsIconic(window) && cloak == 0 &&
        (::GetWindowLongW(window, GWL_EXSTYLE) & WS_EX_TOOLWINDOW) == 0 &&
        ::GetWindowTextW(window, title.data(), static_cast<int>(title.size())) > 0) {
        std::bit_cast<QList<Shareable>*>(list)->append(
            {Shareable::Kind::Window, std::bit_cast<quint64>(window), QString::fromWCharArray(title.data())});
    }
    return TRUE;
}

} // namespace

QList<Shareable> shareables() {
    QList<Shareable> found;
    ::EnumDisplayMonitors(nullptr, nullptr, listMonitor, std::bit_cast<LPARAM>(&found));
    ::EnumWindows(listWindow, std::bit_cast<LPARAM>(&found));
    return found;
}

Result<std::unique_ptr<Feed>> startSharing(const Shareable& what) {
    return std::unique_ptr<Feed>(std::make_unique<GdiScreen>(what));
}

} // namespace sotto::platform
