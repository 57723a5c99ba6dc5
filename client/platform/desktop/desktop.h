#pragma once

#include <QObject>
#include <QString>

#include <functional>

namespace sotto::platform {

/// The services of one desktop session. By default it reaches none.
struct Desktop {
    /// The one that the program was started in.
    static Desktop ofSession();

    /// Calls `changed` with whether the user prefers a dark theme, or with nothing if they have no
    /// preference: soon, if the desktop says, and at each change, for as long as `owner` lives.
    void watchDarkMode(QObject& owner, std::function<void(std::optional<bool>)> changed) const;
    /// Calls `appeared` soon if the desktop offers a tray, and whenever one starts, for as long as `owner`
    /// lives.
    void watchTray(QObject& owner, std::function<void()> appeared) const;
    /// Calls `locked` whenever the user's session is locked, for as long as `owner` lives.
    void watchSessionLock(QObject& owner, std::function<void()> locked) const;

    /// Empty for none. On Linux it is the name of a connection to D-Bus.
    QString connection;
};

/// The families that the system has for colour emoji and for code.
QString emojiFontFamily();
QString codeFontFamily();

} // namespace sotto::platform
