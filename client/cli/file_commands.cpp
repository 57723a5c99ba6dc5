#include "client/cli/commands.h"
#include "client/cli/terminal.h"
#include "client/cli/transfer_follower.h"
#include "client/core/api/connectivity.h"
#include "client/core/api/files.h"
#include "client/core/api/types.h"
#include "client/core/api/wording.h"

namespace sotto::cli {
namespace {

using core::Transfer;

void saveFile(Job& job) {
    const auto id = job.client().files().save(job.argument(0), job.argument(1));
    if (!job.check(id))
        return;
    const auto done = [&job](const Transfer& transfer) {
        job.print({{u"path"_s, transfer.path}}, transfer.path);
        if (job.client().connectivity().isOnline() && job.flush())
            job.finishWhenSettled();
        else
            job.finish(ExitCode::Done);
    };
    const auto fail = [&job](const Error& cause) { job.fail(cause); };
    new TransferFollower(job, *id, {done, fail, fail});
}

/// Only the commands that are there to take in mail spend time on other people's files.
core::Fetching fetchingFor(const Invocation& invocation) {
    if (invocation.command->run == runReceive && !invocation.follow)
        return core::Fetching::Awaited;
    const bool staysOnline = invocation.command->run == runReceive || invocation.command->run == runPipe;
    return staysOnline ? core::Fetching::InBackground : core::Fetching::Off;
}

void reportFileTrouble(Job& job) {
    const core::Files& files = job.client().files();
    QObject::connect(&files, &core::Files::quotaNear, &job, [](const Error& warning) {
        printError(core::describe(warning) + " (sotto-cli storage)"_L1);
    });
    QObject::connect(&files, &core::Files::fetchHeldUp, &job, [](const Error& cause) {
        printError(
            "Some files were not fetched, and will be tried again: "_L1 +
            (cause.code == ErrorCode::DiskFull
                 ? u"the rest of this disk is kept for messages. Make room (sotto-cli storage --local)."_s
                 : core::describe(cause)));
    });
    QObject::connect(&files, &core::Files::uploadLost, &job, [](const core::ListedFile& upload) {
        printError(
            u"The server was restored and lacks %1, which this device cannot put back. Send it to %2 again."_s
                .arg(upload.name.simplified(), upload.conversation));
    });
}

} // namespace

void runSave(Job& job) {
    if (!job.openProfile())
        return;
    if (job.client().files().isKept(job.argument(0)))
        saveFile(job);
    else
        job.whenCaughtUp([&job] { saveFile(job); });
}

void runTransfers(Job& job) {
    if (!job.openProfile())
        return;
    for (const Transfer& transfer : job.client().files().transfers()) {
        const QString id = QString::number(transfer.id);
        const QString type = transfer.direction == Transfer::Direction::Up ? u"send"_s : u"save"_s;
        const QString state = transfer.state == Transfer::State::Stopped ? u"stopped"_s : u"waiting"_s;
        const QString cause = transfer.cause ? core::describe(*transfer.cause) : QString();
        job.print({{u"id"_s, id},
                   {u"type"_s, type},
                   {u"state"_s, state},
                   {u"conversation"_s, transfer.conversation},
                   {u"name"_s, transfer.name},
                   {u"size"_s, transfer.size},
                   {u"error"_s, cause}},
                  QStringList{id, type, state, transfer.conversation, transfer.name.simplified(), cause}
                      .join(u'\t')
                      .trimmed());
    }
    job.finish(ExitCode::Done);
}

void runCancel(Job& job) {
    if (!job.openProfile())
        return;
    core::Files& files = job.client().files();
    const QList<Transfer> transfers = files.transfers();
    const core::TransferId id = job.argument(0).toLongLong();
    if (std::ranges::find(transfers, id, &Transfer::id) == transfers.end()) {
        job.finish(ExitCode::Failed,
                   u"There is no unfinished transfer %1. Look up its id (sotto-cli transfers)."_s.arg(
                       job.argument(0).simplified()));
    } else if (job.check(files.cancel(id))) {
        job.finish(ExitCode::Done);
    }
}

void watchTransfers(Job& job) {
    job.client().files().setFetching(fetchingFor(job.invocation()));
    reportFileTrouble(job);

    // What an earlier command left to this one must not fail unseen.
    QSet<core::TransferId> inherited;
    for (const Transfer& transfer : job.client().files().transfers()) {
        if (transfer.state == Transfer::State::Waiting)
            inherited.insert(transfer.id);
    }
    QObject::connect(
        &job.client().files(), &core::Files::transferChanged, &job, [inherited](const Transfer& transfer) {
            if (transfer.state == Transfer::State::Stopped && transfer.cause &&
                inherited.contains(transfer.id)) {
                printError(u"%1 was not sent to %2: %3"_s.arg(
                    transfer.name.simplified(), transfer.conversation, core::describe(*transfer.cause)));
            }
        });
}

} // namespace sotto::cli
