#pragma once

#include "client/core/model/team_log.h"
#include "client/core/timeline/group_view.h"
#include "client/e2ee/room_keys.h"

#include <QCache>

namespace sotto::core {

using protocol::RoomEntry;
using protocol::RoomId;

/// How far this device has come in a room's log.
struct RoomCursor {
    /// It has read up to this place: all entries while it `isReading`, and otherwise only the changes.
    qint64 place = 0;
    QByteArray mark;
    bool isReading = false;
    /// History lies below this place. Zero until the user has looked into the room.
    qint64 oldest = 0;
    bool wantsPage = false;
    /// It holds every entry from this place on, so one that is named and not here has been withheld.
    qint64 checkedFrom = 0;
    /// An entry is news from this place on, if it was stored after this time.
    qint64 newsFrom = 0;
    WallTime quietUntil{};
    RoomEntry::Named lastOwn;
    /// A member has used this key, whose change is not here. It may follow a removal.
    crypto::Digest missingKey;
    /// How many changes are stored, by which damage shows.
    qint64 changeCount = 0;
    /// As of the last look at the team's records, and at the user's own devices.
    qint64 teamSize = 0;
    qint64 droppedDevices = 0;
    WallTime askedAt{};

    QByteArray encode() const;
    static RoomCursor decode(ByteView record);
    /// For a profile that has none of the entries so far.
    void forgetHistory();
};

/// What a room calls itself.
struct RoomDescription {
    static constexpr qsizetype MaxTopicLength = 250;

    QString title;
    QString topic;
    QByteArray picture;
    /// What it was imported from, if anything.
    QString source;

    QJsonObject toJson() const;
    /// What is unfit is left empty.
    static RoomDescription fromJson(const QJsonObject& json);
    static bool isTopic(const QString& text);
};

/// All of one room but its rows. It is valid within one transaction.
struct Room {
    GroupView view;
    RoomCursor cursor;
    std::shared_ptr<e2ee::RoomLog> log;
    e2ee::RoomKeys keys;
    /// By the word of the admins who added them.
    QHash<protocol::AccountId, QString> names;
    /// See RoomLogs::authorOf().
    std::map<protocol::AccountId, store::Peer> authors;
    /// Up to where the user has cleared it.
    qint64 clearedLamport = 0;
    WallTime clearedAt{};

    bool hasCleared(const RoomEntry& entry) const {
        return entry.lamport <= clearedLamport && entry.storedAt <= clearedAt;
    }

    qint64 conversation() const { return view.conversation; }
    /// Empty if its key is missing.
    QJsonObject bodyOf(const RoomEntry& change);
    RoomDescription description();
};

/// Loads and stores rooms. It keeps their logs in memory, so that a message costs the same in any of them.
class RoomLogs {
public:
    using Tx =
        store::Transaction<store::ConversationStore, store::PeerStore, store::RoomStore, store::SettingStore>;

    RoomLogs(const Context& context, TeamCache& team) : m_context(context), m_teamCache(team) {}

    std::optional<Room> find(Tx tx, const RoomId& id);
    Room findOrAdd(Tx tx, const RoomId& id);
    /// Nothing unless the user is a colleague.
    std::optional<Room> keyRoom(Tx tx);
    static RoomCursor cursorOf(Tx tx, qint64 conversation);
    static void saveCursor(Tx tx, qint64 conversation, const RoomCursor& cursor);
    static void saveKeys(Tx tx, const Room& room);
    /// Comes before its log is added to, since the transaction may fail before save().
    void forget(const Room& room) { m_cached.remove(room.conversation()); }
    /// Stores its view and its cursor.
    void save(Tx tx, Room& room);
    /// Reads its log anew from the records.
    void reload(Tx tx, Room& room);
    const std::shared_ptr<const e2ee::TeamFacts>& team(Tx tx);

    static store::RoomRecord recordOf(Tx tx, qint64 conversation, const RoomEntry& entry);
    static RoomEntry entryOf(const crypto::Provider& crypto, const store::RoomRecord& record);
    RoomEntry entryOf(const store::RoomRecord& record) const { return entryOf(m_context.crypto, record); }
    static std::optional<protocol::RoomPage::Signer> signerOf(Tx tx, const Room& room,
                                                              const crypto::Digest& hash);

    /// As the user knows them, or else as the room does. `entry` is one of theirs.
    static QString nameIn(Tx tx, Room& room, const protocol::AccountId& account,
                          const RoomEntry* entry = nullptr);
    /// By the room's word alone.
    static QString claimedNameIn(Tx tx, Room& room, const protocol::AccountId& account,
                                 const RoomEntry* entry = nullptr);
    /// Adds them as a stranger if need be.
    store::Peer peerIn(Tx tx, Room& room, const protocol::AccountId& account,
                       const RoomEntry* entry = nullptr);
    /// The same, read once for all entries of one transaction.
    const store::Peer& authorOf(Tx tx, Room& room, const RoomEntry& entry);
    /// With all its members.
    Group describe(Tx tx, Room& room);

    // The settings that hold a room's cursor and its keys.
    static QString cursorSetting(qint64 conversation) { return u"room %1"_s.arg(conversation); }
    static QString keysSetting(qint64 conversation) { return u"room keys %1"_s.arg(conversation); }

private:
    struct Cached {
        e2ee::MessageId revision;
        std::shared_ptr<e2ee::RoomLog> log;
    };
    static constexpr qsizetype MostCached = 200;

    const Context& m_context;
    TeamCache& m_teamCache;
    QCache<qint64, Cached> m_cached{MostCached};
    std::shared_ptr<const e2ee::TeamFacts> m_team;
    QByteArray m_teamRevision;
};

/// Holds the secret of the team link by which this device joined.
inline constexpr QLatin1StringView InviteSecretSetting("invite secret");
/// Set once the user has joined the rooms that every colleague starts in.
inline constexpr QLatin1StringView DefaultRoomsSetting("default rooms");

} // namespace sotto::core
