#pragma once

#include "client/core/enrol/backup_parts.h"
#include "client/core/net/session.h"

#include <QFile>
#include <QSet>

namespace sotto::core {

/// One backup on its way to the server. It sends only the parts that the server lacks.
class ServerBackup : public QObject {
public:
    using Tx = store::Transaction<>;

    /// Files go in while the whole stays within `budget` bytes.
    ServerBackup(const Context& context, Session& session, e2ee::BackupKey key, qint64 budget);
    ~ServerBackup() override;

    /// Answers with the server's time for it. After Disconnected, a further call goes on with what has been
    /// written.
    void run(Callback<WallTime> done);

private:
    /// Where a sealed part lies in the spool.
    struct Spooled {
        protocol::BackupPartId id;
        qint64 offset = 0;
        qint64 size = 0;
    };

    void request(QLatin1StringView op, const QJsonObject& fields,
                 const std::function<void(const QJsonObject&)>& then);
    void listParts(const QByteArray& after);
    Result<> write();
    void spool(ByteView key, ByteView content);
    void upload();
    void commit();
    void end(const Result<WallTime>& outcome);

    const Context& m_context;
    Session& m_session;
    e2ee::BackupKey m_key;
    qint64 m_budget;
    QFile m_spool;
    bool m_spoolFailed = false;
    std::vector<Spooled> m_spooled;
    QSet<protocol::BackupPartId> m_needed;
    QByteArray m_root;

    // These last for one run().
    Callback<WallTime> m_done;
    int m_runs = 0;
    QSet<protocol::BackupPartId> m_present;
    std::size_t m_next = 0;
    qint64 m_bytesInFlight = 0;
};

} // namespace sotto::core
