#pragma once

#include "client/gui/app/instance_channel.h"
#include "client/gui/app/launch.h"
#include "client/gui/features/desktop/appearance.h"
#include "client/gui/features/desktop/notifier.h"
#include "client/gui/features/desktop/tray.h"
#include "client/gui/state/core_thread.h"

namespace sotto::gui {

class UnlockScreen;

/// Holds one profile and shows the screen for the state that it is in: unavailable, not joined, locked or
/// open. What happens on a screen is that screen's business.
class MainWindow : public QWidget {
    Q_OBJECT

public:
    /// `bus` is the desktop's session bus, and need not be connected.
    MainWindow(const core::Environment& environment, const platform::Desktop& desktop, Launch launch);
    /// Returns once all that the user sent or typed is in the profile.
    ~MainWindow() override;

Q_SIGNALS:
    void quitRequested();

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void claimProfile();
    void showUnavailable(const Error& error);
    UnlockScreen* showUnlock();
    void showMessenger(const OpenProfile& profile);
    void showScreen(QWidget* screen);
    void lock();
    void showTitle(const QString& name, int unread);
    void comeForward(const QString& activationToken = {});
    void takeLink(const QString& link, const QString& activationToken);
    void refuseUnusedLink();

    core::Environment m_environment;
    platform::Desktop m_desktop;
    Launch m_launch;
    Preferences m_preferences;
    Appearance m_appearance;
    Tray m_tray;
    Attendance m_attendance;
    /// Where the window was when it went to the tray.
    QByteArray m_closedAt;

    // Each of these needs those above it, and so is destroyed before them.
    std::shared_ptr<store::ProfileFolder> m_folder;
    std::unique_ptr<CoreThread> m_core;
    std::unique_ptr<InstanceChannel> m_instances;
    std::unique_ptr<QWidget> m_screen;
    std::unique_ptr<Notifier> m_notifier;
};

} // namespace sotto::gui
