#include "common/protocol/file_requests.h"
#include "profiling/harness/timing.h"
#include "profiling/relay/busy_room.h"
#include "profiling/relay/cluster_subject.h"
#include "profiling/relay/phases.h"
#include "profiling/relay/process_meter.h"

namespace sotto::bench {
namespace {

/// Runs `work`, which gives how many things it did, and reports the CPU for each in each part. Gives the sum.
double reportCpu(const RelayPlan& plan, const ClusterSubject& cluster, const QString& prefix,
                 const std::function<double()>& work) {
    const ClusterSubject::Cpu before = cluster.cpu();
    const double scale = 1e6 / work();
    const ClusterSubject::Cpu after = cluster.cpu();
    double sum = 0;
    for (const auto& [name, part] : {std::pair(u"node"_s, &ClusterSubject::Cpu::nodes),
                                     {u"postgres"_s, &ClusterSubject::Cpu::postgres},
                                     {u"nats"_s, &ClusterSubject::Cpu::nats},
                                     {u"s3"_s, &ClusterSubject::Cpu::s3}}) {
        if (after.*part == 0)
            continue;
        const double each = (after.*part - before.*part) * scale;
        plan.report.figure(prefix + name + u"_cpu_us"_s, each, u"us"_s);
        sum += each;
    }
    return sum;
}

} // namespace

void measureClusterSpeed(const RelayPlan& plan) {
    const Population population(plan.crypto, ActiveUsers, 0);
    const ClusterSubject cluster(population, plan.nodes);
    Load load(cluster, ActiveUsers);
    load.closedLoop(MessagesInFlight, plan.duration / 4);

    LoadResult result;
    const auto messages = [&] { return static_cast<double>(result.latenciesMs.size()); };
    const double logBefore = cluster.logBytes();
    plan.report.heading(u"For each message, with 100 users and 100 in flight"_s);
    const double cpu = reportCpu(plan, cluster, u"relay."_s, [&] {
        result = load.closedLoop(MessagesInFlight, plan.duration);
        return messages();
    });
    plan.report.figure(u"relay.cpu_us"_s, cpu, u"us"_s, u"all of them together"_s);
    plan.report.figure(u"relay.wal_bytes"_s, (cluster.logBytes() - logBefore) / messages(), u"B"_s);
    plan.report.figure(u"relay.messages_per_s"_s, result.perSecond, u"1/s"_s);

    plan.report.heading(u"At 1,000 messages a second"_s);
    reportCpu(plan, cluster, u"relay.paced."_s, [&] {
        result = load.paced(PacedRate, plan.duration);
        return messages();
    });
    plan.report.figure(u"relay.p50_ms"_s, median(result.latenciesMs), u"ms"_s);
    plan.report.figure(u"relay.p99_ms"_s, percentile(result.latenciesMs, 0.99), u"ms"_s);
}

void measureClusterConnections(const RelayPlan& plan) {
    const int count = plan.scaled(MeasuredLogins);
    const Population population(plan.crypto, ActiveUsers + count, 0);
    const ClusterSubject cluster(population, plan.nodes);
    Talkers talkers = cluster.logInMany(0, ActiveUsers);
    const qint64 host = cluster.node(0).processId();
    const qint64 other = cluster.node(1).processId();
    const double hostMemory = residentKib(host);
    const double otherMemory = residentKib(other);
    const double otherCpu = cpuSeconds(other);

    plan.report.heading(u"For each login, one after another on one node"_s);
    reportCpu(plan, cluster, u"relay.login."_s, [&] {
        for (int user = ActiveUsers; user < ActiveUsers + count; ++user)
            talkers.push_back(population.listen(cluster.node(0).port(), user));
        return count;
    });
    plan.report.figure(u"relay.login.other_node_cpu_us"_s, (cpuSeconds(other) - otherCpu) * 1e6 / count,
                       u"us"_s, u"of the nodes', what one other spends on hearing of it"_s);
    plan.report.figure(u"relay.kib_per_connection"_s, (residentKib(host) - hostMemory) / count, u"KiB"_s);
    plan.report.figure(u"relay.other_node_kib_per_connection"_s, (residentKib(other) - otherMemory) / count,
                       u"KiB"_s);
}

void measureClusterClients(const RelayPlan& plan) {
    const int count = plan.scaled(100'000);
    const Population population(plan.crypto, ActiveUsers, count);
    const ClusterSubject cluster(population, plan.nodes);
    plan.report.heading(u"With %1 registered"_s.arg(readable(count)));
    plan.report.figure(u"relay.many_clients.start_s"_s, cluster.node(0).startSeconds(), u"s"_s);
    plan.report.figure(u"relay.many_clients.mib"_s, residentKib(cluster.processId()) / 1024, u"MiB"_s);
    plan.report.figure(u"relay.many_clients.messages_per_s"_s,
                       Load(cluster, ActiveUsers).closedLoop(MessagesInFlight, plan.duration).perSecond,
                       u"1/s"_s);
}

void measureClusterRoom(const RelayPlan& plan) {
    const Population nobody(plan.crypto, 0, 0);
    const ClusterSubject cluster(nobody, plan.nodes);
    BusyRoom room(plan.crypto, inviteFrom(cluster.dataPath(), BusyRoom::Members),
                  {cluster.node(0).port(), cluster.node(1).port()});
    room.prepare(1);
    const int posts = plan.scaled(BusyRoom::Members);
    plan.report.heading(
        u"For each delivery in a room of 100, in which all read each post before the next comes"_s);
    reportCpu(plan, cluster, u"room.delivery."_s, [&] {
        for (int member = 0; member < posts; ++member) {
            room.postOne(member);
            room.readNews();
        }
        return posts * BusyRoom::Members;
    });
}

void measureClusterFiles(const RelayPlan& plan) {
    namespace op = protocol::op;
    const Population population(plan.crypto, 2, 0);
    const auto s3 = S3Service::isInstalled() ? std::make_unique<S3Service>() : nullptr;
    const ClusterSubject cluster(population, plan.nodes, s3.get());
    plan.report.note(s3 ? u"Files are in MinIO."_s
                        : u"MinIO is not installed, so files are in PostgreSQL."_s);
    RawClient sender = population.connect(cluster.node(0).port(), 0);
    RawClient recipient = population.connect(cluster.node(1).port(), 1);
    const qint64 chunks = plan.scaled(4000);
    const protocol::FileLayout layout{chunks * protocol::FileLayout::PlainChunk};
    const auto file = plan.crypto.randomId<protocol::FileId>();
    QJsonObject fields{
        {u"file"_s, file.toHex()}, {u"size"_s, layout.size}, {u"count"_s, protocol::MaxChunksPerGet}};
    QByteArray sealed(protocol::FileLayout::SealedChunk, Qt::Uninitialized);
    plan.crypto.random(mutableBytes(sealed));
    const double mib = static_cast<double>(layout.size) / (1 << 20);

    const auto upload = [&] {
        sender.require(op::PutFile, fields);
        for (std::uint32_t index = 0; index < chunks; ++index) {
            sender.tls.queue(protocol::ChunkFrame{file, index, sealed}.encode());
            if ((index + 1) % protocol::MaxChunksPerGet == 0)
                sender.ping();
        }
        ensure(sender.require(op::SyncFile, fields).value("chunks"_L1) == chunks, "The upload fell short.");
    };
    const auto download = [&] {
        for (qint64 first = 0; first < chunks; first += protocol::MaxChunksPerGet) {
            fields["first"_L1] = first;
            recipient.require(op::GetFile, fields);
        }
        ensure(recipient.chunks.size() == chunks && recipient.chunks.back().endsWith(sealed),
               "The download fell short.");
    };
    for (const auto& [name, transfer] :
         {std::pair<QString, std::function<void()>>(u"upload"_s, upload), {u"download"_s, download}}) {
        plan.report.heading(u"For each MiB of one %1"_s.arg(name));
        double seconds = 0;
        reportCpu(plan, cluster, u"relay.%1."_s.arg(name), [&, &work = transfer] {
            seconds = secondsFor(work);
            return mib;
        });
        plan.report.figure(u"relay.%1.mib_per_s"_s.arg(name), mib / seconds, u"MiB/s"_s);
    }
}

} // namespace sotto::bench
