#pragma once

#include "client/core/api/types.h"
#include "client/store/transaction.h"

namespace sotto::e2ee {
struct GroupChange;
} // namespace sotto::e2ee

namespace sotto::core {

class Composer;
class GroupSync;
class Outbox;
class Rooms;
struct Context;
struct GroupView;

/// The user's groups. All of it works offline, but Directory::lookUp() must have found the people to be
/// added; they need not be contacts. A group's id is also the name of its conversation. These work on a room
/// too, where a change shows only once the server has taken it.
class Groups {
public:
    using Tx = store::Transaction<store::ConversationStore, store::PeerStore>;

    /// Dispatcher::join().
    using Join = std::function<void(store::Transaction<>, GroupView&)>;

    Groups(const Context& context, GroupSync& sync, Composer& composer, Outbox& outbox, Rooms& rooms,
           Join join);

    Result<Group> create(const QString& title, const QStringList& names);
    /// Starts a new group, which the user owns, with that one's title, members and timer.
    Result<Group> carryOn(const QString& id);
    Result<Group> find(const QString& id);
    /// Those that the user is in, or is invited to, without the rooms.
    Result<QList<Group>> list();

    // For admins.
    Result<Group> add(const QString& id, const QStringList& names);
    Result<Group> remove(const QString& id, const QString& name);
    Result<Group> rename(const QString& id, const QString& title);
    Result<Group> keepTimerToAdmins(const QString& id, bool keep);

    // For the owner.
    Result<Group> setAdmin(const QString& id, const QString& name, bool admin);
    /// Takes effect once the server has confirmed it. The user stays an admin.
    Result<Group> handOver(const QString& id, const QString& name);

    /// Answers an invitation.
    Result<Group> accept(const QString& id);
    /// Also declines an invitation. An owner hands the group to its Group::successor.
    Result<Group> leave(const QString& id);

private:
    using Draft = std::function<Result<e2ee::GroupChange>(Tx, const GroupView&)>;
    Result<Group> changeAsAdmin(const QString& id, const Draft& draft);
    Result<Group> change(const QString& id, const Draft& draft);
    void prepare(Tx tx, GroupView& group, const e2ee::GroupChange& change);

    const Context& m_context;
    GroupSync& m_sync;
    Composer& m_composer;
    Outbox& m_outbox;
    Rooms& m_rooms;
    Join m_join;
};

} // namespace sotto::core
