#pragma once

#include "server/registry/client.h"

#include <QHash>

#include <unordered_map>

namespace sotto::server {

struct SeededHash {
    std::size_t operator()(const auto& key) const { return qHash(key, seed); }
    std::size_t seed = QHashSeed::globalSeed();
};

/// The registered clients, in one vector with hash indexes: no operation's cost depends on their number.
/// The store holds the durable copy. Pointers to clients last until the next registration or removal.
class Registry {
public:
    /// How many clients one page of a search looks at.
    static constexpr std::size_t SearchSpan = 5000;

    /// Revisions count up from `firstRevision`; a random one keeps them apart across restarts.
    explicit Registry(std::uint64_t firstRevision = 0) : m_revision(firstRevision) {}
    Registry(Registry&&) = default;
    Registry& operator=(Registry&&) = default;
    Q_DISABLE_COPY(Registry)
    ~Registry() = default;

    /// False, with nothing changed, if the name, the account or a device key is registered already.
    bool registerNewClient(Client client);
    /// False if there is no such account.
    bool removeClient(const protocol::AccountId& account);

    /// One page of the user list: the fields of the reply to `users`, as a JSON object.
    QByteArray getRegisteredClientsInJson(std::size_t offset = 0, std::string_view query = {}) const;

    void setDevices(const protocol::AccountId& account, std::uint32_t listNumber,
                    std::vector<Device> devices);
    void setStock(const protocol::DeviceAddress& address, const protocol::PrekeyStock& stock);
    void setOnline(const protocol::AccountId& account, bool online);
    void setRole(const protocol::AccountId& account, protocol::TeamRole role);

    const Client* findByName(const UserName& name) const;
    const Client* findByAccount(const protocol::AccountId& account) const;
    const Client* findByKey(const crypto::Digest& key) const;
    std::span<const Client> clients() const { return m_clients; }

private:
    using Position = std::size_t;

    /// A client's entry in the user list, and the comma behind it. Empty until it is listed, and for a guest.
    struct Listing {
        std::array<char, 63> json{};
        std::uint8_t size = 0;
    };
    struct CachedPage {
        std::uint64_t revision = 0;
        QByteArray json;
    };

    static Listing render(const Client& client);
    std::optional<Position> positionOf(const protocol::AccountId& account) const;
    QByteArray renderPage(std::size_t offset, std::string_view query) const;

    std::vector<Client> m_clients;
    /// Beside `m_clients`.
    mutable std::vector<Listing> m_listings;
    std::unordered_map<protocol::AccountId, Position, SeededHash> m_byAccount;
    // These point into `m_byAccount`, so that moving a client changes one entry.
    std::unordered_map<UserName, const Position*, SeededHash> m_byName;
    std::unordered_map<crypto::Digest, const Position*, SeededHash> m_byKey;
    /// Changes with the order of the list, and so not with presence.
    std::uint64_t m_revision;
    mutable QHash<std::size_t, CachedPage> m_pages;
};

} // namespace sotto::server
