#pragma once

#include "common/protocol/invite_link.h"
#include "profiling/relay/key_forge.h"
#include "profiling/relay/load.h"
#include "profiling/relay/raw_client.h"

#include <QProcess>
#include <QTemporaryDir>

namespace sotto::bench {

/// Who is registered with a server under test.
struct Population {
    struct Member {
        protocol::DeviceAddress address;
        ClientCredential credential;
    };

    /// Holds a database with these members, named u0, u1 and so on, and with as many more who never log in
    /// as make up `registered`. They are written straight to the store, since joining takes three signatures.
    Population(const crypto::Provider& crypto, int memberCount, int registered);

    /// Gives another folder a copy of the database.
    void copyTo(const QTemporaryDir& target) const;
    /// Logged in on that port, and not yet listening.
    RawClient connect(quint16 port, int user) const;
    std::unique_ptr<Talker> listen(quint16 port, int user) const;

    QTemporaryDir folder;
    std::vector<Member> members;
};

/// One run of the real sotto-server on loopback. It is killed when this goes.
class ServerRun {
public:
    /// Returns once it listens.
    ServerRun(const QString& folder, const QStringList& options, std::optional<int> core);
    ServerRun(const ServerRun&) = delete;
    ServerRun& operator=(const ServerRun&) = delete;
    ~ServerRun();

    static QString program();
    qint64 processId() const { return m_process.processId(); }
    quint16 port() const { return m_port; }
    double startSeconds() const { return m_startSeconds; }

private:
    QProcess m_process;
    quint16 m_port = 0;
    double m_startSeconds = 0;
};

/// The real sotto-server, on a copy of a population's database and on one core.
class SottoSubject final : public Subject {
public:
    /// `population` outlives this object.
    SottoSubject(const Population& population, int core);

    qint64 processId() const override { return m_run->processId(); }
    std::unique_ptr<Talker> logIn(int user) const override {
        return m_population.listen(m_run->port(), user);
    }

    /// Logged in, and not yet listening.
    RawClient connect(int user) const { return m_population.connect(m_run->port(), user); }
    const protocol::DeviceAddress& addressOf(int user) const { return m_population.members.at(user).address; }
    quint16 port() const { return m_run->port(); }
    QString dataPath() const { return m_folder.path(); }
    QString databasePath() const { return m_folder.filePath(u"server.db"_s); }
    double startSeconds() const { return m_run->startSeconds(); }

private:
    const Population& m_population;
    QTemporaryDir m_folder;
    std::optional<ServerRun> m_run;
};

protocol::InviteLink inviteFrom(const QString& dataPath, int uses);

/// Keeps the calling thread, and all that it starts, on one core.
void pinToCore(int core);
/// The cores that this thread may use.
std::vector<int> usableCores();

} // namespace sotto::bench
