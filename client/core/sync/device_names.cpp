#include "client/core/sync/device_names.h"

#include "client/e2ee/labels.h"
#include "client/e2ee/limits.h"

#include <QSysInfo>

namespace sotto::core {

std::map<protocol::DeviceId, e2ee::DeviceNameBody> DeviceNames::all() {
    const SecretBytes record = m_context.profile.settings().get(Setting);
    std::map<protocol::DeviceId, e2ee::DeviceNameBody> names;
    for (Reader reader(record.view()); reader.remaining() > 0;) {
        const protocol::DeviceId device = reader.u32();
        names[device] = {static_cast<qint64>(reader.u64()), reader.text()};
    }
    return names;
}

e2ee::DeviceNameBody DeviceNames::of(protocol::DeviceId device) {
    return all()[device];
}

void DeviceNames::take(protocol::DeviceId device, const e2ee::DeviceNameBody& name) {
    auto names = all();
    if (name.revision <= names[device].revision)
        return;
    names[device] = name;
    const protocol::DeviceList listed = m_context.self().devices;
    Writer writer;
    for (const auto& [id, known] : names) {
        if (listed.find(id) != nullptr)
            writer.u32(id).u64(known.revision).text(known.name);
    }
    m_context.profile.settings().set(Setting, writer.take());
    m_changes.noteAccount();
}

void DeviceNames::rename(const QString& name) {
    const protocol::DeviceId own = m_context.account.address.device;
    const e2ee::DeviceNameBody body{m_context.nextRevision(of(own).revision), name};
    take(own, body);
    m_outbox.send(m_context.self(), body);
}

void DeviceNames::nameByDefault() {
    const QString host = QSysInfo::machineHostName().section(u'.', 0, 0).left(e2ee::MaxLabelLength);
    if (of(m_context.account.address.device).revision == 0 && e2ee::isLabel(host))
        rename(host);
}

} // namespace sotto::core
