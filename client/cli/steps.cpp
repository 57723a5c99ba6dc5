#include "client/cli/commands.h"
#include "client/core/api/connectivity.h"
#include "client/core/api/contacts.h"
#include "client/core/api/conversations.h"
#include "client/core/api/directory.h"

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
    const core::Entry last = lastEntry(job, conversation);
    if (last.row == row && last.delivery == core::DeliveryState::Failed)
        job.fail(
            {core::isGroupId(conversation) ? ErrorCode::NotInGroup : ErrorCode::UnknownUser, conversation});
    else
        job.finish(ExitCode::Done);
}

} // namespace

void afterLookUp(Job& job, const QString& name, const Job::Step& then) {
    if (core::isGroupId(name)) {
        job.whenCaughtUp(then);
        return;
    }
    if (const auto known = job.client().contacts().find(name);
        !known.is(ErrorCode::UnknownUser) && !job.check(known))
        return;
    job.ask<core::Contact>(
        [&job, name](auto done) { job.client().directory().lookUp(name, std::move(done)); },
        [&job, name, then](const Result<core::Contact>& found) {
            if ((found.is(ErrorCode::UnknownUser) && job.client().contacts().find(name)) || job.check(found))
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

} // namespace sotto::cli
