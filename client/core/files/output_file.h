#pragma once

#include "client/core/files/disk_file.h"

#include <memory>

namespace sotto::core {

/// A file that has no name until it is published, so that neither a failure nor a crash leaves any of it.
/// On a file system without such files it has a hidden name, which only a crash leaves behind.
class OutputFile {
public:
    /// Creates `folder` if it is missing. All of these fail with FileUnwritable.
    static Result<std::unique_ptr<OutputFile>> create(const QString& folder);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    Result<> append(ByteView bytes);
    /// Makes it durable under the first free form of safeFileName(`offered`), and gives its path.
    Result<QString> publish(const QString& offered);

private:
    OutputFile(DiskFile file, QString folder, QByteArray hiddenPath);

    /// Never replaces anything. Sets errno on failure.
    bool takeName(const QByteArray& path) const;

    DiskFile m_file;
    QString m_folder;
    QByteArray m_hiddenPath;
    qint64 m_size = 0;
};

} // namespace sotto::core
