#pragma once

#include "common/base/bytes.h"
#include "common/base/result.h"

#include <QFileDevice>

#include <memory>

namespace sotto::rsa {

/// A file that appears whole at commit() or not at all, or a pipe or device that gets bytes as they come.
class Output {
public:
    /// Who may read a new file. One that is replaced keeps its permissions.
    enum class Readers : std::uint8_t { Owner, AsUsual };

    /// `-` is standard output.
    static Result<Output> open(const QString& path, Readers readers);

    bool isFile() const;
    bool isTerminal() const;
    Result<> write(ByteView bytes);
    /// A file is on the disk when this succeeds.
    Result<> commit();

private:
    Output(std::unique_ptr<QFileDevice> file, QString name)
        : m_file(std::move(file)), m_name(std::move(name)) {}
    Result<> outcome(bool succeeded) const;

    std::unique_ptr<QFileDevice> m_file;
    QString m_name;
    qint64 m_sinceWriteBack = 0;
};

} // namespace sotto::rsa
