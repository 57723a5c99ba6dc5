#pragma once

#include "common/crypto/provider.h"

namespace sotto::bench {

/// Callgrind counts only what runs inside this function. The result is destroyed outside it.
template <typename Call>
[[gnu::noinline]] auto counted(const Call& call) {
    return call();
}

/// One function under Callgrind.
struct Scenario {
    /// Makes exactly one call to counted().
    using Step = std::function<void()>;

    /// The name of its figure, and of its profile.
    QString name;
    /// What is counted.
    QString title;
    /// The earlier messenger's published Ir for a call, or 0.
    int earlier = 0;
    /// Runs before Callgrind starts to look, and so at several times the speed.
    std::function<Step(const crypto::Provider&)> prepare;
    /// A scenario that takes a hundred times as long as the others makes a hundredth of the calls.
    bool slow = false;

    int callsOutOf(int requested) const { return slow ? std::max(1, requested / 100) : requested; }
};

QList<Scenario> messageScenarios();
QList<Scenario> registryScenarios();

/// Each registry scenario runs at both sizes, as `registry.OPERATION.SIZE.ir`.
inline constexpr std::array RegistrySizes{1000, 100'000};

} // namespace sotto::bench
