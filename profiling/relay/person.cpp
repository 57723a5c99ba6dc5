#include "profiling/relay/person.h"

#include "common/protocol/link_requests.h"
#include "common/protocol/signed_prekey.h"
#include "common/protocol/signed_record.h"
#include "profiling/harness/suite.h"

namespace sotto::bench {

using protocol::KeyType;

Person::Person(const crypto::Provider& crypto, KeyForge& forge, QString userName)
    : name(std::move(userName)), key(forge.next()), m_crypto(&crypto), m_identity(forge.next()) {
    list.devices.push_back(record());
    list.sign(*load(m_identity));
}

Person Person::linkDevice(KeyForge& forge) {
    Person linked = *this;
    linked.device = list.nextDeviceId;
    linked.key = forge.next();
    linked.certificate.clear();
    changeDevices([&](protocol::DeviceList& next) {
        next.devices.push_back(linked.record());
        ++next.nextDeviceId;
    });
    linked.list = list;
    return linked;
}

void Person::changeDevices(const std::function<void(protocol::DeviceList&)>& change) {
    list = list.successor(*m_crypto);
    change(list);
    list.sign(*load(m_identity));
}

void Person::signEntry(protocol::RoomEntry& entry) const {
    entry.author = address();
    entry.signer = m_crypto->sha256({list.encoded});
    entry.finish(*m_crypto);
    entry.sign(*load(key));
}

QByteArray Person::signPrekey() const {
    protocol::SignedPrekey prekey{address()};
    prekey.keys.set(KeyType::X25519, m_crypto->generateX25519().publicKey)
        .set(KeyType::RsaTransport, key.publicDer)
        .set(KeyType::MlKem768, m_crypto->generateKem().publicKey);
    prekey.made = SystemClock().now();
    return prekey.sign(*load(key));
}

protocol::JoinRequest Person::joinRequest(const protocol::InviteLink& invite, bool useToken) const {
    protocol::JoinRequest request{name, useToken ? std::optional(invite.token) : std::nullopt, list.encoded,
                                  device, signPrekey()};
    request.prove(*load(key), invite.authority);
    return request;
}

QString Person::join(const protocol::InviteLink& invite) {
    RawClient client(invite.server.port);
    client.hello();
    const QJsonObject reply = client.ask(protocol::op::Join, joinRequest(invite).toJson());
    if (reply.contains("certificate"_L1))
        certificate = protocol::fromBase64(reply["certificate"_L1]);
    return reply["error"_L1].toString();
}

QJsonObject Person::restoreRequest(const crypto::Digest& authority, ByteView challenge) const {
    const QByteArray record = protocol::SignedRecord::sign(*load(m_identity), protocol::RestoreProofLabel,
                                                           protocol::restoreProofBody(authority, challenge));
    return {{u"identity_key"_s, protocol::toBase64(m_identity.publicDer)},
            {u"proof"_s, protocol::toBase64(protocol::SignedRecord::split(record)->signature)}};
}

std::unique_ptr<crypto::RsaPrivateKey> Person::load(const ForgedKey& forged) const {
    auto loaded = m_crypto->rsaPrivateKey(forged.privateDer);
    ensure(static_cast<bool>(loaded), "A forged key was refused.");
    return *std::move(loaded);
}

protocol::DeviceRecord Person::record() const {
    protocol::DeviceRecord own{device};
    own.keys.set(KeyType::RsaSigning, key.publicDer)
        .set(KeyType::X25519, m_crypto->generateX25519().publicKey);
    return own;
}

} // namespace sotto::bench
