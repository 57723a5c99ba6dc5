#include "tests/simulation/world/virtual_time.h"

#include <QCoreApplication>

namespace sotto::simulation {

void VirtualTime::install() {
    QHashSeed::setDeterministicGlobalSeed();
    QCoreApplication::setEventDispatcher(new VirtualTime);
}

VirtualTime& VirtualTime::current() {
    return dynamic_cast<VirtualTime&>(*instance());
}

void VirtualTime::step() {
    runPosted();
    if (m_timers.empty())
        return;
    m_now = m_timers.begin()->first.first;
    const Timer timer = m_timers.begin()->second;
    unregisterTimer(timer.info.timerId);
    registerTimer(timer.info.timerId, timer.info.interval, timer.info.timerType, timer.object);
    QTimerEvent event(timer.info.timerId);
    QCoreApplication::sendEvent(timer.object, &event);
    runPosted();
}

void VirtualTime::runPosted() {
    while (std::exchange(m_posted, false)) {
        QCoreApplication::sendPostedEvents();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
}

bool VirtualTime::processEvents(QEventLoop::ProcessEventsFlags /*flags*/) {
    runPosted();
    return false;
}

void VirtualTime::registerSocketNotifier(QSocketNotifier* /*notifier*/) {
    qFatal("A simulation has no sockets.");
}

void VirtualTime::registerTimer(int id, qint64 interval, Qt::TimerType type, QObject* object) {
    const Turn turn{m_now + Duration(interval), ++m_lastTurn};
    m_timers.emplace(turn, Timer{{id, static_cast<int>(interval), type}, object});
    m_turns[id] = turn;
    m_owned.emplace(object, id);
}

bool VirtualTime::unregisterTimer(int id) {
    const auto turn = m_turns.extract(id);
    return turn && m_owned.erase({m_timers.extract(turn.mapped()).mapped().object, id}) > 0;
}

bool VirtualTime::unregisterTimers(QObject* object) {
    const QList<TimerInfo> timers = registeredTimers(object);
    for (const TimerInfo& timer : timers)
        unregisterTimer(timer.timerId);
    return !timers.isEmpty();
}

QList<QAbstractEventDispatcher::TimerInfo> VirtualTime::registeredTimers(QObject* object) const {
    QList<TimerInfo> timers;
    for (auto owned = m_owned.lower_bound({object, 0}); owned != m_owned.end() && owned->first == object;
         ++owned)
        timers.append(m_timers.at(m_turns.at(owned->second)).info);
    return timers;
}

int VirtualTime::remainingTime(int id) {
    const auto turn = m_turns.find(id);
    return turn == m_turns.end() ? -1 : static_cast<int>((turn->second.first - m_now).count());
}

} // namespace sotto::simulation
