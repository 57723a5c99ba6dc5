#pragma once

#include "client/gui/theme/theme.h"

#include <QObject>

#include <chrono>

namespace sotto::gui {

/// How the window looks and notifies. It is needed before the passphrase, so it lies unencrypted beside
/// the profile, and must never hold a name or a text.
class Preferences : public QObject {
    Q_OBJECT

public:
    enum class Theme : std::uint8_t { System, Light, Dark };

    struct Values {
        Theme theme = Theme::System;
        int textSize = theme::DefaultTextSize;
        bool notify = true;
        /// Whether a notification shows the sender and the text.
        bool notifyWithText = true;
        /// Nothing notifies from the one hour until the other, by this computer's clock.
        bool hasQuietHours = false;
        int quietFrom = 22;
        int quietUntil = 7;
        /// Whether closing the window leaves the program running, where there is a tray.
        bool closeToTray = true;
        /// Of no use of the window. Zero is never.
        std::chrono::seconds lockAfter{};
        bool locksWithSession = true;
        bool checksSpelling = true;
        QSize windowSize = theme::WindowSize;
        bool isMaximized = false;
        int sidebarWidth = theme::SidebarWidth;

        bool isQuietAt(int hour) const {
            return hasQuietHours && (hour + 24 - quietFrom) % 24 <= (quietUntil + 23 - quietFrom) % 24;
        }
        bool operator==(const Values&) const = default;
    };

    explicit Preferences(const QString& profileFolder);

    const Values& values() const { return m_values; }

    template <typename T>
    void set(T Values::* field, const T& value) {
        Values values = m_values;
        values.*field = value;
        store(values);
    }

Q_SIGNALS:
    void changed();

private:
    void store(Values values);

    QString m_file;
    Values m_values;
};

} // namespace sotto::gui
