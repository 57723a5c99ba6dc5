#include "profiling/relay/process_meter.h"

#include "profiling/harness/suite.h"

#include <QFile>
#include <QRegularExpression>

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

} // namespace

double cpuSeconds(qint64 processId) {
    clockid_t clock = 0;
    timespec used{};
    ensure(::clock_getcpuclockid(static_cast<pid_t>(processId), &clock) == 0 &&
               ::clock_gettime(clock, &used) == 0,
           ServerHasGone);
    return static_cast<double>(used.tv_sec) + (static_cast<double>(used.tv_nsec) / 1e9);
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
