#include "client/gui/features/desktop/notifier.h"

#include "client/gui/features/call/calls.h"
#include "client/gui/state/entry_wording.h"

namespace sotto::gui {

Notifier::Notifier(const Workspace& workspace, const Preferences& preferences,
                   const platform::Desktop& desktop, const Tray& tray)
    : m_workspace(workspace), m_preferences(preferences),
      m_notifications(desktop, [&tray] { return tray.icon(); }) {
    connect(&m_notifications, &platform::Notifications::clicked, this, &Notifier::chatRequested);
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

void Notifier::follow(const Calls& calls) {
    connect(&calls, &Calls::beganRinging, this, [this](const QString& conversation, const QString& caller) {
        notify(conversation, tr("%1 is calling").arg(caller), tr("Incoming call"));
    });
    connect(&calls, &Calls::missed, this, [this](const QString& conversation, const QString& caller) {
        notify(conversation, tr("Missed call from %1").arg(caller), tr("Missed call"));
    });
    connect(&calls, &Calls::stoppedRinging, this, &Notifier::withdraw);
    connect(&calls.video(), &CallVideo::changed, this, [this, &video = calls.video()] {
        m_isScreenShared = video.shared().has_value();
        for (const QString& name : m_isScreenShared ? m_shown.values() : QStringList())
            withdraw(name);
    });
}

void Notifier::collect(const QList<core::Entry>& entries) {
    for (const core::Entry& entry : entries) {
        if (!entry.unread || entry.kind == core::EntryKind::Call)
            continue;
        const core::ChatOptions options = m_workspace.chats.chatWith(entry.conversation).options;
        const bool isWanted = entry.mentioned || (entry.isAside ? entry.isFollowed : !options.mentionsOnly);
        // A mention is not pushed aside by what came with it.
        if (isWanted && options.mutedUntil <= wallNow() &&
            (entry.mentioned || !m_arrived.value(entry.conversation).mentioned))
            m_arrived.insert(entry.conversation, entry);
    }
}

void Notifier::noteChat(const core::Chat& chat) {
    const QString& name = chat.contact.name;
    const core::Entry entry = m_arrived.take(name);
    if (chat.unread + chat.unreadReplies == 0) {
        m_held.remove(name);
        withdraw(name);
    } else if (entry.row != 0 && m_workspace.attendance.isAttended() && !interrupts(entry)) {
        m_held.insert(name, entry);
    } else if (entry.row != 0) {
        m_held.remove(name);
        announce(entry);
    }
}

bool Notifier::interrupts(const core::Entry& entry) const {
    return entry.mentioned && (entry.isAside || entry.conversation != m_workspace.openChat);
}

void Notifier::announce(const core::Entry& entry) {
    const QString text = EntryWording::preview(entry);
    const bool inGroup = m_workspace.chats.chatWith(entry.conversation).group.has_value();
    notify(entry.conversation,
           inGroup && isMessage(entry) ? tr("%1: %2").arg(EntryWording::author(entry), text) : text,
           tr("New message"), interrupts(entry));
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

void Notifier::notify(const QString& conversation, const QString& text, const QString& neutral,
                      bool evenIfAttended) {
    const Preferences::Values& wishes = m_preferences.values();
    if (!wishes.notify || m_isScreenShared || wishes.isQuietAt(QTime::currentTime().hour()) ||
        (m_workspace.attendance.isAttended() && !evenIfAttended))
        return;
    m_announced.remove(conversation);
    const bool withText = m_preferences.values().notifyWithText;
    const QString title = withText ? m_workspace.chats.titleOf(conversation) : tr("Sotto");
    const QString& body = withText ? text : neutral;
    m_shown.insert(conversation);
    m_notifications.show(conversation, {title, body, tr("Open")});
}

void Notifier::withdraw(const QString& name) {
    m_announced.remove(name);
    m_shown.remove(name);
    m_notifications.withdraw(name);
}

} // namespace sotto::gui
