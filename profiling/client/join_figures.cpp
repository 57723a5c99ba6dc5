#include "profiling/client/client_parts.h"
#include "profiling/client/stage.h"
#include "profiling/harness/timing.h"

namespace sotto::bench {

void measureJoin(const SuiteContext& context) {
    // The search for primes makes one join several times as long as another.
    const auto rounds = static_cast<int>(scaledCount(context, 11));
    const Stage stage;
    const QString invite = stage.invite(rounds);
    std::vector<double> seconds;
    for (int round = 0; round < rounds; ++round) {
        const QString name = u"member%1"_s.arg(round);
        seconds.push_back(
            secondsFor([&] { stage.cli(name, {u"join"_s, invite, u"--name"_s, name})->finish(); }));
    }
    context.report.heading(u"Joining"_s);
    context.report.figure(u"join.seconds"_s, median(seconds), u"s"_s,
                          u"median of %1 runs of sotto-cli join"_s.arg(rounds));
    context.report.figure(u"join.slowest_seconds"_s, std::ranges::max(seconds), u"s"_s);
}

} // namespace sotto::bench
