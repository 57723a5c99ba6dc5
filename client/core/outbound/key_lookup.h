#pragma once

#include "client/core/net/session.h"
#include "client/core/outbound/key_pinning.h"

namespace sotto::core {

/// Asks the server for people's keys and devices, and hands its word to KeyPinning. Calls fail with
/// Disconnected while offline.
class KeyLookup : public QObject {
public:
    KeyLookup(Session& session, KeyPinning& pinning);

    /// Takes the name as typed.
    void lookUp(const QString& name, Callback<Contact> done);
    void lookUp(const protocol::AccountId& account, Callback<Contact> done);
    /// For the sender of an envelope, whose account may have dropped that device since.
    void lookUp(const protocol::DeviceAddress& sender, Callback<Contact> done);
    /// Looks a name up for the sake of noticing a new key or device.
    void recheck(const QString& name);

private:
    Session& m_session;
    KeyPinning& m_pinning;
};

} // namespace sotto::core
