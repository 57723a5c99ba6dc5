#pragma once

#include <QMap>
#include <QTemporaryDir>

#include <functional>

namespace sotto::simulation {

/// The files of a folder at one instant, by their relative paths.
using DiskImage = QMap<QString, QByteArray>;

/// A party's folder, in memory. It sees each of SQLite's writes there, as a system call.
class Disk {
public:
    Disk();
    Disk(const Disk&) = delete;
    Disk& operator=(const Disk&) = delete;
    ~Disk();

    QString path() const { return m_folder.path(); }
    static DiskImage imageOf(const QString& folder);
    DiskImage image() const { return imageOf(path()); }
    /// Nothing may have its files open.
    void replaceWith(const DiskImage& image);

    /// While set, a write that would grow a file fails with ENOSPC, after calling this.
    std::function<void()> whenFull;
    /// While set, it is called after each write.
    std::function<void()> afterWrite;

private:
    QTemporaryDir m_folder;
};

} // namespace sotto::simulation
