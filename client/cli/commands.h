#pragma once

#include "client/cli/job.h"

#include <span>

namespace sotto::cli {

/// Whether a bot can run a command through `pipe`. It cannot if the command needs the terminal, the
/// passphrase or a profile of its own, or does not end.
enum class Piping : std::uint8_t { Allowed, Refused };

struct Command {
    /// One word or two.
    QLatin1StringView name;
    /// Also says which of the commands' options it takes.
    QLatin1StringView usage;
    QLatin1StringView summary;
    int fewestArguments = 0;
    int mostArguments = 0;
    /// Runs on the event loop, and sees to it that the job finishes.
    void (*run)(Job&) = nullptr;
    Piping piping = Piping::Allowed;
};

std::span<const Command> commands();

// account_commands.cpp
void runJoin(Job& job);
void runRestore(Job& job);
void runServer(Job& job);
void runLog(Job& job);
void runProxy(Job& job);
void runDevices(Job& job);
void runDeviceName(Job& job);
void runUnlink(Job& job);
void runBackup(Job& job);
void runPassphrase(Job& job);

// recovery_commands.cpp
void runRecovery(Job& job);
void runRecoveryBackup(Job& job);
void runRecover(Job& job);

// link_command.cpp
void runLink(Job& job);

// persona_commands.cpp
void runDisplayName(Job& job);
void runAvatar(Job& job);
void runPrivacy(Job& job);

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

// team_commands.cpp
void runTeamCreate(Job& job);
void runTeamList(Job& job);
void runTeamInvite(Job& job);
void runTeamInvites(Job& job);
void runTeamRevoke(Job& job);
void runTeamVouch(Job& job);
void runTeamPromote(Job& job);
void runTeamDemote(Job& job);
void runTeamOwner(Job& job);
void runTeamRemove(Job& job);
void runTeamReplace(Job& job);
void runTeamNominate(Job& job);

// group_commands.cpp
void runGroupCreate(Job& job);
void runGroupAdd(Job& job);
void runGroupRemove(Job& job);
void runGroupRename(Job& job);
void runGroupPromote(Job& job);
void runGroupDemote(Job& job);
void runGroupOwner(Job& job);
void runGroupTimer(Job& job);
void runGroupContinue(Job& job);
void runGroupAccept(Job& job);
void runGroupLeave(Job& job);
void runGroupList(Job& job);
void declineInvitation(Job& job);
void printGroup(Job& job, const core::Group& group);

// room_commands.cpp
void runRoomCreate(Job& job);
void runRoomList(Job& job);
void runRoomJoin(Job& job);
void runRoomTopic(Job& job);
void runRoomPicture(Job& job);
void runRoomSet(Job& job);
void runImportSlack(Job& job);
/// Runs `then` once this device has the last `count` rows of that chat, or all of them, or cannot get them
/// now.
void withHistory(Job& job, const QString& name, std::optional<int> count, const Job::Step& then);

// attention_commands.cpp
void runPinned(Job& job);
void runMentions(Job& job);
void runThreads(Job& job);
void runFollow(Job& job);
void runUnfollow(Job& job);
void runChat(Job& job);

// send_command.cpp
void runSend(Job& job);

// editing_commands.cpp
void runEdit(Job& job);
void runDelete(Job& job);
void runClear(Job& job);
void runPoll(Job& job);
void runVote(Job& job);
void runReact(Job& job);
void runTimer(Job& job);
void runPin(Job& job);
void runUnpin(Job& job);
void runRead(Job& job);

// reading_commands.cpp
void runReceive(Job& job);
void runHistory(Job& job);
void runExport(Job& job);
void printEntry(Job& job, const core::Entry& entry);
/// Prints each incoming event that has not been printed, now and as it comes. False if the job has ended.
bool reportEvents(Job& job);

// search_command.cpp
void runSearch(Job& job);

// check_command.cpp
void runCheck(Job& job);

// keychain_command.cpp
void runKeychain(Job& job);

// pipe_command.cpp
void runPipe(Job& job);

// upload_commands.cpp
void runSendFile(Job& job);
void runForward(Job& job);

// file_commands.cpp
void runSave(Job& job);
void runTransfers(Job& job);
void runCancel(Job& job);
/// Chooses whether the command fetches files, and reports what goes wrong with files meanwhile.
void watchTransfers(Job& job);

// storage_commands.cpp
void runStorage(Job& job);
void runFileInfo(Job& job);
void runFree(Job& job);
void runDrop(Job& job);
void runFetchLimit(Job& job);
/// As core::toJson(), with when its file leaves the server, if it does.
QJsonObject toJsonWithFileStatus(Job& job, const core::Entry& entry);

// call_command.cpp
void runCall(Job& job);

// steps.cpp

/// Looks `name` up, so that a new key is noticed, and runs `then`. A group's id passes, and so does someone
/// whom the server has forgotten and the profile knows.
void afterLookUp(Job& job, const QString& name, const Job::Step& then);

/// Prints its results, and returns the conversation that it wrote to, or nothing.
using Action = std::function<Result<QString>()>;
/// Opens the profile, takes in what is waiting, looks `names` up, runs `action`, and ends the job once the
/// server has what that sent. If the server is silent, it runs `action` all the same, into the outbox.
void actAndTell(Job& job, const QStringList& names, const Action& action,
                const std::function<Result<>()>& check = {});

/// The file that this argument names, or no bytes if there is none. Nothing if the job has ended.
std::optional<QByteArray> readPicture(Job& job, qsizetype argument);

/// Prints a room once the server has taken the change of it that `action` makes.
void changeRoom(Job& job, const QStringList& names, const Action& action);
/// What a command whose argument at `place` is TO writes to or reads: that chat, or the thread of --thread.
Result<QString> targetOf(Job& job, qsizetype place = 0);

} // namespace sotto::cli
