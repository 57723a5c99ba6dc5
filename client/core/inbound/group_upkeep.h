#pragma once

#include "client/core/inbound/inbox.h"
#include "client/core/outbound/courier.h"

namespace sotto::core {

/// What groups need of a device that is online and has caught up: it asks the server about handovers, and
/// signs what the user owes as an owner.
class GroupUpkeep : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<store::ConversationStore, store::GroupStore, store::SettingStore>;

    struct Parts {
        Session& session;
        Courier& courier;
        Inbox& inbox;
        Dispatcher& dispatcher;
        GroupSync& groups;
        GroupLogs& logs;
        Handovers& handovers;
    };

    GroupUpkeep(const Context& context, const Parts& parts, Changes& changes);

    /// The inbox has caught up on this connection, and the server has been asked about the handovers in it.
    bool isCaughtUp() const { return m_caughtUp && m_parts.inbox.isCaughtUp(); }
    bool isIdle() const { return m_asking == 0 && !m_due; }

Q_SIGNALS:
    void caughtUp();
    void idle();

private:
    void noteLogin(Tx tx, bool serverWentBack);
    void meetWaitingHandovers(Tx tx);
    void schedule();
    void announce();
    void run();

    void repeat(QByteArrayList records);
    void ask(const Handovers::Claim& claim);
    void review(const e2ee::GroupId& group);

    const Context& m_context;
    Parts m_parts;
    QTimer m_next;
    QTimer m_retry;
    int m_retries = 0;
    bool m_due = false;
    bool m_caughtUp = false;
    /// The handovers that waited when the profile was opened have been met again.
    bool m_hasStarted = false;
    int m_asking = 0;
    /// Those that have changed since the last review.
    QSet<QString> m_groups;
    /// On this connection, since the last retry.
    QSet<e2ee::ChangeId> m_asked;
    /// The claims of handovers that count, for a server that may have forgotten them.
    std::optional<QByteArrayList> m_repeats;
};

} // namespace sotto::core
