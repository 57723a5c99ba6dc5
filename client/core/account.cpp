#include "client/core/account.h"

#include "client/e2ee/key_pair_encoding.h"

namespace sotto::core {
namespace {

constexpr QLatin1StringView AccountSetting("account");

} // namespace

Account Account::create(const crypto::Provider& crypto, const crypto::RsaPrivateKey& identity,
                        const crypto::RsaPrivateKey& signing) {
    Account account;
    account.identityKey = identity.privateDer();
    account.signingKey = signing.privateDer();
    account.agreementKey = crypto.generateX25519();

    protocol::DeviceRecord device{account.devices.primary, {protocol::SuiteX25519Rsa}, {}, {}};
    device.keys.set(protocol::KeyType::RsaSigning, signing.publicDer());
    device.keys.set(protocol::KeyType::X25519, account.agreementKey.publicKey);
    account.devices.devices = {device};
    account.devices.sign(identity);
    account.address = {account.devices.account(crypto), device.id};
    return account;
}

Account Account::load(const crypto::Provider& crypto, store::Profile& profile) {
    const SecretBytes record = profile.settings().get(AccountSetting);
    Reader reader(record.view());
    Account account;
    account.name = reader.text();
    account.devices = store::soundValue(protocol::DeviceList::parse(reader.bytes().toByteArray()));
    account.address = {account.devices.account(crypto), reader.u32()};
    account.server = {reader.text(), reader.u16()};
    account.authority = reader.bytes().toByteArray();
    account.certificate = reader.bytes().toByteArray();
    account.identityKey = SecretBytes(reader.bytes());
    account.signingKey = SecretBytes(reader.bytes());
    account.agreementKey = e2ee::readKeyPair(reader);
    store::requireSound(reader.ok());
    return account;
}

void Account::save(store::Profile& profile) const {
    SecretWriter writer;
    writer.text(name).bytes(devices.encoded).u32(address.device);
    writer.text(server.host).u16(server.port).bytes(authority).bytes(certificate);
    writer.bytes(identityKey.view()).bytes(signingKey.view());
    e2ee::writeKeyPair(writer, agreementKey);
    profile.settings().set(AccountSetting, writer.take().view());
}

std::unique_ptr<crypto::RsaPrivateKey> Account::signer(const crypto::Provider& crypto) const {
    return store::soundValue(crypto.rsaPrivateKey(signingKey.view()));
}

} // namespace sotto::core
