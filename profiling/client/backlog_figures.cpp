#include "profiling/client/client_parts.h"
#include "profiling/client/memory_meter.h"

namespace sotto::bench {
namespace {

constexpr qsizetype BacklogTextSize = 61'000;
constexpr qint64 BacklogTextsPerSend = 200;

void sendBacklog(const Stage& stage, qint64 count) {
    const QByteArray line = QByteArray("long ").repeated(BacklogTextSize / 5) + '\n';
    for (qint64 left = count; left > 0; left -= BacklogTextsPerSend)
        stage.cli(u"ana"_s, {u"send"_s, u"ben"_s, u"--lines"_s})
            ->finish(line.repeated(std::min(left, BacklogTextsPerSend)));
}

} // namespace

void measureBacklog(const SuiteContext& context) {
    const qint64 count = scaledCount(context, 2000);
    const Stage stage;
    stage.introduce(u"ana"_s, u"ben"_s);
    context.report.heading(u"Memory of sotto-cli for %1 messages of 61 KB"_s.arg(count));

    const auto measure = [&](const QString& name, const QStringList& arguments, qint64 lines) {
        const auto run = stage.cli(u"ben"_s, arguments);
        const MemoryPeaks peaks = followMemory(*run);
        ensure(run->finish().count('\n') + 1 == lines, "A command did not print all of the backlog.");
        context.report.figure(u"backlog.%1.peak_mib"_s.arg(name), peaks.overall, u"MiB"_s);
        return peaks;
    };
    sendBacklog(stage, count);
    const MemoryPeaks draining = measure(u"receive"_s, {u"receive"_s}, count);
    context.report.figure(u"backlog.receive.connected_peak_mib"_s, draining.connected, u"MiB"_s,
                          u"after Argon2"_s);
    measure(u"history"_s, {u"history"_s, u"ana"_s, u"--limit"_s, QString::number(count)}, count);
    measure(u"search"_s, {u"search"_s, u"long"_s, u"--limit"_s, QString::number(count)}, count);
    measure(u"export"_s, {u"export"_s, u"ana"_s, stage.path(u"export.json"_s)}, 1);

    // A backup takes in what is waiting, and leaves it for the next receive to print.
    sendBacklog(stage, count);
    measure(u"backup"_s, {u"backup"_s, stage.path(u"backup"_s)}, 1);
    measure(u"stored"_s, {u"receive"_s}, count);
}

} // namespace sotto::bench
