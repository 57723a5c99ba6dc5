#include "tests/simulation/world/run.h"

#include "client/core/api/conversations.h"
#include "client/core/model/limits.h"
#include "tests/simulation/world/audit.h"
#include "tests/simulation/world/mishaps.h"
#include "tests/simulation/world/narrator.h"
#include "tests/simulation/world/users.h"

namespace sotto::simulation {
namespace {

constexpr int StepsInARun = 22;
constexpr quint64 SeedsForEachUpgrade = 7;
/// Longer than any mishap takes to strike.
constexpr auto Aftermath = 5s;
/// The first may only start the wait for a reminder.
constexpr int WeeksOfWaiting = 2;
/// An answer to the first greeting can put someone into a group that they did not know of.
constexpr int GreetingRounds = 2;

/// The server is updated first, and each device at a time of its own. Until then it is as good as off.
void upgrade(World& world, Ledger& ledger, const Beginning& beginning) {
    world.scene.note({}, u"is upgraded from 0.1"_s);
    for (const auto& [label, conversation, id, row, text] : beginning.texts) {
        const Computer& author = world[qPrintable(label)];
        const QStringList readers = core::isGroupId(conversation) ? QStringList{u"ana"_s, u"ben"_s, u"cy"_s}
                                                                  : QStringList{author.user(), conversation};
        ledger.texts.push_back({&author, conversation, id, row, text, readers});
    }
    world.server.founder = u"ana"_s;
    world.server.start();
    for (Computer& computer : world.computers)
        computer.startAfter(world.scene.dice.anyUpTo(8s));
}

QStringList settleAndAudit(World& world, Users& users, const Ledger& ledger) {
    for (int round = 0; round < 4 && (world.settle() || (users.unlinkGhosts() && world.settle())); ++round) {
        if (!users.tidyUp())
            return audit(world, ledger);
    }
    return {u"it never settles"_s};
}

} // namespace

Outcome play(quint64 seed, bool isLoud) {
    const bool isUpgrade = seed % SeedsForEachUpgrade == 0;
    const Beginning& beginning = isUpgrade ? Beginning::beforeUpgrade() : Beginning::usual();
    Ledger ledger;
    World world(seed, beginning);
    Scene& scene = world.scene;
    scene.isLoud = isLoud;
    std::optional<Narrator> narrator;
    if (isLoud)
        narrator.emplace(world);
    Users users(world, ledger);
    Mishaps mishaps(world, ledger, beginning);
    if (isUpgrade)
        upgrade(world, ledger, beginning);
    else
        world.start();

    const qint64 stepsPerMishap = scene.dice.pick(std::array{3, 4, 6});
    for (int step = 0; step < StepsInARun; ++step) {
        if (scene.dice.oneIn(stepsPerMishap))
            mishaps.strike();
        else
            users.act();
        scene.runFor(scene.dice.anyUpTo(2s));
    }
    scene.runFor(Aftermath);
    mishaps.heal();
    scene.note({}, u"all is healed"_s);

    QStringList faults = settleAndAudit(world, users, ledger);
    for (int week = 0; week < WeeksOfWaiting && !faults.isEmpty(); ++week) {
        scene.note({}, week == 0 ? u"the audit is repeated after a week"_s : u"and after another"_s,
                   faults.join(", "_L1));
        scene.skipped += core::LongestReminderWait;
        scene.runFor(core::FirstReminderWait);
        faults = settleAndAudit(world, users, ledger);
    }
    const bool mayLackNews = ledger.anyProfileWentBack() || ledger.aGroupChangerIsGone();
    for (int round = 0; round < GreetingRounds && !faults.isEmpty() && mayLackNews; ++round) {
        if (!std::ranges::all_of(world.present(), &Computer::isUp))
            break;
        scene.note({},
                   round == 0 ? u"the audit is repeated after everyone has written"_s : u"and once more"_s,
                   faults.join(", "_L1));
        users.greetEveryone();
        faults = settleAndAudit(world, users, ledger);
    }
    if (faults.isEmpty())
        faults = auditTimers(world);
    return {faults, scene.fingerprint, scene.tally};
}

} // namespace sotto::simulation
