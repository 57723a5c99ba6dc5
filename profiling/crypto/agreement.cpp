#include "client/e2ee/key_agreement.h"
#include "profiling/crypto/parts.h"
#include "profiling/harness/timing.h"

namespace sotto::bench {
namespace {

using protocol::KeyType;

/// A device that opens a channel to itself, which costs what any other peer would.
class AgreeingDevice {
public:
    explicit AgreeingDevice(const crypto::Provider& provider)
        : m_provider(&provider), m_key(provider.generateX25519()),
          m_secrets{provider.generateX25519(), provider.generateRsa(3072), provider.generateX25519()},
          m_oneTimePrekey(m_secrets.oneTimePrekey->publicKey) {
        const auto signingKey = provider.generateRsa(3072);
        m_record.id = Address.device;
        m_record.keys.set(KeyType::RsaSigning, signingKey->publicDer()).set(KeyType::X25519, m_key.publicKey);
        protocol::SignedPrekey prekey{.owner = Address};
        prekey.keys.set(KeyType::X25519, m_secrets.signedPrekey.publicKey)
            .set(KeyType::RsaTransport, m_secrets.transportKey->publicDer());
        m_signedPrekey = prekey.sign(*signingKey);
    }

    e2ee::Agreement initiate() const {
        return valueOf(e2ee::initiate(*m_provider, {Address, m_key}, {Address.account, m_record},
                                      m_signedPrekey, m_oneTimePrekey));
    }

    void respond(const e2ee::Agreement& offered) const {
        const e2ee::Agreement answered =
            valueOf(e2ee::respond(*m_provider, {Address, m_key}, {Address.account, m_record},
                                  valueOf(e2ee::Handshake::parse(offered.handshake)), m_secrets));
        ensure(answered.rootKey.view() == offered.rootKey.view(),
               "The two sides agreed on different keys. Run the tests.");
    }

private:
    static constexpr protocol::DeviceAddress Address{.device = 1};

    const crypto::Provider* m_provider;
    crypto::X25519KeyPair m_key;
    e2ee::PrekeySecrets m_secrets;
    crypto::X25519Public m_oneTimePrekey;
    protocol::DeviceRecord m_record;
    QByteArray m_signedPrekey;
};

void addAgreement(NamedOperations& operations, const NamedProvider& library) {
    const crypto::Provider& provider = library.provider;
    const auto pair = std::make_shared<crypto::X25519KeyPair>(provider.generateX25519());
    const auto device = std::make_shared<AgreeingDevice>(provider);
    const auto offered = std::make_shared<e2ee::Agreement>(device->initiate());
    operations.emplace_back("x25519.generate."_L1 + library.name, [&provider] { provider.generateX25519(); });
    operations.emplace_back("x25519.agree."_L1 + library.name,
                            [&provider, pair] { valueOf(provider.x25519(*pair, pair->publicKey)); });
    operations.emplace_back("handshake.initiate."_L1 + library.name, [device] { device->initiate(); });
    operations.emplace_back("handshake.respond."_L1 + library.name,
                            [device, offered] { device->respond(*offered); });
}

} // namespace

void measureAgreement(const CryptoRun& run) {
    run.report.heading(u"Key agreement; a handshake is four X25519 exchanges and RSA-3072 key transport"_s);
    NamedOperations operations;
    for (const NamedProvider& library : run.libraries)
        addAgreement(operations, library);
    reportMicroseconds(run.report, operations, run.budget);
}

} // namespace sotto::bench
