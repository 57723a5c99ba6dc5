#pragma once

#include "client/e2ee/key_agreement.h"
#include "common/crypto/ml_kem.h"

namespace sotto::bench {

/// A device's prekeys, as it keeps and publishes them.
struct Prekeys {
    Prekeys(const crypto::Provider& provider, const protocol::DeviceAddress& owner)
        : secrets{provider.generateX25519(), provider.generateRsa(3072), provider.generateX25519(),
                  provider.generateKem().seed},
          lastingKem(provider.generateKem()), lasting{owner}, oneTime{owner} {
        using protocol::KeyType;
        lasting.keys.set(KeyType::X25519, secrets.signedPrekey.publicKey)
            .set(KeyType::RsaTransport, secrets.transportKey->publicDer())
            .set(KeyType::MlKem768, lastingKem.publicKey);
        oneTime.keys.set(KeyType::X25519, secrets.oneTimePrekey.value().publicKey)
            .set(KeyType::MlKem768, crypto::mlkem::publicKeyOf(secrets.kemSeed.value()));
    }

    /// For a handshake that uses both.
    e2ee::PrekeySecrets secrets;
    crypto::KemKeyPair lastingKem;
    protocol::SignedPrekey lasting;
    protocol::SignedPrekey oneTime;
};

} // namespace sotto::bench
