#include "profiling/client/client_parts.h"
#include "profiling/client/sample_file.h"
#include "profiling/client/stage.h"
#include "profiling/client/tls_pipe.h"
#include "profiling/harness/timing.h"
#include "profiling/relay/services.h"

namespace sotto::bench {

namespace {

/// Seconds, for each time that ana has sent a file and ben has saved it.
struct FileTrips {
    Samples sending;
    Samples saving;
    Samples both;

    void add(const Stage& stage, const QString& source) {
        QString id;
        QString copy;
        sending.push_back(secondsFor([&] {
            id = stage.cli(u"ana"_s, {u"send-file"_s, u"ben"_s, source})
                     ->objects()
                     .first()["id"_L1]
                     .toString();
        }));
        saving.push_back(secondsFor([&] {
            const QStringList save{u"save"_s, id, stage.path(u"saved"_s)};
            copy = stage.cli(u"ben"_s, save)->objects().first()["path"_L1].toString();
        }));
        both.push_back(sending.back() + saving.back());
        ensureSameContent(source, copy);
        QFile::remove(copy);
        stage.cli(u"ana"_s, {u"delete"_s, id})->finish();
    }
};

} // namespace

void measureClusterFileSpeed(const SuiteContext& context) {
    if (!S3Service::isInstalled()) {
        context.report.note(u"MinIO is missing. Install micromamba, and run scripts/setup."_s);
        return;
    }
    const qint64 mebibytes = scaledCount(context, 1024);
    PostgresService postgres;
    const NatsService nats;
    const S3Service s3;
    const Stage single;
    Stage cluster({u"--database"_s, postgres.url(postgres.createDatabase()), u"--nats"_s, nats.url(),
                   u"--s3"_s, s3.url()});
    single.introduce(u"ana"_s, u"ben"_s);
    cluster.introduce(u"ana"_s, u"ben"_s);
    cluster.cli(u"ben"_s, {u"server"_s, cluster.addNode()})->finish();
    const QString source = single.path(u"sample.bin"_s);
    writeSampleFile(source, mebibytes);
    FileTrips alone;
    FileTrips shared;
    for (qint64 round = scaledCount(context, 7); round > 0; --round) {
        alone.add(single, source);
        shared.add(cluster, source);
    }
    Report& report = context.report;
    report.heading(u"A file of %1 MiB into one node, through MinIO and out of another"_s.arg(mebibytes));
    report.figure(u"file.cluster.send.mib_per_s"_s, static_cast<double>(mebibytes) / median(shared.sending),
                  u"MiB/s"_s);
    report.figure(u"file.cluster.save.mib_per_s"_s, static_cast<double>(mebibytes) / median(shared.saving),
                  u"MiB/s"_s);
    report.figure(u"file.cluster.send.of_one_server"_s, speedup(shared.sending, alone.sending), u"x"_s);
    report.figure(u"file.cluster.save.of_one_server"_s, speedup(shared.saving, alone.saving), u"x"_s);
    reportSpread(report, u"file.cluster.of_one_server"_s, speedups(shared.both, alone.both), u"x"_s,
                 u"both ways together"_s);
}

void measureFileSpeed(const SuiteContext& context) {
    const qint64 mebibytes = scaledCount(context, 1024);
    const Stage stage;
    stage.introduce(u"ana"_s, u"ben"_s);
    const QString source = stage.path(u"sample.bin"_s);
    writeSampleFile(source, mebibytes);

    // Seconds. Each round takes all three, so that a disk whose speed drifts slows them alike.
    Samples piping;
    FileTrips trips;
    for (qint64 round = scaledCount(context, 5); round > 0; --round) {
        const QString copy = stage.path(u"piped.bin"_s);
        piping.push_back(secondsFor([&] { pipeThroughTls(source, copy); }));
        ensureSameContent(source, copy);
        QFile::remove(copy);
        trips.add(stage, source);
    }
    const auto& [sending, saving, both] = trips;
    const auto speed = [mebibytes](const Samples& seconds) {
        return static_cast<double>(mebibytes) / median(seconds);
    };
    Report& report = context.report;
    report.heading(u"A file of %1 MiB, timed from the start of sotto-cli to its end"_s.arg(mebibytes));
    report.figure(u"file.mib_per_s"_s, std::min(speed(sending), speed(saving)), u"MiB/s"_s,
                  u"the slower way"_s);
    report.figure(u"file.send.mib_per_s"_s, speed(sending), u"MiB/s"_s);
    report.figure(u"file.save.mib_per_s"_s, speed(saving), u"MiB/s"_s);
    report.figure(u"file.tls_pipe.mib_per_s"_s, speed(piping), u"MiB/s"_s, u"bare TLS into a synced file"_s);
    report.figure(u"file.send.of_tls_pipe"_s, speedup(sending, piping), u"x"_s);
    report.figure(u"file.save.of_tls_pipe"_s, speedup(saving, piping), u"x"_s);
}

} // namespace sotto::bench
