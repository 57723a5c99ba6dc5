#pragma once

#include "client/core/outbound/directory_log.h"

namespace sotto::core {

/// Asks the server for people's keys and devices, and hands what its log bears out to KeyPinning. Calls fail
/// with Disconnected while offline.
class KeyLookup : public QObject {
public:
    KeyLookup(Session& session, DirectoryLog& log, KeyPinning& pinning);

    /// Takes the name as typed.
    void lookUp(const QString& name, const Callback<Contact>& done);
    void lookUp(const protocol::AccountId& account, const Callback<Contact>& done);
    /// For the sender of an envelope, whose account may have dropped that device since.
    void lookUp(const protocol::DeviceAddress& sender, const Callback<Contact>& done);
    /// Looks a name up for the sake of noticing a new key or device.
    void recheck(const QString& name);

private:
    void ask(const QJsonObject& fields, const KeyPinning::Subject& subject, const Callback<Contact>& done);

    Session& m_session;
    DirectoryLog& m_log;
    KeyPinning& m_pinning;
};

} // namespace sotto::core
