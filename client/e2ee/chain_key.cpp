#include "client/e2ee/chain_key.h"

namespace sotto::e2ee {

MessageKey ChainStepper::advance(Chain& chain) {
    if (!crypto::isSameKey(chain.key.span(), m_held.span()))
        m_hmac->setKey(chain.key.span());
    MessageKey derived;
    m_hmac->compute("\x01", derived.writable());
    m_hmac->compute("\x02", chain.key.writable());
    ++chain.number;
    hold(chain.key);
    return derived;
}

void ChainStepper::hold(const ChainKey& key) {
    m_hmac->setKey(key.span());
    m_held = key.clone();
}

} // namespace sotto::e2ee
