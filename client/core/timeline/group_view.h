#pragma once

#include "client/core/model/context.h"
#include "client/core/model/types.h"
#include "client/e2ee/group_change.h"
#include "common/protocol/room_entry.h"

namespace sotto::e2ee {
class GroupLog;
} // namespace sotto::e2ee

namespace sotto::core {

/// What a group's changes come to, kept so that a message need not replay them.
struct GroupView {
    using Tx = store::Transaction<store::ConversationStore, store::GroupStore, store::OutdatedStore,
                                  store::PeerStore>;

    struct Seat {
        e2ee::GroupPerson person;
        bool admin = false;
        e2ee::Stamp since = 0;
    };

    e2ee::GroupId id;
    qint64 conversation = 0;
    /// Nothing while the user has never been in it, as far as this device knows.
    std::optional<Membership> membership;
    QString title;
    std::vector<e2ee::ChangeId> heads;
    std::vector<Seat> seats;
    protocol::AccountId owner;
    e2ee::Epoch epoch;
    /// No member joined after it.
    e2ee::Stamp stamp = 0;
    bool timerForAdmins = false;
    bool needsUpdate = false;
    /// The owner of that checkpoint has said that a later one leaves the user out. Until one comes, the user
    /// has no seat.
    std::optional<e2ee::Epoch> closedAt;
    /// Differs whenever the stored changes do.
    e2ee::MessageId revision;

    /// A room's `seats` are only the first few, the admins and the user. RoomLogs has the rest.
    struct Room {
        QString topic;
        std::uint8_t flags = 0;
        int memberCount = 0;
        /// Differs whenever its picture does.
        qint64 pictureRevision = 0;
        bool hasOlder = false;
        bool awaitsKey = false;
    };
    std::optional<Room> room;

    static std::optional<GroupView> find(Tx tx, const e2ee::GroupId& id);
    /// By its id as typed. Fails with UnknownGroup.
    static Result<GroupView> named(Tx tx, const QString& id);
    void save(Tx tx) const;

    const Seat* seatOf(const protocol::AccountId& account) const;
    std::vector<e2ee::GroupPerson> people() const;
    bool isAdmin(const protocol::AccountId& account) const;
    bool isRoomWith(protocol::RoomFlag flag) const { return room && (room->flags & flag) != 0; }
    bool isOpen() const { return membership == Membership::Member || membership == Membership::Invited; }
    store::Holder holder() const { return -conversation; }
    /// These seats may be out of date, so nothing may go to them yet.
    bool isCatchingUp(Tx tx) const;
    /// The team has put its owner out, and the user is still in it.
    bool hasLostOwner(Tx tx) const;
    /// How a message names this state.
    e2ee::GroupRef reference() const;
    /// Takes all that a log's state decides.
    void follow(e2ee::GroupLog& log, const protocol::AccountId& user);
    /// Drops the seats of those who joined after `earlier`.
    void narrowTo(e2ee::Stamp earlier);
    /// The longest-standing admin who can be reached, or else member, apart from the owner.
    std::optional<e2ee::GroupPerson> successor(Tx tx) const;
    Group describe(Tx tx, const Context& context) const;
};

/// The server's name for someone, or until it has been asked, the one that a group's admin gave.
QString nameOf(store::Transaction<store::PeerStore> tx, const e2ee::GroupPerson& person);

Namesake namesakeOf(store::Transaction<store::PeerStore> tx, const store::Peer& peer);
/// The server has not removed that account, and the user has trusted no other under its name.
bool isReachable(const store::Peer& peer);

/// For an account whose claimed name the server has not borne out. No user name has a space.
QString placeholderName(const protocol::AccountId& account);

/// How a change is kept, in the group's log and in its row.
QByteArray encodeChange(const e2ee::GroupChange& change);
e2ee::GroupChange decodeChange(const Context& context, ByteView stored);

} // namespace sotto::core
