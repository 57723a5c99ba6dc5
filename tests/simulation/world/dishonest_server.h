#pragma once

#include "server/storage/sqlite/sqlite_store.h"
#include "tests/simulation/world/impostor.h"
#include "tests/simulation/world/world.h"

#include <QJsonObject>

namespace sotto::simulation {

/// Whoever has taken the server over: it records every frame, changes any, and writes its own. It runs an
/// Impostor, whom it calls "eve".
class DishonestServer final : Meddler {
public:
    /// Before the world starts.
    explicit DishonestServer(World& world);
    ~DishonestServer() override;

    Impostor impostor;
    /// Every frame, in both directions.
    QByteArray transcript;
    /// All that was sent, and all that the impostor could read of it.
    QList<QByteArray> envelopes;
    std::vector<e2ee::Message> overheard;

    /// While set, each may change what the honest server answers. An empty chunk frame is left out.
    std::function<void(const QJsonObject& request, QJsonObject& reply)> alterReply;
    std::function<void(QByteArray& frame)> alterChunk;
    /// While set, it chooses requests that the honest server never gets.
    std::function<bool(const QJsonObject& request)> refuses;

    protocol::DeviceList devicesOf(const QString& user);
    protocol::DeviceAddress addressOf(const Computer& computer);

    /// From now on it refuses mail for this user, and says that they were removed. Empty for nobody.
    void callRemoved(const QString& user);
    /// Changes the honest server's data behind its back.
    void tamper(const std::function<void(server::Store&)>& change);
    /// From now on `victim` is told of keys and of the log from a copy of the data as it is, with this
    /// change.
    void fork(const Computer& victim, const std::function<void(server::Store&)>& change);
    /// Registers and logs a list under a name, in the place of whoever has either.
    void enter(server::Store& store, const QString& name, const protocol::DeviceList& devices) const;
    void announce(const Computer& to, const QString& name, const QByteArray& deviceList);
    void deliver(const Computer& to, const QByteArray& envelope);
    /// Seals `message` with the impostor's keys, whoever `from` is, and delivers it.
    void forge(const protocol::DeviceAddress& from, const Computer& to, const e2ee::Message& message);

private:
    bool fromClient(Cable& cable, const QByteArray& bytes) override;
    void toClient(Cable& cable, const QByteArray& bytes) override;
    void record(ByteView envelope);
    void passReply(Cable& cable, QJsonObject reply);
    QJsonObject answerFromFork(const QJsonObject& request);
    /// Asks the honest server, on someone's connection.
    QJsonObject query(QLatin1StringView op, const QJsonObject& fields);

    World& m_world;
    QHash<const Party*, Cable*> m_listeners;
    QHash<std::pair<const Cable*, QString>, QJsonObject> m_requests;
    std::optional<QJsonObject> m_answer;
    QSet<protocol::EnvelopeId> m_forImpostor;
    QString m_removedName;
    protocol::AccountId m_removed;
    const Party* m_victim = nullptr;
    protocol::AccountId m_victimAccount;
    Disk m_forkDisk;
    std::unique_ptr<server::SqliteStore> m_fork;

    QSet<protocol::EnvelopeId> m_refused;
};

} // namespace sotto::simulation
