#pragma once

#include "client/core/model/context.h"

namespace sotto::core {

/// Devices that their accounts have just dropped. The server takes nothing more from them, but the mailbox
/// may hold what they sent before, so they can be read until it has been emptied. Nothing is sent to them.
class FormerDevices {
public:
    using Tx = store::Transaction<store::ChannelStore, store::SettingStore>;

    static void add(Tx tx, store::PeerId peer, const protocol::DeviceRecord& device);
    static std::optional<protocol::DeviceRecord> find(Tx tx, const store::PeerDevice& device);
    /// The account has had devices, from this id on, that came and went unseen.
    static void expect(Tx tx, store::PeerId peer, protocol::DeviceId firstUnseen);
    static bool isExpected(Tx tx, const store::PeerDevice& device);

    /// Erases their channels too.
    static void forgetAll(Tx tx);
    /// In case the mailbox is never empty, forgets all of them if some were here already at a call two days
    /// ago.
    static void expire(Tx tx, store::Day today);

private:
    using Former = std::pair<store::PeerId, protocol::DeviceRecord>;
    static std::vector<Former> all(Tx tx);
};

} // namespace sotto::core
