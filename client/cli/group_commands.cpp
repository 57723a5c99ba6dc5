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

/// `change` gets the command's first argument.
void changeGroup(Job& job, const QStringList& newcomers,
                 const std::function<Result<Group>(Groups&, const QString&)>& change) {
    const bool isRoom = core::isRoomId(job.argument(0));
    const Action action = [&job, change, isRoom]() -> Result<QString> {
        const auto group = change(job.client().groups(), job.argument(0));
        if (group && !isRoom)
            printGroup(job, *group);
        return group ? Result<QString>(group->id) : group.error();
    };
    if (isRoom)
        changeRoom(job, newcomers, action);
    else
        actAndTell(job, newcomers, action);
}

} // namespace

void printGroup(Job& job, const Group& group) {
    QStringList members;
    QStringList admins;
    for (const core::Member& member : group.members) {
        members.append(member.name);
        if (member.admin)
            admins.append(member.name);
    }
    QStringList gone;
    for (const core::Member& member : group.gone)
        gone.append(member.name);
    const QString state = membershipName(group.membership);
    QString line = u"%1 %2\n    %3; members: %4; admins: %5; owner: %6"_s.arg(
        group.id, group.title, state, members.join(", "_L1), admins.join(", "_L1),
        group.owner.isEmpty() ? u"none"_s : group.owner);
    if (!gone.isEmpty())
        line += "; removed from the server: "_L1 + gone.join(", "_L1);
    QJsonObject json{{u"id"_s, group.id},
                     {u"title"_s, group.title},
                     {u"members"_s, QJsonArray::fromStringList(members)},
                     {u"admins"_s, QJsonArray::fromStringList(admins)},
                     {u"owner"_s, group.owner},
                     {u"gone"_s, QJsonArray::fromStringList(gone)},
                     {u"timer_set_by"_s, group.timerForAdmins ? "admins"_L1 : "all"_L1},
                     {u"state"_s, state}};
    if (const auto& room = group.room) {
        json["open"_L1] = room->isOpen;
        json["topic"_L1] = room->topic;
        json["member_count"_L1] = room->memberCount;
        json["announcements"_L1] = room->onlyAdminsPost;
        json["archived"_L1] = room->isArchived;
        json["default"_L1] = room->isDefault;
        json["all_for_admins"_L1] = room->onlyAdminsCallAll;
        if (group.members.isEmpty())
            line = u"%1 %2\n    members: %3"_s.arg(group.id, group.title, QString::number(room->memberCount));
        line += (room->isOpen ? "; open"_L1 : "; private"_L1) +
                QString(room->isArchived ? "; archived"_L1 : ""_L1);
        if (!room->topic.isEmpty())
            line += "; topic: "_L1 + room->topic;
    }
    job.print(json, line);
}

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

void runGroupOwner(Job& job) {
    const QString id = job.argument(0);
    const QString name = job.argument(1);
    actAndTell(
        job, {},
        [&job, id, name]() -> Result<QString> {
            const auto group = job.client().groups().handOver(id, name);
            return group ? Result<QString>(group->id) : group.error();
        },
        [&job, id, name]() -> Result<> {
            const auto group = job.client().groups().find(id);
            if (!group || group->owner.compare(name.trimmed(), Qt::CaseInsensitive) != 0)
                return group ? Error{ErrorCode::HandoverLost, {}} : group.error();
            printGroup(job, *group);
            return {};
        });
}

void runGroupTimer(Job& job) {
    const QString who = job.argument(1);
    if (who != "admins"_L1 && who != "all"_L1) {
        job.finish(ExitCode::Usage,
                   u"The timer is set by either admins or all. Give one of these two words."_s);
        return;
    }
    changeGroup(job, {}, [who](Groups& groups, const QString& id) {
        return groups.keepTimerToAdmins(id, who == "admins"_L1);
    });
}

void runGroupContinue(Job& job) {
    changeGroup(job, {}, &Groups::carryOn);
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
