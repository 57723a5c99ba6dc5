#pragma once

#include "client/core/model/file_places.h"
#include "client/core/net/session.h"

namespace sotto::core {

/// One of the account's files, as the server lists it.
struct ServerFile {
    protocol::FileId file;
    qint64 size = 0;
    bool complete = false;
    WallTime storedAt{};
};

/// What the server is asked and told about files on the session's own connection. What it is told stays in
/// the profile until it has answered, and is told again to a server that has been restored.
class ServerFiles : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<store::AttachmentStore, store::TransferStore>;

    ServerFiles(const Context& context, Session& session);
    /// The request leaves with the commit, and so ahead of its envelopes.
    void tell(Tx tx, const store::FileChore& chore);
    /// With no uploads in it. It also stores the retention.
    void askLimits(Callback<ServerUsage> done);
    void list(Callback<std::vector<ServerFile>> done);
    /// Fails with UnknownFile if the server does not have all of it.
    void probe(const store::StoredAttachment& record, Callback<> done);

    bool isIdle() const { return m_unanswered == 0; }

Q_SIGNALS:
    void retentionChanged();
    void idle();

private:
    void begin();
    void flush();
    void record(const std::vector<store::FileChore>& answered);
    void listAfter(const std::shared_ptr<std::vector<ServerFile>>& files,
                   Callback<std::vector<ServerFile>> done);
    void ask(QLatin1StringView op, const QJsonObject& fields, Callback<QJsonObject> done);

    const Context& m_context;
    Session& m_session;
    int m_unanswered = 0;
    /// The last chore that was sent on this connection.
    qint64 m_told = 0;
    QTimer m_retry;
};

} // namespace sotto::core
