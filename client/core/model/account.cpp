#include "client/core/model/account.h"

#include "client/e2ee/key_pair_encoding.h"

namespace sotto::core {
namespace {

constexpr QLatin1StringView AccountSetting("account");

} // namespace

protocol::DeviceRecord Account::adoptKeys(const crypto::Provider& crypto,
                                          const crypto::RsaPrivateKey& signing) {
    signingKey = signing.privateDer();
    agreementKey = crypto.generateX25519();
    protocol::DeviceRecord device{0};
    device.keys.set(protocol::KeyType::RsaSigning, signing.publicDer());
    device.keys.set(protocol::KeyType::X25519, agreementKey.publicKey);
    return device;
}

Account Account::load(Tx tx) {
    const SecretBytes record = tx.settings().get(AccountSetting);
    Reader reader(record.view());
    Account account;
    account.name = reader.text();
    account.address = {reader.fixed<protocol::AccountId>(), reader.u32()};
    account.server = {reader.text(), reader.u16()};
    account.authority = reader.bytes().toByteArray();
    account.certificate = reader.bytes().toByteArray();
    account.identityKey = SecretBytes(reader.bytes());
    account.signingKey = SecretBytes(reader.bytes());
    account.agreementKey = e2ee::readKeyPair(reader);
    store::requireSound(reader.ok());
    return account;
}

void Account::save(Tx tx) const {
    SecretWriter writer;
    writer.text(name).raw(address.account).u32(address.device);
    writer.text(server.host).u16(server.port).bytes(authority).bytes(certificate);
    writer.bytes(identityKey.view()).bytes(signingKey.view());
    e2ee::writeKeyPair(writer, agreementKey);
    tx.settings().set(AccountSetting, writer.take().view());
}

void Account::change(Tx tx, const std::function<void(Account&)>& edit) {
    Account stored = load(tx);
    edit(stored);
    stored.save(tx);
    tx.afterCommit([this, edit] { edit(*this); });
}

std::unique_ptr<crypto::RsaPrivateKey> Account::signer(const crypto::Provider& crypto) const {
    return store::soundValue(crypto.rsaPrivateKey(signingKey.view()));
}

} // namespace sotto::core
