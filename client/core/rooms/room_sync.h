#pragma once

#include "client/core/rooms/room_reader.h"
#include "client/core/rooms/room_writer.h"
#include "client/core/sync/team_sync.h"

#include <deque>
#include <set>

namespace sotto::core {

/// Keeps this device level with the logs of its rooms: reads what is new, puts back what the server has lost,
/// and appends the drafts. It has one request under way at a time, and the rooms take turns.
class RoomSync : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<store::ConversationStore, store::RoomStore, store::SettingStore>;

    struct Parts {
        Session& session;
        TeamSync& team;
        RoomLogs& logs;
        RoomDrafts& drafts;
        RoomReader& reader;
        RoomWriter& writer;
        RoomKeyExchange& keys;
        /// Dispatches the messages that have waited for that room's log.
        std::function<void(store::Transaction<>, const RoomId&)> unpark;
    };

    RoomSync(const Context& context, Parts parts, Changes& changes);

    /// The keys that waited in the mailbox are here.
    void noteMailboxRead();

    /// All that the rooms held when this connection began has been read.
    bool isCaughtUp() const { return m_caughtUp; }
    bool isIdle() const { return m_awaitingKeys.empty() && !m_busy && !m_mustList && m_queue.empty(); }
    /// Why its drafts cannot leave now.
    std::optional<Error> holdUp(const RoomId& room) const;
    /// Why one of them was last dropped. It is told once.
    std::optional<Error> takeRefusal(const RoomId& room);

    /// Reads the changes of all open rooms, and answers with their ids.
    void browse(Callback<QList<RoomId>> done);
    /// Fetches about `count` entries of history, and answers whether there is more.
    void fetchOlder(const RoomId& room, int count, Callback<bool> done);
    void wake(const RoomId& room);

Q_SIGNALS:
    void caughtUp();
    void idle();

private:
    /// Pages that wait for one commit, each with the place after which it was asked for.
    using Replies = QList<std::pair<qint64, QJsonObject>>;

    struct Lane {
        /// The server has entries beyond the cursor, or others than this device.
        bool isDue = false;
        bool isQueued = false;
        /// The listing of a login, or the hourly one, has named it.
        bool isRoutine = false;
        int keyWaits = 0;
        bool expectsKey = false;
        bool isKeyOverdue = false;
        /// It is read again from its start, for changes that are missing here.
        std::optional<qint64> rereadFrom;
        QByteArray rereadMark;
        bool hasReread = false;
        /// Members have been asked for what that did not bring.
        bool hasAsked = false;
        int rereads = 0;
        /// Changes that members lack.
        std::set<protocol::EntryId> demanded;
        /// They count as lost until the log has been read again, since the server may go back once more.
        std::vector<store::Tag> returned;
        bool hasReturnedAll = false;
        qint64 rewindBy = 1;
        int failures = 0;
        int waitsForKey = 0;
        /// Appends in a row that have brought no draft to its end.
        int setbacks = 0;
        e2ee::MessageId lastWritten;
        std::optional<RoomEntry::Kind> lastRefused;
        std::optional<Error> holdUp;
        RoomWriter::Duties duties;
        int olderCount = 0;
        std::vector<Callback<bool>> wantOlder;
    };

    void reset();
    void run();
    void announce();
    void request(QLatin1StringView op, const QJsonObject& fields, const Callback<QJsonObject>& answered);
    /// Drops the connection if that fails, so that all comes again.
    bool write(const std::function<void(store::Transaction<>)>& change);
    void takeEvent(const QString& event, const QJsonObject& fields);
    void wakeAll();
    void markDue(const RoomId& id);
    void hold(const RoomId& id, const Error& cause);

    // room_sync_listing.cpp
    void followTeam();
    void list(const QString& after);
    void takeListing(Tx tx, const QJsonArray& rooms);
    void finishListing(Tx tx);

    // room_sync_planning.cpp
    /// Starts a request for that room, if it needs one.
    void step(const RoomId& id);
    std::function<void()> plan(Tx tx, Room& room, Lane& lane);
    void upkeep(Tx tx, Room& room, Lane& lane);
    void chaseKeys(Tx tx, Room& room, Lane& lane);
    void lookForChanges(Tx tx, Room& room, Lane& lane);

    // room_sync_reading.cpp
    void readNewer(const RoomId& id, qint64 after, const QByteArray& mark, bool changesOnly,
                   Replies earlier = {});
    void takeReadError(const RoomId& id, const Error& cause);
    void expectBulk();
    void takeNewer(Tx tx, const RoomId& id, const QJsonObject& reply);
    void readOlder(const RoomId& id, qint64 before);

    // room_sync_writing.cpp
    void append(const RoomId& forRoom, const RoomSubmission& submission, qint64 known);
    void takeRefusal(const RoomId& forRoom, const RoomEntry& first, const Error& cause);
    void putBack(const RoomId& id, const RoomSubmission& submission);
    bool awaitKey(Tx tx, Room& room, Lane& lane);

    const Context& m_context;
    Parts m_parts;
    Changes& m_changes;
    std::map<RoomId, Lane> m_lanes;
    std::set<RoomId> m_awaitingKeys;
    std::deque<RoomId> m_queue;
    std::map<RoomId, Error> m_refusals;
    /// As of the last append, for the next write to save. A restore may lose a file and no envelope.
    std::optional<protocol::Mark> m_serversMark;
    RoomId m_keyRoom;
    /// As of its last change.
    std::shared_ptr<const e2ee::TeamFacts> m_team;
    QTimer m_next;
    QTimer m_poll;
    QTimer m_bulkEnd;

    /// Owns the timers of the lanes that are held up.
    std::unique_ptr<QObject> m_retries;

    bool m_hasReadMailbox = false;
    bool m_caughtUp = false;
    bool m_busy = false;
    bool m_mustList = true;
    /// The next listing is the first of a connection, or comes from the timer.
    bool m_isRoutine = true;
    /// Of the last listing.
    QSet<RoomId> m_listed;
    QList<RoomId> m_open;
    std::vector<Callback<QList<RoomId>>> m_browsers;
};

} // namespace sotto::core
