#pragma once

#include "common/net/video/bandwidth.h"

#include <functional>

namespace sotto::net {

/// The sending end of a hop's video. It paces pieces at what the path carries, and sends again what the
/// reports miss. It never has more under way than the path holds, so the sound beside it meets no long queue.
class VideoOutlet {
public:
    using Write = std::function<void(ByteView message)>;

    /// Drops it if too much is waiting.
    void queue(const protocol::VideoPiece& piece);
    /// These are sent neither for the first time nor again.
    void discard(const std::function<bool(const protocol::VideoPiece&)>& isStale);
    /// The rate that would carry all that is wanted. Padding finds out whether the path has it.
    void aimFor(int bitRate) { m_aim = bitRate; }

    void take(const protocol::VideoReport& report, MediaTime now);
    /// Call it at least every 20 ms.
    void pump(MediaTime now, const Write& write);

    const Bandwidth& bandwidth() const { return m_bandwidth; }
    /// How long the pieces of that kind that are waiting would take alone.
    MediaTime backlog(protocol::VideoKind kind) const;

private:
    struct Load {
        protocol::VideoPiece piece;
        int attempts = 0;
    };

    /// Each kind has its own, so that a large frame of a screen does not stop the cameras.
    struct Lane {
        std::deque<Load> loads;
        qsizetype bytes = 0;
    };

    struct Sent {
        enum class Fate : std::uint8_t { UnderWay, Missed, Arrived };

        std::optional<Load> load;
        MediaTime time{};
        qsizetype size = 0;
        Fate fate = Fate::UnderWay;
    };

    std::optional<Load> nextLoad();
    void send(std::optional<Load> load, qsizetype padding, MediaTime now, const Write& write);
    void miss(Sent& sent);
    void retireOldest();
    qsizetype bytesIn(MediaTime time) const;

    Bandwidth m_bandwidth;
    int m_aim = 0;
    protocol::ByKind<Lane> m_lanes;
    bool m_isScreensTurn = false;

    std::uint32_t m_firstSent = 0;
    std::deque<Sent> m_sent;
    qsizetype m_underWay = 0;
    /// In bytes: what pacing allows now, and what is left of the estimate for padding.
    qsizetype m_credit = 0;
    qsizetype m_spare = 0;
    std::optional<MediaTime> m_lastPump;
    MediaTime m_lastSend{};
};

} // namespace sotto::net
