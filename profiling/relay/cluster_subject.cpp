#include "profiling/relay/cluster_subject.h"

#include "profiling/harness/suite.h"
#include "profiling/relay/process_meter.h"

namespace sotto::bench {

ClusterSubject::ClusterSubject(const Population& population, int nodes) : m_population(population) {
    const QStringList urls{u"--database"_s, m_postgres.url(m_database), u"--nats"_s, m_nats.url()};
    population.copyTo(m_folder);
    QProcess migration;
    migration.start(ServerRun::program(), QStringList{u"migrate"_s, u"--data"_s, m_folder.path()} + urls);
    if (!migration.waitForFinished(-1) || migration.exitCode() != 0)
        throw Failure(QString::fromUtf8(migration.readAllStandardError()).simplified());
    // Or the first commits would share the disk with all that initdb and the migration left unsynced.
    m_postgres.run(m_database, u"CHECKPOINT"_s);
    for (int index = 0; index < nodes; ++index)
        m_nodes.emplace_back(m_folder.filePath(QString::number(index)), urls, std::nullopt);
}

ClusterSubject::Cpu ClusterSubject::cpu() const {
    Cpu cpu{0, familyCpuSeconds(m_postgres.processId()), cpuSeconds(m_nats.processId())};
    for (const ServerRun& each : m_nodes)
        cpu.nodes += cpuSeconds(each.processId());
    return cpu;
}

double ClusterSubject::logBytes() const {
    return m_postgres.run(m_database, u"SELECT pg_current_wal_lsn() - '0/0'"_s).toDouble();
}

} // namespace sotto::bench
