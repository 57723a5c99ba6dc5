#include "client/core/sync/device_names.h"

#include "client/e2ee/labels.h"
#include "client/e2ee/limits.h"

#include <QSysInfo>

namespace sotto::core {

std::map<protocol::DeviceId, e2ee::DeviceNameBody> DeviceNames::all(Tx tx) {
    const SecretBytes record = tx.settings().get(Setting);
    std::map<protocol::DeviceId, e2ee::DeviceNameBody> names;
    for (Reader reader(record.view()); reader.remaining() > 0;) {
        const protocol::DeviceId device = reader.u32();
        names[device] = {static_cast<qint64>(reader.u64()), reader.text()};
    }
    return names;
}

e2ee::DeviceNameBody DeviceNames::of(Tx tx, protocol::DeviceId device) {
    return all(tx)[device];
}

void DeviceNames::take(Tx tx, protocol::DeviceId device, const e2ee::DeviceNameBody& name) {
    auto names = all(tx);
    if (name.revision <= names[device].revision)
        return;
    names[device] = name;
    const protocol::DeviceList listed = m_context.self(tx).devices;
    Writer writer;
    for (const auto& [id, known] : names) {
        if (listed.find(id) != nullptr)
            writer.u32(id).u64(known.revision).text(known.name);
    }
    tx.settings().set(Setting, writer.take());
    m_changes.noteAccount(tx);
}

void DeviceNames::rename(Tx tx, const QString& name) {
    const protocol::DeviceId own = m_context.account.address.device;
    const e2ee::DeviceNameBody body{m_context.nextRevision(of(tx, own).revision), name};
    take(tx, own, body);
    m_outbox.send(tx, m_context.self(tx), body);
}

void DeviceNames::nameByDefault(Tx tx) {
    const QString host = QSysInfo::machineHostName().section(u'.', 0, 0).left(e2ee::MaxLabelLength);
    if (of(tx, m_context.account.address.device).revision == 0 && e2ee::isLabel(host))
        rename(tx, host);
}

} // namespace sotto::core
