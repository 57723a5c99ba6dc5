#include "profiling/client/crowd.h"

#include "client/core/api/connectivity.h"
#include "client/core/api/conversations.h"
#include "client/core/api/directory.h"
#include "profiling/client/client_parts.h"
#include "profiling/harness/timing.h"
#include "profiling/relay/person.h"

#include <QCoreApplication>

namespace sotto::bench {

void processEventsUntil(const std::function<bool()>& condition) {
    QTimer deadline;
    deadline.setSingleShot(true);
    deadline.start(10min);
    while (!condition()) {
        ensure(deadline.isActive(), "The client did not get its answer from the server.");
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

QStringList registerMembers(const crypto::Provider& crypto, const Stage& stage, int count) {
    const auto invite = valueOf(protocol::InviteLink::parse(stage.invite(count)));
    KeyForge forge(crypto);
    QStringList names;
    for (int number = 0; number < count; ++number) {
        Person member(crypto, forge, u"member%1"_s.arg(number));
        ensure(member.join(invite).isEmpty(), "The server refused a member.");
        names.append(member.name);
        stage.skipServerLog();
    }
    return names;
}

void lookUpAll(core::Client& client, const QStringList& names) {
    for (const QString& name : names) {
        std::optional<bool> found;
        client.directory().lookUp(
            name, [&found](const Result<core::Contact>& contact) { found = static_cast<bool>(contact); });
        processEventsUntil([&found] { return found.has_value(); });
        ensure(*found, "A member was not found.");
    }
}

double millisecondsToSend(core::Client& client, const QString& group) {
    QString id;
    const double seconds = secondsFor([&] {
        id = valueOf(client.conversations().send(group, {u"The meeting has moved to three o'clock."_s}))
                 .first()
                 .id;
        processEventsUntil([&client] { return client.connectivity().isIdle(); });
    });
    ensure(valueOf(client.conversations().find(id)).delivery == core::DeliveryState::Sent &&
               !client.connectivity().holdUp(group),
           "The server did not store a group message.");
    return seconds * 1000;
}

double medianSend(const SuiteContext& context, core::Client& client, const QString& group) {
    // This one waits for the channels to open.
    millisecondsToSend(client, group);
    Samples samples;
    for (qint64 round = scaledCount(context, 31, 3); round > 0; --round)
        samples.push_back(millisecondsToSend(client, group));
    return median(samples);
}

std::unique_ptr<core::Client> openClient(const SuiteContext& context, const Clock& clock, const Stage& stage,
                                         const QString& name) {
    return valueOf(core::Client::open({context.provider, clock},
                                      valueOf(store::ProfileFolder::lock(stage.path(name))),
                                      SecretBytes::fromPassphrase(StagePassphrase)));
}

void catchUp(core::Client& client) {
    client.connectivity().start();
    processEventsUntil(
        [&client] { return client.connectivity().isCaughtUp() && client.connectivity().isIdle(); });
}

} // namespace sotto::bench
