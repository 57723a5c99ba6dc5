#include "client/platform/desktop/desktop.h"

#include "common/base/literals.h"

#include <QSettings>
#include <QTimer>
#include <QWindow>

#include <windows.h>
#include <wtsapi32.h>

#include <bit>

namespace sotto::platform {
namespace {

/// Windows tells its news to windows, so this is one that never shows. It lives as long as `owner`.
class NewsWindow : public QWindow {
public:
    NewsWindow(QObject& owner, std::function<void(const MSG&)> listener) : m_listener(std::move(listener)) {
        create();
        connect(&owner, &QObject::destroyed, this, [this] { delete this; });
    }

    ~NewsWindow() override { ::WTSUnRegisterSessionNotification(native()); }

    HWND native() const { return std::bit_cast<HWND>(winId()); }

protected:
    bool nativeEvent(const QByteArray& /*type*/, void* message, qintptr* /*result*/) override {
        m_listener(*static_cast<MSG*>(message));
        return false;
    }

private:
    std::function<void(const MSG&)> m_listener;
};

bool prefersDark() {
    const QSettings look(
        uR"(HKEY_CURRENT_USER\Software\Microsoft\Windows\CurrentVersion\Themes\Personalize)"_s,
        QSettings::NativeFormat);
    return look.value("AppsUseLightTheme"_L1, 1).toInt() == 0;
}

} // namespace

Desktop Desktop::ofSession() {
    return {u"session"_s};
}

void Desktop::watchDarkMode(QObject& owner, std::function<void(std::optional<bool>)> changed) const {
    if (connection.isEmpty())
        return;
    changed(prefersDark());
    new NewsWindow(owner, [changed = std::move(changed)](const MSG& news) {
        if (news.message == WM_SETTINGCHANGE)
            changed(prefersDark());
    });
}

void Desktop::watchTray(QObject& owner, std::function<void()> appeared) const {
    // Qt puts the icon back by itself when the task bar starts anew.
    if (!connection.isEmpty())
        QTimer::singleShot(0, &owner, std::move(appeared));
}

void Desktop::watchSessionLock(QObject& owner, std::function<void()> locked) const {
    if (connection.isEmpty())
        return;
    const auto* window = new NewsWindow(owner, [locked = std::move(locked)](const MSG& news) {
        if (news.message == WM_WTSSESSION_CHANGE && news.wParam == WTS_SESSION_LOCK)
            locked();
    });
    ::WTSRegisterSessionNotification(window->native(), NOTIFY_FOR_THIS_SESSION);
}

QString emojiFontFamily() {
    return u"Segoe UI Emoji"_s;
}

QString codeFontFamily() {
    return u"Consolas"_s;
}

} // namespace sotto::platform
