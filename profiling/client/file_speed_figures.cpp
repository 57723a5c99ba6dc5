#include "profiling/client/client_parts.h"
#include "profiling/client/sample_file.h"
#include "profiling/client/stage.h"
#include "profiling/client/tls_pipe.h"
#include "profiling/harness/timing.h"

namespace sotto::bench {

void measureFileSpeed(const SuiteContext& context) {
    const qint64 mebibytes = scaledCount(context, 1024);
    const Stage stage;
    stage.introduce(u"ana"_s, u"ben"_s);
    const QString source = stage.path(u"sample.bin"_s);
    writeSampleFile(source, mebibytes);

    // Seconds. Each round takes all three, so that a disk whose speed drifts slows them alike.
    Samples piping;
    Samples sending;
    Samples saving;
    for (qint64 round = scaledCount(context, 5); round > 0; --round) {
        QString copy = stage.path(u"piped.bin"_s);
        piping.push_back(secondsFor([&] { pipeThroughTls(source, copy); }));
        ensureSameContent(source, copy);
        QFile::remove(copy);

        QString id;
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
        ensureSameContent(source, copy);
        QFile::remove(copy);
        stage.cli(u"ana"_s, {u"delete"_s, id})->finish();
    }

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
