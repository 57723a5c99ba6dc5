#include "client/e2ee/chain_key.h"

namespace sotto::e2ee {

MessageKey Chain::messageKey(const crypto::Provider& crypto) const {
    MessageKey derived;
    crypto.hmacSha256(key.view(), "\x01", derived.writable());
    return derived;
}

void Chain::advance(const crypto::Provider& crypto) {
    ChainKey next;
    crypto.hmacSha256(key.view(), "\x02", next.writable());
    key = std::move(next);
    ++number;
}

} // namespace sotto::e2ee
