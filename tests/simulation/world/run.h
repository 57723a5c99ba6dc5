#pragma once

#include <QMap>
#include <QStringList>

namespace sotto::simulation {

struct Outcome {
    QStringList faults;
    /// Equal only if every frame was, and came at the same time.
    std::size_t fingerprint = 0;
    QMap<QString, int> tally;
};

/// Plays one seed. If `isLoud`, it prints all that happens, and each message that a device opens.
Outcome play(quint64 seed, bool isLoud);

} // namespace sotto::simulation
