#include "common/protocol/limits.h"
#include "profiling/harness/timing.h"
#include "profiling/relay/phases.h"
#include "profiling/relay/process_meter.h"

#include <thread>

namespace sotto::bench {
namespace {

constexpr int InterleavedRounds = 10;

struct Comparison {
    double cpuRatio = 0;
    double cpuMicroseconds = 0;
};

/// The server's CPU for a message under `loaded` against `plain`, which take turns.
Comparison compareCpu(
    const RelayPlan& plan, Load& loaded, Load& plain, int inFlight,
    const std::function<void()>& betweenRounds = [] {}) {
    std::vector<double> ratios;
    std::vector<double> costs;
    for (int round = 0; round < InterleavedRounds; ++round) {
        costs.push_back(loaded.closedLoop(inFlight, plan.duration / InterleavedRounds).cpuMicroseconds);
        ratios.push_back(costs.back() /
                         plain.closedLoop(inFlight, plan.duration / InterleavedRounds).cpuMicroseconds);
        betweenRounds();
    }
    return {median(ratios), median(costs)};
}

/// Connections that do nothing but ping, rarely, so that the server does not take them for dead.
class IdleCrowd {
public:
    void add(std::unique_ptr<Talker> talker) {
        m_talkers.push_back(std::move(talker));
        keepAlive();
    }

    void keepAlive() {
        if (m_nextPing.hasExpired())
            ping();
    }

    /// Throws unless every one of them is still served.
    void ping() {
        m_nextPing.setRemainingTime(protocol::ServerSilenceLimit / 2);
        for (const auto& talker : m_talkers) {
            talker->tls().queue(protocol::encodeFrame(protocol::FrameType::Ping));
            talker->tls().flush();
        }
        for (const auto& talker : m_talkers)
            ensure(talker->tls().exchange(QDeadlineTimer(Patience)) && talker->tls().isOpen(),
                   "An idle connection was lost.");
    }

private:
    Talkers m_talkers;
    QDeadlineTimer m_nextPing;
};

} // namespace

void measureSpeed(const RelayPlan& plan, const Subject& server) {
    Load load(server, ActiveUsers);
    load.closedLoop(MessagesInFlight, plan.duration / 4);
    const LoadResult flatOut = load.closedLoop(MessagesInFlight, plan.duration);
    plan.report.figure(u"relay.messages_per_s"_s, flatOut.perSecond, u"1/s"_s, u"100 users, 100 in flight"_s);
    plan.report.figure(u"relay.cpu_us"_s, flatOut.cpuMicroseconds, u"us"_s,
                       u"the server's, for one message"_s);
    const LoadResult paced = load.paced(PacedRate, plan.duration);
    plan.report.figure(u"relay.p50_ms"_s, median(paced.latenciesMs), u"ms"_s,
                       u"at 1,000 messages a second"_s);
    plan.report.figure(u"relay.p99_ms"_s, percentile(paced.latenciesMs, 0.99), u"ms"_s);
}

void measureConnections(const RelayPlan& plan, const Subject& server) {
    const Talkers warmUp = server.logInMany(0, ActiveUsers);
    const int count = plan.scaled(MeasuredLogins);
    const double memoryBefore = residentKib(server.processId());
    const double cpuBefore = cpuSeconds(server.processId());
    const Talkers idle = server.logInMany(ActiveUsers, count);
    plan.report.figure(u"relay.login_cpu_ms"_s, (cpuSeconds(server.processId()) - cpuBefore) * 1000 / count,
                       u"ms"_s, u"the server's, from connecting to listening"_s);
    // ejabberd compacts a connection's memory once that has been idle for a while.
    std::this_thread::sleep_for(plan.duration);
    plan.report.figure(u"relay.kib_per_connection"_s,
                       (residentKib(server.processId()) - memoryBefore) / count, u"KiB"_s,
                       u"%1 idle"_s.arg(readable(count)));
}

void measureIdleSlowdown(const RelayPlan& plan) {
    const int count = plan.scaled(15'000);
    const Population population(plan.crypto, 2 + count, 0);
    const SottoSubject crowded(population, plan.serverCore);
    const SottoSubject empty(population, plan.serverCore);
    IdleCrowd crowd;
    for (int user = 2; user < 2 + count; ++user)
        crowd.add(crowded.logIn(user));
    Load withCrowd(crowded, 2);
    Load alone(empty, 2);
    const Comparison found = compareCpu(plan, withCrowd, alone, 1, [&] { crowd.keepAlive(); });
    crowd.ping();
    plan.report.figure(u"relay.idle_slowdown"_s, found.cpuRatio, u"x"_s,
                       u"CPU for a ping-pong message with %1 idle, against none"_s.arg(readable(count)));
    plan.report.figure(u"relay.idle_cpu_us"_s, found.cpuMicroseconds, u"us"_s, u"with a commit of its own"_s);
}

void measureManyClients(const RelayPlan& plan) {
    const int count = plan.scaled(100'000);
    const Population many(plan.crypto, ActiveUsers, count);
    const Population few(plan.crypto, ActiveUsers, 0);
    const SottoSubject large(many, plan.serverCore);
    const SottoSubject small(few, plan.serverCore);
    plan.report.figure(u"relay.many_clients.start_s"_s, large.startSeconds(), u"s"_s,
                       u"%1 registered"_s.arg(readable(count)));
    plan.report.figure(u"relay.many_clients.mib"_s, residentKib(large.processId()) / 1024, u"MiB"_s);
    plan.report.figure(u"relay.few_clients.mib"_s, residentKib(small.processId()) / 1024, u"MiB"_s,
                       u"100 registered"_s);
    Load onLarge(large, ActiveUsers);
    Load onSmall(small, ActiveUsers);
    plan.report.figure(u"relay.many_clients.slowdown"_s,
                       compareCpu(plan, onLarge, onSmall, MessagesInFlight).cpuRatio, u"x"_s,
                       u"CPU for a message, against 100 registered"_s);
}

} // namespace sotto::bench
