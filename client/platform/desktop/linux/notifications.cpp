#include "client/platform/desktop/notifications.h"

#include "common/base/literals.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingCall>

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

Notifications::Notifications(Desktop desktop, QString application)
    : m_desktop(std::move(desktop)), m_application(std::move(application)) {
    QDBusConnection bus(m_desktop.connection);
    bus.connect(NotificationService, NotificationPath, NotificationService, u"ActionInvoked"_s, this,
                SLOT(noteAction(uint)));
    bus.connect(NotificationService, NotificationPath, NotificationService, u"ActivationToken"_s, this,
                SLOT(noteToken(uint, QString)));
    callService(u"GetCapabilities"_s, {}, [this](const QVariant& capabilities) {
        m_serviceReadsMarkup = capabilities.toStringList().contains("body-markup"_L1);
    });
}

Notifications::~Notifications() {
    for (const uint id : std::as_const(m_shown))
        close(id);
}

void Notifications::show(const QString& key, const Note& note) {
    const QVariantMap hints{
        {u"category"_s, u"im.received"_s}, {u"desktop-entry"_s, m_application}, {u"transient"_s, true}};
    constexpr int DefaultTimeout = -1;
    callService(u"Notify"_s,
                {u"Sotto"_s, m_shown.value(key), u"mail-unread"_s, note.title,
                 m_serviceReadsMarkup ? note.body.toHtmlEscaped() : note.body,
                 QStringList{u"default"_s, note.action}, hints, DefaultTimeout},
                [this, key](const QVariant& id) {
                    // Two that left before the first was answered could not replace each other.
                    if (const uint earlier = std::exchange(m_shown[key], id.toUInt()); earlier != id.toUInt())
                        close(earlier);
                });
}

void Notifications::withdraw(const QString& key) {
    close(m_shown.take(key));
}

void Notifications::close(uint id) const {
    if (id != 0)
        QDBusConnection(m_desktop.connection).send(notificationCall(u"CloseNotification"_s, {id}));
}

void Notifications::noteAction(uint id) {
    if (const QString name = m_shown.key(id); !name.isEmpty())
        Q_EMIT clicked(name, std::exchange(m_token, {}));
}

void Notifications::noteToken(uint id, const QString& token) {
    if (!m_shown.key(id).isEmpty())
        m_token = token;
}

void Notifications::callService(const QString& method, const QVariantList& arguments,
                                const std::function<void(const QVariant&)>& done) {
    if (!QDBusConnection(m_desktop.connection).isConnected())
        return;
    auto* call = new QDBusPendingCallWatcher(
        QDBusConnection(m_desktop.connection).asyncCall(notificationCall(method, arguments)), this);
    connect(call, &QDBusPendingCallWatcher::finished, this, [call, done] {
        if (!call->isError())
            done(call->reply().arguments().value(0));
        call->deleteLater();
    });
}

} // namespace sotto::platform
