#include "client/store/rekeying.h"

#include "client/store/tables/amendment_store.h"
#include "client/store/tables/cells.h"
#include "client/store/tables/conversation_store.h"
#include "client/store/tables/peer_store.h"
#include "client/store/tables/search_store.h"
#include "client/store/tables/setting_store.h"

namespace sotto::store {
namespace {

constexpr QLatin1StringView IdTagKeySetting("id tag key");

struct SealedTable {
    /// Gives the row id, the value and what `cellOf` takes, of the rows after a row id.
    const char* select;
    /// Takes the value and the row id.
    const char* update;
    Cell (*cellOf)(const sql::Rows&);
};

#define SOTTO_SEALED(table, binding)                                                                         \
    "SELECT rowid, sealed, " binding " FROM " table " WHERE rowid > ? ORDER BY rowid",                       \
        "UPDATE " table " SET sealed = ? WHERE rowid = ?"

PeerDevice deviceIn(const sql::Rows& row) {
    return {row.integer(2), static_cast<protocol::DeviceId>(row.integer(3))};
}

/// All but peers and conversations, which are bound to tags that change.
constexpr auto SealedTables = std::to_array<SealedTable>({
    {SOTTO_SEALED("settings", "name"), [](const sql::Rows& row) { return cell::setting(row.text(2)); }},
    {SOTTO_SEALED("prekeys", "tag"), [](const sql::Rows& row) { return cell::prekey(row.blob(2)); }},
    {SOTTO_SEALED("avatars", "peer"), [](const sql::Rows& row) { return cell::avatar(row.integer(2)); }},
    {SOTTO_SEALED("channels", "peer, device"),
     [](const sql::Rows& row) { return cell::channel(deviceIn(row)); }},
    {SOTTO_SEALED("messages", "tag, conversation, lamport"),
     [](const sql::Rows& row) { return cell::message(row.blob(2), row.integer(3), row.integer(4)); }},
    {SOTTO_SEALED("amendments", "target, conversation"),
     [](const sql::Rows& row) { return cell::amendment(row.blob(2), row.integer(3)); }},
    {SOTTO_SEALED("group_views", "conversation"),
     [](const sql::Rows& row) { return cell::groupView(row.integer(2)); }},
    {SOTTO_SEALED("group_changes", "conversation"),
     [](const sql::Rows& row) { return cell::groupChange(row.integer(2)); }},
    {SOTTO_SEALED("parked", "peer, device"),
     [](const sql::Rows& row) { return cell::parked(deviceIn(row)); }},
    {SOTTO_SEALED("room_records", "tag, conversation, kind"),
     [](const sql::Rows& row) { return cell::roomRecord(row.blob(2), row.integer(3), row.integer(4)); }},
    {SOTTO_SEALED("transfers", "id"), [](const sql::Rows& row) { return cell::transfer(row.integer(2)); }},
    {SOTTO_SEALED("attachments", "message"),
     [](const sql::Rows& row) { return cell::attachment(row.integer(2)); }},
    {SOTTO_SEALED("file_chores", "kind"),
     [](const sql::Rows& row) { return cell::fileChore(row.integer(2)); }},
    {SOTTO_SEALED("deliveries", "peer, device, tag"),
     [](const sql::Rows& row) { return cell::delivery(row.blob(4), deviceIn(row)); }},
    {SOTTO_SEALED("outbox", "delivery"), [](const sql::Rows& row) { return cell::envelope(row.integer(2)); }},
});

void reseal(sql::Database& database, const SealedTable& table, Vault& present, Vault& next) {
    std::vector<std::pair<qint64, QByteArray>> page;
    for (qint64 last = 0;; last = page.back().first) {
        page.clear();
        qsizetype bytes = 0;
        for (sql::Rows rows = database.query(table.select, last); bytes < PageBytes && rows.next();) {
            const Cell cell = table.cellOf(rows);
            page.emplace_back(rows.integer(0), next.seal(cell, present.open(cell, rows.blob(1)).view()));
            bytes += page.back().second.size();
        }
        if (page.empty())
            return;
        for (const auto& [row, sealed] : page)
            database.execute(table.update, sealed, row);
    }
}

} // namespace

void rekey(sql::Database& database, Vault& present, Vault& next) {
    next.setIdTagKey(present.idTagKey());
    for (const SealedTable& table : SealedTables)
        reseal(database, table, present, next);
    SettingStore(database, next).set(IdTagKeySetting, present.idTagKey());
    for (const Peer& peer : PeerStore(database, present).all())
        PeerWriter(database, next).rewrite(peer);
    for (const Conversation& conversation : ConversationStore(database, present).all())
        ConversationStore(database, next).rewrite(conversation);
    AmendmentStore(database, next).renewSlots();
    SearchStore(database, next).clear();
}

void loadIdTagKey(sql::Database& database, Vault& vault) {
    if (const SecretBytes key = SettingStore(database, vault).get(IdTagKeySetting); key.size() > 0)
        vault.setIdTagKey(key.view());
}

} // namespace sotto::store
