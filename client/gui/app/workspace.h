#pragma once

#include "client/gui/bridge/portraits.h"
#include "client/gui/bridge/presence.h"
#include "client/gui/bridge/typists.h"
#include "client/gui/sidebar/chat_list_model.h"
#include "client/gui/widgets/avatar.h"

namespace sotto::gui {

/// What the parts of the window share while a profile is open. It outlives them.
class Workspace : public QObject {
    Q_OBJECT

public:
    Workspace(CoreThread& thread, const QString& name, const QList<core::Chat>& initialChats);

    Face face(const QString& name);

    CoreThread& core;
    const QString ownName;
    ChatListModel chats;
    Presence presence;
    Portraits portraits;
    Typists typists;

Q_SIGNALS:
    /// Someone's presence, picture or typing.
    void peopleChanged();
};

} // namespace sotto::gui
