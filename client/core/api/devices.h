#pragma once

#include "client/core/api/types.h"
#include "client/store/transaction.h"

#include <QTimer>

namespace sotto::store {
struct Peer;
} // namespace sotto::store

namespace sotto::protocol {
struct DeviceList;
} // namespace sotto::protocol

namespace sotto::core {

class Changes;
class DeviceNames;
class KeyLookup;
class Inbox;
class KeyPinning;
class LinkHost;
class Session;
struct Context;

enum class Linking : std::uint8_t {
    /// The new device gets nothing until the user has confirmed the code that both show.
    Compared,
    /// For a script, which passes the link on by itself.
    Unattended,
};

/// The user's own devices. Only the primary links and unlinks, and only while it is online.
class Devices : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<store::SettingStore>;

    Devices(const Context& context, Session& session, KeyLookup& keys, KeyPinning& pinning, Inbox& inbox,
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
    void link(Linking linking, Callback<Device> done);
    /// The user's answer to linkCodeReady(). Without `matches`, the link ends with LinkDeclined.
    void answerLinkCode(bool matches);
    void cancelLink();
    void unlink(quint32 id, Callback<> done);

    /// Those that the primary has linked, or a restore has added, and that the user has not been told of
    /// here.
    Result<QList<Device>> unreported();
    Result<> markReported(const QList<Device>& devices);

Q_SIGNALS:
    /// For the user to paste on the new device. It works once, for an hour.
    void linkReady(const QString& link);
    /// A device has answered, and shows this code if it is the user's.
    void linkCodeReady(const QString& code);
    /// The new device has been let in.
    void linkTaken();

private:
    void noteNewDevices(Tx tx, const store::Peer& peer, const protocol::DeviceList& before);
    void endLink(const std::optional<Error>& error);
    void reviewLeftGrant();
    /// Runs settleGrant(), unless that is running.
    void reviewGrant(Callback<> done);
    void settleGrant(Callback<> done);
    /// Deletes the history's upload and, if `closes`, the grant.
    Result<> endHandover(Tx tx, bool closes);
    Result<protocol::DeviceList> signWithout(Tx tx, quint32 id);

    const Context& m_context;
    Session& m_session;
    KeyLookup& m_keys;
    KeyPinning& m_pinning;
    Inbox& m_inbox;
    DeviceNames& m_names;
    Changes& m_changes;
    QHash<quint32, WallTime> m_lastSeen;
    std::unique_ptr<LinkHost> m_host;
    Callback<Device> m_linked;
    std::vector<Callback<>> m_reviewers;
    QTimer m_reviewAgain;
};

} // namespace sotto::core
