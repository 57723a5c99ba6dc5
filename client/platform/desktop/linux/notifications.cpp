#include "client/platform/desktop/notifications.h"

#include "common/base/literals.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingCall>
#include <QGuiApplication>

namespace sotto::platform {

namespace {

constexpr auto NotificationService = "org.freedesktop.Notifications"_L1;
constexpr auto NotificationPath = "/org/freedesktop/Notifications"_L1;

QDBusMessage notificationCall(const QString& method, const QVariantList& arguments) {
    QDBusMessage call =
        QDBusMessage::createMethodCall(NotificationService, NotificationPath, NotificationService, method);
    call.setArguments(arguments);
    return call;
}

} // namespace

class Notifications::Native : public QObject {
    Q_OBJECT

public:
    Native(Notifications& owner, const Desktop& desktop) : m_owner(owner), m_bus(desktop.connection) {
        m_bus.connect(NotificationService, NotificationPath, NotificationService, u"ActionInvoked"_s, this,
                      SLOT(noteAction(uint)));
        m_bus.connect(NotificationService, NotificationPath, NotificationService, u"ActivationToken"_s, this,
                      SLOT(noteToken(uint, QString)));
        callService(u"GetCapabilities"_s, {}, [this](const QVariant& capabilities) {
            m_serviceReadsMarkup = capabilities.toStringList().contains("body-markup"_L1);
        });
    }

    ~Native() override {
        for (const uint id : std::as_const(m_shown))
            close(id);
    }

    void show(const QString& key, const Note& note) {
        const QVariantMap hints{{u"category"_s, u"im.received"_s},
                                {u"desktop-entry"_s, QGuiApplication::desktopFileName()},
                                {u"transient"_s, true}};
        constexpr int DefaultTimeout = -1;
        m_wanted.insert(key);
        callService(u"Notify"_s,
                    {u"Sotto"_s, m_shown.value(key), u"mail-unread"_s, note.title,
                     m_serviceReadsMarkup ? note.body.toHtmlEscaped() : note.body,
                     QStringList{u"default"_s, note.action}, hints, DefaultTimeout},
                    [this, key](const QVariant& id) {
                        // Two that left before the first was answered could not replace each other.
                        if (const uint earlier = std::exchange(m_shown[key], id.toUInt());
                            earlier != id.toUInt())
                            close(earlier);
                        if (!m_wanted.contains(key))
                            withdraw(key);
                    });
    }

    void withdraw(const QString& key) {
        m_wanted.remove(key);
        close(m_shown.take(key));
    }

private Q_SLOTS:
    void noteAction(uint id) {
        if (const QString name = m_shown.key(id); !name.isEmpty())
            Q_EMIT m_owner.clicked(name, std::exchange(m_token, {}));
    }

    void noteToken(uint id, const QString& token) {
        if (!m_shown.key(id).isEmpty())
            m_token = token;
    }

private:
    void close(uint id) const {
        if (id != 0)
            m_bus.send(notificationCall(u"CloseNotification"_s, {id}));
    }

    void callService(const QString& method, const QVariantList& arguments,
                     const std::function<void(const QVariant&)>& done) {
        if (!m_bus.isConnected())
            return;
        auto* call = new QDBusPendingCallWatcher(m_bus.asyncCall(notificationCall(method, arguments)), this);
        connect(call, &QDBusPendingCallWatcher::finished, this, [call, done] {
            if (!call->isError())
                done(call->reply().arguments().value(0));
            call->deleteLater();
        });
    }

    Notifications& m_owner;
    QDBusConnection m_bus;
    /// Assumed until the service says otherwise, because escaping too much is the harmless mistake.
    bool m_serviceReadsMarkup = true;
    QHash<QString, uint> m_shown;
    /// One may be withdrawn before the service has given its id.
    QSet<QString> m_wanted;
    /// It comes just before the action that it is for.
    QString m_token;
};

Notifications::Notifications(const Desktop& desktop, const std::function<QSystemTrayIcon*()>& /*icon*/)
    : m_native(std::make_unique<Native>(*this, desktop)) {}

Notifications::~Notifications() = default;

bool Notifications::mayBeKept() {
    return false;
}

void Notifications::show(const QString& key, const Note& note) {
    m_native->show(key, note);
}

void Notifications::withdraw(const QString& key) {
    m_native->withdraw(key);
}

} // namespace sotto::platform

#include "notifications.moc"
