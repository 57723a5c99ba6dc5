#pragma once

#include "common/base/literals.h"

#include <QList>

namespace sotto::bench {

/// What a Callgrind output file says, summed over all calls.
struct Profile {
    struct Callee {
        QString name;
        /// With all that it calls.
        qint64 instructions = 0;
    };

    /// The label of the client request that dumped it.
    QString trigger;
    qint64 instructions = 0;
    /// The library functions that the program calls, and OwnCode, dearest first.
    QList<Callee> callees;
    /// Calls to malloc, calloc and realloc, other than those from within the two crypto libraries.
    qint64 ownAllocations = 0;

    static constexpr QLatin1StringView OwnCode{"(Sotto's own code)"};

    /// `text` was written with --compress-strings=no. `program` is the file name of the executable.
    static Profile parse(const QString& text, const QString& program);
};

} // namespace sotto::bench
