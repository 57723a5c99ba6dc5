#pragma once

#include "client/platform/disk_file.h"

#include <memory>

namespace sotto::platform {

/// A file that has no name until it takes one, so that neither a failure nor a crash leaves any of it. On a
/// file system without such files its name starts with ".sotto-", and only a crash leaves it behind.
class UnnamedFile {
public:
    /// Creates `folder` if it is missing. All of these fail with FileUnwritable.
    static Result<std::unique_ptr<UnnamedFile>> create(const QString& folder);
    Q_DISABLE_COPY_MOVE(UnnamedFile)
    ~UnnamedFile();

    const DiskFile& content() const { return m_file; }
    /// In bytes, if the file system says.
    std::optional<qsizetype> longestName() const;
    /// Gives false if something has that name. Nothing is replaced. Where the system has a mark for what was
    /// downloaded, the file gets it.
    Result<bool> takeName(const QString& path) const;

private:
    explicit UnnamedFile(DiskFile file, QByteArray hiddenPath = {});

    DiskFile m_file;
    /// Set if the system would not remove it by itself.
    QByteArray m_hiddenPath;
};

} // namespace sotto::platform
