#include "client/gui/state/workspace.h"

#include "client/core/api/team.h"

namespace sotto::gui {

Workspace::Workspace(CoreThread& thread, Attendance& windowAttendance, const QString& name,
                     const QList<core::Chat>& initialChats)
    : core(thread), attendance(windowAttendance), ownName(name), chats(initialChats, this), presence(thread),
      portraits(thread, name), typists(thread), player(thread) {
    if (chats.rowOf(name) < 0)
        chats.update(emptyNotes(name));
    const auto watchChats = [this] { presence.watch(Presence::Audience::ChatList, chats.names()); };
    watchChats();
    connect(&chats, &ChatListModel::rowsInserted, this, watchChats);
    connect(&thread, &CoreThread::chatChanged, &chats, &ChatListModel::update);
    connect(&thread, &CoreThread::deliveriesChanged, &chats, &ChatListModel::updateDeliveries);
    connect(&presence, &Presence::changed, this, &Workspace::peopleChanged);
    connect(&portraits, &Portraits::changed, this, &Workspace::peopleChanged);
    connect(&typists, &Typists::changed, this, &Workspace::peopleChanged);
    connect(&thread, &CoreThread::teamChanged, this, &Workspace::loadTeam);
    loadTeam();
}

void Workspace::loadTeam() {
    core.call<core::TeamInfo>(
        this, [](core::Client& client) { return client.team().info(); },
        [this](const Result<core::TeamInfo>& info) {
            if (!info)
                return;
            team = *info;
            for (const core::TeamMember& member : std::as_const(team.members)) {
                if (member.contact.name != ownName && chats.rowOf(member.contact.name) < 0)
                    chats.update({.contact = member.contact});
            }
            Q_EMIT teamChanged();
            Q_EMIT peopleChanged();
        });
}

bool Workspace::showsPicturesOf(const core::Entry& entry) const {
    return entry.namesake == core::Namesake::Present &&
           (entry.outgoing || showsCard(chats.chatWith(entry.from).contact));
}

Face Workspace::face(const QString& name) {
    if (name == ownName)
        return {name, name, portraits.of(name, 0), core.isOnline()};
    const core::Chat chat = chats.chatWith(name);
    const bool hasCard = chat.contact.cardRevision != 0 && (chat.group || showsCard(chat.contact));
    return {name, titleOf(chat), hasCard ? portraits.of(name, chat.contact.cardRevision) : QImage(),
            presence.isOnline(name)};
}

} // namespace sotto::gui
