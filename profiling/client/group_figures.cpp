#include "client/core/api/connectivity.h"
#include "client/core/api/conversations.h"
#include "client/core/api/groups.h"
#include "client/core/model/changes.h"
#include "profiling/client/client_parts.h"
#include "profiling/client/crowd.h"
#include "profiling/harness/timing.h"

namespace sotto::bench {
namespace {

double medianGroupSend(const SuiteContext& context, core::Client& client, const QStringList& others) {
    return medianSend(context, client, valueOf(client.groups().create(u"Newsroom"_s, others)).id);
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
