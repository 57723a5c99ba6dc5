#pragma once

#include "client/core/enrol/profile_maker.h"
#include "common/protocol/invite_link.h"

namespace sotto::core {

/// Makes a new account with an invite. If the outcome is unknown, the keys are kept, and the same join
/// finishes with them later.
class Joiner : public ProfileMaker {
public:
    using Tx = store::Transaction<>;

    using ProfileMaker::ProfileMaker;

    /// Takes the link and the name as the user gave them.
    void start(const QString& link, const QString& name, SecretBytes passphrase,
               std::chrono::milliseconds timeout, Callback<QString> done);

private:
    bool resumeEarlierJoin();
    Result<> makeAccount();
    /// Pins the link's team, and returns the record with which the user joins it.
    Result<QByteArray> enterTeam(const protocol::InviteLink& link);
};

} // namespace sotto::core
