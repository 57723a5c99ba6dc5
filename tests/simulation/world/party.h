#pragma once

#include "common/base/clock.h"
#include "tests/simulation/world/cable.h"
#include "tests/simulation/world/disk.h"

namespace sotto::simulation {

/// A machine with a disk, a clock and one program, which can be killed and started again.
class Party : public QObject, public Clock {
public:
    Party(Scene& scene, Exchange& exchange, QString name);

    const QString label;
    Disk disk;
    WallTime clockError{};

    WallTime now() const override;
    /// A program that was killed in the middle of a call is not up, although the call returns.
    bool isUp() const { return m_running && !m_remains; }

    /// Tries until the program starts.
    void start();
    void startAfter(Duration wait) { m_restart.start(wait); }
    /// As SIGKILL does. It starts again after `downtime`.
    void kill(Duration downtime);
    void killAfterWrites(qint64 count, Duration downtime);
    /// Kills it, and starts it again on `image`.
    void putBack(const DiskImage& image, Duration downtime);

protected:
    /// False if the program cannot start, as on a full disk.
    virtual bool boot() = 0;
    /// From now on, nothing that the program does reaches anyone.
    virtual void cutOff() = 0;
    virtual void halt() = 0;

    Scene& m_scene;
    Exchange& m_exchange;

private:
    void bury(Duration downtime);

    bool m_running = false;
    /// The disk at the instant of death. The program runs on, unheard, to the end of its call.
    std::optional<DiskImage> m_remains;
    QTimer m_restart;
};

} // namespace sotto::simulation
