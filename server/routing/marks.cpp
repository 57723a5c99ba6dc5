#include "server/routing/marks.h"

#include "common/base/encoding.h"

namespace sotto::server {

void Marks::keyWith(const crypto::CertificateAuthority& authority) {
    m_crypto.hkdfSha256({}, authority.privateKey().view(), "Sotto marks", m_key.writable());
    m_latest.reset();
}

const protocol::Mark& Marks::of(const HistoryPoint& point, const Clock& clock) {
    if (!m_latest || HistoryPoint::fromMark(*m_latest) != point)
        m_latest = sealed(point, clock.now());
    return *m_latest;
}

std::optional<WallTime> Marks::timeOf(const protocol::Mark& mark) const {
    const WallTime time(Reader(mark.view().sliced(16)).u64());
    const bool isOurs = crypto::isSameKey(sealed(HistoryPoint::fromMark(mark), time).bytes, mark.bytes);
    return isOurs ? std::optional(time) : std::nullopt;
}

protocol::Mark Marks::sealed(const HistoryPoint& point, WallTime time) const {
    const QByteArray fields = Writer().u64(point.run).u64(point.commit).u64(time.count()).take();
    crypto::Digest mac;
    m_crypto.hmacSha256(m_key.view(), fields, mac.bytes);
    return Reader(fields + mac.toByteArray()).fixed<protocol::Mark>();
}

} // namespace sotto::server
