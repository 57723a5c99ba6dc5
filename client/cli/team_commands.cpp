#include "client/cli/commands.h"
#include "client/core/api/contacts.h"
#include "client/core/api/durations.h"
#include "client/core/api/team.h"

namespace sotto::cli {
namespace {

using TeamAct = std::function<void(core::Team&, const core::Callback<>&)>;

void printRole(Job& job, const core::Contact& contact, const QString& nominee = {}) {
    const QLatin1StringView role = core::nameOfRole(contact.role);
    QJsonObject object{
        {u"name"_s, contact.name}, {u"role"_s, role}, {u"display_name"_s, contact.displayName}};
    if (!nominee.isEmpty())
        object["nominee"_L1] = nominee;
    job.print(object,
              contact.name + ": "_L1 + role + (nominee.isEmpty() ? QString() : ", nominates "_L1 + nominee));
}

void actOnTeam(Job& job, const TeamAct& act, const Job::Step& then) {
    job.ask<std::monostate>([&job, act](const core::Callback<>& done) { act(job.client().team(), done); },
                            [&job, then](const Result<>& acted) {
                                if (!job.check(acted))
                                    return;
                                then();
                                job.finishWhenSettled();
                            });
}

/// On the person whom the command's first argument names.
void actOnPerson(Job& job, const TeamAct& act) {
    if (!job.openProfile())
        return;
    const auto go = [&job, act] {
        actOnTeam(job, act, [&job] {
            if (const auto contact = job.client().contacts().find(job.argument(0)))
                printRole(job, *contact);
        });
    };
    // What the server says of a colleague must not keep the team from removing them.
    job.whenCaughtUp([&job, go] {
        if (const auto known = job.client().contacts().find(job.argument(0));
            known && protocol::isColleague(known->role))
            go();
        else
            afterLookUp(job, job.argument(0), go);
    });
}

void withTeam(Job& job, const std::function<void(const core::TeamInfo&)>& print) {
    if (!job.openProfile())
        return;
    job.whenCaughtUp([&job, print] {
        const auto team = job.client().team().info();
        if (!job.check(team))
            return;
        if (team->title.isEmpty() && team->role == protocol::TeamRole::None) {
            job.fail({ErrorCode::NoTeam, {}});
        } else if (!team->title.isEmpty() && !team->isAdopted) {
            job.fail({ErrorCode::TeamNotAdopted, team->owner});
        } else {
            print(*team);
            job.finishWhenSettled();
        }
    });
}

void printLink(Job& job, const Result<QString>& link) {
    if (!job.check(link))
        return;
    job.print({{u"link"_s, *link}}, *link);
    job.finishWhenSettled();
}

} // namespace

void runTeamCreate(Job& job) {
    if (!job.openProfile())
        return;
    const QString title = job.argument(0).trimmed();
    actOnTeam(
        job, [title](core::Team& team, const core::Callback<>& done) { team.found(title, done); },
        [&job, title] { job.print({{u"title"_s, title}}, title); });
}

void runTeamInvite(Job& job) {
    const QString& expires = job.invocation().expires;
    const auto lifetime = expires.isNull() ? core::Team::UsualInviteLifetime : core::parseDuration(expires);
    if (!lifetime || *lifetime == 0s) {
        job.finish(ExitCode::Usage, u"--expires takes a number and s, m, h or d, such as 7d."_s);
        return;
    }
    if (!job.openProfile())
        return;
    job.ask<QString>(
        [&job, lifetime = *lifetime](const core::Callback<QString>& done) {
            job.client().team().invite(job.invocation().name, lifetime, done);
        },
        [&job](const Result<QString>& link) { printLink(job, link); });
}

void runTeamReplace(Job& job) {
    if (job.openProfile())
        job.ask<QString>(
            [&job](const core::Callback<QString>& done) {
                job.client().team().replace(job.argument(0), done);
            },
            [&job](const Result<QString>& link) { printLink(job, link); });
}

void runTeamNominate(Job& job) {
    if (job.openProfile())
        actOnTeam(
            job,
            [&job](core::Team& team, const core::Callback<>& done) { team.nominate(job.argument(0), done); },
            [] {});
}

void runTeamInvites(Job& job) {
    withTeam(job, [&job](const core::TeamInfo& team) {
        for (const core::OpenInvite& invite : team.invites) {
            const QString expires =
                QDateTime::fromMSecsSinceEpoch(invite.expires.count()).toUTC().toString(Qt::ISODate);
            job.print({{u"id"_s, invite.id}, {u"name"_s, invite.name}, {u"expires"_s, expires}},
                      u"%1  expires: %2  %3"_s.arg(invite.id, expires, invite.name).trimmed());
        }
    });
}

void runTeamRevoke(Job& job) {
    if (job.openProfile())
        actOnTeam(
            job,
            [&job](core::Team& team, const core::Callback<>& done) { team.revoke(job.argument(0), done); },
            [] {});
}

void runTeamList(Job& job) {
    withTeam(job, [&job](const core::TeamInfo& team) {
        for (const core::TeamMember& member : team.members)
            printRole(job, member.contact, member.nominee);
    });
}

void runTeamVouch(Job& job) {
    actOnPerson(job, [&job](core::Team& team, const core::Callback<>& done) {
        team.vouch(job.argument(0), job.invocation().arguments.sliced(1).join(u' '), done);
    });
}

void runTeamPromote(Job& job) {
    actOnPerson(job, [&job](core::Team& team, const core::Callback<>& done) {
        team.setAdmin(job.argument(0), true, done);
    });
}

void runTeamDemote(Job& job) {
    actOnPerson(job, [&job](core::Team& team, const core::Callback<>& done) {
        team.setAdmin(job.argument(0), false, done);
    });
}

void runTeamOwner(Job& job) {
    actOnPerson(job, [&job](core::Team& team, const core::Callback<>& done) {
        team.handOver(job.argument(0), done);
    });
}

void runTeamRemove(Job& job) {
    actOnPerson(
        job, [&job](core::Team& team, const core::Callback<>& done) { team.remove(job.argument(0), done); });
}

} // namespace sotto::cli
