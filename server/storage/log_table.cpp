#include "server/storage/log_table.h"

#include "server/storage/setting_table.h"

namespace sotto::server {
namespace {

using protocol::LogEntry;
using Kind = LogEntry::Kind;

qint64 nodeId(int level, std::uint64_t index) {
    // In the order in which they come, so that the table only grows at its end.
    return static_cast<qint64>((index + 1) << level) * 64 + level;
}

} // namespace

LogTable::Tip LogTable::tip() {
    const QByteArray stored = SettingTable(m_database).logTip();
    Reader reader(stored);
    const auto head = protocol::LogHead::parse(reader.bytes());
    if (!head && !stored.isEmpty())
        throw sql::Failure({ErrorCode::Damaged, {}});
    return {head.value_or(protocol::LogHead()), reader.fixed<crypto::Digest>(), protocol::readPath(reader)};
}

bool LogTable::isComplete() {
    return m_database.integer("SELECT (SELECT count(*) FROM accounts) - (SELECT count(*) FROM log_salts)") <=
           0;
}

void LogTable::complete() {
    std::vector<LogEntry> entries;
    for (auto rows = m_database.query("SELECT name, account, device_list FROM accounts a WHERE NOT EXISTS "
                                      "(SELECT 1 FROM log_salts s WHERE s.account = a.account)");
         rows.next();)
        entries.push_back({Kind::Devices, rows.text(0), rows.fixed<protocol::AccountId>(1),
                           m_crypto.sha256({rows.blob(2)})});
    if (!entries.empty())
        append(head(), std::move(entries));
}

void LogTable::addDevices(const QString& name, const protocol::AccountId& account, ByteView deviceList) {
    append(head(), {{Kind::Devices, name, account, m_crypto.sha256({deviceList})}});
}

void LogTable::addRemoval(const QString& name, const protocol::AccountId& account) {
    append(head(), {{Kind::Removal, name, account}});
}

void LogTable::addTeamRecord(ByteView record) {
    protocol::LogHead next = head();
    ++next.teamSize;
    next.team = protocol::teamDigest(m_crypto, next.team, record);
    append(next, {{.kind = Kind::Team, .subject = m_crypto.sha256({record})}});
}

void LogTable::openEpoch(std::uint32_t lost) {
    protocol::LogHead next = head();
    next.epoch = std::max(next.epoch, lost) + 1;
    append(next, {{.kind = Kind::Epoch, .subject = next.tree.hash}});
}

void LogTable::append(protocol::LogHead head, std::vector<LogEntry> entries) {
    PrefixTree labels(m_database, m_crypto);
    for (LogEntry& entry : entries) {
        entry.salt = m_crypto.randomId<LogEntry::Salt>();
        if (entry.kind == Kind::Devices) {
            for (const crypto::Digest& label : entry.labels(m_crypto))
                labels.set(label, entry.commitment(m_crypto));
            m_database.execute("INSERT INTO log_salts (account, salt) VALUES (?, ?) ON CONFLICT (account) DO "
                               "UPDATE SET salt = excluded.salt",
                               entry.account, entry.salt);
        } else if (entry.kind == Kind::Removal) {
            for (const crypto::Digest& label : entry.labels(m_crypto))
                labels.erase(label);
            m_database.execute("DELETE FROM log_salts WHERE account = ?", entry.account);
        }
    }
    const crypto::Digest prefixRoot = labels.settle();
    for (const LogEntry& entry : entries) {
        crypto::Digest hash = protocol::logLeaf(m_crypto, entry.commitment(m_crypto), prefixRoot);
        int level = 0;
        for (std::uint64_t index = head.tree.size++;; index /= 2) {
            m_database.execute("INSERT INTO log_nodes (id, hash) VALUES (?, ?)", nodeId(level, index), hash);
            m_nodes.insert(nodeId(level, index), hash);
            if (index % 2 == 0)
                break;
            hash = protocol::nodeHash(m_crypto, node(level++, index - 1), hash);
        }
    }
    head.tree = prover().root(head.tree.size);
    Writer writer;
    writer.bytes(head.encode()).raw(entries.back().commitment(m_crypto));
    protocol::writePath(writer, prover().inclusion(head.tree.size - 1, head.tree.size));
    SettingTable(m_database).setLogTip(writer.take());
}

std::optional<LoggedAccount> LogTable::find(const protocol::AccountId& account) {
    // Where other servers commit meanwhile, it has read one state only if the head has stayed.
    for (;;) {
        const Tip before = tip();
        std::optional<LoggedAccount> found;
        if (auto rows = m_database.query("SELECT a.name, a.device_list, s.salt FROM accounts a JOIN "
                                         "log_salts s ON s.account = a.account WHERE a.account = ?",
                                         account);
            rows.next())
            found = {rows.text(0),
                     rows.blob(1),
                     before.head,
                     {{}, before.lastCommitment, before.inclusion, rows.fixed<LogEntry::Salt>(2)}};
        if (!found)
            return found;
        PrefixTree labels(m_database, m_crypto);
        const auto [byName, byAccount] = LogEntry{Kind::Devices, found->name, account}.labels(m_crypto);
        found->proof.paths = {labels.pathOf(byName), labels.pathOf(byAccount)};
        if (!m_database.isConcurrent() || head() == before.head)
            return found;
    }
}

std::optional<protocol::HashPath> LogTable::pathFrom(const protocol::TreeRoot& earlier, std::uint64_t size) {
    if (earlier.size > size || prover().root(earlier.size) != earlier)
        return std::nullopt;
    return prover().consistency(earlier.size, size);
}

protocol::TreeProver LogTable::prover() {
    return {m_crypto, std::bind_front(&LogTable::node, this)};
}

crypto::Digest LogTable::node(int level, std::uint64_t index) {
    const qint64 id = nodeId(level, index);
    if (!m_nodes.contains(id)) {
        auto rows = m_database.query("SELECT hash FROM log_nodes WHERE id = ?", id);
        if (!rows.next())
            throw sql::Failure({ErrorCode::Damaged, {}});
        m_nodes.insert(id, rows.fixed<crypto::Digest>(0));
    }
    return m_nodes.value(id);
}

} // namespace sotto::server
