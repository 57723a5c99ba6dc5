#pragma once

#include "client/platform/socket_name.h"

#include <QLocalServer>

namespace sotto::gui {

/// Where a Wayland desktop leaves its permission to raise a window, and where Qt looks for it.
inline constexpr const char* ActivationTokenVariable = "XDG_ACTIVATION_TOKEN";

/// Lets a second `sotto` reach the window that has a profile open, through a socket in the profile's own
/// folder, which other users cannot enter.
class InstanceChannel : public QObject {
    Q_OBJECT

public:
    /// Asks the window on `profile` to come forward and take `link`. False if there is none. It blocks.
    static bool callOwner(const QString& profile, const QString& link);

    /// Only for the holder of the profile's lock.
    explicit InstanceChannel(const QString& profile);

Q_SIGNALS:
    /// `activationToken` is what the desktop gave the second program for its window.
    void called(const QString& link, const QString& activationToken);

private:
    void takeCall();

    platform::SocketName m_name;
    QLocalServer m_server;
};

} // namespace sotto::gui
