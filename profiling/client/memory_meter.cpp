#include "profiling/client/memory_meter.h"

#include "profiling/relay/process_meter.h"

#include <QDirIterator>

namespace sotto::bench {
namespace {

bool hasSocket(qint64 processId) {
    QDirIterator descriptors(u"/proc/%1/fd"_s.arg(processId), QDir::System | QDir::Files);
    while (descriptors.hasNext()) {
        const QFileInfo descriptor = descriptors.nextFileInfo();
        if (descriptor.fileName().toInt() > 2 && descriptor.symLinkTarget().contains("socket:"_L1))
            return true;
    }
    return false;
}

} // namespace

qint64 processNumber(qint64 processId, const QString& file, const QByteArray& field) {
    QFile table(u"/proc/%1/%2"_s.arg(processId).arg(file));
    const QByteArray text = table.open(QIODevice::ReadOnly) ? table.readAll() : QByteArray();
    const qsizetype at = text.indexOf(field);
    return at < 0 ? 0 : text.sliced(at + field.size()).simplified().split(' ').first().toLongLong();
}

MemoryPeaks followMemory(ProgramRun& run, const std::function<void()>& meanwhile) {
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

} // namespace sotto::bench
