#include "client/cli/commands.h"
#include "client/cli/terminal.h"
#include "client/core/api/connectivity.h"
#include "client/core/api/conversations.h"
#include "client/core/api/files.h"
#include "client/core/api/types.h"
#include "client/core/api/wording.h"

#include <QElapsedTimer>

namespace sotto::cli {
namespace {

using core::Transfer;

int percentDone(const Transfer& transfer) {
    return transfer.size == 0 ? 0 : static_cast<int>(transfer.done * 100 / transfer.size);
}

/// Sees the command's own transfer to its end, and gives up when it makes no progress for the timeout.
class TransferFollower : public QObject {
public:
    struct Endings {
        std::function<void(const Transfer&)> done;
        std::function<void(const Error&)> failed;
        /// It can go on later.
        std::function<void(const Error&)> stalled;
    };

    TransferFollower(Job& job, core::TransferId id, Endings endings)
        : QObject(&job), m_job(job), m_id(id), m_endings(std::move(endings)) {
        connect(&job.client().files(), &core::Files::transferChanged, this, &TransferFollower::follow);
        connect(&m_stall, &QTimer::timeout, this, [this] { m_endings.stalled(m_job.silence()); });
        m_stall.start(job.invocation().timeout);
        m_sinceShown.start();
        job.setWaiting(false);
    }

private:
    void follow(const Transfer& transfer) {
        if (m_job.isOver())
            return;
        // Its turn may come after another's.
        if (transfer.state == Transfer::State::Running && m_stall.isActive())
            m_stall.start();
        if (transfer.id != m_id)
            return;

        if (transfer.state == Transfer::State::Running) {
            show(transfer);
        } else if (transfer.state == Transfer::State::Done) {
            end();
            m_endings.done(transfer);
        } else if (transfer.cause && transfer.state != Transfer::State::Waiting) {
            end();
            m_endings.failed(*transfer.cause);
        } else if (transfer.cause && transfer.cause->code == ErrorCode::ServerStorage) {
            m_endings.stalled(*transfer.cause);
        }
    }

    void show(const Transfer& transfer) {
        if (m_sinceShown.hasExpired(2000)) {
            m_sinceShown.start();
            printProgress(u"%1% of %2"_s.arg(QString::number(percentDone(transfer)), transfer.name));
        }
    }

    void end() {
        m_id = 0;
        m_stall.stop();
        m_job.setWaiting(true);
    }

    Job& m_job;
    core::TransferId m_id;
    Endings m_endings;
    QTimer m_stall;
    QElapsedTimer m_sinceShown;
};

/// Prints the id of the upload's message once the server has stored that too.
void reportFileMessage(Job& job, const Transfer& transfer) {
    job.onSilence([&job] { job.leaveInOutbox(job.silence()); });
    job.whenSettled([&job, transfer] {
        const auto entry = job.client().conversations().find(transfer.message);
        if (entry && entry->delivery == core::DeliveryState::Failed) {
            job.fail({ErrorCode::UnknownUser, transfer.conversation});
        } else if (entry && entry->delivery == core::DeliveryState::Sending) {
            job.leaveInOutbox(
                job.client().connectivity().holdUp(transfer.conversation).value_or(job.silence()));
        } else {
            job.print({{u"id"_s, transfer.message}}, transfer.message);
            job.finish(ExitCode::Done);
        }
    });
}

void followUpload(Job& job, core::TransferId id) {
    const auto failed = [&job, id](const Error& cause) {
        // A command that fails sends nothing later, and leaves nothing on the server.
        if (!job.check(job.client().files().cancel(id)))
            return;
        job.onSilence([&job, cause] { job.fail(cause); });
        job.whenSettled([&job, cause] { job.fail(cause); });
    };
    const auto stalled = [&job](const Error& cause) { job.leaveInOutbox(cause); };
    job.onSilence([&job, stalled] { stalled(job.silence()); });
    new TransferFollower(
        job, id, {[&job](const Transfer& transfer) { reportFileMessage(job, transfer); }, failed, stalled});
}

/// Nothing if the job has failed.
std::optional<core::TransferId> beginUpload(Job& job) {
    const auto target = targetOf(job);
    const auto id = !target ? target.error()
                            : job.client().files().send(*target, job.argument(1),
                                                        job.invocation().original ? core::Metadata::Keep
                                                                                  : core::Metadata::Remove);
    if (id.is(ErrorCode::Uncleanable)) {
        job.finish(ExitCode::Failed, core::describe(id.error()) +
                                         " Export it as JPEG, or send it as it is with --original."_L1);
        return std::nullopt;
    }
    return job.check(id) ? std::optional(*id) : std::nullopt;
}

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

void runSendFile(Job& job) {
    if (!job.openProfile())
        return;
    core::Files& files = job.client().files();
    // Running the command again after an interruption goes on with the same upload.
    const auto target = targetOf(job);
    if (const auto unfinished = target ? files.findUpload(*target, job.argument(1)) : std::nullopt) {
        if (!job.check(files.resume(*unfinished)))
            return;
        job.whenCaughtUp([] {});
        followUpload(job, *unfinished);
        return;
    }
    job.onSilence([&job] {
        if (beginUpload(job))
            job.leaveInOutbox(job.silence());
    });
    afterLookUp(job, job.argument(0), [&job] {
        if (const auto id = beginUpload(job))
            followUpload(job, *id);
    });
}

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
