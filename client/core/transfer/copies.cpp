#include "client/core/transfer/copies.h"

#include "client/core/transfer/file_opener.h"
#include "client/platform/disk.h"
#include "common/base/disk_space.h"

#include <QDir>

namespace sotto::core {
namespace {

// A twentieth of the disk stays free, within these bounds.
constexpr qint64 SmallestDiskReserve = qint64{16} * 1024 * 1024;
constexpr qint64 LargestDiskReserve = qint64{1024} * 1024 * 1024;

} // namespace

QString copiesFolder(const Context& context) {
    return context.folder + "/files"_L1;
}

QString arrivingCopiesFolder(const Context& context) {
    return context.folder + "/joining.files"_L1;
}

void adoptArrivedCopies(const Context& context) {
    const QDir arrived(arrivingCopiesFolder(context));
    if (!arrived.exists())
        return;
    if (!QDir().rename(arrived.path(), copiesFolder(context))) {
        std::ignore = platform::makePrivateFolder(copiesFolder(context));
        for (const QString& name : arrived.entryList(QDir::Files)) {
            const QString target = copiesFolder(context) + u'/' + name;
            QFile::remove(target);
            QFile::rename(arrived.filePath(name), target);
        }
        platform::syncFolder(copiesFolder(context));
        QDir().rmdir(arrived.path());
    }
    platform::syncFolder(context.folder);
}

QString copyName(const store::StoredAttachment& record) {
    const QString id = record.file.toHex();
    return record.sharesId ? u"%1-%2"_s.arg(id).arg(record.message) : id;
}

QString copyPath(const Context& context, const store::StoredAttachment& record) {
    return copiesFolder(context) + u'/' + copyName(record);
}

QString copyPath(const Context& context, const protocol::FileId& file) {
    return copiesFolder(context) + u'/' + file.toHex();
}

bool hasWholeCopy(const Context& context, const store::StoredAttachment& record) {
    return QFileInfo(copyPath(context, record)).size() == protocol::FileLayout{record.size}.sealedSize();
}

qint64 roomForCopies(const Context& context) {
    const auto disk = spaceAt(context.folder);
    // A file system that gives no figures says so itself when it is full.
    if (!disk)
        return protocol::FileLayout::MaxSize;
    return static_cast<qint64>(disk->available) -
           std::clamp(static_cast<qint64>(disk->capacity / 20), SmallestDiskReserve, LargestDiskReserve);
}

Result<> readCheckedCopy(const crypto::Provider& crypto, const e2ee::FileBody& file, const QString& path,
                         const std::function<void(qint64 index, ByteView sealed)>& visit) {
    const auto copy = platform::DiskFile::openSource(path);
    const auto opener = FileOpener::createChecker(crypto, file);
    if (!copy || !opener)
        return copy ? opener.error() : copy.error();
    const protocol::FileLayout layout{file.size};
    QByteArray buffer(protocol::FileLayout::SealedChunk, Qt::Uninitialized);
    for (qint64 index = 0; index < layout.chunks(); ++index) {
        const qint64 offset = index * protocol::FileLayout::SealedChunk;
        const auto sealed = copy->read(offset, mutableBytes(buffer));
        if (!sealed)
            return sealed.error();
        if (auto opened = (*opener)->absorb(*sealed); !opened) {
            QFile::resize(path, offset);
            return opened;
        }
        if (visit)
            visit(index, *sealed);
    }
    if ((*opener)->conclude())
        return {};
    QFile::resize(path, 0);
    return ErrorCode::FileDamaged;
}

} // namespace sotto::core
