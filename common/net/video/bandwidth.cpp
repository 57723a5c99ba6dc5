#include "common/net/video/bandwidth.h"

#include <cmath>

namespace sotto::net {
namespace {

constexpr auto BurstTime = 5ms;
constexpr std::size_t GradientGroups = 20;
/// A queue is overuse if it is long, or if it is more than noise and grows by this share of the time.
constexpr auto LongQueue = 50ms;
constexpr auto NoticeableQueue = 20ms;
constexpr double GrowingQueue = 0.03;
/// One that outlasts this in spite of every decrease is somebody else's, or a new route.
constexpr auto ForeignQueueTime = 2s;
constexpr auto BasePeriod = 10s;

constexpr auto RateWindow = 200ms;
constexpr std::size_t FewestRateSamples = 4;
constexpr std::size_t MostRateSamples = 512;
constexpr double DecreaseFactor = 0.85;
/// A sender that had little to send learns little from what arrives.
constexpr double DeepestDecrease = 0.25;
constexpr double MostAboveIncoming = 1.5;
/// The factors of growth in a second: until the first decrease, after one, and once it is long past.
constexpr double StartingGrowth = 3;
constexpr double CarefulGrowth = 1.08;
constexpr double CalmGrowth = 1.3;
constexpr auto CalmTime = 10s;

constexpr auto LossPeriod = 1s;
constexpr int FewestLossSamples = 40;
constexpr double LowLoss = 0.02;
constexpr double HighLoss = 0.1;

double inSeconds(MediaTime time) {
    return std::chrono::duration<double>(time).count();
}

} // namespace

void Bandwidth::arrived(MediaTime sent, MediaTime arrival, qsizetype size) {
    ++m_arrived;
    m_baseDelay.add(arrival - sent);
    if (m_groups.empty() || sent - m_groups.back().sent >= BurstTime)
        m_groups.push_back({sent, arrival - sent});
    if (m_groups.size() > GradientGroups)
        m_groups.pop_front();
    m_arrivals.push_back({arrival, size});
    while (m_arrivals.size() > MostRateSamples ||
           (m_arrivals.size() > FewestRateSamples && arrival - m_arrivals[1].time > RateWindow))
        m_arrivals.pop_front();
}

MediaTime Bandwidth::queueDelay() const {
    return std::min(m_groups.back().delay, m_groups.end()[-2].delay) -
           m_baseDelay.value().value_or(m_groups.back().delay);
}

double Bandwidth::delayGradient() const {
    const auto count = static_cast<double>(m_groups.size());
    double times = 0;
    double delays = 0;
    double squares = 0;
    double products = 0;
    for (const Group& group : m_groups) {
        const double time = inSeconds(group.sent - m_groups.front().sent);
        const double delay = inSeconds(group.delay - m_groups.front().delay);
        times += time;
        delays += delay;
        squares += time * time;
        products += time * delay;
    }
    return (count * products - times * delays) / (count * squares - times * times);
}

bool Bandwidth::isOverused() const {
    // Packets that were held up and came at once, as on Wi-Fi or a busy computer, have falling delays.
    if (m_groups.back().delay < m_groups.end()[-2].delay - BurstTime / 2)
        return false;
    return queueDelay() > LongQueue || (queueDelay() > NoticeableQueue && delayGradient() > GrowingQueue);
}

double Bandwidth::incomingRate() const {
    qsizetype bytes = -m_arrivals.front().size;
    for (const Arrival& arrival : m_arrivals)
        bytes += arrival.size;
    const MediaTime span = std::max<MediaTime>(m_arrivals.back().time - m_arrivals.front().time, 50ms);
    return static_cast<double>(8 * bytes) / inSeconds(span);
}

bool Bandwidth::isCalm(MediaTime now) const {
    return m_loss < LowLoss && (!m_lastDecrease || now - *m_lastDecrease > CalmTime);
}

void Bandwidth::update(MediaTime now, int aim) {
    if (m_groups.size() < 2)
        return;
    if (!m_lastUpdate)
        m_periodStart = m_countingSince = now;
    const MediaTime passed = std::min<MediaTime>(now - std::exchange(m_lastUpdate, now).value_or(now), 200ms);
    if (isOverused()) {
        // The last decrease takes that long to show.
        if (!m_lastDecrease || now - *m_lastDecrease > roundTrip() + RateWindow) {
            m_rate = std::max(DecreaseFactor * std::min(incomingRate(), m_rate), DeepestDecrease * m_rate);
            m_lastDecrease = now;
        }
    } else if (queueDelay() < NoticeableQueue && m_loss < LowLoss) {
        const double later = isCalm(now) ? CalmGrowth : CarefulGrowth;
        const double grown = m_rate * std::pow(m_lastDecrease ? later : StartingGrowth, inSeconds(passed));
        m_rate = std::max(m_rate, std::min<double>({grown, MostAboveIncoming * incomingRate(), 1.0 * aim}));
    }
    followLoss(now);
    followBase(now);
    m_rate = std::clamp<double>(m_rate, Lowest, Highest);
}

void Bandwidth::followLoss(MediaTime now) {
    const int counted = m_lost + m_arrived;
    if (now - m_countingSince < LossPeriod || counted < FewestLossSamples)
        return;
    // What a full queue has dropped is paid for already.
    const bool wasOverused = m_lastDecrease && *m_lastDecrease > m_countingSince;
    m_loss = wasOverused ? m_loss : static_cast<double>(m_lost) / counted;
    if (m_loss > HighLoss && !wasOverused) {
        m_rate *= 1 - m_loss / 2;
        m_lastDecrease = now;
    }
    m_countingSince = now;
    m_lost = m_arrived = 0;
}

void Bandwidth::followBase(MediaTime now) {
    m_queuedSince =
        queueDelay() > NoticeableQueue ? std::optional(m_queuedSince.value_or(now)) : std::nullopt;
    if (m_queuedSince && now - *m_queuedSince > ForeignQueueTime) {
        m_roundTrip = {roundTrip() + queueDelay()};
        m_baseDelay = {m_groups.back().delay};
        m_queuedSince.reset();
    }
    if (now - m_periodStart > BasePeriod) {
        m_baseDelay.turn();
        m_roundTrip.turn();
        m_periodStart = now;
    }
}

} // namespace sotto::net
