#pragma once

#include "common/base/literals.h"
#include "common/protocol/video.h"

#include <deque>

namespace sotto::net {

using protocol::MediaTime;

/// What one direction of a path can carry, by Google Congestion Control (draft-ietf-rmcat-gcc-02): the rate
/// grows until the delay does, falls to a little below what arrives, and heeds loss only above a tenth.
/// docs/developers/protocol/video.md has the differences.
class Bandwidth {
public:
    static constexpr int Lowest = 80'000;
    static constexpr int Highest = 16'000'000;

    /// In the order of sending. The two times are by different clocks.
    void arrived(MediaTime sent, MediaTime arrival, qsizetype size);
    void lost() { ++m_lost; }
    void timed(MediaTime roundTrip) { m_roundTrip.add(roundTrip); }
    /// After each report. The rate grows no further than to `aim`.
    void update(MediaTime now, int aim);

    int bitRate() const { return static_cast<int>(m_rate); }
    /// From 0 to 1.
    double loss() const { return m_loss; }
    /// Without any queue.
    MediaTime roundTrip() const { return std::clamp<MediaTime>(m_roundTrip.value().value_or(100ms), {}, 2s); }
    /// The path has not been too narrow for a while, so padding may look for more room.
    bool isCalm(MediaTime now) const;

private:
    /// The least value of this period and the one before.
    struct Least {
        std::optional<MediaTime> current;
        std::optional<MediaTime> previous;

        void add(MediaTime sample) { current = std::min(current.value_or(sample), sample); }
        void turn() { previous = current ? std::exchange(current, std::nullopt) : previous; }
        std::optional<MediaTime> value() const {
            return current && previous ? std::min(current, previous) : std::max(current, previous);
        }
    };

    /// The first packet of a burst, which waits behind no other of its own.
    struct Group {
        MediaTime sent{};
        MediaTime delay{};
    };

    struct Arrival {
        MediaTime time{};
        qsizetype size = 0;
    };

    MediaTime queueDelay() const;
    double delayGradient() const;
    bool isOverused() const;
    double incomingRate() const;
    void followLoss(MediaTime now);
    void followBase(MediaTime now);

    double m_rate = 1'000'000;
    std::deque<Group> m_groups;
    std::deque<Arrival> m_arrivals;
    Least m_baseDelay;
    Least m_roundTrip;
    MediaTime m_periodStart{};
    std::optional<MediaTime> m_queuedSince;
    std::optional<MediaTime> m_lastDecrease;
    std::optional<MediaTime> m_lastUpdate;

    MediaTime m_countingSince{};
    int m_lost = 0;
    int m_arrived = 0;
    double m_loss = 0;
};

} // namespace sotto::net
