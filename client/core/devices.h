#pragma once

#include "client/core/types.h"

#include <QObject>

namespace sotto::protocol {
struct DeviceList;
} // namespace sotto::protocol

namespace sotto::core {

class Changes;
class DeviceNames;
class Directory;
class Inbox;
class KeyPinning;
class LinkHost;
class Session;
struct Context;

/// The user's own devices. Only the primary links and unlinks, and only while it is online.
class Devices : public QObject {
    Q_OBJECT

public:
    Devices(const Context& context, Session& session, Directory& directory, KeyPinning& pinning, Inbox& inbox,
            DeviceNames& names, Changes& changes);
    ~Devices() override;

    Result<QList<Device>> list();
    /// Fetches the list from the server, and when each device was last seen.
    void refresh(Callback<> done);
    bool isPrimary() const;
    /// Names this device, for the user's other devices. Works offline. Fails with BadDeviceName.
    Result<> setName(const QString& name);

    /// Emits linkReady(), and calls `done` with the new device once it has its history and has come
    /// online. After a failure that device is unlinked. It withdraws an earlier link, whose `done` gets
    /// Cancelled.
    void link(Callback<Device> done);
    void cancelLink();
    void unlink(quint32 id, Callback<> done);

Q_SIGNALS:
    /// For the user to paste on the new device. It works once, for an hour.
    void linkReady(const QString& link);
    /// The new device has answered.
    void linkTaken();

private:
    void endLink(const std::optional<Error>& error);
    void reviewGrant(Callback<> done);
    /// Deletes the history's upload and, if `closes`, the grant. For use inside a transaction.
    Result<> endHandover(bool closes);
    Result<protocol::DeviceList> signWithout(quint32 id);

    const Context& m_context;
    Session& m_session;
    Directory& m_directory;
    KeyPinning& m_pinning;
    Inbox& m_inbox;
    DeviceNames& m_names;
    Changes& m_changes;
    QHash<quint32, WallTime> m_lastSeen;
    std::unique_ptr<LinkHost> m_host;
    Callback<Device> m_linked;
};

} // namespace sotto::core
