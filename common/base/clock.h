#pragma once

#include <QDateTime>

#include <chrono>

namespace sotto {

/// Wall-clock time since the Unix epoch. It may be wrong and may jump: it labels and expires things, and
/// never orders them.
using WallTime = std::chrono::milliseconds;

class Clock {
public:
    virtual ~Clock() = default;
    virtual WallTime now() const = 0;
};

class SystemClock final : public Clock {
public:
    WallTime now() const override { return WallTime(QDateTime::currentMSecsSinceEpoch()); }
};

} // namespace sotto
