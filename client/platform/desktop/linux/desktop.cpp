#include "client/platform/desktop/desktop.h"

#include "client/platform/linux/portal.h"
#include "common/base/literals.h"

#include <QDBusConnection>
#include <QDBusPendingReply>
#include <QDBusServiceWatcher>

namespace sotto::platform {

namespace {

constexpr auto PortalSettings = "org.freedesktop.portal.Settings"_L1;
constexpr auto AppearanceGroup = "org.freedesktop.appearance"_L1;
constexpr auto SchemeKey = "color-scheme"_L1;
constexpr auto TrayService = "org.kde.StatusNotifierWatcher"_L1;
constexpr auto TrayPath = "/StatusNotifierWatcher"_L1;
constexpr uint NoPreferredScheme = 0;
constexpr uint DarkScheme = 1;

/// Qt 6.4 does not report the light or dark mode, so it comes from the settings portal.
class DarkModeWatch : public QObject {
    Q_OBJECT

public:
    DarkModeWatch(QObject& owner, QDBusConnection bus, std::function<void(std::optional<bool>)> changed)
        : QObject(&owner), m_changed(std::move(changed)) {
        // connect() looks the slot's types up by name, and fails on one that nothing has used yet.
        qRegisterMetaType<QDBusVariant>();
        bus.connect(PortalService, PortalPath, PortalSettings, u"SettingChanged"_s, this,
                    SLOT(noteSetting(QString, QString, QDBusVariant)));
        QDBusMessage read =
            QDBusMessage::createMethodCall(PortalService, PortalPath, PortalSettings, u"Read"_s);
        read << QString(AppearanceGroup) << QString(SchemeKey);
        auto* call = new QDBusPendingCallWatcher(bus.asyncCall(read), this);
        connect(call, &QDBusPendingCallWatcher::finished, this, [this, call] {
            // Read wraps its answer in a second variant.
            if (const QDBusPendingReply<QDBusVariant> reply = *call; reply.isValid())
                noteSetting(AppearanceGroup, SchemeKey, reply.value().variant().value<QDBusVariant>());
        });
    }

private Q_SLOTS:
    void noteSetting(const QString& group, const QString& key, const QDBusVariant& value) {
        const uint scheme = value.variant().toUInt();
        if (group == AppearanceGroup && key == SchemeKey)
            m_changed(scheme == NoPreferredScheme ? std::nullopt : std::optional(scheme == DarkScheme));
    }

private:
    std::function<void(std::optional<bool>)> m_changed;
};

/// A tray is there once its watcher has a host, which may be another program.
class TrayWatch : public QObject {
    Q_OBJECT

public:
    TrayWatch(QObject& owner, QDBusConnection bus, std::function<void()> appeared)
        : QObject(&owner), m_bus(std::move(bus)), m_appeared(std::move(appeared)) {
        auto* service =
            new QDBusServiceWatcher(TrayService, m_bus, QDBusServiceWatcher::WatchForRegistration, this);
        connect(service, &QDBusServiceWatcher::serviceRegistered, this, &TrayWatch::ask);
        m_bus.connect({}, TrayPath, TrayService, u"StatusNotifierHostRegistered"_s, this, SLOT(ask()));
        ask();
    }

private Q_SLOTS:
    void ask() {
        QDBusMessage get = QDBusMessage::createMethodCall(TrayService, TrayPath,
                                                          u"org.freedesktop.DBus.Properties"_s, u"Get"_s);
        get << QString(TrayService) << u"IsStatusNotifierHostRegistered"_s;
        auto* call = new QDBusPendingCallWatcher(m_bus.asyncCall(get), this);
        connect(call, &QDBusPendingCallWatcher::finished, this, [this, call] {
            call->deleteLater();
            if (const QDBusPendingReply<QDBusVariant> reply = *call;
                reply.isValid() && reply.value().variant().toBool())
                m_appeared();
        });
    }

private:
    QDBusConnection m_bus;
    std::function<void()> m_appeared;
};

/// GNOME and its kin each have their own name for the interface that the others share.
class SessionLockWatch : public QObject {
    Q_OBJECT

public:
    SessionLockWatch(QObject& owner, QDBusConnection bus, std::function<void()> locked)
        : QObject(&owner), m_locked(std::move(locked)) {
        for (const auto maker : {"freedesktop"_L1, "gnome"_L1, "cinnamon"_L1, "mate"_L1, "xfce"_L1})
            bus.connect({}, {}, u"org.%1.ScreenSaver"_s.arg(maker), u"ActiveChanged"_s, this,
                        SLOT(noteActive(bool)));
    }

private Q_SLOTS:
    void noteActive(bool isActive) {
        if (isActive)
            m_locked();
    }

private:
    std::function<void()> m_locked;
};

} // namespace

Desktop Desktop::ofSession() {
    return {QDBusConnection::sessionBus().name()};
}

void Desktop::watchDarkMode(QObject& owner, std::function<void(std::optional<bool>)> changed) const {
    new DarkModeWatch(owner, QDBusConnection(connection), std::move(changed));
}

void Desktop::watchTray(QObject& owner, std::function<void()> appeared) const {
    new TrayWatch(owner, QDBusConnection(connection), std::move(appeared));
}

void Desktop::watchSessionLock(QObject& owner, std::function<void()> locked) const {
    new SessionLockWatch(owner, QDBusConnection(connection), std::move(locked));
}

QString emojiFontFamily() {
    return u"Noto Color Emoji"_s;
}

QString codeFontFamily() {
    return u"monospace"_s;
}

} // namespace sotto::platform

#include "desktop.moc"
