#include "client/cli/commands.h"
#include "client/cli/terminal.h"
#include "client/core/joiner.h"
#include "client/core/session.h"
#include "common/protocol/user_name.h"

namespace sotto::cli {

void runJoin(Job& job) {
    const Invocation& invocation = job.invocation();
    const QString link = invocation.arguments.join(u' ');
    // Before the prompt, so that nobody types a passphrase twice in vain.
    if (!job.check(protocol::InviteLink::parse(link)) ||
        !job.check(protocol::normalizeUserName(invocation.name)))
        return;
    const auto folder = store::ProfileFolder::lock(invocation.profile);
    if (!job.check(folder))
        return;
    if ((*folder)->hasProfile()) {
        job.fail({ErrorCode::ProfileExists, (*folder)->path()});
        return;
    }
    auto chosen = readPassphrase(invocation.passphraseFile, PassphraseUse::Choose);
    if (!chosen) {
        job.finish(ExitCode::Failed);
        return;
    }
    const auto passphrase = std::make_shared<SecretBytes>(std::move(*chosen));

    auto* joiner = new core::Joiner(job.environment(), *folder);
    joiner->setParent(&job);
    printProgress(u"Making keys and registering..."_s);
    joiner->start(link, invocation.name, passphrase->clone(), invocation.timeout,
                  [&job, folder = *folder, passphrase](const Result<QString>& name) {
                      if (!job.check(name) || !job.openProfile(folder, *passphrase))
                          return;
                      job.print({{u"name"_s, *name}}, u"Joined as %1."_s.arg(*name));
                      // The first login stocks the server with one-time prekeys.
                      job.finishWhenSettled();
                  });
}

void runServer(Job& job) {
    if (!job.openProfile())
        return;
    job.client().session().moveTo(job.argument(0), job.invocation().timeout, [&job](const Result<>& moved) {
        if (!job.check(moved))
            return;
        const QString address = job.client().session().serverAddress().toString();
        job.print({{u"server"_s, address}}, u"The server is now at %1."_s.arg(address));
        job.finishWhenSettled();
    });
}

} // namespace sotto::cli
