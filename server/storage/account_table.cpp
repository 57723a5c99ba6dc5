#include "server/storage/account_table.h"

#include "server/storage/notices.h"
#include "server/storage/prekey_table.h"

namespace sotto::server {

using protocol::AccountId;

KeyedDeviceList KeyedDeviceList::from(const crypto::Provider& crypto, protocol::DeviceList list) {
    const AccountId account = list.account(crypto);
    std::vector<crypto::Digest> keys;
    keys.reserve(list.devices.size());
    for (const protocol::DeviceRecord& device : list.devices)
        keys.push_back(crypto.sha256({device.keys.get(protocol::KeyType::RsaSigning)}));
    return {std::move(list), account, std::move(keys)};
}

std::vector<Client> AccountTable::all(Stocks stocks) {
    return numbered(0, std::numeric_limits<AccountNumber>::max(), stocks);
}

std::optional<Client> AccountTable::find(const AccountId& account) {
    const auto number = m_database.integer("SELECT id FROM accounts WHERE account = ?", account);
    auto found = number ? numbered(*number, *number, Stocks::Counted) : std::vector<Client>();
    return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::vector<Client> AccountTable::numbered(AccountNumber first, AccountNumber last, Stocks stocks) {
    std::vector<Client> clients;
    auto rows =
        m_database.query("SELECT a.id, a.name, a.account, a.list_number, d.device, d.mailbox, d.key_hash, "
                         "coalesce(t.role, 0) FROM accounts a JOIN devices d ON d.account = a.id "
                         "LEFT JOIN team_roles t ON t.account = a.account "
                         "WHERE a.id BETWEEN ? AND ? ORDER BY a.id, d.device",
                         first, last);
    while (rows.next()) {
        if (clients.empty() || clients.back().number != rows.integer(0)) {
            const auto name = UserName::from(rows.text(1));
            if (!name)
                throw sql::Failure({ErrorCode::Damaged, {}});
            clients.push_back({*name, rows.fixed<AccountId>(2), rows.integer(0),
                               static_cast<std::uint32_t>(rows.integer(3))});
            clients.back().role = static_cast<protocol::TeamRole>(rows.integer(7));
        }
        const MailboxId mailbox = rows.integer(5);
        clients.back().devices.push_back(
            {static_cast<protocol::DeviceId>(rows.integer(4)), mailbox, rows.fixed<crypto::Digest>(6)});
        if (stocks == Stocks::Counted)
            clients.back().devices.back().prekeys = PrekeyTable(m_database).stocks(mailbox);
    }
    return clients;
}

std::optional<AccountId> AccountTable::ownerOfName(const UserName& name) {
    auto rows = m_database.query("SELECT account FROM accounts WHERE name = ?", name.toString());
    return rows.next() ? std::optional(rows.fixed<AccountId>(0)) : std::nullopt;
}

std::optional<AccountId> AccountTable::ownerOfKey(const crypto::Digest& key) {
    auto rows = m_database.query(
        "SELECT a.account FROM devices d JOIN accounts a ON a.id = d.account WHERE d.key_hash = ?", key);
    return rows.next() ? std::optional(rows.fixed<AccountId>(0)) : std::nullopt;
}

std::optional<QByteArray> AccountTable::deviceList(const AccountId& account) {
    auto rows = m_database.query("SELECT device_list FROM accounts WHERE account = ?", account);
    return rows.next() ? std::optional(rows.blob(0)) : std::nullopt;
}

QByteArray AccountTable::formerList(AccountNumber account, protocol::DeviceId device) {
    auto rows = m_database.query("SELECT device_list FROM former_lists WHERE account = ? AND device = ?",
                                 account, device);
    return rows.next() ? rows.blob(0) : QByteArray();
}

QByteArray AccountTable::removedList(const protocol::DeviceAddress& device) {
    auto rows = m_database.query("SELECT device_list FROM removed_lists WHERE account = ? AND device = ?",
                                 device.account, device.device);
    return rows.next() ? rows.blob(0) : QByteArray();
}

bool AccountTable::eraseUnneededLists() {
    std::vector<AccountNumber> senders;
    for (auto rows = m_database.query("SELECT DISTINCT sender FROM removed_lists ORDER BY 1"); rows.next();)
        senders.push_back(rows.integer(0));
    std::erase_if(senders, [this](AccountNumber sender) { return m_mailboxes.holdsMailFrom(sender); });
    for (const AccountNumber sender : senders)
        m_database.execute("DELETE FROM removed_lists WHERE sender = ?", sender);
    return !senders.empty();
}

Tombstones AccountTable::tombstones() {
    Tombstones all;
    for (auto rows = m_database.query("SELECT account FROM removed_accounts"); rows.next();)
        all.accounts.insert(rows.fixed<AccountId>(0));
    for (auto rows = m_database.query("SELECT key_hash FROM removed_keys"); rows.next();)
        all.keys.insert(rows.fixed<crypto::Digest>(0));
    return all;
}

bool AccountTable::wasRemoved(const AccountId& account) {
    return m_database.integer("SELECT 1 FROM removed_accounts WHERE account = ?", account).has_value();
}

void AccountTable::pardon(const AccountId& account) {
    m_database.execute("DELETE FROM removed_accounts WHERE account = ?", account);
}

bool AccountTable::wasDropped(const crypto::Digest& key) {
    return m_database.integer("SELECT 1 FROM removed_keys WHERE key_hash = ?", key).has_value();
}

AccountChange AccountTable::add(const UserName& name, const KeyedDeviceList& devices) {
    m_database.execute("INSERT INTO accounts (account, name, list_number, device_list) VALUES (?, ?, ?, ?)",
                       devices.account, name.toString(), devices.list.number, devices.list.encoded);
    const auto number = m_database.integer("SELECT id FROM accounts WHERE account = ?", devices.account);
    return replaceDevices({name, devices.account, number.value_or(0)}, devices);
}

AccountChange AccountTable::replaceDevices(const Client& client, const KeyedDeviceList& devices) {
    AccountChange change{client.account};
    const auto before = protocol::DeviceList::parse(deviceList(client.account).value_or(QByteArray()));
    std::vector<Device> dropped;
    for (const Device& device : client.devices) {
        if (devices.list.find(device.id) == nullptr) {
            keepFormerList(client.number, device.id);
            dropped.push_back(device);
        }
    }
    m_database.execute("UPDATE accounts SET list_number = ?, device_list = ? WHERE id = ?",
                       devices.list.number, devices.list.encoded, client.number);
    for (std::size_t index = 0; index < devices.keys.size(); ++index) {
        if (const protocol::DeviceId id = devices.list.devices[index].id; client.device(id) == nullptr) {
            const auto mailbox = m_database.integer(
                "INSERT INTO devices (account, device, key_hash) VALUES (?, ?, ?) RETURNING mailbox",
                client.number, id, devices.keys[index]);
            m_steps.add(mailbox.value_or(0));
        }
    }
    if (const auto grown =
            before && before->primary != devices.list.primary ? find(client.account) : std::nullopt) {
        const Device& heir = *grown->device(devices.list.primary);
        if (leaveNotices(m_mailboxes, dropped, heir))
            change.notified = heir.mailbox;
    }
    for (const Device& device : dropped)
        dropDevice(device, change);
    change.client = find(client.account);
    return change;
}

AccountChange AccountTable::remove(const Client& client) {
    AccountChange change{client.account};
    for (const Device& device : client.devices) {
        keepFormerList(client.number, device.id);
        dropDevice(device, change, client.role == protocol::TeamRole::Replaced);
    }
    if (m_mailboxes.holdsMailFrom(client.number))
        m_database.execute("INSERT INTO removed_lists (account, device, sender, device_list) "
                           "SELECT a.account, f.device, a.id, f.device_list FROM former_lists f "
                           "JOIN accounts a ON a.id = f.account WHERE f.account = ? ON CONFLICT DO NOTHING",
                           client.number);
    m_database.execute("DELETE FROM accounts WHERE id = ?", client.number);
    m_database.execute("INSERT INTO removed_accounts (account) VALUES (?)", client.account);
    return change;
}

/// Comes while the account still has the list that holds the device.
void AccountTable::keepFormerList(AccountNumber account, protocol::DeviceId device) {
    m_database.execute("INSERT INTO former_lists (account, device, list_number, device_list) "
                       "SELECT id, ?, list_number, device_list FROM accounts WHERE id = ?",
                       device, account);
    m_database.execute("DELETE FROM former_lists WHERE account = ? AND device NOT IN (SELECT device "
                       "FROM former_lists WHERE account = ? ORDER BY list_number DESC, device DESC LIMIT ?)",
                       account, account, MaxFormerLists);
}

void AccountTable::dropDevice(const Device& device, AccountChange& change, bool mayReturn) {
    m_steps.forget(device.mailbox);
    m_mailboxes.drop(device.mailbox);
    m_database.execute("DELETE FROM devices WHERE mailbox = ?", device.mailbox);
    if (mayReturn)
        return;
    m_database.execute("INSERT INTO removed_keys (key_hash) VALUES (?)", device.key);
    change.droppedKeys.push_back(device.key);
}

} // namespace sotto::server
