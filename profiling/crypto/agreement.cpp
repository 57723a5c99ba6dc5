#include "client/e2ee/key_agreement.h"
#include "profiling/crypto/parts.h"
#include "profiling/harness/timing.h"
#include "profiling/specimens/channel_pair.h"
#include "profiling/specimens/prekeys.h"

namespace sotto::bench {
namespace {

using protocol::KeyType;

/// A device that opens a channel to itself, which costs what any other peer would.
class AgreeingDevice {
public:
    explicit AgreeingDevice(const crypto::Provider& provider)
        : m_provider(&provider), m_key(provider.generateX25519()), m_prekeys(provider, Address) {
        const auto signingKey = provider.generateRsa(3072);
        m_record.id = Address.device;
        m_record.keys.set(KeyType::RsaSigning, signingKey->publicDer()).set(KeyType::X25519, m_key.publicKey);
        m_signedPrekey = m_prekeys.lasting.sign(*signingKey);
        m_oneTimePrekey = m_prekeys.oneTime.sign(*signingKey, protocol::SignedPrekey::Use::OneTime);
    }

    e2ee::Agreement initiate() const {
        return valueOf(e2ee::initiate(*m_provider, {Address, m_key}, {Address.account, m_record},
                                      m_signedPrekey, m_oneTimePrekey));
    }

    e2ee::Agreement respond(const e2ee::Agreement& offered) const {
        e2ee::Agreement answered =
            valueOf(e2ee::respond(*m_provider, {Address, m_key}, {Address.account, m_record},
                                  valueOf(e2ee::Handshake::parse(offered.handshake)), m_prekeys.secrets));
        ensure(answered.rootKey.view() == offered.rootKey.view(),
               "The two sides agreed on different keys. Run the tests.");
        return answered;
    }

private:
    static constexpr protocol::DeviceAddress Address{.device = 1};

    const crypto::Provider* m_provider;
    crypto::X25519KeyPair m_key;
    Prekeys m_prekeys;
    QByteArray m_oneTimePrekey;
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

    const e2ee::TextBody text{QString::fromUtf8(sampleText())};
    e2ee::Agreement first = device->initiate();
    const auto known = std::make_shared<e2ee::Agreement>(
        e2ee::Agreement{.rootKey = first.rootKey.clone(), .handshake = first.handshake});
    const QByteArray envelope = ChannelEnd(provider, std::move(first)).send(text);
    operations.emplace_back("first_message.send."_L1 + library.name, [&provider, device, text] {
        ChannelEnd(provider, device->initiate()).send(text);
    });
    operations.emplace_back("first_message.receive."_L1 + library.name, [&provider, device, known, envelope] {
        ChannelEnd(provider, device->respond(*known)).receive(envelope);
    });
}

} // namespace

void measureAgreement(const CryptoRun& run) {
    run.report.heading(
        u"Key agreement; a handshake is four X25519 exchanges, RSA-3072 key transport and ML-KEM-768"_s);
    NamedOperations operations;
    for (const NamedProvider& library : run.libraries)
        addAgreement(operations, library);
    reportMicroseconds(run.report, operations, run.budget);
}

} // namespace sotto::bench
