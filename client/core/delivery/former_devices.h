#pragma once

#include "client/core/context.h"

namespace sotto::core {

/// Devices that their accounts have just dropped. The server takes nothing more from them, but the mailbox
/// may hold what they sent before, so they can be read until it has been emptied. Nothing is sent to them.
/// Every function runs inside a transaction.
class FormerDevices {
public:
    explicit FormerDevices(const Context& context) : m_context(context) {}

    void add(store::PeerId peer, const protocol::DeviceRecord& device);
    std::optional<protocol::DeviceRecord> find(const store::PeerDevice& device);
    /// The account has had devices, from this id on, that came and went unseen.
    void expect(store::PeerId peer, protocol::DeviceId firstUnseen);
    bool isExpected(const store::PeerDevice& device);

    /// Erases their channels too.
    void forgetAll();

private:
    using Former = std::pair<store::PeerId, protocol::DeviceRecord>;
    std::vector<Former> all();

    const Context& m_context;
};

} // namespace sotto::core
