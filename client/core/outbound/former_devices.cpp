#include "client/core/outbound/former_devices.h"

namespace sotto::core {
namespace {

constexpr QLatin1StringView FormerDevicesSetting("former devices");
constexpr QLatin1StringView UnseenDevicesSetting("unseen devices");
constexpr QLatin1StringView FormerSinceSetting("former devices since");

} // namespace

std::vector<FormerDevices::Former> FormerDevices::all(Tx tx) {
    const SecretBytes record = tx.settings().get(FormerDevicesSetting);
    std::vector<Former> devices;
    for (Reader reader(record.view()); reader.remaining() > 0;) {
        const auto peer = static_cast<store::PeerId>(reader.u64());
        devices.emplace_back(peer, store::soundValue(protocol::DeviceRecord::parse(reader.bytes())));
    }
    return devices;
}

void FormerDevices::add(Tx tx, store::PeerId peer, const protocol::DeviceRecord& device) {
    store::SettingStore settings = tx.settings();
    settings.set(
        FormerDevicesSetting,
        Writer().raw(settings.get(FormerDevicesSetting).view()).u64(peer).bytes(device.encode()).take());
}

std::optional<protocol::DeviceRecord> FormerDevices::find(Tx tx, const store::PeerDevice& device) {
    for (auto& [peer, record] : all(tx)) {
        if (store::PeerDevice{peer, record.id} == device)
            return std::move(record);
    }
    return std::nullopt;
}

void FormerDevices::expect(Tx tx, store::PeerId peer, protocol::DeviceId firstUnseen) {
    store::SettingStore settings = tx.settings();
    settings.set(UnseenDevicesSetting,
                 Writer().raw(settings.get(UnseenDevicesSetting).view()).u64(peer).u32(firstUnseen).take());
}

bool FormerDevices::isExpected(Tx tx, const store::PeerDevice& device) {
    const SecretBytes record = tx.settings().get(UnseenDevicesSetting);
    for (Reader reader(record.view()); reader.remaining() > 0;) {
        const store::PeerDevice first{static_cast<store::PeerId>(reader.u64()), reader.u32()};
        if (first.peer == device.peer && first.device <= device.device)
            return true;
    }
    return false;
}

void FormerDevices::expire(Tx tx, store::Day today) {
    if (all(tx).empty() && tx.settings().get(UnseenDevicesSetting).size() == 0)
        return;
    const store::Day since = tx.settings().get(FormerSinceSetting).view().toByteArray().toLongLong();
    if (since == 0 || since > today)
        tx.settings().set(FormerSinceSetting, QByteArray::number(today));
    else if (today - since >= 2)
        forgetAll(tx);
}

void FormerDevices::forgetAll(Tx tx) {
    if (tx.settings().get(FormerSinceSetting).size() > 0)
        tx.settings().set(FormerSinceSetting, {});
    if (tx.settings().get(UnseenDevicesSetting).size() > 0)
        tx.settings().set(UnseenDevicesSetting, {});
    const std::vector<Former> devices = all(tx);
    for (const auto& [peer, record] : devices)
        tx.channels().remove({peer, record.id});
    if (!devices.empty())
        tx.settings().set(FormerDevicesSetting, {});
}

} // namespace sotto::core
