#include "server/setup/first_start.h"

#include "server/routing/node.h"
#include "server/setup/cluster_files.h"
#include "server/setup/drafts.h"
#include "server/setup/wording.h"

#include <QTemporaryDir>

namespace sotto::server {
namespace {

template <typename Kind>
Result<> withAuthority(const Result<std::unique_ptr<Kind>>& store) {
    return store ? createAuthorityIfBlank(**store) : store.error();
}

Result<> createDatabase(const DataFolder& folder) {
    const QString abandoned = QString(ScratchName.sliced(1)).replace(u'X', u'?');
    for (const QFileInfo& entry : QDir(folder.path()).entryInfoList({abandoned}, QDir::Dirs | QDir::Hidden))
        QDir(entry.filePath()).removeRecursively();

    const QTemporaryDir scratch(folder.path() + ScratchName);
    if (!scratch.isValid())
        return cannotWrite(folder.path(), scratch.errorString());
    const DataFolder draft(scratch.path());
    if (const auto created = withAuthority(SqliteStore::open(draft.databasePath())); !created)
        return storageRefusal(created.error(), folder.databasePath());
    return installDatabase(draft, folder);
}

/// Another node may have done so already.
Result<> createCluster(const ClusterAddress& cluster, const crypto::Provider& crypto) {
    const auto opened = PostgresStore::open(cluster.database);
    const auto claim = [&] {
        PostgresStore& store = **opened;
        store.lockRegistry();
        if (const auto claimed =
                store.settings().isBlank() ? claimBucket(store, cluster, crypto) : Result<>();
            !claimed)
            throw sql::Failure(claimed.error());
    };
    const auto claimed = opened ? (*opened)->write(claim) : opened.error();
    const auto created = claimed ? withAuthority(opened) : claimed;
    return created ? created : cluster.databaseRefusal(created.error());
}

template <typename Kind>
Result<> rememberAuthorityOf(const Result<std::unique_ptr<Kind>>& store, const DataFolder& folder) {
    if (!store)
        return store.error();
    // A full disk must not keep the server from starting, and the next start tries again.
    const auto authority = authorityIn(**store);
    if (const auto kept = authority ? folder.rememberAuthority(*authority) : Result<>(); !kept)
        qCWarning(serverLog, "%s", qUtf8Printable(kept.error().detail));
    return {};
}

} // namespace

Result<> establishServer(const DataFolder& folder, const Config& config, const crypto::Provider& crypto) {
    if (!folder.hasRun()) {
        if (auto created = config.cluster ? createCluster(*config.cluster, crypto) : createDatabase(folder);
            !created)
            return created;
    }
    return config.cluster ? rememberAuthorityOf(folder.openCluster(*config.cluster), folder)
                          : rememberAuthorityOf(folder.openStore(), folder);
}

} // namespace sotto::server
