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
            /// One block of a frame that is missing, as is the next.
            Conceal,
            /// Fill one block, and ask again: the frame is not there yet.
            Starve,
            /// The same, to lengthen the delay.
            Wait,
        };

        Action action = Action::Wait;
        QByteArray opus;
        int blocks = 1;
    };

    /// `counter` is the number of the packet's first block.
    void insert(std::uint64_t counter, VoicePacket packet, Tick arrival);
    /// What to play from `now` on. Ask again when that has been played.
    Step next(Tick now);

    /// From the sender's number of a block to the tick at which it is meant to play.
    Tick delay() const { return m_target; }
    /// The delay is to be at least this, within reason, since pictures need that long.
    void waitFor(std::optional<Tick> delay) { m_pictureDelay = delay; }

private:
    struct Arrival {
        qint64 block = 0;
        int blocks = 0;
        /// The time of arrival less the time of sending, by clocks with unrelated origins.
        Tick transit = 0;
    };

    void aim();
    bool isLossy() const;
    /// By how many blocks the next frame would play later than it needs to.
    Tick excess(Tick now) const { return now - m_next - m_target; }
    void catchUp(Tick now);
    /// It is the one at m_next.
    VoicePacket takeFirst();

    std::map<qint64, VoicePacket> m_packets;
    std::deque<Arrival> m_arrivals;
    Tick m_target = 0;
    std::optional<Tick> m_pictureDelay;
    qint64 m_next = 0;
    bool m_started = false;
    bool m_inSpeech = false;
    Tick m_lastInTime = 0;
};

} // namespace sotto::voice
