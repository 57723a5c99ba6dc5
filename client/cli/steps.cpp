#include "client/cli/commands.h"
#include "client/core/api/connectivity.h"
#include "client/core/api/contacts.h"
#include "client/core/api/conversations.h"
#include "client/core/api/directory.h"
#include "client/core/api/groups.h"
#include "client/core/api/persona.h"
#include "client/core/api/rooms.h"

#include <QFile>

namespace sotto::cli {
namespace {

/// The server may hold what the action lacks.
bool mayBeWaitingOnServer(ErrorCode code) {
    return code == ErrorCode::UnknownUser || code == ErrorCode::NoRequest;
}

void afterLookUps(Job& job, const QStringList& names, const Job::Step& then) {
    if (names.isEmpty())
        job.whenCaughtUp(then);
    else
        afterLookUp(job, names.first(),
                    [&job, rest = names.sliced(1), then] { afterLookUps(job, rest, then); });
}

/// The last entry of a conversation, or an empty one.
core::Entry lastEntry(Job& job, const QString& conversation) {
    const auto page = job.client().conversations().pageBefore(conversation, std::nullopt, 1);
    return page && !page->isEmpty() ? page->last() : core::Entry();
}

/// `row` is the one that the command added, if any.
void reportDelivery(Job& job, const QString& conversation, qint64 row) {
    if (const auto holdUp =
            conversation.isEmpty() ? std::nullopt : job.client().connectivity().holdUp(conversation)) {
        job.leaveInOutbox(*holdUp);
        return;
    }
    if (const auto refusal = job.client().rooms().takeRefusal(conversation)) {
        job.fail(*refusal);
        return;
    }
    const core::Entry last = lastEntry(job, conversation);
    if (last.row == row && last.delivery == core::DeliveryState::Failed)
        job.fail(
            {core::isGroupId(conversation) ? ErrorCode::NotInGroup : ErrorCode::UnknownUser, conversation});
    else
        job.finish(ExitCode::Done);
}

} // namespace

void afterLookUp(Job& job, const QString& name, const Job::Step& then) {
    if (core::isGroupId(name) || job.client().contacts().find(name).is(ErrorCode::IsYourself)) {
        job.whenCaughtUp(then);
        return;
    }
    if (const auto known = job.client().contacts().find(name);
        !known.is(ErrorCode::UnknownUser) && !job.check(known))
        return;
    job.ask<core::Contact>([&job, name](const auto& done) { job.client().directory().lookUp(name, done); },
                           [&job, name, then](const Result<core::Contact>& found) {
                               if ((found.is(ErrorCode::UnknownUser) && job.client().contacts().find(name)) ||
                                   job.check(found))
                                   then();
                           });
}

void actAndTell(Job& job, const QStringList& names, const Action& action,
                const std::function<Result<>()>& check) {
    if (!job.openProfile())
        return;
    job.onSilence([&job, action] {
        if (const auto acted = action())
            job.leaveInOutbox(job.silence());
        else
            job.fail(mayBeWaitingOnServer(acted.error().code) ? job.silence() : acted.error());
    });
    afterLookUps(job, names, [&job, action, check] {
        const auto conversation = action();
        if (!job.check(conversation))
            return;
        job.onSilence([&job] { job.leaveInOutbox(job.silence()); });
        const core::Entry last = lastEntry(job, *conversation);
        const qint64 row = last.delivery == core::DeliveryState::Sending ? last.row : 0;
        job.whenSettled([&job, name = *conversation, row, check] {
            if (!check || job.check(check()))
                reportDelivery(job, name, row);
        });
    });
}

void changeRoom(Job& job, const QStringList& names, const Action& action) {
    const auto room = std::make_shared<QString>();
    actAndTell(
        job, names,
        [action, room] {
            auto id = action();
            *room = id ? *id : QString();
            return id;
        },
        [&job, room]() -> Result<> {
            if (const auto refusal = job.client().rooms().takeRefusal(*room))
                return *refusal;
            const auto group = job.client().groups().find(*room);
            if (group)
                printGroup(job, *group);
            return group || job.client().connectivity().holdUp(*room) ? Result<>() : group.error();
        });
}

Result<QString> targetOf(Job& job, qsizetype place) {
    const QString id = job.invocation().thread;
    if (id.isNull())
        return job.argument(place);
    auto thread = job.client().conversations().threadOf(id);
    if (thread && core::chatOf(*thread) != job.argument(place).trimmed().toLower())
        return Error{ErrorCode::UnknownMessage, id};
    return thread;
}

std::optional<QByteArray> readPicture(Job& job, qsizetype argument) {
    if (job.invocation().arguments.size() <= argument)
        return QByteArray();
    QFile file(job.argument(argument));
    if (file.open(QIODevice::ReadOnly))
        return file.read(core::Persona::MaxAvatarSize + 1);
    job.fail({ErrorCode::FileUnreadable, file.fileName() + ": "_L1 + file.errorString()});
    return std::nullopt;
}

} // namespace sotto::cli
