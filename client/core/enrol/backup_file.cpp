#include "client/core/enrol/backup_file.h"

#include "client/store/passphrase_slot.h"

namespace sotto::core {
namespace {

constexpr ByteView BackupMagic("SOTTOBAK");
constexpr std::uint8_t BackupVersion = 1;
constexpr qint64 LongestBackupHeader = 1024;

} // namespace

Result<ArchiveKey> writeBackupHeader(const crypto::Provider& crypto, QFileDevice& file,
                                     const SecretBytes& passphrase) {
    store::ProfileKey key;
    crypto.random(key.writable());
    const auto slot = store::wrapProfileKey(crypto, key, passphrase);
    if (!slot)
        return slot.error();
    // The checksum tells a damaged header from a wrong passphrase.
    const QByteArray header =
        Writer().raw(BackupMagic).u8(BackupVersion).bytes(*slot).u16(qChecksum(*slot)).take();
    if (file.write(header) != header.size())
        return unwritable(file);
    return ArchiveKey(key.span());
}

Result<ArchiveKey> readBackupHeader(const crypto::Provider& crypto, QFileDevice& file,
                                    const SecretBytes& passphrase) {
    const QByteArray start = file.peek(LongestBackupHeader);
    Reader reader(start);
    if (reader.raw(BackupMagic.size()) != BackupMagic)
        return Error{ErrorCode::NotABackup, file.fileName()};
    const std::uint8_t version = reader.u8();
    if (version > BackupVersion)
        return ErrorCode::NewerFormat;
    const ByteView slot = reader.bytes();
    if (reader.u16() != qChecksum(slot) || !reader.ok() || version != BackupVersion)
        return Error{ErrorCode::BackupDamaged, file.fileName()};

    file.skip(start.size() - reader.remaining());
    const auto key = store::unwrapProfileKey(crypto, slot, passphrase);
    if (!key)
        return key.is(ErrorCode::Damaged) ? Error{ErrorCode::BackupDamaged, file.fileName()} : key.error();
    return ArchiveKey(key->span());
}

SecretBytes encodeIdentity(const Account& account) {
    SecretWriter writer;
    writer.text(account.name).raw(account.address.account).text(account.server.host).u16(account.server.port);
    return writer.bytes(account.authority).bytes(account.identityKey.view()).take();
}

bool decodeIdentity(ByteView record, Account& account) {
    Reader reader(record);
    account.name = reader.text();
    account.address.account = reader.fixed<protocol::AccountId>();
    account.server = {reader.text(), reader.u16()};
    account.authority = reader.bytes().toByteArray();
    account.identityKey = SecretBytes(reader.bytes());
    return reader.ok();
}

} // namespace sotto::core
