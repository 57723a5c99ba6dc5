#include "client/gui/sidebar/chat_naming.h"

#include "client/gui/widgets/bidi.h"

namespace sotto::gui {

bool showsCard(const core::Contact& contact) {
    return contact.state == core::ContactState::Accepted && !contact.keyChanged;
}

QString titleOf(const core::Chat& chat) {
    if (chat.group)
        return isolated(chat.group->title);
    const QString chosen = showsCard(chat.contact) ? isolated(chat.contact.displayName) : QString();
    return chosen.isEmpty() ? chat.contact.name : chosen;
}

QString labelOf(const QString& name, const QString& displayName) {
    // The user name comes first, where a long display name cannot push it out of sight.
    return displayName.isEmpty() ? name : u"%1 (%2)"_s.arg(name, isolated(displayName));
}

bool canWriteTo(const core::Chat& chat) {
    return chat.group ? chat.group->membership == core::Membership::Member : showsCard(chat.contact);
}

} // namespace sotto::gui
