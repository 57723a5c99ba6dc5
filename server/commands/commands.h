#pragma once

#include "common/arguments/arguments.h"
#include "common/crypto/provider.h"
#include "server/setup/config.h"
#include "server/setup/data_folder.h"
#include "server/setup/wording.h"

namespace sotto::server {

/// One run of one command. Commands print their results, and fail with a refusal or a misuse.
struct Invocation {
    const crypto::Provider& crypto;
    const Arguments& options;
    /// The word after the command, for those that take one.
    QString operand;
    DataFolder folder;

    bool wantsJson() const { return options.isSet(u"json"_s); }
    /// From the options, the environment, server.conf and what the folder remembers, in that order.
    Result<Config> config() const;
    /// The files of the folder's server, or of its cluster.
    Result<std::unique_ptr<FileStore>> openFiles() const;
    /// Keeps servers out of the folder of a single one that has run and is stopped.
    Result<> lockStoppedServer();
    /// Runs `body` on the folder's database, or on its cluster's, in one transaction, and words a failure.
    Result<> read(const std::function<void(Store&)>& body) const;
    Result<> write(const std::function<void(Store&)>& body) const;
};

void printJson(const QJsonObject& object);

Result<> runServer(Invocation& call);
Result<> createInvite(Invocation& call);
Result<> nameFounder(Invocation& call);
Result<> listInvites(Invocation& call);
Result<> revokeInvite(Invocation& call);
Result<> listUsers(Invocation& call);
Result<> removeUser(Invocation& call);
Result<> listKeptFiles(Invocation& call);
Result<> deleteKeptFiles(Invocation& call);
Result<> printStatus(Invocation& call);
Result<> checkSetUp(Invocation& call);
Result<> repair(Invocation& call);
Result<> backUp(Invocation& call);
Result<> restore(Invocation& call);
Result<> migrate(Invocation& call);
Result<> rotateAuthority(Invocation& call);

} // namespace sotto::server
