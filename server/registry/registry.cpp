#include "server/registry/registry.h"

#include <algorithm>
#include <charconv>

namespace sotto::server {
namespace {

constexpr auto PageSize = static_cast<std::size_t>(protocol::MaxUsersPerPage);
/// Room for one entry of a page, and for what surrounds the entries.
constexpr std::size_t EntryRoom = 64;
constexpr std::size_t FrameRoom = 128;

template <std::size_t N>
char* put(char* out, const char (&literal)[N]) { // NOLINT(*-avoid-c-arrays): a string literal
    std::memcpy(out, literal, N);
    return out + N - 1;
}

/// Copies of a fixed size compile to a few moves, so this writes all of the padded name and steps back.
char* putEntry(char* out, const Client& client) {
    out = put(out, R"({"name":")");
    std::memcpy(out, client.name.padded().data(), client.name.padded().size());
    out += client.name.view().size();
    return client.online ? put(out, R"(","online":true},)") : put(out, R"(","online":false},)");
}

char* putNumber(char* out, std::uint64_t number) {
    return std::to_chars(out, out + std::numeric_limits<std::uint64_t>::digits10 + 1, number).ptr;
}

} // namespace

bool Registry::registerNewClient(Client client) {
    const auto keyIsTaken = [this](const Device& device) { return findByKey(device.key) != nullptr; };
    if (findByName(client.name) != nullptr || positionOf(client.account) ||
        std::ranges::any_of(client.devices, keyIsTaken))
        return false;

    const auto position = static_cast<Position>(m_clients.size());
    m_byName.insert(hashOf(client.name), position);
    m_byAccount.insert(hashOf(client.account), position);
    for (const Device& device : client.devices)
        m_byKey.insert(hashOf(device.key), position);
    m_clients.push_back(std::move(client));
    ++m_revision;
    return true;
}

bool Registry::removeClient(const protocol::AccountId& account) {
    const auto position = positionOf(account);
    if (!position)
        return false;

    Client& client = m_clients[*position];
    m_byName.erase(hashOf(client.name), *position);
    m_byAccount.erase(hashOf(client.account), *position);
    for (const Device& device : client.devices)
        m_byKey.erase(hashOf(device.key), *position);

    if (const auto last = static_cast<Position>(m_clients.size() - 1); last != *position) {
        client = std::move(m_clients.back());
        m_byName.move(hashOf(client.name), last, *position);
        m_byAccount.move(hashOf(client.account), last, *position);
        for (const Device& device : client.devices)
            m_byKey.move(hashOf(device.key), last, *position);
    }
    m_clients.pop_back();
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

QByteArray Registry::renderPage(std::size_t offset, std::string_view query) const {
    const auto rest = clients().subspan(std::min(offset, m_clients.size()));
    std::array<char, (PageSize * EntryRoom) + FrameRoom> buffer; // NOLINT(*-member-init): written below
    char* out = put(buffer.data(), R"({"users":[)");
    std::size_t seen = 0;
    std::size_t listed = 0;
    for (const Client& client : rest.first(std::min(rest.size(), SearchSpan))) {
        ++seen;
        if (!query.empty() && client.name.view().find(query) == std::string_view::npos)
            continue;
        out = putEntry(out, client);
        if (++listed == PageSize)
            break;
    }
    if (listed > 0)
        --out; // the last comma

    out = put(putNumber(put(out, R"(],"revision":")"), m_revision), "\"");
    if (seen < rest.size())
        out = putNumber(put(out, R"(,"next":)"), offset + seen);
    out = put(out, "}");
    return {buffer.data(), out - buffer.data()};
}

void Registry::setDevices(const protocol::AccountId& account, std::uint32_t listNumber,
                          std::vector<Device> devices) {
    const auto position = positionOf(account);
    if (!position)
        return;
    Client& client = m_clients[*position];
    for (const Device& device : client.devices)
        m_byKey.erase(hashOf(device.key), *position);
    client.listNumber = listNumber;
    client.devices = std::move(devices);
    for (const Device& device : client.devices)
        m_byKey.insert(hashOf(device.key), *position);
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
        m_pages.remove(*position / PageSize);
    }
}

const Client* Registry::findByName(const UserName& name) const {
    return at(
        m_byName.find(hashOf(name), [&](Position position) { return m_clients[position].name == name; }));
}

const Client* Registry::findByAccount(const protocol::AccountId& account) const {
    return at(positionOf(account));
}

const Client* Registry::findByKey(const crypto::Digest& key) const {
    return at(m_byKey.find(hashOf(key), [&](Position position) {
        const std::vector<Device>& devices = m_clients[position].devices;
        return std::ranges::find(devices, key, &Device::key) != devices.end();
    }));
}

std::optional<Registry::Position> Registry::positionOf(const protocol::AccountId& account) const {
    return m_byAccount.find(hashOf(account),
                            [&](Position position) { return m_clients[position].account == account; });
}

const Client* Registry::at(std::optional<Position> position) const {
    return position ? &m_clients[*position] : nullptr;
}

} // namespace sotto::server
