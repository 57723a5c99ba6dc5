#pragma once

#include "client/core/model/environment.h"
#include "client/core/model/network.h"

#include <QJsonObject>

namespace sotto::core {

/// Whether the user's team has signed `record`, and names the CA with that hash in it.
using TeamVouches = std::function<bool(const QByteArray& record, const crypto::Digest& authority)>;

/// For a server that no longer has the CA with the hash `trusted`. Answers with the certificate of its
/// present one, if that CA or the team has named it, and otherwise with WrongServer. It tells the server
/// nothing about the user.
void findNextAuthority(QObject& owner, const Environment& environment, const protocol::ServerAddress& server,
                       const crypto::Digest& trusted, std::chrono::milliseconds timeout,
                       const TeamVouches& teamVouches, const Callback<QByteArray>& done);

/// Sends one request on a connection of its own.
void askOnce(QObject& owner, const Network& network, const protocol::ServerAddress& server,
             const Credentials& credentials, std::chrono::milliseconds timeout, QLatin1StringView op,
             const Callback<QJsonObject>& done);

} // namespace sotto::core
