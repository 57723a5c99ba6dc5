#pragma once

#include "tests/support/program.h"

#include <QMap>

namespace sotto::test {

inline Outcome runBench(const QStringList& arguments) {
    return Program(u"sotto-bench"_s, arguments).finish();
}

/// The values that a run with --json printed, by name. A figure without a unit is left out.
inline QMap<QString, double> figuresOf(const Outcome& outcome) {
    QMap<QString, double> figures;
    for (const QJsonObject& figure : outcome.objects()) {
        if (!figure["unit"_L1].toString().isEmpty())
            figures[figure["name"_L1].toString()] = figure["value"_L1].toDouble();
    }
    return figures;
}

/// Whether two figures agree, as far as they are printed.
inline bool agree(double one, double other) {
    return one > 0 && qAbs(one - other) <= 0.02 * one;
}

} // namespace sotto::test
