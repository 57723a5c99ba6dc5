#pragma once

#include "client/core/model/account.h"
#include "client/core/model/environment.h"
#include "client/core/model/types.h"
#include "client/e2ee/file_body.h"

#include <QObject>

namespace sotto::core {

/// Moves one file at a time for a device that the server knows, and needs no profile. It rides out a cut
/// link, and gives up after `patience` without progress. Destroying it cancels, and a callback may do so.
class FileCarrier : public QObject {
    Q_OBJECT

public:
    /// `account` outlives this object.
    FileCarrier(const Environment& environment, const Account& account,
                std::chrono::milliseconds patience = 60s);
    ~FileCarrier() override;

    void upload(const QString& path, Callback<e2ee::FileBody> done);
    /// `path` is replaced. It exists afterwards only if the whole file has been checked.
    void download(const e2ee::FileBody& file, const QString& path, Callback<> done);

Q_SIGNALS:
    void progressed(qint64 done, qint64 size);

private:
    struct Job;

    Environment m_environment;
    const Account& m_account;
    std::chrono::milliseconds m_patience;
    std::unique_ptr<Job> m_job;
};

} // namespace sotto::core
