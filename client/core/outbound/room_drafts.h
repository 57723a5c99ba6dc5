#pragma once

#include "client/core/timeline/room_logs.h"

#include <QObject>

namespace sotto::core {

/// An entry that is to be written. It is sealed and signed only when it can leave, so under a key that nobody
/// has who is out by then.
struct RoomDraft {
    RoomEntry::Kind kind = RoomEntry::Kind::Post;
    e2ee::MessageId message;
    e2ee::MessageId target;
    std::vector<protocol::AccountId> people;
    /// Create: all of them. Configure: the value of the one in `mask`, or with none, of `lifetime`.
    std::uint8_t flags = 0;
    std::uint8_t mask = 0;
    std::chrono::seconds lifetime{};
    /// A post's is in its row. In Describe, only what changes. In Invite, the public keys.
    QByteArray body;
    /// A key is made even if the present one is fresh, and a room joined even if the user has left it.
    bool insists = false;

    QByteArray encode() const;
    static RoomDraft decode(ByteView record);
};

/// The outbox of the rooms.
class RoomDrafts : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<store::MessageStore, store::RoomStore>;

    explicit RoomDrafts(const Context& context) : m_context(context) {}

    /// Gives it a random `message` if it has none. It goes if `subject` does.
    void add(Tx tx, const GroupView& room, RoomDraft draft, const std::optional<store::Tag>& subject = {});
    /// The same, where no client runs yet.
    static void save(Tx tx, const Context& context, qint64 conversation, const RoomDraft& draft,
                     const std::optional<store::Tag>& subject);
    /// For a message that is no row.
    void signal(Tx tx, const GroupView& room, const e2ee::Message& message,
                const std::optional<store::Tag>& subject);

Q_SIGNALS:
    /// After the commit.
    void filled(const sotto::protocol::RoomId& room);

private:
    const Context& m_context;
};

} // namespace sotto::core
