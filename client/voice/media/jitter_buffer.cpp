#include "client/voice/media/jitter_buffer.h"

namespace sotto::voice {
namespace {

/// The link is judged by the packets of the last five seconds.
constexpr qint64 JudgedBlocks = 5s / BlockTime;
/// This share of them must be in time. The rest is cheaper to conceal than to wait for.
constexpr std::size_t InTimePercent = 97;
/// Unless all of them would be in time without it.
constexpr Tick SafetyMargin = 1;
constexpr Tick LongestMargin = 300ms / BlockTime;
/// From this loss on, it waits a frame longer, for the packet that holds the copy of a lost one.
constexpr qint64 LossyPercent = 2;
/// Beyond this much needless delay, speech is dropped as well as pauses.
constexpr Tick MostExcess = 200ms / BlockTime;
/// A sound without pauses loses one frame in this time, until the delay is right.
constexpr Tick TimeBetweenCuts = 1s / BlockTime;
constexpr std::size_t MostPackets = 300;
/// Three centuries of frames. It keeps a sender's counter from overflowing the arithmetic.
constexpr std::uint64_t HighestCounter = std::uint64_t{1} << 40U;

bool isSpeech(const VoicePacket& packet) {
    // Lower than what lights the speaker's name: the soft ends of words are worth keeping.
    return packet.loudness >= SpeechLoudness - 10;
}

} // namespace

void JitterBuffer::insert(std::uint64_t counter, VoicePacket packet, Tick arrival) {
    if (counter > HighestCounter)
        return;
    const auto block = static_cast<qint64>(counter);
    m_arrivals.push_back({block, packet.blocks, arrival - block});
    if (std::ssize(m_arrivals) > JudgedBlocks / packet.blocks)
        m_arrivals.erase(m_arrivals.begin(), m_arrivals.end() - JudgedBlocks / packet.blocks);
    aim();

    if (!m_started)
        m_next = m_packets.empty() ? block : std::min(m_next, block);
    if (block >= m_next)
        m_packets[block] = std::move(packet);
    if (m_packets.size() > MostPackets) {
        m_packets.erase(m_packets.begin());
        m_next = m_packets.begin()->first;
    }
}

void JitterBuffer::aim() {
    std::array<Tick, JudgedBlocks> storage; // NOLINT(*-member-init): only what is filled is read
    const std::span transits = std::span(storage).first(m_arrivals.size());
    std::ranges::transform(m_arrivals, transits.begin(), &Arrival::transit);
    const auto percentile = [&transits](std::size_t percent) {
        const auto place = transits.begin() + static_cast<std::ptrdiff_t>(transits.size() * percent / 100);
        std::ranges::nth_element(transits, place);
        return *place;
    };
    const Tick needed = std::min(percentile(InTimePercent) + SafetyMargin, std::ranges::max(transits)) +
                        (isLossy() ? m_arrivals.back().blocks : 0);
    m_target = std::min(std::max(needed, m_pictureDelay.value_or(needed)), percentile(50) + LongestMargin);
}

bool JitterBuffer::isLossy() const {
    const auto [first, last] = std::ranges::minmax(m_arrivals, {}, &Arrival::block);
    const qint64 sent = last.block + last.blocks - first.block;
    qint64 lost = sent;
    for (const Arrival& arrival : m_arrivals)
        lost -= arrival.blocks;
    return lost * 100 >= sent * LossyPercent;
}

void JitterBuffer::catchUp(Tick now) {
    while (!m_packets.empty()) {
        const auto& [block, packet] = *m_packets.begin();
        if (excess(now) < packet.blocks) {
            m_lastInTime = now;
            return;
        }
        if (block > m_next) {
            // What is missing was concealed while the buffer starved.
            m_next = std::min(block, m_next + excess(now) / packet.blocks * packet.blocks);
            continue;
        }
        const bool mustCut = excess(now) > MostExcess || now - m_lastInTime > TimeBetweenCuts;
        if (m_packets.size() == 1 || (!mustCut && (m_inSpeech || isSpeech(packet))))
            return;
        takeFirst();
        m_lastInTime = now;
    }
}

VoicePacket JitterBuffer::takeFirst() {
    VoicePacket packet = std::move(m_packets.begin()->second);
    m_next += packet.blocks;
    m_packets.erase(m_packets.begin(), m_packets.lower_bound(m_next));
    return packet;
}

JitterBuffer::Step JitterBuffer::next(Tick now) {
    using enum Step::Action;
    catchUp(now);
    if (m_packets.empty())
        return {m_started ? Starve : Wait, {}};
    const auto& [block, packet] = *m_packets.begin();
    const bool isThere = block == m_next;
    if (excess(now) < 0 && (!isThere || !m_inSpeech))
        return {isThere ? Wait : Starve, {}};

    m_started = true;
    if (!isThere) {
        Step step =
            block == m_next + packet.blocks ? Step{Recover, packet.opus, packet.blocks} : Step{Conceal, {}};
        m_next += step.blocks;
        return step;
    }
    m_inSpeech = isSpeech(packet);
    VoicePacket taken = takeFirst();
    return {Decode, std::move(taken.opus), taken.blocks};
}

} // namespace sotto::voice
