#include "profiling/crypto/outside_peer.h"

#include "profiling/harness/suite.h"
#include "profiling/specimens/channel_pair.h"

#include <QFileInfo>
#include <QProcess>

namespace sotto::bench {

Batch outsidePeer(const QString& program, const QString& work) {
    if (!QFileInfo(program).isExecutable())
        return {};
    const std::shared_ptr<QProcess> peer(new QProcess, [](QProcess* process) {
        process->closeWriteChannel();
        process->waitForFinished();
        delete process;
    });
    peer->setProcessChannelMode(QProcess::ForwardedErrorChannel);
    peer->start(program, {work, QString::fromUtf8(sampleText())});
    return [peer](int calls) {
        peer->write(QByteArray::number(calls) + '\n');
        while (!peer->canReadLine())
            ensure(peer->waitForReadyRead(), "A peer's program failed. Run profiling/fetch-peers again.");
        return peer->readLine().trimmed().toDouble();
    };
}

} // namespace sotto::bench
