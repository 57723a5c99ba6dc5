#pragma once

#include "profiling/voice/bare_seat.h"

#include <atomic>
#include <thread>

namespace sotto::bench {

/// Stands before a UDP port on loopback for one client, like an access line: in each direction it delays,
/// loses at random, and has a bottleneck whose queue drops what would wait more than 300 ms.
class NarrowLink {
public:
    struct Quality {
        std::chrono::milliseconds roundTrip{};
        double loss = 0;
        int bitRate = 1'000'000'000;
    };

    NarrowLink(quint16 serverPort, const Quality& quality);

    quint16 port() const { return m_inside.port(); }
    void setBitRate(int bitRate) { m_bitRate = bitRate; }
    /// In datagrams that are larger than a frame of sound can be, with their headers for IP and UDP.
    qint64 videoBytesSent() const { return m_videoBytesSent; }

private:
    void run(const std::stop_token& stop);

    Quality m_quality;
    LoopbackUdp m_inside;
    LoopbackUdp m_outside;
    std::atomic<int> m_bitRate;
    std::atomic<qint64> m_videoBytesSent = 0;
    std::jthread m_thread;
};

} // namespace sotto::bench
