#pragma once

#include "common/base/literals.h"
#include "tests/simulation/world/dice.h"
#include "tests/simulation/world/watched_crypto.h"

#include <QMap>

namespace sotto::simulation {

/// What all parts of one run share: its chance, its time, its cryptography and its diary.
class Scene {
public:
    explicit Scene(quint64 seed) : dice(seed), crypto(CryptoWatch::provider(~seed)) {}

    Dice dice;
    CryptoWatch watch;
    const crypto::Provider crypto;
    /// A hash of every frame and its time.
    std::size_t fingerprint = 0;
    /// How often each kind of thing happened.
    QMap<QString, int> tally;
    /// The time that has passed on every clock, and in which nothing ran.
    Duration skipped{};
    /// Whether note() prints.
    bool isLoud = false;

    Duration elapsed() const { return VirtualTime::current().now() - m_start; }
    /// Counts `what`, and tells it with its `detail`.
    void note(const QString& who, const QString& what, const QString& detail = {});

    void runFor(Duration span);
    /// False if `patience` ran out first.
    [[nodiscard]] bool runUntil(const std::function<bool()>& done, Duration patience);

private:
    Duration m_start = VirtualTime::current().now();
};

} // namespace sotto::simulation
