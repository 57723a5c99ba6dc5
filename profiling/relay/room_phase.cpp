#include "profiling/harness/timing.h"
#include "profiling/relay/busy_room.h"
#include "profiling/relay/phases.h"
#include "profiling/relay/process_meter.h"

namespace sotto::bench {

void measureRoom(const RelayPlan& plan) {
    constexpr int RoomRounds = 3;
    const Population nobody(plan.crypto, 0, 0);
    const SottoSubject server(nobody, plan.serverCore);
    BusyRoom room(plan.crypto, inviteFrom(server.dataPath(), BusyRoom::Members), {server.port()});
    const int postsEach = std::max(plan.scaled(2000) / BusyRoom::Members, 1);
    const double deliveries = static_cast<double>(postsEach) * BusyRoom::Members * BusyRoom::Members;
    Samples rates;
    Samples costs;
    for (int round = 0; round < RoomRounds; ++round) {
        room.prepare(postsEach);
        const double cpuBefore = cpuSeconds(server.processId());
        rates.push_back(deliveries / secondsFor([&] { room.run(); }));
        costs.push_back((cpuSeconds(server.processId()) - cpuBefore) * 1e6 / deliveries);
    }
    reportSpread(plan.report, u"room.deliveries_per_s"_s, rates, u"1/s"_s, u"100 members, all posting"_s);
    plan.report.figure(u"room.delivery_cpu_us"_s, median(costs), u"us"_s, u"the server's"_s);
}

} // namespace sotto::bench
