#include "client/gui/features/chat/chat_menu.h"

#include "client/core/api/conversations.h"
#include "client/core/api/editing.h"
#include "client/gui/features/chat/export_sheet.h"
#include "client/gui/state/entry_wording.h"
#include "client/gui/widgets/prompts.h"

namespace sotto::gui {

namespace {

QAction* addChoice(QMenu& menu, const QString& text, CoreThread& core, const QString& name,
                   const core::ChatOptions& options) {
    return menu.addAction(text, [&core, name, options] {
        core.attempt([name, options](core::Client& client) {
            return client.conversations().setOptions(name, options);
        });
    });
}

} // namespace

QMenu* ChatMenu::make(Workspace& workspace, const QString& name, QWidget* opener) {
    const core::Chat chat = workspace.chats.chatWith(name);
    QMenu* menu = makeMenu(opener, u"chatMenu"_s);
    if (core::ChatOptions marked = chat.options;
        chat.unread + chat.unreadReplies == 0 && !std::exchange(marked.markedUnread, true)) {
        addChoice(*menu, tr("Mark as unread"), workspace.core, name, marked);
    } else {
        // What comes while the menu is open stays unread, unless it is in a thread.
        const qint64 lamport =
            chat.last && chat.unreadReplies == 0 ? chat.last->lamport : std::numeric_limits<qint64>::max();
        menu->addAction(tr("Mark as read"), [&core = workspace.core, name, lamport] {
            core.attempt([name, lamport](core::Client& client) {
                return client.conversations().markRead(name, lamport);
            });
        });
    }
    addNotifications(*menu->addMenu(tr("Notify me of")), workspace.core, chat);
    addOptions(*menu, workspace.core, chat);
    menu->addSeparator();
    if (canWriteTo(chat))
        addTimers(*menu->addMenu(tr("Disappearing messages")), workspace.core, chat);
    addExports(*menu->addMenu(tr("Export, unencrypted")), workspace.core, name, opener);
    menu->addSeparator();
    const auto addClearing = [&](const QString& item, const QString& title, bool leavesList) {
        menu->addAction(item, [&core = workspace.core, name, opener, title, leavesList] {
            confirm(opener, title,
                    tr("Its messages and files are removed from all your devices. Everyone else keeps them."),
                    tr("Delete"), [&core, name, leavesList] {
                        core.attempt([name, leavesList](core::Client& client) {
                            return client.editing().clear(name, leavesList);
                        });
                    });
        });
    };
    addClearing(tr("Clear the history…"), tr("Clear the history"), false);
    // One that the user is still in, or has to answer, must stay within reach.
    if (chat.group ? chat.group->membership == core::Membership::Out
                   : chat.contact.state != core::ContactState::Pending)
        addClearing(tr("Delete the chat…"), tr("Delete the chat"), true);
    return menu;
}

void ChatMenu::addOptions(QMenu& menu, CoreThread& core, const core::Chat& chat) {
    const auto add = [&](bool core::ChatOptions::* option, const QString& turnOn, const QString& turnOff) {
        core::ChatOptions options = chat.options;
        options.*option = !(options.*option);
        addChoice(menu, options.*option ? turnOn : turnOff, core, chat.contact.name, options);
    };
    add(&core::ChatOptions::pinned, tr("Pin"), tr("Unpin"));

    add(&core::ChatOptions::archived, tr("Archive"), tr("Unarchive"));
}

void ChatMenu::addNotifications(QMenu& menu, CoreThread& core, const core::Chat& chat) {
    const bool isMuted = chat.options.mutedUntil > wallNow();
    const auto add = [&](const QString& text, bool mentionsOnly, WallTime mutedUntil, bool isChosen) {
        core::ChatOptions options = chat.options;
        options.mentionsOnly = mentionsOnly;
        options.mutedUntil = mutedUntil;
        QAction* action = addChoice(menu, text, core, chat.contact.name, options);
        action->setCheckable(true);
        action->setChecked(isChosen);
    };
    const bool mentionsOnly = chat.options.mentionsOnly;
    add(tr("All messages"), false, {}, !isMuted && !mentionsOnly);
    add(tr("Mentions only"), true, {}, !isMuted && mentionsOnly);
    menu.addSeparator();
    if (isMuted && chat.options.mutedUntil < core::ChatOptions::ForGood) {
        const QDateTime end = QDateTime::fromMSecsSinceEpoch(chat.options.mutedUntil.count());
        add(tr("Nothing until %1, %2")
                .arg(EntryWording::shortDate(end.date()), EntryWording::clock(end.time())),
            mentionsOnly, chat.options.mutedUntil, true);
    }
    for (const auto time : std::initializer_list<std::chrono::seconds>{1h, 8h, 7 * 24h})
        add(tr("Nothing for %1").arg(EntryWording::duration(time)), mentionsOnly, wallNow() + time, false);
    add(tr("Nothing"), mentionsOnly, core::ChatOptions::ForGood,
        chat.options.mutedUntil >= core::ChatOptions::ForGood);
}

void ChatMenu::addTimers(QMenu& menu, CoreThread& core, const core::Chat& chat) {
    for (const auto lifetime :
         std::initializer_list<std::chrono::seconds>{0s, 30s, 5min, 1h, 24h, 7 * 24h, 28 * 24h}) {
        QAction* action = menu.addAction(lifetime == 0s ? tr("Off") : EntryWording::duration(lifetime),
                                         [&core, name = chat.contact.name, lifetime] {
                                             core.attempt([name, lifetime](core::Client& client) {
                                                 return client.editing().setTimer(name, lifetime);
                                             });
                                         });
        action->setCheckable(true);
        action->setChecked(lifetime == chat.timer);
        action->setEnabled(!chat.group || !chat.group->timerForAdmins || chat.group->userIsAdmin);
    }
}

void ChatMenu::addExports(QMenu& menu, CoreThread& core, const QString& name, QWidget* opener) {
    const auto add = [&](core::ExportFormat format, const QString& text, const QString& suggestion) {
        const auto write = [&core, name, format, opener](const QString& path) {
            (new ExportSheet(core, name, format, path, opener))->open();
        };
        menu.addAction(text, [opener, write, suggestion] {
            choosePath(opener, PathKind::NewFile, tr("Export the chat"), write, suggestion);
        });
    };
    add(core::ExportFormat::Html, tr("As a web page…"), u"chat.html"_s);
    add(core::ExportFormat::Json, tr("As JSON…"), u"chat.json"_s);
}

} // namespace sotto::gui
