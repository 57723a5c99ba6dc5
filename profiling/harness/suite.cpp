#include "profiling/harness/suite.h"

namespace sotto::bench {

int SuiteContext::number(const QString& option, int lowest, int highest) const {
    bool isNumber = false;
    const int value = arguments.value(option).toInt(&isNumber);
    if (!isNumber || value < lowest || value > highest)
        throw UsageFailure(
            u"--%1 is out of range. Give a whole number from %2 to %3."_s.arg(option).arg(lowest).arg(
                highest));
    return value;
}

} // namespace sotto::bench
