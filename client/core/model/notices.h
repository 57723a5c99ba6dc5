#pragma once

// What has happened to the server or the account, and waits until the user has seen it.

#include "client/core/model/changes.h"
#include "client/store/tables/setting_store.h"

namespace sotto::core {

/// The oldest first.
QList<Error> loadNotices(store::Transaction<store::SettingStore> tx);
/// Does nothing if the same one waits already.
void addNotice(store::Transaction<> tx, Changes& changes, const Error& notice);
/// The same, for a profile that has no client yet.
void addNotice(store::Transaction<> tx, const Error& notice);
void removeNotice(store::Transaction<> tx, const Error& notice);

/// For a notice's detail, in no language.
QString dateInWords(WallTime time);

} // namespace sotto::core
