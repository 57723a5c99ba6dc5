#pragma once

#include "common/sql/database.h"
#include "server/storage/mailboxes.h"
#include "server/storage/step_table.h"

#include <QSet>

namespace sotto::server {

/// A verified device list, with the hashes by which the server knows its account and devices.
struct KeyedDeviceList {
    protocol::DeviceList list;
    protocol::AccountId account;
    /// One for each of list.devices.
    std::vector<crypto::Digest> keys;

    static KeyedDeviceList from(const crypto::Provider& crypto, protocol::DeviceList list);
};

/// What a change to an account leaves, for the registry to follow.
struct AccountChange {
    protocol::AccountId account;
    /// Nothing once the account is removed.
    std::optional<Client> client;
    std::vector<crypto::Digest> droppedKeys;
    /// The mailbox of a new primary, if that has got notices of missed mail.
    std::optional<MailboxId> notified;
    /// It was removed to give its name back to this one.
    std::optional<protocol::AccountId> displaced;
};

/// The accounts and device keys that may never return.
struct Tombstones {
    QSet<protocol::AccountId> accounts;
    QSet<crypto::Digest> keys;
};

/// An account keeps the former lists of this many devices: those that it dropped last.
inline constexpr int MaxFormerLists = 64;

/// Accounts, their devices, and the tombstones of both.
class AccountTable {
public:
    AccountTable(sql::Database& database, Mailboxes& mailboxes, StepTable steps)
        : m_database(database), m_mailboxes(mailboxes), m_steps(steps) {}

    enum class Stocks : std::uint8_t { Counted, LeftOut };

    /// In order of joining. Counting prekeys takes a query for each device.
    std::vector<Client> all(Stocks stocks = Stocks::LeftOut);
    std::optional<Client> find(const protocol::AccountId& account);
    std::optional<protocol::AccountId> ownerOfName(const UserName& name);
    std::optional<protocol::AccountId> ownerOfKey(const crypto::Digest& key);
    /// The signed record, or nothing if there is no such account.
    std::optional<QByteArray> deviceList(const protocol::AccountId& account);
    /// The last signed record that held a device which the account has dropped. Empty if there is none.
    QByteArray formerList(AccountNumber account, protocol::DeviceId device);
    /// The same for a device of a removed account, while mail of that account waits.
    QByteArray removedList(const protocol::DeviceAddress& device);
    /// Those whose mail has all gone. Returns whether there were any.
    bool eraseUnneededLists();

    Tombstones tombstones();
    bool wasRemoved(const protocol::AccountId& account);
    bool wasDropped(const crypto::Digest& key);
    /// It may register again, with new devices.
    void pardon(const protocol::AccountId& account);

    /// The name, the account and the keys must be free.
    AccountChange add(const UserName& name, const KeyedDeviceList& devices);
    /// Deletes the mail and prekeys of the devices that `devices` no longer lists. A primary that is
    /// new to that role learns who had mail waiting for them.
    AccountChange replaceDevices(const Client& client, const KeyedDeviceList& devices);
    /// Leaves only tombstones, the envelopes that wait for other people and the device lists that verify
    /// them. A replaced account leaves no tombstones for its keys: after a restore, those may be the ones
    /// that have reclaimed it.
    AccountChange remove(const Client& client);

private:
    std::vector<Client> numbered(AccountNumber first, AccountNumber last, Stocks stocks);
    void keepFormerList(AccountNumber account, protocol::DeviceId device);
    void dropDevice(const Device& device, AccountChange& change, bool mayReturn = false);

    sql::Database& m_database;
    Mailboxes& m_mailboxes;
    StepTable m_steps;
};

} // namespace sotto::server
