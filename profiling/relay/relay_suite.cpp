#include "profiling/relay/phases.h"
#include "profiling/relay/xmpp_subject.h"

#include <sys/resource.h>

namespace sotto::bench {
namespace {

struct Phase {
    QString name;
    /// For a phase that starts its own servers.
    void (*alone)(const RelayPlan&) = nullptr;
    /// For one that measures any server, which has this many users beyond the active ones.
    void (*onServer)(const RelayPlan&, const Subject&) = nullptr;
    int moreUsers = 0;
};

QList<Phase> allPhases(int nodes) {
    if (nodes > 0) {
        return {{u"speed"_s, measureClusterSpeed},
                {u"connections"_s, measureClusterConnections},
                {u"clients"_s, measureClusterClients},
                {u"room"_s, measureClusterRoom},
                {u"files"_s, measureClusterFiles}};
    }
    return {{u"speed"_s, nullptr, measureSpeed},
            {u"connections"_s, nullptr, measureConnections, MeasuredLogins},
            {u"idle"_s, measureIdleSlowdown},
            {u"clients"_s, measureManyClients},
            {u"mailbox"_s, measureLongMailbox},
            {u"presence"_s, measurePresence},
            {u"flood"_s, measureFlood},
            {u"disk"_s, measureStalledDisk},
            {u"room"_s, measureRoom},
            {u"peers"_s, measureAgainstPeers}};
}

QStringList phaseNames(int nodes = 0) {
    QStringList names;
    for (const Phase& phase : allPhases(nodes))
        names.append(phase.name);
    return names;
}

void runPhase(const SuiteContext& context, const RelayPlan& plan, const Phase& phase) {
    if (context.arguments.isSet(u"xmpp-port"_s)) {
        if (phase.onServer == nullptr)
            throw UsageFailure(
                u"The phase %1 is for Sotto alone. Choose speed or connections."_s.arg(phase.name));
        phase.onServer(plan, XmppSubject(static_cast<quint16>(context.number(u"xmpp-port"_s, 1, 65535)),
                                         context.number(u"xmpp-pid"_s, 1, std::numeric_limits<int>::max())));
    } else if (phase.onServer != nullptr) {
        const Population population(plan.crypto, ActiveUsers + plan.scaled(phase.moreUsers), 0);
        phase.onServer(plan, SottoSubject(population, plan.serverCore));
    } else {
        phase.alone(plan);
    }
}

void runRelay(const SuiteContext& context) {
    const int nodes = context.arguments.isSet(u"nodes"_s) ? context.number(u"nodes"_s, 2, 8) : 0;
    QStringList chosen = context.arguments.isSet(u"phases"_s)
                             ? context.arguments.value(u"phases"_s).split(u',')
                             : phaseNames(nodes);
    for (const QString& name : chosen) {
        if (!phaseNames(nodes).contains(name))
            throw UsageFailure(
                u"There is no phase \"%1\". Choose from %2."_s.arg(name, phaseNames(nodes).join(u", "_s)));
    }
    if (!context.arguments.isSet(u"phases"_s) && context.arguments.isSet(u"percent"_s))
        chosen.removeOne(u"peers"_s);
    const std::vector<int> cores = usableCores();
    const RelayPlan plan{context.provider,
                         context.report,
                         cores.front(),
                         std::chrono::milliseconds(context.number(u"ms"_s, 100, 20'000)),
                         context.number(u"percent"_s, 1, 100),
                         nodes};
    if (nodes == 0 && !context.arguments.isSet(u"share-cores"_s))
        pinToCore(cores.back());
    if (cores.size() < 2)
        context.report.note(u"The server shares the only core with the load."_s);
    rlimit files{};
    ::getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &files);

    for (const Phase& phase : allPhases(nodes)) {
        if (chosen.contains(phase.name))
            runPhase(context, plan, phase);
    }
}

} // namespace

Suite relaySuite() {
    return {
        u"relay"_s,
        u"The real server on one core, driven over TLS from another. Its data goes in TMPDIR."_s,
        {{u"phases"_s, u"Which to run. With --percent, peers runs only if it is named."_s, u"LIST"_s,
          phaseNames().join(u',')},
         {u"ms"_s, u"How long each timed stretch lasts."_s, u"N"_s, u"4000"_s},
         {u"percent"_s, u"Shrinks the numbers of connections, clients and envelopes."_s, u"N"_s, u"100"_s},
         {u"nodes"_s,
          u"Measures a cluster of that many, on a PostgreSQL and a NATS that it starts. Its phases: %1."_s
              .arg(phaseNames(2).join(u", "_s)),
          u"N"_s},
         {u"share-cores"_s, u"Lets the load use every core, as it does with --nodes."_s},
         {u"xmpp-port"_s, u"Measures the XMPP server on this loopback port instead."_s, u"PORT"_s},
         {u"xmpp-pid"_s, u"That server's process."_s, u"PID"_s}},
        runRelay};
}

} // namespace sotto::bench
