#include "client/core/delivery/former_devices.h"

namespace sotto::core {
namespace {

constexpr QLatin1StringView FormerDevicesSetting("former devices");

} // namespace

std::vector<FormerDevices::Former> FormerDevices::all() {
    const SecretBytes record = m_context.profile.settings().get(FormerDevicesSetting);
    std::vector<Former> devices;
    for (Reader reader(record.view()); reader.remaining() > 0;) {
        const auto peer = static_cast<store::PeerId>(reader.u64());
        devices.emplace_back(peer, store::soundValue(protocol::DeviceRecord::parse(reader.bytes())));
    }
    return devices;
}

void FormerDevices::add(store::PeerId peer, const protocol::DeviceRecord& device) {
    store::SettingStore settings = m_context.profile.settings();
    settings.set(
        FormerDevicesSetting,
        Writer().raw(settings.get(FormerDevicesSetting).view()).u64(peer).bytes(device.encode()).take());
}

std::optional<protocol::DeviceRecord> FormerDevices::find(const store::PeerDevice& device) {
    for (auto& [peer, record] : all()) {
        if (store::PeerDevice{peer, record.id} == device)
            return std::move(record);
    }
    return std::nullopt;
}

void FormerDevices::forgetAll() {
    const std::vector<Former> devices = all();
    for (const auto& [peer, record] : devices)
        m_context.profile.channels().remove({peer, record.id});
    if (!devices.empty())
        m_context.profile.settings().set(FormerDevicesSetting, {});
}

} // namespace sotto::core
