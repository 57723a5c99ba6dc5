#include "client/gui/state/chat_naming.h"

#include "client/gui/widgets/bidi.h"
#include "client/text/names.h"

#include <QCoreApplication>
#include <QDateTime>

namespace sotto::gui {

bool showsCard(const core::Contact& contact) {
    return contact.state == core::ContactState::Accepted && !contact.keyChanged;
}

QString titleOf(const core::Chat& chat) {
    if (chat.group)
        return isolated(chat.group->title);
    if (chat.contact.isUser)
        return QCoreApplication::translate("Names", "Notes to self");
    const QString chosen = showsCard(chat.contact) ? isolated(chat.contact.displayName) : QString();
    return text::isBlank(chosen) ? chat.contact.name : chosen;
}

QString labelOf(const QString& name, const QString& displayName, core::Namesake namesake) {
    // No parentheses, which would let a display name pass for these words.
    if (namesake == core::Namesake::Former)
        return QCoreApplication::translate("Names", "%1 · former account").arg(name);
    if (namesake == core::Namesake::Untrusted)
        return QCoreApplication::translate("Names", "%1 · new key, not trusted yet").arg(name);
    // The user name comes first, where a long display name cannot push it out of sight.
    return text::isBlank(displayName) ? name : u"%1 (%2)"_s.arg(name, isolated(displayName));
}

bool canWriteTo(const core::Chat& chat) {
    return canReactIn(chat) &&
           !(chat.group && chat.group->room && chat.group->room->onlyAdminsPost && !chat.group->userIsAdmin);
}

bool canReactIn(const core::Chat& chat) {
    if (!chat.group)
        return showsCard(chat.contact) && chat.contact.role != protocol::TeamRole::Removed;
    return chat.group->membership == core::Membership::Member &&
           !(chat.group->room && chat.group->room->isArchived);
}

int memberCountOf(const core::Group& group) {
    return group.room ? group.room->memberCount : static_cast<int>(group.members.size());
}

WallTime wallNow() {
    return WallTime(QDateTime::currentMSecsSinceEpoch());
}

} // namespace sotto::gui
