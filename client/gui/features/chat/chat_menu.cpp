#include "client/gui/features/chat/chat_menu.h"

#include "client/core/api/conversations.h"
#include "client/core/api/editing.h"
#include "client/gui/features/chat/export_sheet.h"
#include "client/gui/state/entry_wording.h"
#include "client/gui/widgets/prompts.h"

namespace sotto::gui {

QMenu* ChatMenu::make(Workspace& workspace, const QString& name, QWidget* opener) {
    const core::Chat chat = workspace.chats.chatWith(name);
    QMenu* menu = makeMenu(opener, u"chatMenu"_s);
    if (chat.unread > 0 && chat.last) {
        menu->addAction(tr("Mark as read"), [&core = workspace.core, name, lamport = chat.last->lamport] {
            core.attempt([name, lamport](core::Client& client) {
                return client.conversations().markRead(name, lamport);
            });
        });
    }
    addOptions(*menu, workspace.core, chat);
    menu->addSeparator();
    if (canWriteTo(chat))
        addTimers(*menu->addMenu(tr("Disappearing messages")), workspace.core, chat);
    addExports(*menu->addMenu(tr("Export, unencrypted")), workspace.core, name, opener);
    return menu;
}

void ChatMenu::addOptions(QMenu& menu, CoreThread& core, const core::Chat& chat) {
    const auto add = [&](bool core::ChatOptions::* option, const QString& turnOn, const QString& turnOff) {
        core::ChatOptions options = chat.options;
        options.*option = !(options.*option);
        menu.addAction(options.*option ? turnOn : turnOff, [&core, name = chat.contact.name, options] {
            core.attempt([name, options](core::Client& client) {
                return client.conversations().setOptions(name, options);
            });
        });
    };
    add(&core::ChatOptions::pinned, tr("Pin"), tr("Unpin"));
    add(&core::ChatOptions::muted, tr("Mute"), tr("Unmute"));
    add(&core::ChatOptions::archived, tr("Archive"), tr("Unarchive"));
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
