#include "client/gui/app/main_window.h"

#include "client/core/api/wording.h"
#include "client/gui/app/messenger.h"
#include "client/gui/features/welcome/join_screen.h"
#include "client/gui/features/welcome/unlock_screen.h"

#include <QCloseEvent>
#include <QShortcut>

namespace sotto::gui {

MainWindow::MainWindow(const core::Environment& environment, const platform::Desktop& desktop, Launch launch)
    : m_environment(environment), m_desktop(desktop), m_launch(std::move(launch)),
      m_preferences(m_launch.profile), m_appearance(m_preferences, desktop), m_tray(desktop, this),
      m_attendance(*this, environment.clock) {
    setLook(this, "surface");
    setLayout(makeColumn({}));
    setMinimumSize(theme::WindowMinSize);
    resize(m_preferences.values().windowSize);
    if (m_preferences.values().isMaximized)
        setWindowState(Qt::WindowMaximized);
    showTitle({}, 0);
    new QShortcut(QuitKeys, this, this, &MainWindow::quitRequested);
    new QShortcut(CloseKeys, this, this, &QWidget::close);
    connect(&m_tray, &Tray::raiseRequested, this, [this] { comeForward(); });
    connect(&m_tray, &Tray::quitRequested, this, &MainWindow::quitRequested);
    claimProfile();
}

MainWindow::~MainWindow() {
    hide();
    if (!m_folder || !m_folder->hasProfile())
        return;
    m_preferences.set(&Preferences::Values::isMaximized, isMaximized());
    if (!isMaximized())
        m_preferences.set(&Preferences::Values::windowSize, size());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    // Until the profile is open nothing can arrive, so there is nothing to stay for.
    auto* messenger = qobject_cast<Messenger*>(m_screen.get());
    if (!messenger || !Tray::isShown() || !m_preferences.values().closeToTray) {
        Q_EMIT quitRequested();
    } else if (messenger->calls().status()) {
        // An open microphone keeps its window.
        event->ignore();
        showMinimized();
    } else {
        m_closedAt = saveGeometry();
    }
}

void MainWindow::claimProfile() {
    auto folder = store::ProfileFolder::lock(m_launch.profile);
    if (!folder) {
        showUnavailable(folder.error());
        return;
    }
    m_folder = std::move(*folder);
    m_core = std::make_unique<CoreThread>(m_environment, m_folder);
    m_instances = std::make_unique<InstanceChannel>(m_folder->path());
    connect(m_instances.get(), &InstanceChannel::called, this, &MainWindow::takeLink);
    connect(m_core.get(), &CoreThread::opened, this, &MainWindow::showMessenger);
    connect(m_core.get(), &CoreThread::openFailed, this,
            [this](const Error& error) { showUnlock()->showFailure(error); });

    const QString passphrase = std::exchange(m_launch.passphrase, {});
    if (!m_folder->hasProfile()) {
        auto* join = new JoinScreen(*m_core, passphrase);
        showScreen(join);
        join->setLink(std::exchange(m_launch.link, {}));
    } else if (UnlockScreen* screen = showUnlock(); !passphrase.isEmpty()) {
        screen->unlock(passphrase);
    } else {
        screen->askKeychain();
    }
}

void MainWindow::showUnavailable(const Error& error) {
    const bool inUse = error.code == ErrorCode::ProfileInUse;
    const QString advice =
        inUse ? tr("Another program, such as sotto-cli, has this profile open. Let it finish or "
                   "stop it, then try again.")
              : core::describe(error);
    qWarning("sotto: %s", qUtf8Printable(advice));
    auto* screen =
        new FormScreen(u"unavailableScreen"_s,
                       inUse ? tr("This profile is in use") : tr("This profile cannot be opened"), advice);
    QPushButton* retry = makeButton(tr("Try again"), u"tryAgain"_s, "primary");
    screen->form().addWidget(retry);
    screen->setFocusProxy(retry);
    // Queued, because it destroys the button.
    connect(
        retry, &QPushButton::clicked, this,
        [this] {
            if (!m_folder)
                claimProfile();
        },
        Qt::QueuedConnection);
    showScreen(screen);
}

UnlockScreen* MainWindow::showUnlock() {
    auto* screen = qobject_cast<UnlockScreen*>(m_screen.get());
    if (!screen) {
        screen = new UnlockScreen(*m_core);
        showScreen(screen);
    }
    return screen;
}

void MainWindow::showMessenger(const OpenProfile& profile) {
    const QString& name = profile.ownName;
    auto* messenger = new Messenger(*m_core, m_attendance, m_preferences, profile);
    showScreen(messenger);
    messenger->returnTo(profile.place);
    showTitle(name, messenger->unread());
    connect(messenger, &Messenger::unreadChanged, this,
            [this, name](int unread) { showTitle(name, unread); });
    connect(messenger, &Messenger::lockRequested, this, &MainWindow::lock, Qt::QueuedConnection);
    m_desktop.watchSessionLock(*messenger, [this, messenger] {
        if (m_preferences.values().locksWithSession)
            messenger->lockAfterCall();
    });

    refuseUnusedLink();
    m_notifier = std::make_unique<Notifier>(messenger->workspace(), m_preferences, m_desktop, m_tray);
    m_notifier->follow(messenger->calls());
    connect(m_notifier.get(), &Notifier::chatRequested, messenger,
            [this, messenger](const QString& other, const QString& token) {
                m_attendance.noteAction();
                messenger->openChat(other);
                comeForward(token);
            });
}

void MainWindow::showScreen(QWidget* screen) {
    m_screen.reset(screen);
    layout()->addWidget(screen);
    screen->show();
    screen->setFocus();
}

void MainWindow::lock() {
    // The screen goes first: it saves the drafts.
    m_notifier.reset();
    showUnlock()->offerKeychain();
    m_core->close();
    showTitle({}, 0);
}

void MainWindow::showTitle(const QString& name, int unread) {
    const QString title = name.isEmpty() ? tr("Sotto") : tr("%1 – Sotto").arg(name);
    setWindowTitle(unread > 0 ? tr("(%1) %2").arg(QLocale().toString(unread), title) : title);
    m_tray.setUnread(name.isEmpty() ? std::nullopt : std::optional(unread));
}

void MainWindow::comeForward(const QString& activationToken) {
    if (!activationToken.isEmpty())
        qputenv(ActivationTokenVariable, activationToken.toUtf8());
    if (isHidden())
        restoreGeometry(m_closedAt);
    setWindowState(windowState() & ~Qt::WindowMinimized);
    show();
    raise();
    activateWindow();
}

void MainWindow::takeLink(const QString& link, const QString& activationToken) {
    if (auto* join = qobject_cast<JoinScreen*>(m_screen.get()))
        join->setLink(link);
    else
        m_launch.link = link;
    if (qobject_cast<Messenger*>(m_screen.get()))
        refuseUnusedLink();
    comeForward(activationToken);
}

void MainWindow::refuseUnusedLink() {
    if (!std::exchange(m_launch.link, {}).isEmpty())
        Q_EMIT m_core->problem({ErrorCode::ProfileExists, m_folder->path()});
}

} // namespace sotto::gui
