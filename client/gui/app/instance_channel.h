#pragma once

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
    /// A socket's path has room for only 107 bytes, so it goes through a descriptor of the folder.
    class SocketPath {
    public:
        explicit SocketPath(const QString& folder);
        ~SocketPath();
        Q_DISABLE_COPY_MOVE(SocketPath)

        QString toString() const;

    private:
        int m_folder;
    };

    void takeCall();

    SocketPath m_path;
    QLocalServer m_server;
};

} // namespace sotto::gui
