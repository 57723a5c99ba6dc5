#include "server/commands/backup_file.h"

#include "common/crypto/sha256_stream.h"
#include "server/storage/disk.h"
#include "server/storage/sqlite/folder_chunk_store.h"

namespace sotto::server {
namespace {

constexpr ByteView BackupMagic("Sotto server backup");
constexpr std::uint8_t BackupVersion = 1;
constexpr qint64 CopyBlockSize = qint64{1} << 20;

Error failureOf(const QFile& file) {
    return {ErrorCode::Storage, file.errorString()};
}

Result<> writeAll(QFile& to, const QByteArray& bytes) {
    return to.write(bytes) == bytes.size() ? Result<>() : failureOf(to);
}

/// Gives the hash of what it copied. Fails with Damaged if `from` ends early.
Result<crypto::Digest> copyHashing(const crypto::Provider& crypto, QFile& from, QFile& to, qint64 length) {
    const auto hash = crypto.sha256Stream();
    while (length > 0) {
        const QByteArray block = from.read(std::min(length, CopyBlockSize));
        if (block.isEmpty())
            return from.error() != QFile::NoError ? failureOf(from) : Error{ErrorCode::Damaged, {}};
        if (const auto written = writeAll(to, block); !written)
            return written.error();
        hash->add(block);
        length -= block.size();
    }
    return hash->digest();
}

/// A file that was deleted since the snapshot is written as empty, which the server takes for gone.
Result<> packPart(const crypto::Provider& crypto, const QString& path, QFile& backup) {
    QFile part(path);
    if (!part.open(QIODevice::ReadOnly) && part.exists())
        return failureOf(part);
    const qint64 length = part.isOpen() ? part.size() : 0;
    if (auto written = writeAll(backup, Writer().u64(length).take()); !written)
        return written;
    const auto hash = copyHashing(crypto, part, backup, length);
    return hash ? writeAll(backup, hash->toByteArray()) : hash.error();
}

Result<> unpackPart(const crypto::Provider& crypto, QFile& backup, const QString& path) {
    const auto length = static_cast<qint64>(Reader(backup.read(8)).u64());
    QFile part(path);
    if (!part.open(QIODevice::WriteOnly | QIODevice::Unbuffered))
        return failureOf(part);
    const auto hash = copyHashing(crypto, backup, part, length);
    if (!hash)
        return hash.error();
    if (backup.read(crypto::Digest::Size) != hash->toByteArray())
        return ErrorCode::Damaged;
    return syncPath(path) ? Result<>() : Error{ErrorCode::Storage, qt_error_string(errno)};
}

} // namespace

Result<> packBackup(const crypto::Provider& crypto, const QString& database, const DataFolder& source,
                    std::span<const protocol::FileId> files, const QString& backup) {
    QFile out(backup);
    if (!out.open(QIODevice::WriteOnly | QIODevice::Unbuffered))
        return failureOf(out);
    Result<> result = writeAll(out, Writer().raw(BackupMagic).u8(BackupVersion).take());
    result = result ? packPart(crypto, database, out) : result;
    result = result ? writeAll(out, Writer().count(files.size()).take()) : result;
    const FolderChunkStore chunkStore(source.filesPath());
    for (const protocol::FileId& file : files) {
        result = result ? writeAll(out, file.toByteArray()) : result;
        result = result ? packPart(crypto, chunkStore.pathOf(file), out) : result;
    }
    return result;
}

Result<> unpackBackup(const crypto::Provider& crypto, const QString& backup, const DataFolder& target) {
    QFile in(backup);
    if (!in.open(QIODevice::ReadOnly))
        return failureOf(in);
    if (in.read(BackupMagic.size()) != BackupMagic)
        return ErrorCode::Damaged;
    if (Reader(in.read(1)).u8() > BackupVersion)
        return ErrorCode::NewerFormat;
    if (auto unpacked = unpackPart(crypto, in, target.databasePath()); !unpacked)
        return unpacked;

    const QByteArray count = in.read(4);
    FolderChunkStore chunkStore(target.filesPath());
    for (std::uint32_t left = Reader(count).u32(); left > 0; --left) {
        const auto file = protocol::FileId::from(in.read(protocol::FileId::Size));
        if (!file)
            return ErrorCode::Damaged;
        if (!chunkStore.create({{*file}}))
            return Error{ErrorCode::Storage, qt_error_string(errno)};
        if (auto unpacked = unpackPart(crypto, in, chunkStore.pathOf(*file)); !unpacked)
            return unpacked;
    }
    return count.size() == 4 && in.atEnd() ? Result<>() : ErrorCode::Damaged;
}

} // namespace sotto::server
