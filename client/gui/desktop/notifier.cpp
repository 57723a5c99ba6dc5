#include "client/gui/desktop/notifier.h"

#include "client/gui/timeline/entry_wording.h"

#include <QDBusPendingCall>
#include <QWidget>

namespace sotto::gui {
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

Notifier::Notifier(const CoreThread& core, const Preferences& preferences, const QWidget& window,
                   QDBusConnection bus)
    : m_preferences(preferences), m_window(window), m_bus(std::move(bus)) {
    m_bus.connect(NotificationService, NotificationPath, NotificationService, u"ActionInvoked"_s, this,
                  SLOT(noteAction(uint)));
    callService(u"GetCapabilities"_s, {}, [this](const QVariant& capabilities) {
        m_serviceReadsMarkup = capabilities.toStringList().contains("body-markup"_L1);
    });
    connect(&core, &CoreThread::entriesAdded, this, &Notifier::announce);
    connect(&core, &CoreThread::chatChanged, this, [this](const core::Chat& chat) {
        if (chat.unread == 0)
            withdraw(chat.contact.name);
    });
}

Notifier::~Notifier() {
    while (!m_shown.isEmpty())
        withdraw(QString(m_shown.constBegin().key()));
}

void Notifier::announce(const QList<core::Entry>& entries) {
    if (!m_preferences.values().notify || m_window.isActiveWindow())
        return;
    QHash<QString, const core::Entry*> latest;
    for (const core::Entry& entry : entries) {
        if (entry.unread)
            latest.insert(entry.conversation, &entry);
    }
    for (const core::Entry* entry : std::as_const(latest))
        notify(*entry);
}

void Notifier::notify(const core::Entry& entry) {
    const bool withText = m_preferences.values().notifyWithText;
    const QString title = withText ? entry.conversation : tr("Sotto");
    const QString body = withText ? EntryWording::preview(entry) : tr("New message");
    // A transient notification stays out of the desktop's history, which is not encrypted.
    const QVariantMap hints{{u"category"_s, u"im.received"_s}, {u"transient"_s, true}};
    constexpr int DefaultTimeout = -1;
    callService(u"Notify"_s,
                {tr("Sotto"), m_shown.value(entry.conversation), u"mail-unread"_s, title,
                 m_serviceReadsMarkup ? body.toHtmlEscaped() : body, QStringList{u"default"_s, tr("Open")},
                 hints, DefaultTimeout},
                [this, name = entry.conversation](const QVariant& id) {
                    // Two that left before the first was answered could not replace each other.
                    if (m_shown.value(name) != id.toUInt())
                        withdraw(name);
                    m_shown.insert(name, id.toUInt());
                });
}

void Notifier::withdraw(const QString& name) {
    if (const uint id = m_shown.take(name); id != 0)
        m_bus.send(notificationCall(u"CloseNotification"_s, {id}));
}

void Notifier::noteAction(uint id) {
    if (const QString name = m_shown.key(id); !name.isEmpty())
        Q_EMIT chatRequested(name);
}

void Notifier::callService(const QString& method, const QVariantList& arguments,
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

} // namespace sotto::gui
