#pragma once

#include "common/crypto/provider.h"
#include "server/admin/data_folder.h"

#include <QCommandLineParser>

namespace sotto::server {

/// One run of one command. Commands print their results, and fail with a refusal or a misuse.
struct Invocation {
    const crypto::Provider& crypto;
    const QCommandLineParser& options;
    /// The word after the command, for those that take one.
    QString operand;
    DataFolder folder;

    bool wantsJson() const { return options.isSet(u"json"_s); }
    /// Runs `body` on the folder's database in one transaction, and words a failure.
    Result<> read(const std::function<void(Store&)>& body) const;
    Result<> write(const std::function<void(Store&)>& body) const;
};

/// Wrong usage, worded like a refusal.
inline Error misuse(QString line) {
    return {ErrorCode::Malformed, std::move(line)};
}

void printJson(const QJsonObject& object);

Result<> runServer(Invocation& call);
Result<> createInvite(Invocation& call);
Result<> listInvites(Invocation& call);
Result<> revokeInvite(Invocation& call);
Result<> listUsers(Invocation& call);
Result<> removeUser(Invocation& call);
Result<> printStatus(Invocation& call);
Result<> checkSetUp(Invocation& call);
Result<> backUp(Invocation& call);
Result<> restore(Invocation& call);

} // namespace sotto::server
