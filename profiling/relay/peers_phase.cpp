#include "profiling/relay/phases.h"

#include <QCoreApplication>
#include <QJsonDocument>

#include <sched.h>

namespace sotto::bench {

void measureAgainstPeers(const RelayPlan& plan) {
    QProcess script;
    script.setChildProcessModifier([serverCore = plan.serverCore] {
        cpu_set_t cores{};
        ::sched_getaffinity(0, sizeof cores, &cores);
        CPU_SET(serverCore, &cores);
        ::sched_setaffinity(0, sizeof cores, &cores);
    });
    script.start(QStringLiteral(SOTTO_COMPARE_PEERS),
                 {u"--ratio"_s, u"--bench"_s, QCoreApplication::applicationFilePath()});
    if (!script.waitForFinished(-1) || script.exitCode() != 0)
        throw Failure("compare_peers.py failed: "_L1 +
                      QString::fromUtf8(script.readAllStandardError()).simplified());
    const QJsonObject ratio = QJsonDocument::fromJson(script.readAllStandardOutput()).object();
    plan.report.figure(u"relay.against_volatile"_s, ratio["median"_L1].toDouble(), u"x"_s,
                       u"against the faster of ejabberd and Prosody, storing nothing"_s);
    for (const QString& end : {u"low"_s, u"high"_s})
        plan.report.figure(u"relay.against_volatile."_s + end, ratio[end].toDouble(), u"x"_s);
}

} // namespace sotto::bench
