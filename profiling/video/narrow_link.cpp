#include "profiling/video/narrow_link.h"

#include "client/voice/video/picture.h"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

#include <random>

namespace sotto::bench {
namespace {

constexpr auto LongestLinkQueue = 300ms;
constexpr qsizetype IpAndUdpSize = 28;
constexpr qsizetype LargestSoundDatagram = 170;

struct LinkDirection {
    std::deque<std::pair<voice::MediaTime, QByteArray>> underWay;
    voice::MediaTime busyUntil{};
};

} // namespace

NarrowLink::NarrowLink(quint16 serverPort, const Quality& quality)
    : m_quality(quality), m_outside(serverPort), m_bitRate(quality.bitRate),
      m_thread([this](const std::stop_token& stop) { run(stop); }) {}

void NarrowLink::run(const std::stop_token& stop) {
    std::mt19937 random(1);
    std::array<LinkDirection, 2> ways;
    std::array<pollfd, 2> sockets{{{m_inside.descriptor(), POLLIN}, {m_outside.descriptor(), POLLIN}}};
    // Where each socket's datagrams come from.
    std::array<sockaddr_in, 2> peers{};
    std::array<char, 2048> bytes{};
    while (!stop.stop_requested()) {
        ::poll(sockets.data(), sockets.size(), 1);
        const voice::MediaTime now = voice::mediaNow();
        for (const std::size_t side : {0, 1}) {
            LinkDirection& way = ways.at(side);
            socklen_t peerSize = sizeof(sockaddr_in);
            for (ssize_t size = 0;
                 (size = ::recvfrom(sockets.at(side).fd, bytes.data(), bytes.size(), MSG_DONTWAIT,
                                    reinterpret_cast<sockaddr*>(&peers.at(side)), &peerSize)) > 0;) {
                m_videoBytesSent += side == 0 && size > LargestSoundDatagram ? size + IpAndUdpSize : 0;
                if (std::bernoulli_distribution(m_quality.loss)(random) ||
                    way.busyUntil - now > LongestLinkQueue)
                    continue;
                way.busyUntil = std::max(way.busyUntil, now) +
                                voice::MediaTime(8s) * (size + IpAndUdpSize) / m_bitRate.load();
                way.underWay.emplace_back(way.busyUntil + m_quality.roundTrip / 2,
                                          QByteArray(bytes.data(), size));
            }
            for (; !way.underWay.empty() && way.underWay.front().first <= now; way.underWay.pop_front()) {
                const QByteArray& datagram = way.underWay.front().second;
                ::sendto(sockets.at(1 - side).fd, datagram.data(), datagram.size(), 0,
                         side == 0 ? nullptr : reinterpret_cast<const sockaddr*>(peers.data()),
                         side == 0 ? 0 : peerSize);
            }
        }
    }
}

} // namespace sotto::bench
