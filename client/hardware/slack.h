#pragma once

#include "client/voice/sound/samples.h"

#include <limits>

namespace sotto::hardware {

/// Finds the sound that always waits in a loudspeaker's queue, after a hiccup or because two clocks drift,
/// and leaves as much out in pauses. It does so ever more rarely, since a queue without slack may run dry
/// again.
class Slack {
public:
    /// `queued` is how many samples wait before `block`. Gives what is to be played of it.
    std::span<const voice::Sample> trim(const voice::Block& block, qsizetype queued) {
        m_least = std::min(m_least, queued - m_excess);
        if (++m_watched == m_patience) {
            m_excess = std::max<qsizetype>(m_excess + std::exchange(m_least, Unknown), 0);
            m_watched = 0;
            m_patience = m_excess > 0 ? std::min<qint64>(2 * m_patience, LongestPatience) : m_patience;
        }
        const qsizetype cut = voice::loudnessOf(block) < voice::SpeechLoudness
                                  ? std::min<qsizetype>(m_excess, voice::BlockSize)
                                  : 0;
        m_excess -= cut;
        return std::span(block).subspan(cut);
    }

private:
    static constexpr qsizetype Unknown = std::numeric_limits<qsizetype>::max();
    static constexpr qint64 LongestPatience = 16s / voice::BlockTime;

    qint64 m_patience = 1s / voice::BlockTime;
    qint64 m_watched = 0;
    /// Apart from the excess, which is still to be left out.
    qsizetype m_least = Unknown;
    qsizetype m_excess = 0;
};

} // namespace sotto::hardware
