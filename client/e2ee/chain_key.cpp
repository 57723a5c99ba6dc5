#include "client/e2ee/chain_key.h"

namespace sotto::e2ee {

MessageKey Chain::advance(const crypto::Provider& crypto) {
    MessageKey derived;
    crypto.hmacSha256(key.view(), {{"\x01", derived.writable()}, {"\x02", key.writable()}});
    ++number;
    return derived;
}

} // namespace sotto::e2ee
