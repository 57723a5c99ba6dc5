#include "client/core/enrol/open_grant.h"

#include <QJsonArray>
#include <QJsonObject>

namespace sotto::core {
namespace {

constexpr QLatin1StringView OpenGrantSetting("open grant");

} // namespace

OpenGrant OpenGrant::load(Tx tx) {
    const SecretBytes record = tx.settings().get(OpenGrantSetting);
    Reader reader(record.view());
    return {reader.u32(), reader.bytes().toByteArray(), e2ee::FileId::from(reader.rest())};
}

void OpenGrant::save(Tx tx) const {
    tx.settings().set(OpenGrantSetting,
                      Writer().u32(device).bytes(list).raw(history ? history->view() : ByteView()).take());
}

protocol::DeviceList nextDeviceList(store::Transaction<> tx, const Context& context) {
    const OpenGrant grant = OpenGrant::load(tx);
    const auto granted = protocol::DeviceList::parse(grant.list);
    const protocol::DeviceList known = context.self(tx).devices;
    if (!granted || granted->number <= known.number)
        return known.successor(context.crypto);
    protocol::DeviceList next = granted->successor(context.crypto);
    std::erase_if(next.devices,
                  [&](const protocol::DeviceRecord& record) { return record.id == grant.device; });
    return next;
}

std::unique_ptr<crypto::RsaPrivateKey> identityOf(const Context& context) {
    return store::soundValue(context.crypto.rsaPrivateKey(context.account.identityKey.view()));
}

QHash<protocol::DeviceId, WallTime> lastSeenIn(const QJsonObject& reply) {
    QHash<protocol::DeviceId, WallTime> seen;
    for (const auto& entry : reply["devices"_L1].toArray()) {
        const QJsonObject device = entry.toObject();
        if (const WallTime time(device["last_seen"_L1].toInteger()); time > WallTime::zero())
            seen.insert(device["device"_L1].toString().toUInt(), time);
    }
    return seen;
}

} // namespace sotto::core
