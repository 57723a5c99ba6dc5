#pragma once

#include "client/core/context.h"
#include "client/core/types.h"
#include "client/e2ee/group_log.h"
#include "client/e2ee/message.h"

namespace sotto::core {

/// What a group's changes come to, kept so that a message need not replay them. Its functions run inside a
/// transaction.
struct GroupView {
    struct Seat {
        e2ee::GroupPerson person;
        bool admin = false;
    };

    e2ee::GroupId id;
    qint64 conversation = 0;
    /// Nothing while the user has never been in it, as far as this device knows.
    std::optional<Membership> membership;
    QString title;
    std::vector<e2ee::ChangeId> heads;
    std::vector<Seat> seats;

    static std::optional<GroupView> find(const Context& context, const e2ee::GroupId& id);
    /// By its id as typed. Fails with UnknownGroup.
    static Result<GroupView> named(const Context& context, const QString& id);
    void save(const Context& context) const;

    const Seat* seatOf(const protocol::AccountId& account) const;
    bool isOpen() const { return membership == Membership::Member || membership == Membership::Invited; }
    store::Holder holder() const { return -conversation; }
    /// These seats may be out of date, so nothing may go to them yet.
    bool isCatchingUp(const Context& context) const;
    /// How a message names this state.
    e2ee::GroupRef reference() const;
    e2ee::GroupLog loadLog(const Context& context) const;
    /// Drops the seats of those who joined after the state that `earlier` names.
    void narrowTo(const Context& context, const std::vector<e2ee::ChangeId>& earlier);
    /// Whether a change of the group has ever named that account.
    bool hasNamed(const Context& context, const protocol::AccountId& account) const;
    Group describe(const Context& context) const;
};

/// The server's name for someone, or until it has been asked, the one that a group's admin gave.
QString nameOf(const Context& context, const e2ee::GroupPerson& person);

Namesake namesakeOf(const Context& context, const store::Peer& peer);
/// The server has not removed that account, and the user has trusted no other under its name.
bool isReachable(const store::Peer& peer);

/// For an account whose claimed name the server has not borne out. No user name has a space.
QString placeholderName(const protocol::AccountId& account);

/// How a change is kept, in the group's log and in its row.
QByteArray encodeChange(const e2ee::GroupChange& change);
e2ee::GroupChange decodeChange(const Context& context, ByteView stored);

} // namespace sotto::core
