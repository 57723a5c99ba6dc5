#pragma once

#include "common/net/video/bandwidth.h"

namespace sotto::net {

/// The receiving end of a hop's video: it reports what has arrived, and when. Each packet is in several
/// reports, since they get lost too.
class VideoInlet {
public:
    void arrived(std::uint32_t sequence, MediaTime now);
    /// If one is due.
    std::optional<protocol::VideoReport> report(MediaTime now);

private:
    std::uint32_t end() const { return m_first + static_cast<std::uint32_t>(m_arrivals.size()); }
    void forgetBefore(std::uint32_t sequence);

    std::optional<MediaTime> m_origin;
    std::uint32_t m_first = 0;
    std::deque<std::optional<MediaTime>> m_arrivals;
    /// Where the last reports ended.
    std::deque<std::uint32_t> m_reportedEnds;
    int m_unreported = 0;
    bool m_sawGap = false;
    MediaTime m_lastReport{};
};

} // namespace sotto::net
