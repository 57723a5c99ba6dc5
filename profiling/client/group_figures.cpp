#include "client/core/api/client.h"
#include "client/core/api/connectivity.h"
#include "client/core/api/conversations.h"
#include "client/core/api/directory.h"
#include "client/core/api/groups.h"
#include "client/core/model/changes.h"
#include "profiling/client/client_parts.h"
#include "profiling/client/stage.h"
#include "profiling/harness/timing.h"
#include "profiling/relay/person.h"

#include <QCoreApplication>

namespace sotto::bench {
namespace {

void processEventsUntil(const std::function<bool()>& condition) {
    QTimer deadline;
    deadline.setSingleShot(true);
    deadline.start(Patience);
    while (!condition()) {
        ensure(deadline.isActive(), "The client did not get its answer from the server.");
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

/// Registered with real records and forged keys. They never log in, so each envelope to them still carries
/// its channel's handshake, which makes it larger than one to a member who has answered.
QStringList registerMembers(const crypto::Provider& crypto, const Stage& stage, int count) {
    const auto invite = valueOf(protocol::InviteLink::parse(stage.invite(count)));
    KeyForge forge(crypto);
    QStringList names;
    for (int number = 0; number < count; ++number) {
        Person member(crypto, forge, u"member%1"_s.arg(number));
        ensure(member.join(invite).isEmpty(), "The server refused a member.");
        names.append(member.name);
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

/// From the call that a composer makes until the server has stored every member's envelope.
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

double medianGroupSend(const SuiteContext& context, core::Client& client, const QStringList& others) {
    const QString group = valueOf(client.groups().create(u"Newsroom"_s, others)).id;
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

struct ChangeTimes {
    double making = 0;
    double catchingUp = 0;
};

/// The owner adds, renames and removes in turns, and so also signs checkpoints. Then a member comes online.
ChangeTimes timeChanges(const SuiteContext& context, const Stage& stage, const QStringList& visitor,
                        qint64 changes) {
    const SystemClock clock;
    auto owner = openClient(context, clock, stage, u"ana"_s);
    catchUp(*owner);
    lookUpAll(*owner, visitor);
    core::Groups& groups = owner->groups();
    const QString id = valueOf(groups.create(u"Newsroom"_s, {u"ben"_s})).id;
    ChangeTimes times;
    times.making = secondsFor([&] {
        for (qint64 number = 0; number < changes; ++number) {
            valueOf(number % 3 == 0   ? groups.add(id, visitor)
                    : number % 3 == 1 ? groups.rename(id, QString::number(number))
                                      : groups.remove(id, visitor.first()));
            processEventsUntil([&owner] { return owner->connectivity().isIdle(); });
        }
    });
    const QString title = valueOf(groups.find(id)).title;
    owner.reset();
    const auto member = openClient(context, clock, stage, u"ben"_s);
    times.catchingUp = secondsFor([&] { catchUp(*member); });
    ensure(valueOf(member->groups().find(id)).title == title, "A member missed a change of its group.");
    return times;
}

} // namespace

void measureGroupChanges(const SuiteContext& context) {
    const qint64 few = scaledCount(context, 200, 3);
    const Stage stage;
    stage.introduce(u"ana"_s, u"ben"_s);
    const QStringList visitor = registerMembers(context.provider, stage, 1);
    // Ten small groups around one large one, so that a drift of the machine's speed hits both alike.
    ChangeTimes small;
    ChangeTimes large;
    for (int round = 0; round < 10; ++round) {
        if (round == 5)
            large = timeChanges(context, stage, visitor, 10 * few);
        const ChangeTimes one = timeChanges(context, stage, visitor, few);
        small = {small.making + one.making / 10, small.catchingUp + one.catchingUp / 10};
    }
    Report& report = context.report;
    report.heading(u"Changes of a group"_s);
    report.figure(u"changes.catch_up_s"_s, large.catchingUp, u"s"_s, u"for %1"_s.arg(10 * few));
    report.figure(u"changes.catch_up.growth"_s, large.catchingUp / small.catchingUp, u"x"_s,
                  u"10 is linear"_s);
    report.figure(u"changes.making.growth"_s, large.making / small.making, u"x"_s, u"10 is linear"_s);
}

void measureGroupSend(const SuiteContext& context) {
    const auto small = static_cast<int>(scaledCount(context, 100, 2));
    const int large = 5 * small;
    const Stage stage;
    stage.join(u"ana"_s);
    const QStringList others = registerMembers(context.provider, stage, large - 1);

    const SystemClock clock;
    const auto client = openClient(context, clock, stage, u"ana"_s);
    catchUp(*client);
    lookUpAll(*client, others);

    const double smallSend = medianGroupSend(context, *client, others.first(small));
    const double largeSend = medianGroupSend(context, *client, others);
    Report& report = context.report;
    report.heading(u"A group message, until the server has stored it"_s);
    report.figure(u"group.send_ms"_s, smallSend, u"ms"_s, u"to %1 others"_s.arg(small));
    report.figure(u"group.largest.send_ms"_s, largeSend, u"ms"_s, u"in a group of %1"_s.arg(large));
    report.figure(u"group.growth"_s, largeSend / smallSend, u"x"_s, u"5 is linear"_s);
}

} // namespace sotto::bench
