#include "client/cli/commands.h"
#include "client/cli/transfer_follower.h"
#include "client/core/api/connectivity.h"
#include "client/core/api/conversations.h"
#include "client/core/api/wording.h"

namespace sotto::cli {
namespace {

using TransferIds = QList<core::TransferId>;

core::Metadata metadataOf(const Job& job) {
    return job.invocation().original ? core::Metadata::Keep : core::Metadata::Remove;
}

void failUpload(Job& job, const Error& cause) {
    if (cause.code == ErrorCode::Uncleanable)
        job.finish(ExitCode::Failed,
                   core::describe(cause) + " Export it as JPEG, or send it as it is with --original."_L1);
    else
        job.fail(cause);
}

/// Prints the ids of the uploads' messages once the server has stored those too.
void reportFileMessages(Job& job, const QList<core::Transfer>& uploads) {
    job.onSilence([&job] { job.leaveInOutbox(job.silence()); });
    job.whenSettled([&job, uploads] {
        for (const core::Transfer& upload : uploads) {
            const auto entry = job.client().conversations().find(upload.message);
            if (entry && entry->delivery == core::DeliveryState::Failed)
                job.fail({ErrorCode::UnknownUser, upload.conversation});
            else if (entry && entry->delivery == core::DeliveryState::Sending)
                job.leaveInOutbox(
                    job.client().connectivity().holdUp(upload.conversation).value_or(job.silence()));
            else
                job.print({{u"id"_s, upload.message}}, upload.message);
            if (job.isOver())
                return;
        }
        job.finish(ExitCode::Done);
    });
}

/// A command that fails sends nothing later, and leaves nothing on the server.
[[nodiscard]] bool cancelAll(Job& job, const TransferIds& ids) {
    return std::ranges::all_of(
        ids, [&job](core::TransferId id) { return job.check(job.client().files().cancel(id)); });
}

void followUploads(Job& job, const TransferIds& ids) {
    const auto finished = std::make_shared<QMap<qsizetype, core::Transfer>>();
    const auto failed = [&job, ids, finished](const Error& cause) {
        if (!cancelAll(job, ids))
            return;
        for (const core::Transfer& upload : std::as_const(*finished))
            job.print({{u"id"_s, upload.message}}, upload.message);
        job.onSilence([&job, cause] { job.fail(cause); });
        job.whenSettled([&job, cause] { job.fail(cause); });
    };
    const auto done = [&job, ids, finished](const core::Transfer& upload) {
        finished->insert(ids.indexOf(upload.id), upload);
        if (finished->size() == ids.size())
            reportFileMessages(job, finished->values());
        else
            job.setWaiting(false);
    };
    const auto stalled = [&job](const Error& cause) { job.leaveInOutbox(cause); };
    const auto failedOnce = [failed, hasFailed = std::make_shared<bool>()](const Error& cause) {
        if (!std::exchange(*hasFailed, true))
            failed(cause);
    };
    job.onSilence([&job, stalled] { stalled(job.silence()); });
    for (const core::TransferId id : ids)
        new TransferFollower(job, id, {done, failedOnce, stalled});
}

/// Running the command again after an interruption goes on with the same uploads. Empty if the job has
/// failed.
TransferIds beginUploads(Job& job) {
    const auto target = targetOf(job);
    if (!job.check(target))
        return {};
    core::Files& files = job.client().files();
    const Invocation& invocation = job.invocation();
    const QStringList paths = invocation.arguments.sliced(1);
    e2ee::FileDetails details{invocation.caption,
                              core::formattedFlag(invocation.caption, invocation.markup).has_value()};
    if (paths.size() > 1)
        details.album = job.environment().crypto.randomId<protocol::MessageId>();
    TransferIds ids;
    for (const QString& path : paths) {
        const auto unfinished = files.findUpload(*target, path);
        Result<core::TransferId> id = unfinished.value_or(0);
        if (!unfinished || ids.contains(*unfinished))
            id = files.send(*target, path, metadataOf(job), {details});
        else if (const auto resumed = files.resume(*unfinished); !resumed)
            id = resumed.error();
        if (!id) {
            if (cancelAll(job, ids))
                failUpload(job, id.error());
            return {};
        }
        ids.append(*id);
        details = {.album = details.album};
    }
    return ids;
}

void forwardFile(Job& job, const core::Entry& entry) {
    afterLookUp(job, job.argument(1), [&job, entry] {
        const auto target = targetOf(job, 1);
        if (!job.check(target))
            return;
        job.client().files().forward(entry.id, *target, metadataOf(job),
                                     [&job, alive = QPointer(&job)](const Result<core::TransferId>& id) {
                                         if (!alive || job.isOver())
                                             return;
                                         if (id)
                                             followUploads(job, {*id});
                                         else
                                             failUpload(job, id.error());
                                     });
    });
}

void forward(Job& job) {
    const auto source = job.client().conversations().find(job.argument(0));
    if (!job.check(source))
        return;
    if (source->file) {
        forwardFile(job, *source);
        return;
    }
    actAndTell(job, {job.argument(1)}, [&job, row = source->row]() -> Result<QString> {
        const auto target = targetOf(job, 1);
        const auto entry = target ? job.client().conversations().forward(row, *target) : target.error();
        if (!entry)
            return entry.error();
        job.print({{u"id"_s, entry->id}}, entry->id);
        return entry->conversation;
    });
}

} // namespace

void runSendFile(Job& job) {
    if (!job.openProfile())
        return;
    const auto begin = [&job] {
        if (const TransferIds ids = beginUploads(job); !ids.isEmpty())
            followUploads(job, ids);
    };
    const auto target = targetOf(job);
    if (target && job.client().files().findUpload(*target, job.argument(1))) {
        job.whenCaughtUp([] {});
        begin();
        return;
    }
    job.onSilence([&job] {
        if (!beginUploads(job).isEmpty())
            job.leaveInOutbox(job.silence());
    });
    afterLookUp(job, job.argument(0), begin);
}

void runForward(Job& job) {
    if (!job.openProfile())
        return;
    if (job.client().conversations().find(job.argument(0)))
        forward(job);
    else
        job.whenCaughtUp([&job] { forward(job); });
}

} // namespace sotto::cli
