#include "client/cli/commands.h"
#include "client/cli/terminal.h"

namespace sotto::cli {
namespace {

using core::KeychainAnswer;

/// The profile has stopped using the keychain by then, so a long wait would gain little.
constexpr std::chrono::milliseconds ErasePatience = 5s;

void finishWithKeychainState(Job& job) {
    const auto on = job.client().keychain().isOn();
    if (!job.check(on))
        return;
    job.print({{u"keychain"_s, *on}},
              *on ? u"The keychain can open this profile."_s : u"Only the passphrase opens this profile."_s);
    job.finish(ExitCode::Done);
}

void turnKeychainOn(Job& job) {
    SecretBytes passphrase;
    if (!job.openProfile(&passphrase))
        return;
    job.client().keychain().turnOn(passphrase, job.invocation().timeout,
                                   [&job](const Result<KeychainAnswer>& answer) {
                                       if (!job.check(answer))
                                           return;
                                       if (*answer == KeychainAnswer::Done)
                                           finishWithKeychainState(job);
                                       else
                                           job.finish(ExitCode::Failed, core::describe(*answer));
                                   });
}

void turnKeychainOff(Job& job) {
    if (!job.openProfile())
        return;
    job.client().keychain().turnOff(ErasePatience, [&job](const Result<KeychainAnswer>& answer) {
        if (!job.check(answer))
            return;
        if (*answer != KeychainAnswer::Done)
            printError(u"The keychain could not be reached, so it keeps an entry for Sotto, which opens this "
                       "profile no more. Delete it there if you have older copies of the profile."_s);
        finishWithKeychainState(job);
    });
}

} // namespace

void runKeychain(Job& job) {
    if (job.argument(0) == "on"_L1)
        turnKeychainOn(job);
    else if (job.argument(0) == "off"_L1)
        turnKeychainOff(job);
    else if (!job.invocation().arguments.isEmpty())
        job.finish(ExitCode::Usage, u"The keychain is either on or off. Give one of these two words."_s);
    else if (job.openProfile())
        finishWithKeychainState(job);
}

} // namespace sotto::cli
