#include "tests/simulation/world/scene.h"

#include <QTimer>

namespace sotto::simulation {

void Scene::note(const QString& who, const QString& what, const QString& detail) {
    ++tally[what];
    if (isLoud)
        std::printf("%7lld %-7s %s %s\n", static_cast<long long>(elapsed().count()), qPrintable(who),
                    qPrintable(what), qPrintable(detail));
}

void Scene::runFor(Duration span) {
    QTimer end;
    end.setSingleShot(true);
    for (end.start(span); end.isActive();)
        VirtualTime::current().step();
}

bool Scene::runUntil(const std::function<bool()>& done, Duration patience) {
    // In fixed strides, since timers that an earlier run left behind must not decide when this returns.
    for (const Duration end = elapsed() + patience; elapsed() < end && !done();)
        runFor(1s);
    return done();
}

} // namespace sotto::simulation
