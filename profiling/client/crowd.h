#pragma once

// A client in this process, and many members for it to write to. Failures throw.

#include "client/core/api/client.h"
#include "profiling/client/stage.h"
#include "profiling/harness/suite.h"

namespace sotto::bench {

std::unique_ptr<core::Client> openClient(const SuiteContext& context, const Clock& clock, const Stage& stage,
                                         const QString& name);
void processEventsUntil(const std::function<bool()>& condition);
void catchUp(core::Client& client);

/// Registered with real records and forged keys. They never log in, so each envelope to them still carries
/// its channel's handshake, which makes it larger than one to a member who has answered.
QStringList registerMembers(const crypto::Provider& crypto, const Stage& stage, int count);
void lookUpAll(core::Client& client, const QStringList& names);

/// From the call that a composer makes until the server has stored it for every member.
double millisecondsToSend(core::Client& client, const QString& group);
double medianSend(const SuiteContext& context, core::Client& client, const QString& group);

} // namespace sotto::bench
