#pragma once

#include "client/core/model/log_view.h"
#include "client/core/net/session.h"
#include "client/core/outbound/key_pinning.h"
#include "common/protocol/directory_log.h"
#include "common/protocol/requests.h"

namespace sotto::core {

/// Holds the server to its directory log: at each login, for each key that it gives, and against the head
/// that each message names. After a lie the session stays offline until the user lets it go on.
class DirectoryLog : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<store::PeerStore>;

    DirectoryLog(const Context& context, Session& session, KeyPinning& pinning, Changes& changes);

    /// The latest that has been checked.
    const protocol::LogHead& head() const { return m_head; }
    /// Every head that this device knows has been checked on this connection, but for old ones in messages.
    bool isChecked() const { return m_isChecked; }
    /// And the team's records are those that the log names. Nothing is sent until then.
    bool isClear() const { return m_isChecked && m_teamAgrees; }
    bool isIdle() const { return m_repeating == 0; }
    void setTeamAgrees(bool agrees);

    /// Fetches the present head. These fail with Disconnected after a lie.
    void check(Callback<> done = {});
    /// For the reply to `info`, asked when head() was `known`. Fails with StaleDeviceList if it is to be
    /// asked again.
    void confirm(const QJsonObject& clientInfo, const protocol::LogHead& known, const Callback<>& done);
    /// For a device_list event. Its head is checked before anything more is sent.
    bool confirmLater(const QJsonObject& clientInfo);

    /// Takes the note that came with a message.
    void hear(Tx tx, const store::Peer& sender, protocol::DeviceId device, ByteView note);

    void reportLie(const Error& lie);
    /// Takes the log as it is now.
    Result<> forgiveLie();

Q_SIGNALS:
    void checked();
    void cleared();
    void idle();

private:
    /// What the server has proved of one account.
    struct Shown {
        protocol::LogHead head;
        QByteArray signedHead;
        protocol::DeviceList devices;
        QString name;
    };

    /// Its errors are lies.
    Result<Shown> verify(const QJsonObject& clientInfo) const;
    void noteLogin(Tx tx);
    void reset();
    /// Returns false if that could not be stored.
    bool remember(const Shown& shown);
    void checkMeanwhile();
    void ask();
    void takeAnswer(const QByteArrayList& heads, const protocol::DeviceList& own, const QJsonObject& reply);
    Result<Shown> judge(const QByteArrayList& heads, const QJsonObject& reply) const;
    LogView advance(Tx tx, const QByteArrayList& heads, const Shown& shown);
    void publishAgain(const protocol::DeviceList& own);
    void repeatLists();

    const Context& m_context;
    Session& m_session;
    KeyPinning& m_pinning;
    Changes& m_changes;
    protocol::LogHead m_head;
    bool m_isChecked = false;
    bool m_teamAgrees = false;
    bool m_isAsking = false;
    /// Someone has asked for a check since the last request left.
    bool m_isDue = false;
    bool m_hasOldHeads = false;
    /// The signed heads against which keys have been proved.
    QByteArrayList m_awaited;
    /// The number of the user's list that the server has confirmed a second time, and must have logged.
    std::uint32_t m_publishedAgain = 0;
    int m_repeating = 0;
    std::vector<Callback<>> m_waiting;
};

} // namespace sotto::core
