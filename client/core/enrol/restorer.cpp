#include "client/core/enrol/restorer.h"

#include "client/core/enrol/backup_file.h"
#include "client/core/enrol/snapshot.h"
#include "common/protocol/link_requests.h"
#include "common/protocol/signed_record.h"

#include <QFile>

namespace sotto::core {

void Restorer::start(const QString& path, const QString& server, SecretBytes passphrase,
                     std::chrono::milliseconds timeout, Callback<QString> done) {
    const auto moved = server.isEmpty() ? protocol::ServerAddress() : protocol::ServerAddress::parse(server);
    if (!begin(std::move(passphrase), timeout, std::move(done)) || !check(moved) || !check(readBackup(path)))
        return;
    findServer(server.isEmpty() ? m_account.server : *moved,
               m_environment.crypto.sha256({m_account.authority}), [this] {
                   m_device = m_account.adoptKeys(m_environment.crypto, *makeKey());
                   m_transportKey = makeKey();
                   connectToServer([this] {
                       request(protocol::op::Challenge, {},
                               [this](const QJsonObject& challenge) { proveIdentity(challenge); });
                   });
               });
}

Result<> Restorer::readBackup(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return Error{ErrorCode::FileUnreadable, path + ": "_L1 + file.errorString()};
    const auto key = readBackupHeader(m_environment.crypto, file, m_passphrase);
    if (!key)
        return key.error();
    ArchiveReader archive(m_environment.crypto, *key, file);
    const auto record = archive.next();
    if (!record || !decodeIdentity(record->view(), m_account))
        return Error{ErrorCode::BackupDamaged, path};
    auto identity = m_environment.crypto.rsaPrivateKey(m_account.identityKey.view());
    if (!identity)
        return Error{ErrorCode::BackupDamaged, path};
    m_identity = std::move(*identity);

    if (auto created = createProfile(); !created)
        return created;
    return m_profile->writeOnce(
        [&](Tx tx) { return readSnapshot(tx, context(), archive, SnapshotUse::Restore); });
}

void Restorer::proveIdentity(const QJsonObject& challenge) {
    const QByteArray body = protocol::restoreProofBody(m_environment.crypto.sha256({m_account.authority}),
                                                       protocol::fromBase64(challenge["challenge"_L1]));
    const QByteArray proof =
        protocol::SignedRecord::signatureOf(*m_identity, protocol::RestoreProofLabel, body);
    const QJsonObject fields{{u"identity_key"_s, protocol::toBase64(m_identity->publicDer())},
                             {u"proof"_s, protocol::toBase64(proof)},
                             {u"account"_s, m_account.address.account.toHex()}};
    request(protocol::op::Restore, fields, [this](const QJsonObject& reply) { replacePrimary(reply); });
}

void Restorer::replacePrimary(const QJsonObject& reply) {
    const crypto::Provider& crypto = m_environment.crypto;
    const auto served = protocol::DeviceList::verify(crypto, protocol::fromBase64(reply["device_list"_L1]));
    const auto saved =
        m_profile->read([this](Tx tx) -> Result<protocol::DeviceList> { return context().self(tx).devices; });
    if (!check(served) || !check(saved))
        return;
    const auto follows = served->checkFollows(crypto, *saved);
    if (follows.is(ErrorCode::ForkedDeviceList)) {
        finish(Error{ErrorCode::ForkedDeviceList, m_account.name});
        return;
    }

    if (follows && (served->identityKey() != m_identity->publicDer() || served->isExhausted())) {
        finish(ErrorCode::IdentityReplaced);
        return;
    }

    // The backup's list is the newer one if the server has been restored too.
    protocol::DeviceList devices = (follows ? *served : *saved).successor(crypto);
    std::erase_if(devices.devices,
                  [&](const protocol::DeviceRecord& device) { return device.id == devices.primary; });
    m_account.address.device = m_device.id = devices.primary = devices.nextDeviceId++;
    devices.devices.push_back(m_device);
    devices.sign(*m_identity);
    if (check(storeAccount(devices, *m_transportKey)))
        join(std::nullopt, [this] { complete(); });
}

} // namespace sotto::core
