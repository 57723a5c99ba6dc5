#pragma once

#include "client/core/enrol/link_notes.h"
#include "client/core/inbound/inbox.h"
#include "client/core/transfer/file_carrier.h"

#include <QDeadlineTimer>
#include <QFile>

namespace sotto::core {

/// The primary's side of linking one device. Destroying it stops it.
class LinkHost : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<>;

    LinkHost(const Context& context, Session& session, KeyLookup& keys, Inbox& inbox);
    ~LinkHost() override;

    /// If `isCompared`, it hands nothing over until confirm().
    void start(bool isCompared);
    /// Does nothing unless codeReady() has asked for it.
    void confirm();
    /// Closes the slot, if the server can be reached.
    void withdraw();
    /// The id that the new device was given, or 0.
    protocol::DeviceId granted() const { return m_device.id; }

Q_SIGNALS:
    void ready(const QString& link);
    void codeReady(const QString& code);
    void taken();
    /// With no error, the device has its history and has come online.
    void ended(const std::optional<sotto::Error>& error);

private:
    using Then = std::function<void(const QByteArray& note)>;
    /// Repeats a request while the connection is down, and a link_get until its note is there.
    void insist(QLatin1StringView op, const QJsonObject& fields, const Then& then);
    void takeOffer(const QByteArray& offer, bool isCompared);
    void grant();
    Result<QByteArray> signGrant(Tx tx);
    void catchUp();
    void askForRoom();
    /// With as many kept files as fit into `budget` bytes, or with none if that fails.
    void uploadHistory(qint64 budget);
    void offerHistory(const e2ee::FileBody& file);
    void awaitArrival(std::chrono::milliseconds patience);

    const Context& m_context;
    Session& m_session;
    KeyLookup& m_keys;
    Inbox& m_inbox;
    LinkSeed m_seed;
    protocol::InviteLink m_link;
    LinkNotes m_notes;
    protocol::DeviceRecord m_device;
    QByteArray m_kemKey;
    bool m_awaitsConfirmation = false;
    QDeadlineTimer m_deadline{QDeadlineTimer::Forever};
    /// Always the same name, so that the next link replaces what a crash left.
    QFile m_history;
    ArchiveKey m_historyKey;
    FileCarrier m_carrier;
};

} // namespace sotto::core
