#pragma once

#include "common/base/clock.h"
#include "common/protocol/relay.h"
#include "server/registry/client.h"
#include "server/routing/link.h"

#include <QSet>

#include <memory>

namespace sotto::server {

class Session;
using SessionPtr = std::shared_ptr<Session>;

/// Who has logged in on a connection.
struct Member {
    UserName name;
    protocol::DeviceAddress address;
    AccountNumber number = 0;
    MailboxId mailbox = 0;
};

/// The protocol's state on one connection. Jobs keep it alive after the connection has gone; it then
/// ignores what they send.
class Session {
public:
    enum class Stage : std::uint8_t { New, Greeted, LoggedIn };

    /// `serverBacklog` is the weight of all sessions' work that waits for the disk.
    Session(Link& link, qint64& serverBacklog) : m_link(&link), m_serverBacklog(serverBacklog) {}

    Stage stage() const { return m_stage; }
    void greet() { m_stage = Stage::Greeted; }
    /// `sibling` is another session of the same account, if there is one: they share a backlog.
    void logIn(const Member& member, const Session* sibling);
    const Member& member() const { return m_member; }
    qsizetype maxFrameSize() const;

    /// Null once closed.
    Link* link() const { return m_link; }
    void send(ByteView frame) const;
    void close();

    /// False while too much waits for the disk or the peer. Only a session with work of its own waiting is
    /// held up, so the end of that work wakes it.
    bool acceptsInput() const;
    void beginWork(qint64 bytes);
    void endWork(qint64 bytes);
    /// The same for work of the file store, which is counted apart so that it holds up no other connection.
    void beginTransfer(qint64 bytes);
    void endTransfer(qint64 bytes);
    /// Accepts nothing more until all its work has ended, because later frames depend on that work.
    void holdInput() { m_held = true; }

    int failedJoins = 0;
    /// For one `restore` or `recover`.
    QByteArray challenge;
    /// Whose recovery link it holds.
    std::optional<protocol::AccountId> recovering;
    /// It has reached a link slot or a backup, and may take its time there.
    bool isLinking = false;
    /// It has asked for the team's records, and is told when there are more.
    bool followsTeam = false;
    /// When it was last noted as seen. Nothing before its first `step`.
    std::optional<WallTime> seenAt;
    /// How often acknowledgements or steps could not be stored: in all, and as of the last `sync`.
    int lostAcks = 0;
    int reportedLostAcks = 0;
    /// Recipients whose envelopes are skipped until one resumes. Only jobs touch this.
    QSet<protocol::DeviceAddress> refused;
    /// For the next Stored frame.
    std::vector<protocol::StoredFrame::Answer> answers;

private:
    void addBacklog(qint64 weight);
    void wake() const;

    Link* m_link;
    Stage m_stage = Stage::New;
    bool m_held = false;
    Member m_member;
    qint64 m_backlog = 0;
    qint64 m_transferBacklog = 0;
    std::shared_ptr<qint64> m_accountBacklog = std::make_shared<qint64>(0);
    qint64& m_serverBacklog;
};

} // namespace sotto::server
