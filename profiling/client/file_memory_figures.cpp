#include "profiling/client/client_parts.h"
#include "profiling/client/sample_file.h"
#include "profiling/client/stage.h"
#include "profiling/relay/process_meter.h"

#include <QDirIterator>

namespace sotto::bench {
namespace {

struct MemoryPeaks {
    double overall = 0;
    /// Unlocking the profile takes 64 MiB for a moment, which would hide as much of what comes after.
    double connected = 0;
};

/// The number after `field` in /proc/PID/`file`, or 0 once the process has ended.
qint64 processNumber(qint64 processId, const QString& file, const QByteArray& field) {
    QFile table(u"/proc/%1/%2"_s.arg(processId).arg(file));
    const QByteArray text = table.open(QIODevice::ReadOnly) ? table.readAll() : QByteArray();
    const qsizetype at = text.indexOf(field);
    return at < 0 ? 0 : text.sliced(at + field.size()).simplified().split(' ').first().toLongLong();
}

bool hasSocket(qint64 processId) {
    QDirIterator descriptors(u"/proc/%1/fd"_s.arg(processId), QDir::System | QDir::Files);
    while (descriptors.hasNext()) {
        const QFileInfo descriptor = descriptors.nextFileInfo();
        if (descriptor.fileName().toInt() > 2 && descriptor.symLinkTarget().contains("socket:"_L1))
            return true;
    }
    return false;
}

/// Follows `run` to its end, in MiB. `meanwhile` runs between two looks.
MemoryPeaks followMemory(ProgramRun& run, const std::function<void()>& meanwhile = {}) {
    const qint64 processId = run.process().processId();
    MemoryPeaks peaks;
    bool connected = false;
    do {
        const double peak = static_cast<double>(processNumber(processId, u"status"_s, "VmHWM:")) / 1024;
        peaks.overall = std::max(peaks.overall, peak);
        if (connected) {
            peaks.connected = std::max(peaks.connected, peak);
        } else if (hasSocket(processId)) {
            resetPeakResident(processId);
            connected = true;
        }
        if (meanwhile)
            meanwhile();
    } while (!run.process().waitForFinished(1) && run.process().state() == QProcess::Running);
    return peaks;
}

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
    reportPeaks(report, name, peaks, u"target: within 32 of a text's"_s);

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
