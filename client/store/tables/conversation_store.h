#pragma once

#include "client/store/tables/table.h"
#include "common/base/clock.h"

namespace sotto::store {

struct Conversation {
    qint64 id = 0;
    /// The other person's name, which outlasts a change of their key, or a group's id.
    QString name;
    QString draft;
    /// The lifetime of new messages, and the lamport of the row that set it.
    std::chrono::seconds timer{};
    qint64 timerSetAt = 0;
    bool mentionsOnly = false;
    bool pinned = false;
    bool archived = false;
    WallTime mutedUntil{};
    bool markedUnread = false;
    /// Of a thread, which has a row here for this and its draft, and no messages.
    bool following = false;
    /// Orders the user's choices of these among their devices.
    qint64 optionsRevision = 0;
    /// Up to where the user has cleared it; for a room, by the server's clock as well.
    qint64 clearedLamport = 0;
    WallTime clearedAt{};

    /// The highest of its messages.
    qint64 lamport = 0;
    /// The row of the message that last showed in it.
    qint64 activity = 0;

    /// All but the id, the lamport and the activity.
    QByteArray encode() const;
    static std::optional<Conversation> decode(ByteView record);
};

class ConversationStore : public Table {
public:
    using Table::Table;

    Conversation get(qint64 id);
    std::optional<Conversation> find(const QString& name);
    Conversation findOrAdd(const QString& name);
    /// Adds it under the id that it had.
    void restore(const Conversation& conversation);
    /// Most recently active first.
    std::vector<Conversation> all();

    /// The highest lamport so far.
    qint64 lamportOf(qint64 id);
    void advance(qint64 id, qint64 lamport, qint64 activity);
    /// Takes it off the list until something shows in it.
    void retire(qint64 id);
    /// Saves what encode() holds.
    void update(const Conversation& conversation);
    /// Also stores its tag, for a new profile key.
    void rewrite(const Conversation& conversation);

private:
    Tag tagOf(const QString& name) const;
    QByteArray seal(const Conversation& conversation);
    Conversation read(const sql::Rows& rows);
};

} // namespace sotto::store
