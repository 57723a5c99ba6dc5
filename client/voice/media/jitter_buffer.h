#pragma once

#include "client/voice/media/voice_key.h"

#include <deque>
#include <map>

namespace sotto::voice {

/// Time as the number of blocks that have been played. So the buffer follows the sound card's clock, and
/// absorbs its drift against the sender's.
using Tick = qint64;

/// Puts one sender's packets in order, and plays them as early as the link allows. It lengthens and shortens
/// its delay in the pauses of speech where it can.
class JitterBuffer {
public:
    struct Step {
        enum class Action : std::uint8_t {
            Decode,
            /// The frame is missing, and `opus` is the packet after it.
            Recover,
            /// The frame is missing, and so is the next.
            Conceal,
            /// Fill one block, and ask again: the frame is not there yet.
            Starve,
            /// The same, to lengthen the delay.
            Wait,
        };

        Action action = Action::Wait;
        QByteArray opus;
    };

    void insert(std::uint64_t counter, VoicePacket packet, Tick arrival);
    /// What to play from `now` on. Ask again when that has been played.
    Step next(Tick now);

    /// How long a packet of ordinary speed is meant to wait, in blocks.
    Tick margin() const { return m_target - m_medianTransit; }

private:
    struct Arrival {
        qint64 frame = 0;
        /// The time of arrival less the time of sending, by clocks with unrelated origins.
        Tick transit = 0;
    };

    void aim();
    bool isLossy() const;
    /// By how many blocks the next frame would play later than it needs to.
    Tick excess(Tick now) const { return now - m_next * BlocksPerFrame - m_target; }
    void catchUp(Tick now);

    std::map<qint64, VoicePacket> m_packets;
    std::deque<Arrival> m_arrivals;
    Tick m_target = 0;
    Tick m_medianTransit = 0;
    qint64 m_next = 0;
    bool m_started = false;
    bool m_inSpeech = false;
    int m_stepsBehind = 0;
};

} // namespace sotto::voice
