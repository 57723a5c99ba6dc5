#include "client/cli/commands.h"
#include "client/cli/terminal.h"
#include "client/core/api/account_recovery.h"

namespace sotto::cli {
namespace {

void storeBackup(Job& job) {
    job.ask<std::monostate>([&job](auto done) { job.client().recovery().backUpNow(std::move(done)); },
                            [&job](const Result<>& stored) {
                                if (job.check(stored))
                                    job.finishWhenSettled();
                            });
}

} // namespace

void runRecovery(Job& job) {
    if (!job.openProfile())
        return;
    core::AccountRecovery& recovery = job.client().recovery();
    const auto activate = [&job, &recovery](const Result<QString>& link) {
        if (!job.check(link))
            return;
        // First, so that no link counts which nobody has.
        job.print({{u"link"_s, *link}}, *link);
        if (!job.flush())
            return;
        printProgress(
            u"Keep this link where a thief with your computer cannot find it. Storing a backup..."_s);
        job.ask<std::monostate>([&recovery](const auto& done) { recovery.activateLink(done); },
                                [&job](const Result<>& activated) {
                                    if (job.check(activated))
                                        storeBackup(job);
                                });
    };
    job.ask<QString>(
        [&job, &recovery](const auto& done) {
            recovery.draftLink(job.invocation().replace, job.invocation().lost, done);
        },
        activate);
}

void runRecoveryBackup(Job& job) {
    if (job.openProfile())
        storeBackup(job);
}

void runRecover(Job& job) {
    if (!job.openProfile())
        return;
    job.ask<std::monostate>(
        [&job](const auto& done) {
            job.client().recovery().recover(job.invocation().arguments.join(u' '), job.invocation().newKey,
                                            done);
        },
        [&job](const Result<>& recovered) {
            if (!job.check(recovered))
                return;
            const QString name = job.client().name();
            job.print({{u"name"_s, name}}, u"This is the primary device of %1."_s.arg(name));
            storeBackup(job);
        });
}

} // namespace sotto::cli
