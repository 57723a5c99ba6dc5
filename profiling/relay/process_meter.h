#pragma once

#include <QtGlobal>

namespace sotto::bench {

/// The CPU time of all of a process's threads, in the kernel and out. These throw Failure if it has gone.
double cpuSeconds(qint64 processId);
/// With that of its children, living or ended, to a hundredth of a second for those that have ended.
double familyCpuSeconds(qint64 processId);
double residentKib(qint64 processId);
/// The most that it has had since it started, or since resetPeakResident().
double peakResidentKib(qint64 processId);
void resetPeakResident(qint64 processId);

} // namespace sotto::bench
