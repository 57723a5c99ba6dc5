#include "common/net/video/inlet.h"

namespace sotto::net {
namespace {

/// Soon after a gap or a handful of packets, and otherwise late.
constexpr auto ShortestReportInterval = 10ms;
constexpr auto LongestReportInterval = 30ms;
constexpr int PacketsPerReport = 6;
constexpr std::size_t ReportsPerPacket = 4;
constexpr std::uint32_t ReportSpan = protocol::VideoReport::MaxSpan;

} // namespace

void VideoInlet::arrived(std::uint32_t sequence, MediaTime now) {
    m_origin = m_origin.value_or(now);
    // One from before m_first wraps around, and starts afresh too.
    if (sequence - m_first >= 2 * ReportSpan) {
        m_first = sequence;
        m_arrivals.clear();
        m_reportedEnds.clear();
    }
    const std::size_t place = sequence - m_first;
    m_sawGap = m_sawGap || place > m_arrivals.size();
    m_arrivals.resize(std::max(m_arrivals.size(), place + 1));
    m_arrivals[place] = now - *m_origin;
    ++m_unreported;
    if (m_arrivals.size() > ReportSpan)
        forgetBefore(end() - ReportSpan);
}

void VideoInlet::forgetBefore(std::uint32_t sequence) {
    if (sequence - m_first > m_arrivals.size())
        return;
    m_arrivals.erase(m_arrivals.begin(), m_arrivals.begin() + (sequence - m_first));
    m_first = sequence;
}

std::optional<protocol::VideoReport> VideoInlet::report(MediaTime now) {
    const bool isUrgent = m_sawGap || m_unreported >= PacketsPerReport;
    if (m_unreported == 0 || now - m_lastReport < (isUrgent ? ShortestReportInterval : LongestReportInterval))
        return std::nullopt;
    protocol::VideoReport report{
        m_first, now - m_origin.value_or(now), {m_arrivals.begin(), m_arrivals.end()}};
    m_lastReport = now;
    m_unreported = 0;
    m_sawGap = false;
    m_reportedEnds.push_back(end());
    if (m_reportedEnds.size() == ReportsPerPacket) {
        forgetBefore(m_reportedEnds.front());
        m_reportedEnds.pop_front();
    }
    return report;
}

} // namespace sotto::net
