#pragma once

#include "server/storage/prefix_tree.h"

#include <QHash>

namespace sotto::server {

/// What the log shows of an account, before the head has been signed.
struct LoggedAccount {
    QString name;
    QByteArray deviceList;
    protocol::LogHead head;
    protocol::EntryProof proof;
};

/// The directory log. Of its entries it keeps only hashes, and the salt of each account's latest. Whoever
/// writes to it holds Store::lockRegistry(), and has changed the accounts or the team already.
class LogTable {
public:
    LogTable(sql::Database& database, const crypto::Provider& crypto)
        : m_database(database), m_crypto(crypto) {}

    /// Its size is zero until the first entry.
    protocol::LogHead head() { return tip().head; }
    /// Whether no account lacks an entry, as those of release 0.1 do.
    bool isComplete();
    void complete();

    void addDevices(const QString& name, const protocol::AccountId& account, ByteView deviceList);
    void addRemoval(const QString& name, const protocol::AccountId& account);
    void addTeamRecord(ByteView record);
    /// One above its own and above `lost`.
    void openEpoch(std::uint32_t lost = 0);

    /// Nothing if there is no such account.
    std::optional<LoggedAccount> find(const protocol::AccountId& account);
    /// The path from `earlier` to the tree of `size` entries, unless this log did not go through it.
    std::optional<protocol::HashPath> pathFrom(const protocol::TreeRoot& earlier, std::uint64_t size);

private:
    struct Tip {
        protocol::LogHead head;
        crypto::Digest lastCommitment;
        protocol::HashPath inclusion;
    };

    Tip tip();
    void append(protocol::LogHead head, std::vector<protocol::LogEntry> entries);
    protocol::TreeProver prover();
    crypto::Digest node(int level, std::uint64_t index);

    sql::Database& m_database;
    const crypto::Provider& m_crypto;
    /// A node never changes once it is there.
    QHash<qint64, crypto::Digest> m_nodes;
};

} // namespace sotto::server
