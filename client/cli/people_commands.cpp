#include "client/cli/commands.h"
#include "client/core/api/contacts.h"
#include "client/core/api/conversations.h"
#include "client/core/api/devices.h"
#include "client/core/api/directory.h"
#include "client/core/api/team.h"
#include "common/protocol/ids.h"

namespace sotto::cli {
namespace {

using core::Contact;
using Decision = std::function<Result<>(core::Contacts&, const QString&)>;

QString stateName(core::ContactState state) {
    switch (state) {
    case core::ContactState::Requested: return u"requested"_s;
    case core::ContactState::Pending: return u"pending"_s;
    case core::ContactState::Accepted: return u"accepted"_s;
    case core::ContactState::Declined: return u"declined"_s;
    case core::ContactState::Blocked: return u"blocked"_s;
    default: return u"none"_s;
    }
}

QJsonObject contactJson(const Contact& contact) {
    return {{u"name"_s, contact.name},
            {u"state"_s, stateName(contact.state)},
            {u"verified"_s, contact.verified},
            {u"display_name"_s, contact.displayName},
            {u"key_changed"_s, contact.keyChanged}};
}

QString contactLine(const Contact& contact) {
    return contact.name + (contact.displayName.isEmpty() ? QString() : u" (%1)"_s.arg(contact.displayName)) +
           ": "_L1 + stateName(contact.state) + (contact.verified ? ", verified"_L1 : ""_L1) +
           (contact.keyChanged ? ", KEY CHANGED"_L1 : ""_L1);
}

Result<QString> printContact(Job& job) {
    const auto contact = job.client().contacts().find(job.argument(0));
    if (!contact)
        return contact.error();
    job.print(contactJson(*contact), contactLine(*contact));
    return contact->name;
}

/// For a decision that the other person is told of.
void decideAndTell(Job& job, const Decision& decision) {
    actAndTell(job, {job.argument(0)}, [&job, decision] {
        const auto decided = decision(job.client().contacts(), job.argument(0));
        return decided ? printContact(job) : decided.error();
    });
}

/// For a decision that stays in the profile. The server is asked only if it may know a newer key.
void decideAlone(Job& job, const Decision& decision) {
    if (!job.openProfile())
        return;
    const auto decided = decision(job.client().contacts(), job.argument(0));
    if (decided.is(ErrorCode::UnknownUser) || decided.is(ErrorCode::SafetyNumberDiffers) ||
        decided.is(ErrorCode::KeyUnchanged)) {
        if (!decided.is(ErrorCode::UnknownUser))
            job.onSilence([&job, error = decided.error()] { job.fail(error); });
        afterLookUp(job, job.argument(0), [&job, decision] {
            if (job.check(decision(job.client().contacts(), job.argument(0))) && job.check(printContact(job)))
                job.finishWhenSettled();
        });
    } else if (job.check(decided) && job.check(printContact(job))) {
        // Only other devices of the user's need to be told.
        if (const auto devices = job.client().devices().list(); devices && devices->size() > 1)
            job.finishWhenSettled();
        else
            job.finish(ExitCode::Done);
    }
}

} // namespace

void runUsers(Job& job) {
    if (!job.openProfile())
        return;
    job.ask<QList<core::User>>(
        [&job](auto done) { job.client().directory().users(job.argument(0), std::move(done)); },
        [&job](const Result<QList<core::User>>& users) {
            if (!job.check(users))
                return;
            for (const core::User& user : *users) {
                job.print({{u"name"_s, user.name}, {u"online"_s, user.online}},
                          user.online ? user.name + " (online)"_L1 : user.name);
            }
            job.finishWhenSettled();
        });
}

void runInfo(Job& job) {
    if (!job.openProfile())
        return;
    afterLookUp(job, job.argument(0), [&job] {
        const auto contact = job.client().contacts().find(job.argument(0));
        const auto number = job.client().contacts().safetyNumber(job.argument(0));
        if (!job.check(contact) || !job.check(number))
            return;
        QJsonObject json = contactJson(*contact);
        json["safety_number"_L1] = *number;
        json["suite"_L1] = protocol::Suite;
        QString line = contactLine(*contact);
        if (const auto team = job.client().team().info(); team && team->isAdopted) {
            json["team"_L1] = core::nameOfRole(contact->role);
            line += "\nteam: "_L1 + core::nameOfRole(contact->role);
        }
        job.print(json, line + "\nsafety number: "_L1 + *number +
                            u"\nencryption: suite %1, post-quantum"_s.arg(protocol::Suite));
        job.finishWhenSettled();
    });
}

void runRequest(Job& job) {
    const QString text = job.argument(1);
    if (text.isEmpty() || job.check(core::checkText(text)))
        decideAndTell(job, [text](core::Contacts& contacts, const QString& name) {
            return contacts.request(name, text);
        });
}

void runAccept(Job& job) {
    if (core::isGroupId(job.argument(0)))
        runGroupAccept(job);
    else
        decideAndTell(job, &core::Contacts::accept);
}

void runDecline(Job& job) {
    if (core::isGroupId(job.argument(0)))
        declineInvitation(job);
    else
        decideAndTell(job, &core::Contacts::decline);
}

void runBlock(Job& job) {
    decideAlone(job, &core::Contacts::block);
}

void runUnblock(Job& job) {
    decideAlone(job, &core::Contacts::unblock);
}

void runVerify(Job& job) {
    const QString number = job.invocation().arguments.sliced(1).join(u' ');
    decideAlone(job, [number](core::Contacts& contacts, const QString& name) {
        return contacts.verify(name, number);
    });
}

void runTrust(Job& job) {
    decideAlone(job, &core::Contacts::trust);
}

} // namespace sotto::cli
