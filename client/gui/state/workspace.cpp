#include "client/gui/state/workspace.h"

namespace sotto::gui {

Workspace::Workspace(CoreThread& thread, Attendance& windowAttendance, const QString& name,
                     const QList<core::Chat>& initialChats)
    : core(thread), attendance(windowAttendance), ownName(name), chats(initialChats, this), presence(thread),
      portraits(thread, name), typists(thread) {
    const auto watchChats = [this] { presence.watch(Presence::Audience::ChatList, chats.names()); };
    watchChats();
    connect(&chats, &ChatListModel::rowsInserted, this, watchChats);
    connect(&thread, &CoreThread::chatChanged, &chats, &ChatListModel::update);
    connect(&thread, &CoreThread::deliveriesChanged, &chats, &ChatListModel::updateDeliveries);
    connect(&presence, &Presence::changed, this, &Workspace::peopleChanged);
    connect(&portraits, &Portraits::changed, this, &Workspace::peopleChanged);
    connect(&typists, &Typists::changed, this, &Workspace::peopleChanged);
}

Face Workspace::face(const QString& name) {
    if (name == ownName)
        return {name, name, portraits.of(name, 0), core.isOnline()};
    const core::Chat chat = chats.chatWith(name);
    const bool hasCard = chat.contact.cardRevision != 0 && showsCard(chat.contact);
    return {name, titleOf(chat), hasCard ? portraits.of(name, chat.contact.cardRevision) : QImage(),
            presence.isOnline(name)};
}

} // namespace sotto::gui
