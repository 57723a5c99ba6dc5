#include "client/voice/media/jitter_buffer.h"

namespace sotto::voice {
namespace {

/// The link is judged by the packets of the last five seconds.
constexpr std::size_t JudgedArrivals = 250;
/// This share of them must be in time. The rest is cheaper to conceal than to wait for.
constexpr std::size_t InTimePercent = 97;
constexpr Tick SafetyMargin = 1;
constexpr Tick LongestMargin = 300ms / BlockTime;
/// From this loss on, it waits a frame longer, for the packet that holds the copy of a lost one.
constexpr qint64 LossyPercent = 2;
/// Beyond this much needless delay, speech is dropped as well as pauses.
constexpr Tick MostExcess = 200ms / BlockTime;
/// A sound without pauses loses one frame in this many, until the delay is right.
constexpr int StepsBetweenCuts = 50;
constexpr std::size_t MostPackets = 150;
/// Seven centuries of frames. It keeps a sender's counter from overflowing the arithmetic.
constexpr std::uint64_t HighestCounter = std::uint64_t{1} << 40U;

bool isSpeech(const VoicePacket& packet) {
    // Lower than what lights the speaker's name: the soft ends of words are worth keeping.
    return packet.loudness >= SpeechLoudness - 10;
}

} // namespace

void JitterBuffer::insert(std::uint64_t counter, VoicePacket packet, Tick arrival) {
    if (counter > HighestCounter)
        return;
    const auto frame = static_cast<qint64>(counter);
    m_arrivals.push_back({frame, arrival - frame * BlocksPerFrame});
    if (m_arrivals.size() > JudgedArrivals)
        m_arrivals.pop_front();
    aim();

    if (!m_started)
        m_next = m_packets.empty() ? frame : std::min(m_next, frame);
    if (frame >= m_next)
        m_packets[frame] = std::move(packet);
    if (m_packets.size() > MostPackets) {
        m_packets.erase(m_packets.begin());
        m_next = m_packets.begin()->first;
    }
}

void JitterBuffer::aim() {
    std::array<Tick, JudgedArrivals> storage; // NOLINT(*-member-init): only what is filled is read
    const std::span transits = std::span(storage).first(m_arrivals.size());
    std::ranges::transform(m_arrivals, transits.begin(), &Arrival::transit);
    const auto percentile = [&transits](std::size_t percent) {
        const auto place = transits.begin() + static_cast<std::ptrdiff_t>(transits.size() * percent / 100);
        std::ranges::nth_element(transits, place);
        return *place;
    };
    m_medianTransit = percentile(50);
    m_target = std::min(percentile(InTimePercent) + SafetyMargin + (isLossy() ? BlocksPerFrame : 0),
                        m_medianTransit + LongestMargin);
}

bool JitterBuffer::isLossy() const {
    const auto [first, last] = std::ranges::minmax(m_arrivals, {}, &Arrival::frame);
    const qint64 sent = last.frame - first.frame + 1;
    return (sent - std::ssize(m_arrivals)) * 100 >= sent * LossyPercent;
}

void JitterBuffer::catchUp(Tick now) {
    m_stepsBehind = excess(now) >= BlocksPerFrame ? m_stepsBehind + 1 : 0;
    while (excess(now) >= BlocksPerFrame && !m_packets.empty()) {
        const auto& [frame, packet] = *m_packets.begin();
        if (frame > m_next) {
            // What is missing was concealed while the buffer starved.
            m_next = std::min(frame, m_next + excess(now) / BlocksPerFrame);
            continue;
        }
        const bool mustCut = excess(now) > MostExcess || m_stepsBehind > StepsBetweenCuts;
        if (m_packets.size() == 1 || (!mustCut && (m_inSpeech || isSpeech(packet))))
            return;
        m_packets.erase(m_packets.begin());
        ++m_next;
        m_stepsBehind = 0;
    }
}

JitterBuffer::Step JitterBuffer::next(Tick now) {
    using enum Step::Action;
    catchUp(now);
    if (m_packets.empty())
        return {m_started ? Starve : Wait, {}};
    const auto first = m_packets.begin();
    const bool isThere = first->first == m_next;
    if (excess(now) < 0 && (!isThere || !m_inSpeech))
        return {isThere ? Wait : Starve, {}};

    m_started = true;
    ++m_next;
    if (!isThere)
        return first->first == m_next ? Step{Recover, first->second.opus} : Step{Conceal, {}};
    m_inSpeech = isSpeech(first->second);
    return {Decode, std::move(m_packets.extract(first).mapped().opus)};
}

} // namespace sotto::voice
