#include "server/setup/drafts.h"

#include "server/setup/wording.h"
#include "server/storage/disk.h"

#include <QDateTime>
#include <QDirIterator>

#include <cstdio>

namespace sotto::server {

Result<> moveIntoPlace(const QString& draft, const QString& target) {
    if (!syncPath(draft) || !QDir().rename(draft, target) || !syncPath(QFileInfo(target).absolutePath()))
        return cannotWrite(target, qt_error_string(errno));
    return {};
}

Result<> installDatabase(const DataFolder& draft, const DataFolder& folder) {
    // The log outlasts the last connection only if it could not be moved into the database.
    if (QFile(draft.databasePath() + u"-wal"_s).size() > 0)
        return cannotWrite(folder.databasePath(), qt_error_string(ENOSPC));
    if (!syncPath(draft.databasePath()) ||
        std::rename(QFile::encodeName(draft.databasePath()).constData(),
                    QFile::encodeName(folder.databasePath()).constData()) != 0 ||
        !syncPath(folder.path()))
        return cannotWrite(folder.databasePath(), qt_error_string(errno));
    return {};
}

Result<> handToOwnerOf(const DataFolder& folder, const DataFolder& draft) {
    const QFileInfo owned(folder.path());
    QDirIterator entries(draft.path(), QDir::AllEntries | QDir::NoDotAndDotDot, QDirIterator::Subdirectories);
    while (::geteuid() == 0 && entries.hasNext()) {
        if (::lchown(QFile::encodeName(entries.next()).constData(), owned.ownerId(), owned.groupId()) != 0)
            return cannotWrite(folder.path(), qt_error_string(errno));
    }
    return {};
}

QString nameForDamagedData() {
    return u"damaged-"_s + QDateTime::currentDateTimeUtc().toString(u"yyyyMMdd-HHmmss-zzz"_s);
}

} // namespace sotto::server
