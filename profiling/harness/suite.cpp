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

QStringList SuiteContext::chosen(const QStringList& parts) const {
    const QString only = arguments.value(u"only"_s);
    if (!only.isEmpty() && !parts.contains(only))
        throw UsageFailure(u"There is no part '%1'. Choose one of: %2."_s.arg(only, parts.join(", "_L1)));
    return only.isEmpty() ? parts : QStringList{only};
}

QCommandLineOption partOption(const QStringList& parts) {
    return {u"only"_s, u"Run one part: %1."_s.arg(parts.join(", "_L1)), u"PART"_s};
}

} // namespace sotto::bench
