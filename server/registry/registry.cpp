#include "server/registry/registry.h"

#include "common/protocol/json_writer.h"

#include <algorithm>

namespace sotto::server {
namespace {

constexpr auto PageSize = static_cast<std::size_t>(protocol::MaxUsersPerPage);

} // namespace

bool Registry::registerNewClient(Client client) {
    const auto keyIsTaken = [this](const Device& device) { return m_byKey.contains(device.key); };
    if (std::ranges::any_of(client.devices, keyIsTaken))
        return false;
    const auto [account, isNewAccount] = m_byAccount.try_emplace(client.account, m_clients.size());
    if (!isNewAccount)
        return false;
    if (!m_byName.try_emplace(client.name, &account->second).second) {
        m_byAccount.erase(account);
        return false;
    }
    for (const Device& device : client.devices)
        m_byKey.try_emplace(device.key, &account->second);
    m_clients.push_back(std::move(client));
    m_listings.emplace_back();
    ++m_revision;
    return true;
}

bool Registry::removeClient(const protocol::AccountId& account) {
    const auto found = m_byAccount.find(account);
    if (found == m_byAccount.end())
        return false;
    const Position position = found->second;
    m_byAccount.erase(found);
    Client& client = m_clients[position];
    m_byName.erase(client.name);
    for (const Device& device : client.devices)
        m_byKey.erase(device.key);
    if (position != m_clients.size() - 1) {
        client = std::move(m_clients.back());
        m_listings[position] = m_listings.back();
        m_byAccount.at(client.account) = position;
    }
    m_clients.pop_back();
    m_listings.pop_back();
    ++m_revision;
    return true;
}

QByteArray Registry::getRegisteredClientsInJson(std::size_t offset, std::string_view query) const {
    if (!query.empty() || offset % PageSize != 0 || offset >= m_clients.size())
        return renderPage(offset, query);
    CachedPage& page = m_pages[offset / PageSize];
    if (page.json.isEmpty() || page.revision != m_revision)
        page = {m_revision, renderPage(offset, query)};
    return page.json;
}

Registry::Listing Registry::render(const Client& client) {
    static_assert(sizeof(R"({"name":"","online":false},)") + protocol::MaxNameLength <=
                  sizeof(Listing::json));
    if (client.isGuest())
        return {};
    thread_local protocol::JsonWriter json;
    json.StartObject();
    json.word("name");
    json.word(ByteView(client.name.view()));
    json.word("online");
    json.Bool(client.online);
    json.EndObject();
    const QByteArray entry = json.take() + ',';
    Listing listing{.size = static_cast<std::uint8_t>(entry.size())};
    std::copy_n(entry.constData(), entry.size(), listing.json.data());
    return listing;
}

QByteArray Registry::renderPage(std::size_t offset, std::string_view query) const {
    thread_local protocol::JsonWriter json;
    json.StartObject();
    json.word("users");
    json.StartArray();
    rapidjson::StringBuffer& buffer = json.buffer();
    buffer.Reserve(PageSize * sizeof(Listing));

    const auto rest = std::span(m_listings).subspan(std::min(offset, m_listings.size()));
    const auto clientOf = [this](const Listing& listing) -> const Client& {
        return m_clients[&listing - m_listings.data()];
    };
    const auto list = [&](Listing& listing) {
        if (listing.size == 0) [[unlikely]]
            listing = render(clientOf(listing));
        // A copy of a fixed size is a few moves.
        std::memcpy(buffer.PushUnsafe(listing.size), &listing, sizeof(Listing));
    };
    const std::size_t start = buffer.GetSize();
    std::size_t seen = 0;
    if (query.empty()) {
        seen = std::min(rest.size(), PageSize);
        std::ranges::for_each(rest.first(seen), list);
    } else {
        for (std::size_t listed = 0; listed < PageSize && seen < std::min(rest.size(), SearchSpan); ++seen) {
            if (const Client& client = clientOf(rest[seen]);
                !client.isGuest() && client.name.view().find(query) != std::string_view::npos) {
                list(rest[seen]);
                ++listed;
            }
        }
    }
    buffer.Pop(buffer.GetSize() > start ? 1 : 0); // the last comma
    json.EndArray();
    json.word("revision");
    json.word(ByteView(std::to_string(m_revision)));
    if (seen < rest.size()) {
        json.word("next");
        json.Uint64(offset + seen);
    }
    json.EndObject();
    return json.take();
}

void Registry::setDevices(const protocol::AccountId& account, std::uint32_t listNumber,
                          std::vector<Device> devices) {
    const auto position = positionOf(account);
    if (!position)
        return;
    Client& client = m_clients[*position];
    for (const Device& device : client.devices)
        m_byKey.erase(device.key);
    client.listNumber = listNumber;
    client.devices = std::move(devices);
    for (const Device& device : client.devices)
        m_byKey.try_emplace(device.key, &m_byAccount.at(account));
}

void Registry::setStock(const protocol::DeviceAddress& address, const protocol::PrekeyStock& stock) {
    const auto position = positionOf(address.account);
    if (!position)
        return;
    for (Device& device : m_clients[*position].devices) {
        if (device.id == address.device)
            device.setStock(stock);
    }
}

void Registry::setOnline(const protocol::AccountId& account, bool online) {
    if (const auto position = positionOf(account)) {
        m_clients[*position].online = online;
        m_listings[*position] = {};
        m_pages.remove(*position / PageSize);
    }
}

void Registry::setRole(const protocol::AccountId& account, protocol::TeamRole role) {
    if (const auto position = positionOf(account); position && m_clients[*position].role != role) {
        m_clients[*position].role = role;
        m_listings[*position] = {};
        ++m_revision;
    }
}

const Client* Registry::findByName(const UserName& name) const {
    const auto found = m_byName.find(name);
    return found == m_byName.end() ? nullptr : &m_clients[*found->second];
}

const Client* Registry::findByAccount(const protocol::AccountId& account) const {
    const auto position = positionOf(account);
    return position ? &m_clients[*position] : nullptr;
}

const Client* Registry::findByKey(const crypto::Digest& key) const {
    const auto found = m_byKey.find(key);
    return found == m_byKey.end() ? nullptr : &m_clients[*found->second];
}

std::optional<Registry::Position> Registry::positionOf(const protocol::AccountId& account) const {
    const auto found = m_byAccount.find(account);
    return found == m_byAccount.end() ? std::nullopt : std::optional(found->second);
}

} // namespace sotto::server
