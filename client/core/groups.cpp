#include "client/core/groups.h"

#include "client/core/groups/group_sync.h"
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
Result<> gather(const Context& context, const GroupView& group, const QStringList& names,
                std::vector<GroupPerson>& people) {
    for (const QString& name : names) {
        const auto peer = peerNamed(context, name);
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
std::vector<GroupPerson> predecessorsOf(const Context& context, const GroupView& group,
                                        const std::vector<GroupPerson>& people) {
    std::vector<GroupPerson> predecessors;
    for (const GroupView::Seat& seat : group.seats) {
        if (std::ranges::count(people, nameOf(context, seat.person), &GroupPerson::name) > 0)
            predecessors.push_back(seat.person);
    }
    return predecessors;
}

/// The longest-standing member of that name among those who are listed, or else among the others.
Result<GroupView::Seat> seatNamed(const Context& context, const GroupView& group, const QString& name) {
    const QString wanted = name.trimmed().toLower();
    Result<GroupView::Seat> found = Error{ErrorCode::NotAMember, wanted};
    for (const GroupView::Seat& seat : group.seats) {
        const store::Peer peer = store::soundValue(context.profile.peers().find(seat.person.account));
        if (peer.name == wanted && isReachable(peer))
            return seat;
        if (peer.name == wanted)
            found = seat;
    }
    return found;
}

} // namespace

Groups::Groups(const Context& context, GroupSync& sync, Outbox& outbox)
    : m_context(context), m_sync(sync), m_outbox(outbox) {}

Result<Group> Groups::create(const QString& title, const QStringList& names) {
    auto creation = titled(GroupChange::Kind::Create, title);
    if (!creation)
        return creation.error();
    creation->people = {{m_context.account.address.account, m_context.account.name}};
    return m_context.profile.write([&]() -> Result<Group> {
        if (const auto gathered = gather(m_context, {}, names, creation->people); !gathered)
            return gathered.error();
        const auto group = m_sync.commit(std::nullopt, *creation);
        return group ? Result<Group>(group->describe(m_context)) : group.error();
    });
}

Result<Group> Groups::find(const QString& id) {
    return m_context.profile.read([&]() -> Result<Group> {
        const auto group = GroupView::named(m_context, id);
        return group ? Result<Group>(group->describe(m_context)) : group.error();
    });
}

Result<QList<Group>> Groups::list() {
    return m_context.profile.read([this]() -> Result<QList<Group>> {
        QList<Group> groups;
        for (const store::Conversation& conversation : m_context.profile.conversations().all()) {
            if (const auto group = GroupView::named(m_context, conversation.name); group && group->isOpen())
                groups.append(group->describe(m_context));
        }
        return groups;
    });
}

Result<Group> Groups::change(const QString& id, const Draft& draft) {
    return m_context.profile.write([&]() -> Result<Group> {
        auto group = GroupView::named(m_context, id);
        if (!group)
            return group.error();
        if (!group->isOpen())
            return ErrorCode::NotInGroup;
        const auto drafted = draft(*group);
        if (!drafted)
            return drafted.error();
        std::vector<GroupChange> steps;
        if (drafted->kind == GroupChange::Kind::Add) {
            for (const GroupPerson& predecessor : predecessorsOf(m_context, *group, drafted->people))
                steps.push_back({GroupChange::Kind::Remove, {predecessor}});
        }
        steps.push_back(*drafted);
        for (const GroupChange& step : steps) {
            if (group = m_sync.commit(*group, step); !group)
                return group.error();
        }
        return group->describe(m_context);
    });
}

Result<Group> Groups::changeAsAdmin(const QString& id, const Draft& draft) {
    return change(id, [&](const GroupView& group) -> Result<GroupChange> {
        if (group.membership == Membership::Invited)
            return Error{ErrorCode::GroupInvitationOpen, group.id.toHex()};
        if (group.isCatchingUp(m_context))
            return ErrorCode::CatchingUp;
        const GroupView::Seat* own = group.seatOf(m_context.account.address.account);
        return own != nullptr && own->admin ? draft(group) : ErrorCode::NotAnAdmin;
    });
}

Result<Group> Groups::add(const QString& id, const QStringList& names) {
    return changeAsAdmin(id, [&](const GroupView& group) -> Result<GroupChange> {
        GroupChange addition{GroupChange::Kind::Add};
        const auto gathered =
            names.isEmpty() ? ErrorCode::NameEmpty : gather(m_context, group, names, addition.people);
        return gathered ? Result<GroupChange>(addition) : gathered.error();
    });
}

Result<Group> Groups::remove(const QString& id, const QString& name) {
    return changeAsAdmin(id, [&](const GroupView& group) -> Result<GroupChange> {
        const auto seat = seatNamed(m_context, group, name);
        if (!seat)
            return seat.error();
        const bool isSelf = seat->person.account == m_context.account.address.account;
        return GroupChange{isSelf ? GroupChange::Kind::Leave : GroupChange::Kind::Remove, {seat->person}};
    });
}

Result<Group> Groups::rename(const QString& id, const QString& title) {
    return changeAsAdmin(id, [&](const GroupView&) { return titled(GroupChange::Kind::Rename, title); });
}

Result<Group> Groups::setAdmin(const QString& id, const QString& name, bool admin) {
    return changeAsAdmin(id, [&](const GroupView& group) -> Result<GroupChange> {
        const auto seat = seatNamed(m_context, group, name);
        if (!seat)
            return seat.error();
        return GroupChange{admin ? GroupChange::Kind::Promote : GroupChange::Kind::Demote, {seat->person}};
    });
}

Result<Group> Groups::accept(const QString& id) {
    return m_context.profile.write([&]() -> Result<Group> {
        auto group = GroupView::named(m_context, id);
        if (!group)
            return group.error();
        if (!group->isOpen())
            return ErrorCode::NotInGroup;
        m_sync.join(*group);
        m_outbox.send(m_context.self(), e2ee::GroupJoinBody{group->id});
        return group->describe(m_context);
    });
}

Result<Group> Groups::leave(const QString& id) {
    return change(id, [this](const GroupView&) -> Result<GroupChange> {
        return GroupChange{GroupChange::Kind::Leave,
                           {{m_context.account.address.account, m_context.account.name}}};
    });
}

} // namespace sotto::core
