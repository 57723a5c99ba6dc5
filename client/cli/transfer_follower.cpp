#include "client/cli/transfer_follower.h"

#include "client/cli/terminal.h"

namespace sotto::cli {

using core::Transfer;

TransferFollower::TransferFollower(Job& job, core::TransferId id, Endings endings)
    : QObject(&job), m_job(job), m_id(id), m_endings(std::move(endings)) {
    connect(&job.client().files(), &core::Files::transferChanged, this, &TransferFollower::follow);
    connect(&m_stall, &QTimer::timeout, this, [this] { m_endings.stalled(m_job.silence()); });
    m_stall.start(job.invocation().timeout);
    m_sinceShown.start();
    job.setWaiting(false);
}

void TransferFollower::follow(const Transfer& transfer) {
    if (m_job.isOver())
        return;
    // Its turn may come after another's.
    if (transfer.state == Transfer::State::Running && m_stall.isActive())
        m_stall.start();
    if (transfer.id != m_id)
        return;

    if (transfer.state == Transfer::State::Running) {
        show(transfer);
    } else if (transfer.state == Transfer::State::Done) {
        end();
        m_endings.done(transfer);
    } else if (transfer.cause && transfer.state != Transfer::State::Waiting) {
        end();
        m_endings.failed(*transfer.cause);
    } else if (transfer.cause && transfer.cause->code == ErrorCode::ServerStorage) {
        m_endings.stalled(*transfer.cause);
    }
}

void TransferFollower::show(const Transfer& transfer) {
    if (m_sinceShown.hasExpired(2000)) {
        m_sinceShown.start();
        printProgress(u"%1% of %2"_s.arg(
            QString::number(transfer.done * 100 / std::max<qint64>(transfer.size, 1)), transfer.name));
    }
}

void TransferFollower::end() {
    m_id = 0;
    m_stall.stop();
    m_job.setWaiting(true);
}

} // namespace sotto::cli
