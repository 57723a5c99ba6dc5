#include "tests/simulation/world/party.h"

namespace sotto::simulation {
namespace {

/// An hour before a midnight in 2026.
constexpr WallTime SceneEpoch = std::chrono::days(20'600) - 1h;

} // namespace

Party::Party(Scene& scene, Exchange& exchange, QString name)
    : label(std::move(name)), m_scene(scene), m_exchange(exchange) {
    m_restart.setSingleShot(true);
    m_restart.callOnTimeout([this] { start(); });
}

WallTime Party::now() const {
    return SceneEpoch + m_scene.elapsed() + m_scene.skipped + clockError;
}

void Party::start() {
    if (std::exchange(m_running, true))
        return;
    if (!boot() && !m_remains) {
        halt();
        m_running = false;
        m_restart.start(2s);
    }
}

void Party::kill(Duration downtime) {
    disk.afterWrite = nullptr;
    if (!isUp())
        return;
    m_remains = disk.image();
    cutOff();
    QTimer::singleShot(0, this, [this, downtime] { bury(downtime); });
}

void Party::bury(Duration downtime) {
    halt();
    m_running = false;
    disk.replaceWith(*std::exchange(m_remains, std::nullopt));
    m_restart.start(downtime);
}

void Party::killAfterWrites(qint64 count, Duration downtime) {
    disk.afterWrite = [this, left = std::make_shared<qint64>(count), downtime] {
        if (--*left > 0)
            return;
        m_scene.note(label, u"is killed between two writes"_s);
        kill(downtime);
    };
}

void Party::putBack(const DiskImage& image, Duration downtime) {
    kill(downtime);
    VirtualTime::current().runPosted();
    disk.replaceWith(image);
}

} // namespace sotto::simulation
