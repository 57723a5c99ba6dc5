#include "server/registry/client.h"

#include "common/protocol/user_name.h"

#include <algorithm>

namespace sotto::server {

std::optional<UserName> UserName::from(const QString& name) {
    if (!protocol::isUserName(name))
        return std::nullopt;
    UserName result;
    std::ranges::copy(name.toLatin1(), result.m_characters.begin());
    result.m_size = static_cast<std::uint8_t>(name.size());
    return result;
}

void Device::setStock(const protocol::PrekeyStock& stock) {
    std::erase_if(prekeys, [&](const protocol::PrekeyStock& old) { return old.suite == stock.suite; });
    prekeys.push_back(stock);
}

const Device* Client::device(protocol::DeviceId id) const {
    const auto found = std::ranges::find(devices, id, &Device::id);
    return found == devices.end() ? nullptr : &*found;
}

} // namespace sotto::server
