#pragma once

#include <QAbstractEventDispatcher>

#include <chrono>
#include <map>
#include <set>
#include <unordered_map>

namespace sotto::simulation {

using Duration = std::chrono::milliseconds;

/// Qt's event dispatcher, with time that passes only in step(). So every QTimer of the product fires in a
/// fixed order, and without a wait.
class VirtualTime final : public QAbstractEventDispatcher {
public:
    /// Newer versions of Qt give the base class a Duration of its own.
    using Duration = simulation::Duration;

    /// Call it before the QCoreApplication is made. It also fixes the order of QHash and QSet.
    static void install();
    static VirtualTime& current();

    Duration now() const { return m_now; }
    /// Moves on to the next timer, fires it, and runs all that it posts.
    void step();
    void runPosted();

    bool processEvents(QEventLoop::ProcessEventsFlags flags) override;
    void registerSocketNotifier(QSocketNotifier* notifier) override;
    void unregisterSocketNotifier(QSocketNotifier* /*notifier*/) override {}
    void registerTimer(int id, qint64 interval, Qt::TimerType type, QObject* object) override;
    bool unregisterTimer(int id) override;
    bool unregisterTimers(QObject* object) override;
    QList<TimerInfo> registeredTimers(QObject* object) const override;
    int remainingTime(int id) override;
    void wakeUp() override { m_posted = true; }
    void interrupt() override {}

private:
    /// When a timer is due, and its turn among those that are due then.
    using Turn = std::pair<Duration, quint64>;
    struct Timer {
        TimerInfo info;
        QObject* object;
    };

    Duration m_now{};
    quint64 m_lastTurn = 0;
    std::map<Turn, Timer> m_timers;
    std::unordered_map<int, Turn> m_turns;
    std::set<std::pair<QObject*, int>> m_owned;
    bool m_posted = true;
};

} // namespace sotto::simulation
