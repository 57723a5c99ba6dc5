#include "profiling/harness/timing.h"
#include "profiling/relay/phases.h"
#include "profiling/relay/process_meter.h"
#include "server/storage/sqlite/sqlite_store.h"

#include <QScopeGuard>

#include <future>

namespace sotto::bench {
namespace {

/// The content of a short text, sealed and padded.
constexpr qsizetype ShortContentSize = 360;
constexpr int SendsAhead = 2000;

/// Sends to each of `to` in turn, as fast as the server takes it, while `more(sent)` holds. Gives how many it
/// stored.
int pour(RawClient& sender, const std::vector<protocol::DeviceAddress>& to,
         const std::function<bool(int)>& more) {
    const QByteArray content(ShortContentSize, 'x');
    int sent = 0;
    int stored = 0;
    for (int answered = 0;; ++answered) {
        for (; sent - answered < SendsAhead && more(sent); ++sent)
            sender.send(to[sent % to.size()], content, {.listNumber = 1, .resume = true});
        if (answered == sent)
            return stored;
        stored += sender.nextStatus() == protocol::SendStatus::Stored ? 1 : 0;
    }
}

/// The server's CPU for each user when all connect at once, each watching a hundred others.
double stormCpuMs(const RelayPlan& plan, const Population& population, int users) {
    const SottoSubject server(population, plan.serverCore);
    const double before = cpuSeconds(server.processId());
    std::deque<RawClient> clients;
    for (int user = 0; user < users; ++user) {
        QJsonArray names;
        for (int contact = 1; contact <= 100; ++contact)
            names.append(u"u%1"_s.arg((user + contact) % users));
        RawClient& client = clients.emplace_back(server.connect(user));
        client.request(protocol::op::Watch, {{u"names"_s, names}});
        client.require(protocol::op::Listen);
    }
    RawClient& witness = clients[users - 2];
    const QJsonValue lastName(u"u%1"_s.arg(users - 1));
    for (bool announced = false; !announced;)
        announced = witness.nextEvent().value("online"_L1).toArray().contains(lastName);
    return (cpuSeconds(server.processId()) - before) * 1000 / users;
}

} // namespace

void measureLongMailbox(const RelayPlan& plan) {
    const int count = plan.scaled(100'000);
    const Population population(plan.crypto, 2, 0);
    const SottoSubject server(population, plan.serverCore);
    RawClient sender = server.connect(0);
    const double emptyKib = residentKib(server.processId());
    resetPeakResident(server.processId());
    const double fillMs = millisecondsFor([&] {
        ensure(pour(sender, {server.addressOf(1)}, [&](int sent) { return sent < count; }) == count,
               "The server refused an envelope.");
    });

    RawClient reader = server.connect(1);
    const double drainMs = millisecondsFor([&] {
        reader.request(protocol::op::Listen);
        for (int received = 0; received < count; ++received)
            reader.acknowledge(reader.nextDelivery().handle);
        reader.require(protocol::op::Sync);
    });
    plan.report.figure(u"relay.mailbox.fill_per_s"_s, count * 1e3 / fillMs, u"1/s"_s,
                       u"%1 envelopes from one sender"_s.arg(readable(count)));
    plan.report.figure(u"relay.mailbox.drain_per_s"_s, count * 1e3 / drainMs, u"1/s"_s);
    plan.report.figure(u"relay.mailbox.growth_mib"_s, (peakResidentKib(server.processId()) - emptyKib) / 1024,
                       u"MiB"_s, u"the server's peak memory, above that before"_s);
}

void measurePresence(const RelayPlan& plan) {
    const int many = plan.scaled(2500);
    const int few = plan.scaled(300);
    const Population population(plan.crypto, many, 0);
    const double inSmallStorm = stormCpuMs(plan, population, few);
    plan.report.figure(
        u"relay.presence.slowdown"_s, stormCpuMs(plan, population, many) / inSmallStorm, u"x"_s,
        u"CPU for each user when %1 reconnect, against %2"_s.arg(readable(many), readable(few)));
}

void measureFlood(const RelayPlan& plan) {
    // Enough mailboxes that the flood does not end at a full share.
    constexpr int Victims = 16;
    const Population population(plan.crypto, ActiveUsers + 1 + Victims, 0);
    const SottoSubject server(population, plan.serverCore);
    Load load(server, ActiveUsers);
    RawClient flooder = server.connect(ActiveUsers);
    std::vector<protocol::DeviceAddress> victims;
    for (int victim = 1; victim <= Victims; ++victim)
        victims.push_back(server.addressOf(ActiveUsers + victim));
    std::atomic<bool> flooding = true;
    auto stored = std::async(std::launch::async,
                             [&] { return pour(flooder, victims, [&](int) { return flooding.load(); }); });
    const auto stop = qScopeGuard([&] { flooding = false; });
    const LoadResult others = load.paced(PacedRate, plan.duration);
    flooding = false;
    plan.report.figure(u"relay.flood.p99_ms"_s, percentile(others.latenciesMs, 0.99), u"ms"_s,
                       u"for others, while one account sends all it can"_s);
    plan.report.figure(u"relay.flood.stored_per_s"_s,
                       stored.get() / std::chrono::duration<double>(plan.duration).count(), u"1/s"_s,
                       u"of that account's envelopes"_s);
}

void measureStalledDisk(const RelayPlan& plan) {
    const Population population(plan.crypto, 2, 0);
    const SottoSubject server(population, plan.serverCore);
    RawClient sender = server.connect(0);
    std::vector<double> pings;
    std::vector<double> logins;
    // Holding the database's write lock stops the server's commit as a hung disk would.
    const auto store = server::SqliteStore::open(server.databasePath());
    const auto stall = [&] {
        sender.send(server.addressOf(1), "waits for the disk");
        for (int round = 0; round < plan.scaled(200); ++round) {
            pings.push_back(millisecondsFor([&] { sender.ping(); }));
            logins.push_back(millisecondsFor([&] { server.connect(1); }));
        }
        ensure(sender.answers.empty(), "The server answered for an envelope that it cannot have stored.");
    };
    ensure(store && (*store)->write(stall), "Cannot lock the server's database.");
    ensure(sender.nextStatus() == protocol::SendStatus::Stored, "The server did not recover from the stall.");
    plan.report.figure(u"relay.stalled_disk.ping_p99_ms"_s, percentile(pings, 0.99), u"ms"_s,
                       u"while a commit hangs"_s);
    plan.report.figure(u"relay.stalled_disk.login_p99_ms"_s, percentile(logins, 0.99), u"ms"_s,
                       u"with the client's own signature"_s);
}

} // namespace sotto::bench
