#include "client/cli/commands.h"
#include "client/core/api/groups.h"

#include <QJsonArray>

namespace sotto::cli {
namespace {

using core::Group;
using core::Groups;

QString membershipName(core::Membership membership) {
    switch (membership) {
    case core::Membership::Invited: return u"invited"_s;
    case core::Membership::Member: return u"member"_s;
    default: return u"out"_s;
    }
}

void printGroup(Job& job, const Group& group) {
    QStringList members;
    QStringList admins;
    for (const core::Member& member : group.members) {
        members.append(member.name);
        if (member.admin)
            admins.append(member.name);
    }
    const QString state = membershipName(group.membership);
    job.print({{u"id"_s, group.id},
               {u"title"_s, group.title},
               {u"members"_s, QJsonArray::fromStringList(members)},
               {u"admins"_s, QJsonArray::fromStringList(admins)},
               {u"state"_s, state}},
              u"%1 %2\n    %3; members: %4; admins: %5"_s.arg(group.id, group.title, state,
                                                              members.join(", "_L1), admins.join(", "_L1)));
}

/// `change` gets the command's first argument.
void changeGroup(Job& job, const QStringList& newcomers,
                 const std::function<Result<Group>(Groups&, const QString&)>& change) {
    actAndTell(job, newcomers, [&job, change]() -> Result<QString> {
        const auto group = change(job.client().groups(), job.argument(0));
        if (!group)
            return group.error();
        printGroup(job, *group);
        return group->id;
    });
}

} // namespace

void runGroupCreate(Job& job) {
    const QStringList names = job.invocation().arguments.sliced(1);
    changeGroup(job, names,
                [names](Groups& groups, const QString& title) { return groups.create(title, names); });
}

void runGroupAdd(Job& job) {
    const QStringList names = job.invocation().arguments.sliced(1);
    changeGroup(job, names, [names](Groups& groups, const QString& id) { return groups.add(id, names); });
}

void runGroupRemove(Job& job) {
    changeGroup(job, {},
                [&job](Groups& groups, const QString& id) { return groups.remove(id, job.argument(1)); });
}

void runGroupRename(Job& job) {
    changeGroup(job, {},
                [&job](Groups& groups, const QString& id) { return groups.rename(id, job.argument(1)); });
}

void runGroupPromote(Job& job) {
    changeGroup(job, {}, [&job](Groups& groups, const QString& id) {
        return groups.setAdmin(id, job.argument(1), true);
    });
}

void runGroupDemote(Job& job) {
    changeGroup(job, {}, [&job](Groups& groups, const QString& id) {
        return groups.setAdmin(id, job.argument(1), false);
    });
}

void runGroupAccept(Job& job) {
    changeGroup(job, {}, &Groups::accept);
}

void runGroupLeave(Job& job) {
    changeGroup(job, {}, &Groups::leave);
}

void declineInvitation(Job& job) {
    changeGroup(job, {}, [](Groups& groups, const QString& id) {
        const auto group = groups.find(id);
        return group && group->membership == core::Membership::Member
                   ? Error{ErrorCode::NoRequest, group->title}
                   : groups.leave(id);
    });
}

void runGroupList(Job& job) {
    if (!job.openProfile())
        return;
    job.whenSettled([&job] {
        const auto groups = job.client().groups().list();
        if (!job.check(groups))
            return;
        for (const Group& group : *groups)
            printGroup(job, group);
        job.finish(ExitCode::Done);
    });
}

} // namespace sotto::cli
