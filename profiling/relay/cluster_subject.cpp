#include "profiling/relay/cluster_subject.h"

#include "profiling/harness/suite.h"
#include "profiling/relay/process_meter.h"

namespace sotto::bench {

ClusterSubject::ClusterSubject(const Population& population, int nodes, const S3Service* s3)
    : m_population(population), m_s3(s3) {
    QStringList urls{u"--database"_s, m_postgres.url(m_database), u"--nats"_s, m_nats.url()};
    if (s3 != nullptr)
        urls << u"--s3"_s << s3->url();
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
    Cpu cpu{0, familyCpuSeconds(m_postgres.processId()), cpuSeconds(m_nats.processId()),
            m_s3 != nullptr ? cpuSeconds(m_s3->processId()) : 0};
    for (const ServerRun& each : m_nodes)
        cpu.nodes += cpuSeconds(each.processId());
    return cpu;
}

double ClusterSubject::logBytes() const {
    return m_postgres.run(m_database, u"SELECT pg_current_wal_lsn() - '0/0'"_s).toDouble();
}

} // namespace sotto::bench
