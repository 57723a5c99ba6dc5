#include "profiling/relay/process_meter.h"

#include "profiling/harness/suite.h"

#include <QDir>
#include <QRegularExpression>

#include <unistd.h>

#include <ctime>

namespace sotto::bench {
namespace {

constexpr const char* ServerHasGone = "The server's process has gone.";

double statusField(qint64 processId, const QString& name) {
    QFile status(u"/proc/%1/status"_s.arg(processId));
    ensure(status.open(QIODevice::ReadOnly), ServerHasGone);
    const auto match =
        QRegularExpression(name + uR"(:\s*(\d+))"_s).match(QString::fromLatin1(status.readAll()));
    ensure(match.hasMatch(), ServerHasGone);
    return match.captured(1).toDouble();
}

std::optional<double> cpuOf(qint64 processId) {
    clockid_t clock = 0;
    timespec used{};
    if (::clock_getcpuclockid(static_cast<pid_t>(processId), &clock) != 0 ||
        ::clock_gettime(clock, &used) != 0)
        return std::nullopt;
    return static_cast<double>(used.tv_sec) + (static_cast<double>(used.tv_nsec) / 1e9);
}

/// By its number in proc(5). Zero if the process has gone.
qint64 statField(qint64 processId, int number) {
    QFile stat(u"/proc/%1/stat"_s.arg(processId));
    const QByteArray line = stat.open(QIODevice::ReadOnly) ? stat.readAll() : QByteArray();
    return line.mid(line.lastIndexOf(')') + 2).split(' ').value(number - 3).toLongLong();
}

} // namespace

double cpuSeconds(qint64 processId) {
    const auto seconds = cpuOf(processId);
    ensure(seconds.has_value(), ServerHasGone);
    return *seconds;
}

double familyCpuSeconds(qint64 processId) {
    constexpr int Parent = 4;
    constexpr int ChildrenInUser = 16;
    constexpr int ChildrenInKernel = 17;
    const qint64 ticks = statField(processId, ChildrenInUser) + statField(processId, ChildrenInKernel);
    double seconds =
        cpuSeconds(processId) + (static_cast<double>(ticks) / static_cast<double>(::sysconf(_SC_CLK_TCK)));
    for (const QString& other : QDir(u"/proc"_s).entryList({u"[0-9]*"_s}, QDir::Dirs)) {
        if (statField(other.toLongLong(), Parent) == processId)
            seconds += cpuOf(other.toLongLong()).value_or(0);
    }
    return seconds;
}

double residentKib(qint64 processId) {
    return statusField(processId, u"VmRSS"_s);
}

double peakResidentKib(qint64 processId) {
    return statusField(processId, u"VmHWM"_s);
}

void resetPeakResident(qint64 processId) {
    QFile control(u"/proc/%1/clear_refs"_s.arg(processId));
    ensure(control.open(QIODevice::WriteOnly) && control.write("5") == 1, ServerHasGone);
}

} // namespace sotto::bench
