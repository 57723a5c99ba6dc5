#pragma once

#include "common/protocol/limits.h"
#include "common/protocol/requests.h"
#include "common/protocol/team_role.h"

#include <string_view>

namespace sotto::server {

/// The store's numbers for an account and for a device's mailbox. Neither is ever reused.
using AccountNumber = qint64;
using MailboxId = qint64;

/// A user name held in place, so that listing clients follows no pointers.
class UserName {
public:
    using Characters = std::array<char, protocol::MaxNameLength>;

    /// Nothing unless `name` is in the form that goes over the wire.
    static std::optional<UserName> from(const QString& name);

    std::string_view view() const { return {m_characters.data(), m_size}; }
    QString toString() const { return QString::fromLatin1(m_characters.data(), m_size); }

    bool operator==(const UserName&) const = default;

    friend std::size_t qHash(const UserName& name, std::size_t seed = 0) {
        return qHashBits(name.m_characters.data(), name.m_characters.size(), seed);
    }

private:
    Characters m_characters{};
    std::uint8_t m_size = 0;
};

struct Device {
    protocol::DeviceId id = 0;
    MailboxId mailbox = 0;
    /// The SHA-256 of its public TLS key.
    crypto::Digest key;
    std::vector<protocol::PrekeyStock> prekeys;

    void setStock(const protocol::PrekeyStock& stock);
};

/// All that logins and routing need to know of an account, so that neither waits for the disk.
struct Client {
    UserName name;
    protocol::AccountId account;
    AccountNumber number = 0;
    std::uint32_t listNumber = 0;
    std::vector<Device> devices;
    bool online = false;
    protocol::TeamRole role = protocol::TeamRole::None;

    /// A guest may be a source. They are found only by their exact name, and nobody sees when they are
    /// online.
    bool isGuest() const { return role == protocol::TeamRole::Guest; }
    bool showsOnline() const { return online && !isGuest(); }

    const Device* device(protocol::DeviceId id) const;
};

} // namespace sotto::server
