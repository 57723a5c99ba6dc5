#include "server/storage/store.h"

#include "common/sql/table_copy.h"

namespace sotto::server {
namespace {

struct CopiedTable {
    QLatin1StringView name;
    QLatin1StringView columns;
    /// The ids in its first column are never used twice.
    bool keepsCount = false;
};

/// Each comes after those that it refers to.
constexpr auto CopiedTables = std::to_array<CopiedTable>({
    {"settings"_L1, "name,value"_L1},
    {"runs"_L1, "run,last_commit"_L1},
    {"invites"_L1, "id,token_hash,uses_left,expires_at"_L1, true},
    {"accounts"_L1, "id,account,name,list_number,device_list"_L1, true},
    {"devices"_L1, "mailbox,account,device,key_hash"_L1, true},
    {"steps"_L1, "mailbox,number,seen_at"_L1},
    {"former_lists"_L1, "account,device,list_number,device_list"_L1},
    {"removed_accounts"_L1, "account"_L1},
    {"removed_lists"_L1, "account,device,sender,device_list"_L1},
    {"removed_keys"_L1, "key_hash"_L1},
    {"signed_prekeys"_L1, "mailbox,suite,hash,record"_L1},
    {"one_time_prekeys"_L1, "id,mailbox,suite,prekey"_L1},
    {"envelopes"_L1, "id,mailbox,sender,stored_at,envelope"_L1},
    {"link_slots"_L1, "id,account,expires_at"_L1},
    {"link_notes"_L1, "slot,step,note"_L1},
    {"files"_L1, "id,owner,size,chunks,complete,touched_at,held"_L1},
    {"file_readers"_L1, "file,account,released"_L1},
    {"slots"_L1, "id,value,filler"_L1},
    {"team_records"_L1, "place,id,digest,record"_L1},
    {"team_roles"_L1, "account,role,name,nominee,due"_L1},
    {"team_invites"_L1, "id,inviter,name,expires_at,state"_L1},
    {"log_nodes"_L1, "id,hash"_L1},
    {"log_labels"_L1, "bucket,label,leaf"_L1},
    {"log_branches"_L1, "id,hashes"_L1},
    {"log_salts"_L1, "account,salt"_L1},
    {"recoveries"_L1, "account,recovery_key,device_list,sealed_identity,contested_at,used"_L1},
    {"backups"_L1, "account,number,made_at,dropped_at,root"_L1},
    {"backup_parts"_L1, "account,id,dropped_at,charge,sealed"_L1},
    {"rooms"_L1, "id,owner,flags,last_place,last_change,lamport,stored_at"_L1},
    {"room_members"_L1, "room,account,role,since,until"_L1},
    {"room_entries"_L1,
     "room,place,id,kind,author,signer,subject,stored_at,expires_at,header,signature,body"_L1},
    {"room_signers"_L1, "hash,name,device_list"_L1},
    {"room_usage"_L1, "account,bytes"_L1},
});

} // namespace

void Store::copyFrom(Store& source) {
    copyTablesFrom(source, {});
    finishCopy();
}

void Store::copyTablesFrom(Store& source, std::initializer_list<QLatin1StringView> leftOut) {
    for (const CopiedTable& table : CopiedTables) {
        if (std::ranges::count(leftOut, table.name) > 0)
            continue;
        sql::copyTable(source.database(), database(), table.name, table.columns);
        const QString id = QString(table.columns).section(u',', 0, 0);
        if (table.keepsCount)
            setLastId(table.name, id, source.lastId(table.name, id));
    }
}

} // namespace sotto::server
