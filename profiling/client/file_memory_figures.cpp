#include "profiling/client/client_parts.h"
#include "profiling/client/memory_meter.h"
#include "profiling/client/sample_file.h"
#include "profiling/client/stage.h"

#include <QDirIterator>

namespace sotto::bench {
namespace {

qint64 bytesIn(const QString& folder) {
    qint64 bytes = 0;
    for (QDirIterator files(folder, QDir::Files, QDirIterator::Subdirectories); files.hasNext();)
        bytes += files.nextFileInfo().size();
    return bytes;
}

void reportPeaks(Report& report, const QString& name, const MemoryPeaks& peaks, const QString& remark = {}) {
    report.figure(u"memory.%1.peak_mib"_s.arg(name), peaks.overall, u"MiB"_s, remark);
    report.figure(u"memory.%1.connected_peak_mib"_s.arg(name), peaks.connected, u"MiB"_s, remark);
}

/// Runs a transfer of `size` bytes, kills the server once `growing` holds half of them, and gives its result.
QJsonObject measureCutTransfer(Report& report, Stage& stage, const QString& name, ProgramRun& run,
                               const QString& growing, qint64 size) {
    bool cut = false;
    const MemoryPeaks peaks = followMemory(run, [&] {
        if (!cut && bytesIn(growing) >= size / 2) {
            stage.restartServer();
            cut = true;
        }
    });
    QJsonObject result = run.objects().first();
    ensure(cut, "The transfer ended before it could be cut. Raise --percent.");
    reportPeaks(report, name, peaks);

    const qint64 moved =
        processNumber(stage.serverProcessId(), u"io"_s, name == "send"_L1 ? "wchar:" : "rchar:");
    report.figure(u"memory.%1.after_cut_percent"_s.arg(name),
                  100.0 * static_cast<double>(moved) / static_cast<double>(size), u"%"_s,
                  u"of the file went through the restarted server"_s);
    return result;
}

} // namespace

void measureFileMemory(const SuiteContext& context) {
    const qint64 mebibytes = scaledCount(context, qint64{5} * 1024);
    const qint64 size = mebibytes * Mebibyte;
    Stage stage;
    stage.introduce(u"ana"_s, u"ben"_s);
    const QString source = stage.path(u"sample.bin"_s);
    writeSampleFile(source, mebibytes);
    Report& report = context.report;
    report.heading(u"Memory of sotto-cli for %1 MiB, with the server killed halfway"_s.arg(mebibytes));

    const auto text = stage.cli(u"ana"_s, {u"send"_s, u"ben"_s, u"The file follows."_s});
    const MemoryPeaks textPeaks = followMemory(*text);
    text->finish();
    reportPeaks(report, u"text"_s, textPeaks);

    const auto send = stage.cli(u"ana"_s, {u"send-file"_s, u"ben"_s, source});
    const QJsonObject sent =
        measureCutTransfer(report, stage, u"send"_s, *send, stage.path(u"server/files"_s), size);
    const auto save = stage.cli(u"ben"_s, {u"save"_s, sent["id"_L1].toString(), stage.path(u"saved"_s)});
    const QJsonObject saved =
        measureCutTransfer(report, stage, u"save"_s, *save, stage.path(u"ben/files"_s), size);
    ensureSameContent(source, saved["path"_L1].toString());
}

} // namespace sotto::bench
