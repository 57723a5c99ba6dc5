#include "client/core/api/groups.h"

#include "client/core/api/rooms.h"
#include "client/core/chat/composer.h"
#include "client/core/chat/group_sync.h"
#include "client/e2ee/labels.h"
#include "client/e2ee/limits.h"
#include "client/text/names.h"

namespace sotto::core {
namespace {

using e2ee::GroupChange;
using e2ee::GroupPerson;

Result<GroupChange> titled(GroupChange::Kind kind, const QString& title) {
    if (text::isBlank(title) || !e2ee::isLabel(title.trimmed()))
        return ErrorCode::BadTitle;
    return GroupChange{kind, {}, title.trimmed()};
}

/// Adds to `people` those of `names` who are not there yet, and can join `group`.
Result<> gather(store::Transaction<> tx, const Context& context, const GroupView& group,
                const QStringList& names, std::vector<GroupPerson>& people) {
    for (const QString& name : names) {
        const auto peer = peerNamed(tx, context, name);
        if (!peer)
            return peer.error();
        if (peer->standing == store::Standing::Candidate)
            return Error{ErrorCode::KeyChanged, peer->name};
        if (group.seatOf(peer->account) != nullptr)
            return Error{ErrorCode::AlreadyAMember, peer->name};
        if (std::ranges::count(people, peer->account, &GroupPerson::account) == 0)
            people.push_back({peer->account, peer->name});
    }
    return std::ssize(group.seats) + std::ssize(people) > e2ee::MaxGroupMembers ? ErrorCode::GroupFull
                                                                                : Result<>();
}

/// The seats of the accounts that had these people's names before them.
std::vector<GroupPerson> predecessorsOf(store::Transaction<> tx, const GroupView& group,
                                        const std::vector<GroupPerson>& people) {
    std::vector<GroupPerson> predecessors;
    for (const GroupView::Seat& seat : group.seats) {
        if (std::ranges::count(people, nameOf(tx, seat.person), &GroupPerson::name) > 0)
            predecessors.push_back(seat.person);
    }
    return predecessors;
}

/// The longest-standing member of that name among those who are listed, or else among the others.
Result<GroupView::Seat> seatNamed(store::Transaction<store::PeerStore> tx, const GroupView& group,
                                  const QString& name) {
    const QString wanted = name.trimmed().toLower();
    Result<GroupView::Seat> found = Error{ErrorCode::NotAMember, wanted};
    for (const GroupView::Seat& seat : group.seats) {
        const store::Peer peer = store::soundValue(tx.peers().find(seat.person.account));
        if (peer.name == wanted && isReachable(peer))
            return seat;
        if (peer.name == wanted)
            found = seat;
    }
    return found;
}

/// A change of one member that only the owner may make, and not of themselves.
Result<GroupChange> asOwner(store::Transaction<> tx, const Context& context, const GroupView& group,
                            GroupChange::Kind kind, const QString& name) {
    const auto seat = seatNamed(tx, group, name);
    if (!seat)
        return seat.error();
    if (seat->person.account == group.owner)
        return Error{ErrorCode::IsTheOwner, nameOf(tx, seat->person)};
    if (group.owner != context.account.address.account)
        return ErrorCode::NotTheOwner;
    return GroupChange{kind, {seat->person}};
}

Result<GroupView> openGroup(Groups::Tx tx, const QString& id) {
    auto group = GroupView::named(tx, id);
    return !group || group->isOpen() ? group : ErrorCode::NotInGroup;
}

} // namespace

Groups::Groups(const Context& context, GroupSync& sync, Composer& composer, Outbox& outbox, Rooms& rooms,
               Join join)
    : m_context(context), m_sync(sync), m_composer(composer), m_outbox(outbox), m_rooms(rooms),
      m_join(std::move(join)) {}

Result<Group> Groups::create(const QString& title, const QStringList& names) {
    auto creation = titled(GroupChange::Kind::Create, title);
    if (!creation)
        return creation.error();
    creation->people = {{m_context.account.address.account, m_context.account.name}};
    return m_context.profile.write([&](Tx tx) -> Result<Group> {
        if (const auto gathered = gather(tx, m_context, {}, names, creation->people); !gathered)
            return gathered.error();
        GroupView group;
        m_sync.commit(tx, group, *creation);
        return group.describe(tx, m_context);
    });
}

Result<Group> Groups::carryOn(const QString& id) {
    return m_context.profile.write([&](Tx tx) -> Result<Group> {
        const auto earlier = m_composer.presentAudience(tx, id);
        if (!earlier || !earlier->group || earlier->isRoom())
            return earlier ? Error{ErrorCode::UnknownGroup, id} : earlier.error();
        auto creation = titled(GroupChange::Kind::Create, earlier->group->title);
        if (!creation)
            return creation.error();
        creation->people = {{m_context.account.address.account, m_context.account.name}};
        const std::vector<store::Peer> readers = earlier->readers(tx, m_context);
        for (const GroupView::Seat& seat : earlier->group->seats) {
            const auto peer = std::ranges::find(readers, seat.person.account, &store::Peer::account);
            if (peer != readers.end() && !peer->gone && peer->standing != store::Standing::Self)
                creation->people.push_back(seat.person);
        }
        GroupView group;
        m_sync.commit(tx, group, *creation);
        const Audience audience = Audience::of(tx, group);
        if (const std::chrono::seconds timer = earlier->conversation.timer; timer > 0s)
            m_composer.post(tx, audience, {m_composer.compose(tx, audience, e2ee::TimerBody{timer})});
        return group.describe(tx, m_context);
    });
}

Result<Group> Groups::find(const QString& id) {
    if (isRoomId(id))
        return m_rooms.find(id);
    return m_context.profile.read([&](Tx tx) -> Result<Group> {
        const auto group = GroupView::named(tx, id);
        return group ? Result<Group>(group->describe(tx, m_context)) : group.error();
    });
}

Result<QList<Group>> Groups::list() {
    return m_context.profile.read([this](Tx tx) -> Result<QList<Group>> {
        QList<Group> groups;
        for (const store::Conversation& conversation : tx.conversations().all()) {
            if (const auto group = GroupView::named(tx, conversation.name);
                group && group->isOpen() && !group->room)
                groups.append(group->describe(tx, m_context));
        }
        return groups;
    });
}

Result<Group> Groups::change(const QString& id, const Draft& draft) {
    return m_context.profile.write([&](Tx tx) -> Result<Group> {
        auto group = openGroup(tx, id);
        if (!group)
            return group.error();
        const auto drafted = draft(tx, *group);
        if (!drafted)
            return drafted.error();
        prepare(tx, *group, *drafted);
        m_sync.commit(tx, *group, *drafted);
        return group->describe(tx, m_context);
    });
}

/// Commits what must come before `change`.
void Groups::prepare(Tx tx, GroupView& group, const GroupChange& change) {
    const bool isOwner = group.owner == m_context.account.address.account;
    if (const auto next =
            isOwner && change.kind == GroupChange::Kind::Leave ? group.successor(tx) : std::nullopt)
        m_sync.commit(tx, group, {GroupChange::Kind::HandOver, {*next}});
    if (change.kind != GroupChange::Kind::Add)
        return;
    for (const GroupPerson& predecessor : predecessorsOf(tx, group, change.people)) {
        if (predecessor.account != group.owner && (isOwner || !group.isAdmin(predecessor.account)))
            m_sync.commit(tx, group, {GroupChange::Kind::Remove, {predecessor}});
    }
    m_sync.actAsOwner(tx, group, true);
}

Result<Group> Groups::changeAsAdmin(const QString& id, const Draft& draft) {
    return change(id, [&](Tx tx, const GroupView& group) -> Result<GroupChange> {
        if (group.membership == Membership::Invited)
            return Error{ErrorCode::GroupInvitationOpen, group.id.toHex()};
        if (group.isCatchingUp(tx))
            return ErrorCode::CatchingUp;
        if (group.needsUpdate)
            return ErrorCode::UpdateNeeded;
        return group.isAdmin(m_context.account.address.account) ? draft(tx, group) : ErrorCode::NotAnAdmin;
    });
}

Result<Group> Groups::add(const QString& id, const QStringList& names) {
    if (isRoomId(id))
        return m_rooms.add(id, names);
    return changeAsAdmin(id, [&](Tx tx, const GroupView& group) -> Result<GroupChange> {
        GroupChange addition{GroupChange::Kind::Add};
        const auto gathered =
            names.isEmpty() ? ErrorCode::NameEmpty : gather(tx, m_context, group, names, addition.people);
        return gathered ? Result<GroupChange>(addition) : gathered.error();
    });
}

Result<Group> Groups::remove(const QString& id, const QString& name) {
    if (isRoomId(id))
        return m_rooms.setRank(id, name, Rooms::Rank::Out);
    return changeAsAdmin(id, [&](Tx tx, const GroupView& group) -> Result<GroupChange> {
        const auto seat = seatNamed(tx, group, name);
        if (!seat)
            return seat.error();
        if (seat->person.account == m_context.account.address.account)
            return GroupChange{GroupChange::Kind::Leave, {seat->person}};
        if (seat->admin)
            return asOwner(tx, m_context, group, GroupChange::Kind::Remove, name);
        return GroupChange{GroupChange::Kind::Remove, {seat->person}};
    });
}

Result<Group> Groups::rename(const QString& id, const QString& title) {
    if (isRoomId(id))
        return m_rooms.rename(id, title);
    return changeAsAdmin(id, [&](store::Transaction<> /*tx*/, const GroupView&) {
        return titled(GroupChange::Kind::Rename, title);
    });
}

Result<Group> Groups::keepTimerToAdmins(const QString& id, bool keep) {
    if (isRoomId(id))
        return keep ? m_rooms.find(id) : ErrorCode::TimerForAdmins;
    return changeAsAdmin(id, [keep](Tx /*tx*/, const GroupView&) -> Result<GroupChange> {
        return GroupChange{keep ? GroupChange::Kind::RestrictTimer : GroupChange::Kind::ShareTimer};
    });
}

Result<Group> Groups::setAdmin(const QString& id, const QString& name, bool admin) {
    if (isRoomId(id))
        return m_rooms.setRank(id, name, admin ? Rooms::Rank::Admin : Rooms::Rank::Member);
    return changeAsAdmin(id, [&](Tx tx, const GroupView& group) {
        return asOwner(tx, m_context, group, admin ? GroupChange::Kind::Promote : GroupChange::Kind::Demote,
                       name);
    });
}

Result<Group> Groups::handOver(const QString& id, const QString& name) {
    if (isRoomId(id))
        return m_rooms.setRank(id, name, Rooms::Rank::Owner);
    return changeAsAdmin(id, [&](Tx tx, const GroupView& group) -> Result<GroupChange> {
        auto handover = asOwner(tx, m_context, group, GroupChange::Kind::HandOver, name);
        const auto heir = handover ? tx.peers().find(handover->people.front().account) : std::nullopt;
        if (heir && !isReachable(*heir))
            return Error{ErrorCode::UnknownUser, heir->name};
        if (heir && awaitsTrust(*heir))
            return Error{ErrorCode::KeyChanged, heir->name};
        return handover;
    });
}

Result<Group> Groups::accept(const QString& id) {
    return m_context.profile.write([&](Tx tx) -> Result<Group> {
        auto group = openGroup(tx, id);
        if (!group)
            return group.error();
        m_outbox.send(tx, m_context.self(tx), e2ee::GroupJoinBody{group->id});
        m_join(tx, *group);
        return store::soundValue(GroupView::find(tx, group->id)).describe(tx, m_context);
    });
}

Result<Group> Groups::leave(const QString& id) {
    if (isRoomId(id))
        return m_rooms.leave(id);
    return change(id, [this](Tx /*tx*/, const GroupView&) -> Result<GroupChange> {
        return GroupChange{GroupChange::Kind::Leave,
                           {{m_context.account.address.account, m_context.account.name}}};
    });
}

} // namespace sotto::core
