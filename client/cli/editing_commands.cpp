#include "client/cli/commands.h"
#include "client/core/api/conversations.h"
#include "client/core/api/durations.h"
#include "client/core/api/editing.h"

#include <limits>

namespace sotto::cli {
namespace {

void amendMessage(Job& job, const std::function<Result<>(core::Editing&, qint64 row)>& amend) {
    actAndTell(job, {}, [&job, amend]() -> Result<QString> {
        const auto entry = job.client().conversations().find(job.argument(0));
        const auto amended = entry ? amend(job.client().editing(), entry->row) : entry.error();
        if (!amended)
            return amended.error();
        job.print({{u"id"_s, entry->id}}, entry->id);
        return entry->conversation;
    });
}

} // namespace

void runEdit(Job& job) {
    if (job.check(core::checkText(job.argument(1))))
        amendMessage(job, [&job](core::Editing& editing, qint64 row) {
            return editing.edit(row, job.argument(1), job.invocation().markup);
        });
}

void runDelete(Job& job) {
    amendMessage(job, [&job](core::Editing& editing, qint64 row) {
        return job.invocation().forMe ? editing.forget({row}) : editing.remove(row);
    });
}

void runClear(Job& job) {
    // Before going online: what comes in only now has not been seen.
    if (!job.openProfile() ||
        !job.check(job.client().editing().clear(job.argument(0), job.invocation().remove)))
        return;
    job.onSilence([&job] { job.leaveInOutbox(job.silence()); });
    job.finishWhenSettled();
}

void runPoll(Job& job) {
    actAndTell(job, {job.argument(0)}, [&job]() -> Result<QString> {
        const auto target = targetOf(job);
        const auto poll = target ? job.client().conversations().sendPoll(*target, job.argument(1),
                                                                         job.invocation().arguments.sliced(2),
                                                                         job.invocation().single)
                                 : target.error();
        if (!poll)
            return poll.error();
        job.print({{u"id"_s, poll->id}}, poll->id);
        return poll->conversation;
    });
}

void runVote(Job& job) {
    QList<int> options;
    for (const QString& number : job.invocation().arguments.sliced(1))
        options.append(std::max(number.toInt(), 0) - 1);
    amendMessage(job, [options](core::Editing& editing, qint64 row) { return editing.vote(row, options); });
}

void runReact(Job& job) {
    amendMessage(job,
                 [&job](core::Editing& editing, qint64 row) { return editing.react(row, job.argument(1)); });
}

void runPin(Job& job) {
    amendMessage(job, [](core::Editing& editing, qint64 row) { return editing.setPinned(row, true); });
}

void runUnpin(Job& job) {
    amendMessage(job, [](core::Editing& editing, qint64 row) { return editing.setPinned(row, false); });
}

void runTimer(Job& job) {
    const auto lifetime = core::parseDuration(job.argument(1));
    if (!job.check(lifetime))
        return;
    actAndTell(job, {job.argument(0)}, [&job, lifetime = *lifetime]() -> Result<QString> {
        if (const auto set = job.client().editing().setTimer(job.argument(0), lifetime); !set)
            return set.error();
        job.print({{u"lifetime"_s, qint64{lifetime.count()}}},
                  "Disappearing messages: "_L1 + core::formatDuration(lifetime));
        return job.argument(0);
    });
}

void runRead(Job& job) {
    // Before going online: what comes in only now has not been seen.
    if (job.openProfile() &&
        job.check(job.client().conversations().markRead(job.argument(0), std::numeric_limits<qint64>::max())))
        job.finishWhenSettled();
}

} // namespace sotto::cli
