#include "client/core/delivery/former_devices.h"

namespace sotto::core {
namespace {

constexpr QLatin1StringView FormerDevicesSetting("former devices");
constexpr QLatin1StringView UnseenDevicesSetting("unseen devices");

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

void FormerDevices::expect(store::PeerId peer, protocol::DeviceId firstUnseen) {
    store::SettingStore settings = m_context.profile.settings();
    settings.set(UnseenDevicesSetting,
                 Writer().raw(settings.get(UnseenDevicesSetting).view()).u64(peer).u32(firstUnseen).take());
}

bool FormerDevices::isExpected(const store::PeerDevice& device) {
    const SecretBytes record = m_context.profile.settings().get(UnseenDevicesSetting);
    for (Reader reader(record.view()); reader.remaining() > 0;) {
        const store::PeerDevice first{static_cast<store::PeerId>(reader.u64()), reader.u32()};
        if (first.peer == device.peer && first.device <= device.device)
            return true;
    }
    return false;
}

void FormerDevices::forgetAll() {
    if (m_context.profile.settings().get(UnseenDevicesSetting).size() > 0)
        m_context.profile.settings().set(UnseenDevicesSetting, {});
    const std::vector<Former> devices = all();
    for (const auto& [peer, record] : devices)
        m_context.profile.channels().remove({peer, record.id});
    if (!devices.empty())
        m_context.profile.settings().set(FormerDevicesSetting, {});
}

} // namespace sotto::core
