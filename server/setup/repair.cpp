#include "server/setup/repair.h"

#include "server/routing/node.h"
#include "server/setup/drafts.h"
#include "server/setup/wording.h"

#include <QTemporaryDir>

#include <unistd.h>

namespace sotto::server {
namespace {

/// Gives the number of envelopes that the draft lacks, or nothing if there is no damage and so no draft.
Result<std::optional<qint64>> draftRepair(const DataFolder& folder, const QTemporaryDir& scratch) {
    const auto store = folder.openStore();
    if (!store)
        return store.error();
    if (const auto sound = checkThoroughly(**store); !sound.is(ErrorCode::Damaged))
        return sound ? Result<std::optional<qint64>>(std::nullopt) : folder.worded(sound.error());
    if (!scratch.isValid())
        return cannotWrite(folder.path(), scratch.errorString());

    const QString draft = DataFolder(scratch.path()).databasePath();
    const auto lost = (*store)->salvageTo(draft);
    const auto copy = lost ? SqliteStore::openExisting(draft) : lost.error();
    const auto sound = copy ? checkThoroughly(**copy) : copy.error();
    if (sound.is(ErrorCode::DiskFull)) {
        return refusal(
            u"%1 is damaged, and its repair needs as much free space as it takes. Make room, and run "
            "\"sotto-server repair\"."_s.arg(folder.databasePath()));
    }
    if (!sound)
        return beyondRepair(folder);
    return std::optional(*lost);
}

/// The database stays where it is too, so that there is one at every moment.
bool keepDamagedDatabase(const DataFolder& folder, const QString& subfolder) {
    const QStringList logs = folder.dataEntries().filter(u"server.db-"_s);
    const QString kept = DataFolder(folder.path() + u'/' + subfolder).databasePath();
    return folder.setAside({}, subfolder) &&
           (::link(QFile::encodeName(folder.databasePath()).constData(),
                   QFile::encodeName(kept).constData()) == 0 ||
            QFile::copy(folder.databasePath(), kept)) &&
           folder.setAside(logs, subfolder);
}

} // namespace

Result<> checkThoroughly(SqliteStore& store) {
    Result<> sound = store.checkIntegrity();
    sound = sound ? store.checkEnvelopes() : sound;
    const auto snapshot = sound ? Snapshot::read(store) : sound.error();
    return snapshot ? Result<>() : snapshot.error();
}

Result<bool> rehearseRepair(const DataFolder& folder) {
    const auto lost = draftRepair(folder, QTemporaryDir(folder.path() + ScratchName));
    return lost ? Result<bool>(lost->has_value()) : lost.error();
}

Result<std::optional<QString>> repairDatabase(const DataFolder& folder) {
    const QTemporaryDir scratch(folder.path() + ScratchName);
    const auto drafted = draftRepair(folder, scratch);
    if (!drafted)
        return drafted.error();
    const std::optional<qint64>& lost = *drafted;
    if (!lost)
        return std::optional<QString>();

    const DataFolder draft(scratch.path());
    const QString subfolder = nameForDamagedData();
    Result<> result = handToOwnerOf(folder, draft);
    if (result && !keepDamagedDatabase(folder, subfolder))
        result = cannotWrite(folder.path(), qt_error_string(errno));
    result = result ? installDatabase(draft, folder) : result;
    if (!result)
        return result.error();
    return std::optional(u"Repaired %1. Envelopes that could not be read: %2; their senders send them again. "
                         u"Check the disk. The "
                         "damaged database is in %3 there; delete that, because it holds the CA's key."_s.arg(
                             folder.databasePath(), QString::number(*lost), subfolder));
}

Error beyondRepair(const DataFolder& folder) {
    return refusal(u"%1 is damaged beyond repair. Stop the server, and put a backup back with "
                   "\"sotto-server restore FILE\"."_s.arg(folder.databasePath()));
}

} // namespace sotto::server
