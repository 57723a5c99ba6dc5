#pragma once

#include "client/core/outbound/outbox.h"

namespace sotto::core {

/// What the user's devices call themselves. Only they are told.
class DeviceNames {
public:
    using Tx = store::Transaction<store::SettingStore>;

    static constexpr QLatin1StringView Setting{"device names"};

    DeviceNames(const Context& context, Outbox& outbox, Changes& changes)
        : m_context(context), m_outbox(outbox), m_changes(changes) {}

    /// Empty if that device has not said.
    e2ee::DeviceNameBody of(Tx tx, protocol::DeviceId device);
    /// Takes a device's own word, unless a newer one is here.
    void take(Tx tx, protocol::DeviceId device, const e2ee::DeviceNameBody& name);

    /// Names this device, and tells the others.
    void rename(Tx tx, const QString& name);
    /// After the computer, if it has no name yet.
    void nameByDefault(Tx tx);

private:
    std::map<protocol::DeviceId, e2ee::DeviceNameBody> all(Tx tx);

    const Context& m_context;
    Outbox& m_outbox;
    Changes& m_changes;
};

} // namespace sotto::core
