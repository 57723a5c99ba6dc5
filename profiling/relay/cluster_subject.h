#pragma once

#include "profiling/relay/services.h"
#include "profiling/relay/sotto_subject.h"

#include <deque>

namespace sotto::bench {

/// Real nodes on their own PostgreSQL and NATS, into which a population has been migrated. Its users take
/// turns among the nodes.
class ClusterSubject final : public Subject {
public:
    /// In seconds, since each started.
    struct Cpu {
        double nodes = 0;
        double postgres = 0;
        double nats = 0;
        double s3 = 0;
    };

    /// `population` and `s3` outlive this object.
    ClusterSubject(const Population& population, int nodes, const S3Service* s3 = nullptr);

    qint64 processId() const override { return m_nodes.front().processId(); }
    std::unique_ptr<Talker> logIn(int user) const override {
        return m_population.listen(m_nodes[user % m_nodes.size()].port(), user);
    }

    const ServerRun& node(int index) const { return m_nodes.at(index); }
    QString dataPath() const { return m_folder.path(); }
    Cpu cpu() const;
    /// How much PostgreSQL has written to its log.
    double logBytes() const;

private:
    const Population& m_population;
    const S3Service* m_s3;
    PostgresService m_postgres;
    NatsService m_nats;
    QString m_database = m_postgres.createDatabase();
    QTemporaryDir m_folder;
    std::deque<ServerRun> m_nodes;
};

} // namespace sotto::bench
