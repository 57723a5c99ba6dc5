#pragma once

#include "client/gui/state/attendance.h"
#include "client/gui/state/chat_list_model.h"
#include "client/gui/state/player.h"
#include "client/gui/state/portraits.h"
#include "client/gui/state/presence.h"
#include "client/gui/state/speller.h"
#include "client/gui/state/typists.h"
#include "client/gui/widgets/avatar.h"

namespace sotto::gui {

/// What the parts of the window share while a profile is open. It outlives them.
class Workspace : public QObject {
    Q_OBJECT

public:
    Workspace(CoreThread& thread, Attendance& windowAttendance, const QString& name,
              const QList<core::Chat>& initialChats);

    Face face(const QString& name);
    /// A stranger in a group gets no picture decoded unasked.
    bool showsPicturesOf(const core::Entry& entry) const;

    CoreThread& core;
    Attendance& attendance;
    const QString ownName;
    ChatListModel chats;
    Presence presence;
    Portraits portraits;
    Typists typists;
    Player player;
    Speller speller;
    /// As of its last change.
    core::TeamInfo team;
    /// The name of the chat that shows, if any.
    QString openChat;

Q_SIGNALS:
    /// Someone's presence, picture or typing.
    void peopleChanged();
    void teamChanged();
    /// The user has read these, by Entry::row.
    void entriesSeen(const QList<qint64>& rows);

private:
    void loadTeam();
};

} // namespace sotto::gui
