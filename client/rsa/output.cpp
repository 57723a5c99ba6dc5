#include "client/rsa/output.h"

#include "client/platform/console.h"
#include "client/platform/disk.h"
#include "client/rsa/failures.h"

#include <QFileInfo>
#include <QSaveFile>

namespace sotto::rsa {
namespace {

constexpr qint64 WriteBackInterval = qint64{256} * 1024;

} // namespace

Result<Output> Output::open(const QString& path, Readers readers) {
    const bool standard = path == u'-' || path == "/dev/stdout"_L1;
    const QFileInfo target(path);
    // QSaveFile would put a plain file in the place of a device or a named pipe.
    if (standard || (target.exists() && !target.isFile())) {
        const QString name = standard ? u"standard output"_s : path;
        auto stream = std::make_unique<QFile>(path);
        if (!(standard ? stream->open(platform::StandardOutput, QIODevice::WriteOnly)
                       : stream->open(QIODevice::WriteOnly)))
            return failure::unwritable(name, stream->errorString());
        return Output(std::move(stream), name);
    }
    auto file = std::make_unique<QSaveFile>(path);
    if (!file->open(QIODevice::WriteOnly))
        return failure::unwritable(path, file->errorString());
    if (readers == Readers::Owner && !target.exists() && !platform::keepPrivate(*file))
        return failure::unwritable(path, qt_error_string());
    return Output(std::move(file), path);
}

bool Output::isFile() const {
    return qobject_cast<QSaveFile*>(m_file.get()) != nullptr;
}

bool Output::isTerminal() const {
    return platform::isTerminal(m_file->handle());
}

Result<> Output::write(ByteView bytes) {
    // The disk works alongside the cores, and commit() has little left to wait for. A pipe ignores the hint.
    m_sinceWriteBack += bytes.size();
    if (m_sinceWriteBack >= WriteBackInterval) {
        platform::startWriteBack(*m_file);
        m_sinceWriteBack = 0;
    }
    return outcome(bytes.isEmpty() || m_file->write(bytes.data(), bytes.size()) == bytes.size());
}

Result<> Output::commit() {
    // QSaveFile::commit() overlooks a failure of its own last write, and of its sync.
    auto* file = qobject_cast<QSaveFile*>(m_file.get());
    if (auto flushed = outcome(m_file->flush()); !flushed || file == nullptr)
        return flushed;
    if (const auto reason = platform::syncFile(*file))
        return failure::unwritable(m_name, *reason);
    return outcome(file->commit());
}

Result<> Output::outcome(bool succeeded) const {
    if (!succeeded)
        return failure::unwritable(m_name, m_file->errorString());
    return {};
}

} // namespace sotto::rsa
