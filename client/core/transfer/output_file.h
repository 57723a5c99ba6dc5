#pragma once

#include "client/platform/unnamed_file.h"

namespace sotto::core {

/// A file that the user saves. Nothing of it shows in its folder until it is published.
class OutputFile {
public:
    /// Creates `folder` if it is missing. All of these fail with FileUnwritable.
    static Result<std::unique_ptr<OutputFile>> create(const QString& folder);

    Result<> append(ByteView bytes);
    /// Makes it durable under the first free form of safeFileName(`offered`), and gives its path.
    Result<QString> publish(const QString& offered);

private:
    OutputFile(std::unique_ptr<platform::UnnamedFile> file, QString folder);

    std::unique_ptr<platform::UnnamedFile> m_file;
    QString m_folder;
    qint64 m_size = 0;
};

} // namespace sotto::core
