#pragma once

#include "client/cli/job.h"
#include "client/core/api/files.h"

#include <QElapsedTimer>

namespace sotto::cli {

/// Sees one of the command's own transfers to its end, and gives up when nothing moves for the timeout.
class TransferFollower : public QObject {
public:
    struct Endings {
        std::function<void(const core::Transfer&)> done;
        std::function<void(const Error&)> failed;
        /// It can go on later.
        std::function<void(const Error&)> stalled;
    };

    TransferFollower(Job& job, core::TransferId id, Endings endings);

private:
    void follow(const core::Transfer& transfer);
    void show(const core::Transfer& transfer);
    void end();

    Job& m_job;
    core::TransferId m_id;
    Endings m_endings;
    QTimer m_stall;
    QElapsedTimer m_sinceShown;
};

} // namespace sotto::cli
