#pragma once

#include "common/base/clock.h"
#include "common/crypto/certificates.h"
#include "common/crypto/provider.h"
#include "server/storage/history.h"

namespace sotto::server {

/// A mark is `run u64 | commit u64 | time u64 | MAC[8]`. One that the data does not include makes the server
/// take back what a restore has lost, so no member must be able to make one up.
class Marks {
public:
    explicit Marks(const crypto::Provider& crypto) : m_crypto(crypto) {}

    void keyWith(const crypto::CertificateAuthority& authority);
    const protocol::Mark& of(const HistoryPoint& point, const Clock& clock);
    /// When it was made. Nothing unless this server made it, under its present CA.
    std::optional<WallTime> timeOf(const protocol::Mark& mark) const;

private:
    protocol::Mark sealed(const HistoryPoint& point, WallTime time) const;

    const crypto::Provider& m_crypto;
    Secret<32, struct MarkKeyRole> m_key;
    std::optional<protocol::Mark> m_latest;
};

} // namespace sotto::server
