#include "client/e2ee/safety_number.h"

#include "common/base/encoding.h"

#include <QStringList>

namespace sotto::e2ee {
namespace {

/// Thirty digits hold 99.7 bits. The rounds make a search for a second key with the same digits 12 bits
/// harder.
constexpr int FingerprintRounds = 5200;

QString fingerprint(const crypto::Provider& crypto, const protocol::AccountId& account) {
    crypto::Digest hash = crypto.sha256({"Sotto safety number"});
    for (int round = 0; round < FingerprintRounds; ++round)
        hash = crypto.sha256({hash, account});

    Reader reader(hash);
    QStringList groups;
    for (int group = 0; group < 6; ++group) {
        const std::uint64_t high = reader.u8();
        groups.append(u"%1"_s.arg(((high << 32U) | reader.u32()) % 100'000, 5, 10, QChar(u'0')));
    }
    return groups.join(u' ');
}

} // namespace

QString safetyNumber(const crypto::Provider& crypto, const protocol::AccountId& one,
                     const protocol::AccountId& other) {
    QStringList halves{fingerprint(crypto, one), fingerprint(crypto, other)};
    halves.sort();
    return halves.join(u' ');
}

} // namespace sotto::e2ee
