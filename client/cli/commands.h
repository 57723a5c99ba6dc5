#pragma once

#include "client/cli/job.h"

#include <span>

namespace sotto::cli {

struct Command {
    QLatin1StringView name;
    /// Also says which of the commands' options it takes.
    QLatin1StringView usage;
    QLatin1StringView summary;
    int fewestArguments = 0;
    int mostArguments = 0;
    /// Runs on the event loop, and sees to it that the job finishes.
    void (*run)(Job&) = nullptr;
};

std::span<const Command> commands();

// account_commands.cpp
void runJoin(Job& job);
void runServer(Job& job);

// people_commands.cpp
void runUsers(Job& job);
void runInfo(Job& job);
void runRequest(Job& job);
void runAccept(Job& job);
void runDecline(Job& job);
void runBlock(Job& job);
void runUnblock(Job& job);
void runVerify(Job& job);
void runTrust(Job& job);

// send_command.cpp
void runSend(Job& job);

// reading_commands.cpp
void runReceive(Job& job);
void runHistory(Job& job);

/// Looks `name` up, so that a new key is noticed, and runs `then`. Someone whom the server has forgotten and
/// the profile knows passes.
void afterLookUp(Job& job, const QString& name, const Job::Step& then);

} // namespace sotto::cli
