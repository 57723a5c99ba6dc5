#include "client/core/transfer/output_file.h"

#include "client/core/transfer/file_name.h"
#include "client/platform/disk.h"

#include <QDir>

namespace sotto::core {

OutputFile::OutputFile(std::unique_ptr<platform::UnnamedFile> file, QString folder)
    : m_file(std::move(file)), m_folder(std::move(folder)) {}

Result<std::unique_ptr<OutputFile>> OutputFile::create(const QString& folder) {
    auto file = platform::UnnamedFile::create(folder);
    if (!file)
        return file.error();
    return std::unique_ptr<OutputFile>(new OutputFile(std::move(*file), folder));
}

Result<> OutputFile::append(ByteView bytes) {
    return m_file->content().stream(std::exchange(m_size, m_size + bytes.size()), bytes);
}

Result<QString> OutputFile::publish(const QString& offered) {
    if (const auto synced = m_file->content().sync(); !synced)
        return synced.error();
    NameRules rules;
    rules.longest = std::min(rules.longest, m_file->longestName().value_or(rules.longest));
    for (int copy = 1;;) {
        const QString path = QDir(m_folder).absolutePath() + u'/' + safeFileName(offered, copy, rules);
        const auto isNamed = m_file->takeName(path);
        if (isNamed && *isNamed) {
            platform::syncFolder(m_folder);
            return QDir::cleanPath(path);
        }
        if (isNamed)
            ++copy;
        else if (std::exchange(rules.ofWindows, true))
            return isNamed.error();
    }
}

} // namespace sotto::core
