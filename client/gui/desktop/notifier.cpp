#include "client/gui/desktop/notifier.h"

#include "client/gui/call/calls.h"
#include "client/gui/timeline/entry_wording.h"

#include <QDBusPendingCall>
#include <QGuiApplication>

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

Notifier::Notifier(const Workspace& workspace, const Preferences& preferences, QDBusConnection bus)
    : m_workspace(workspace), m_preferences(preferences), m_bus(std::move(bus)) {
    m_bus.connect(NotificationService, NotificationPath, NotificationService, u"ActionInvoked"_s, this,
                  SLOT(noteAction(uint)));
    m_bus.connect(NotificationService, NotificationPath, NotificationService, u"ActivationToken"_s, this,
                  SLOT(noteToken(uint, QString)));
    callService(u"GetCapabilities"_s, {}, [this](const QVariant& capabilities) {
        m_serviceReadsMarkup = capabilities.toStringList().contains("body-markup"_L1);
    });
    const CoreThread& core = workspace.core;
    connect(&core, &CoreThread::entriesAdded, this, &Notifier::collect);
    // A text that was deleted, edited, read elsewhere, or has disappeared, must not stay on the desktop.
    const auto withdrawStale = [this](const QList<core::Entry>& entries) {
        for (const core::Entry& entry : entries) {
            if (entry.edited || !entry.unread || EntryWording::body(entry).isEmpty())
                forget({entry.row});
        }
    };
    connect(&core, &CoreThread::entriesUpdated, this, withdrawStale);
    connect(&core, &CoreThread::entriesRemoved, this, withdrawStale);
    connect(&core, &CoreThread::chatChanged, this, &Notifier::noteChat);
    connect(&workspace, &Workspace::entriesSeen, this, &Notifier::forget);
    connect(&workspace.attendance, &Attendance::acted, this, [this] { m_held.clear(); });
    connect(&workspace.attendance, &Attendance::left, this, [this] {
        for (const core::Entry& entry : std::exchange(m_held, {}))
            announce(entry);
    });
}

Notifier::~Notifier() {
    while (!m_shown.isEmpty())
        withdraw(QString(m_shown.constBegin().key()));
}

void Notifier::follow(const Calls& calls) {
    connect(&calls, &Calls::beganRinging, this, [this](const QString& conversation, const QString& caller) {
        notify(conversation, tr("%1 is calling").arg(caller), tr("Incoming call"));
    });
    connect(&calls, &Calls::missed, this, [this](const QString& conversation, const QString& caller) {
        notify(conversation, tr("Missed call from %1").arg(caller), tr("Missed call"));
    });
    connect(&calls, &Calls::stoppedRinging, this, &Notifier::withdraw);
}

void Notifier::collect(const QList<core::Entry>& entries) {
    for (const core::Entry& entry : entries) {
        if (!entry.unread || entry.kind == core::EntryKind::Call)
            continue;
        if (!m_workspace.chats.chatWith(entry.conversation).options.muted || entry.mentioned)
            m_arrived.insert(entry.conversation, entry);
    }
}

void Notifier::noteChat(const core::Chat& chat) {
    const QString& name = chat.contact.name;
    const core::Entry entry = m_arrived.take(name);
    if (chat.unread == 0) {
        m_held.remove(name);
        withdraw(name);
    } else if (entry.row != 0 && m_workspace.attendance.isAttended()) {
        m_held.insert(name, entry);
    } else if (entry.row != 0) {
        m_held.remove(name);
        announce(entry);
    }
}

void Notifier::announce(const core::Entry& entry) {
    const QString text = EntryWording::preview(entry);
    const bool inGroup = m_workspace.chats.chatWith(entry.conversation).group.has_value();
    notify(entry.conversation,
           inGroup && isMessage(entry) ? tr("%1: %2").arg(EntryWording::author(entry), text) : text,
           tr("New message"));
    m_announced.insert(entry.conversation, entry.row);
}

/// These are read, changed or gone, though others of their chats may not be.
void Notifier::forget(const QList<qint64>& rows) {
    const auto isAmong = [&rows](QHash<QString, core::Entry>::iterator each) {
        return rows.contains(each->row);
    };
    m_arrived.removeIf(isAmong);
    m_held.removeIf(isAmong);
    for (const qint64 row : rows) {
        if (const QString name = m_announced.key(row); !name.isEmpty())
            withdraw(name);
    }
}

void Notifier::notify(const QString& conversation, const QString& text, const QString& neutral) {
    if (!m_preferences.values().notify || m_workspace.attendance.isAttended())
        return;
    m_announced.remove(conversation);
    const bool withText = m_preferences.values().notifyWithText;
    const QString title = withText ? m_workspace.chats.titleOf(conversation) : tr("Sotto");
    const QString& body = withText ? text : neutral;
    // A transient notification stays out of the desktop's history, which is not encrypted.
    const QVariantMap hints{{u"category"_s, u"im.received"_s},
                            {u"desktop-entry"_s, QGuiApplication::desktopFileName()},
                            {u"transient"_s, true}};
    constexpr int DefaultTimeout = -1;
    callService(u"Notify"_s,
                {tr("Sotto"), m_shown.value(conversation), u"mail-unread"_s, title,
                 m_serviceReadsMarkup ? body.toHtmlEscaped() : body, QStringList{u"default"_s, tr("Open")},
                 hints, DefaultTimeout},
                [this, name = conversation](const QVariant& id) {
                    // Two that left before the first was answered could not replace each other.
                    if (const uint earlier = std::exchange(m_shown[name], id.toUInt());
                        earlier != id.toUInt())
                        close(earlier);
                });
}

void Notifier::withdraw(const QString& name) {
    m_announced.remove(name);
    close(m_shown.take(name));
}

void Notifier::close(uint id) {
    if (id != 0)
        m_bus.send(notificationCall(u"CloseNotification"_s, {id}));
}

void Notifier::noteAction(uint id) {
    if (const QString name = m_shown.key(id); !name.isEmpty())
        Q_EMIT chatRequested(name, std::exchange(m_token, {}));
}

void Notifier::noteToken(uint id, const QString& token) {
    if (!m_shown.key(id).isEmpty())
        m_token = token;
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
