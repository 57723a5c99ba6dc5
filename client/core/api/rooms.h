#pragma once

#include "client/core/api/types.h"
#include "client/store/transaction.h"

namespace sotto::core {

class RoomDrafts;
class RoomLogs;
class RoomReader;
class RoomSync;
struct Context;
struct Room;
struct RoomDraft;

/// The user's rooms. A change is checked at once and waits in the outbox; it shows once the server has taken
/// it, or is dropped with Changes::problem(). What a room shares with a group goes through Groups.
class Rooms {
public:
    using Tx = store::Transaction<store::ConversationStore, store::PeerStore>;

    enum class Setting : std::uint8_t { OnlyAdminsPost, Archived, Default, OnlyAdminsCallAll };
    struct Plan {
        QString title;
        QStringList names;
        bool isOpen = false;
        bool isDefault = false;
        /// What it is imported from.
        QString source;
    };

    Rooms(const Context& context, RoomLogs& logs, RoomDrafts& drafts, RoomReader& reader, RoomSync& sync,
          Changes& changes);

    Result<Group> create(const Plan& plan);
    /// Those that the user is in, or is invited to.
    Result<QList<Group>> list();
    /// The open ones that the user is not in, by title, without their members. Fails with Disconnected.
    void browse(const Callback<QList<Group>>& done);
    // For one that browse() has given.
    Result<> join(const QString& id);
    /// Makes its chat readable without joining it.
    Result<> visit(const QString& id);

    /// Fetches about `count` more entries of history, and answers whether there are more. Fails with
    /// Disconnected.
    void fetchOlder(const QString& id, int count, const Callback<bool>& done);
    /// Why a change of the user's was last dropped. It is told once.
    std::optional<Error> takeRefusal(const QString& id);
    Result<QByteArray> picture(const QString& id);

    // For admins.
    Result<> setTopic(const QString& id, const QString& topic);
    /// A PNG or JPEG as for an avatar, or nothing.
    Result<> setPicture(const QString& id, const QByteArray& image);
    Result<> set(const QString& id, Setting setting, bool on);

private:
    friend class Editing;
    friend class Groups;
    friend class SlackImport;

    using Plans = std::function<Result<std::vector<RoomDraft>>(Tx, Room&)>;
    enum class Rank : std::uint8_t { Out, Member, Admin, Owner };

    Result<Room> named(Tx tx, const QString& id);
    Result<Group> find(const QString& id);
    Result<Group> change(const QString& id, const Plans& plans);
    Result<> change(const QString& id, const RoomDraft& draft);
    Result<> describe(const QString& id, QLatin1StringView field, const QString& value);
    Result<Group> add(const QString& id, const QStringList& names);
    Result<std::vector<RoomDraft>> additionsOf(Tx tx, Room& room, const QStringList& names);
    Result<Group> rename(const QString& id, const QString& title);
    Result<Group> setRank(const QString& id, const QString& name, Rank rank);
    Result<Group> leave(const QString& id);
    Result<> setLifetime(const QString& id, std::chrono::seconds lifetime);

    const Context& m_context;
    RoomLogs& m_logs;
    RoomDrafts& m_drafts;
    RoomReader& m_reader;
    RoomSync& m_sync;
    Changes& m_changes;
};

} // namespace sotto::core
