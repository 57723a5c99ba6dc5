#pragma once

#include <QString>

namespace sotto::test {

/// A file system of 64 MiB over a folder, seen by this process and its children alone, that can really fill
/// up. Unless the test runs as root, make the first one before the process has a second thread.
class SmallDisk {
public:
    explicit SmallDisk(QString folder);
    SmallDisk(const SmallDisk&) = delete;
    SmallDisk& operator=(const SmallDisk&) = delete;
    ~SmallDisk();

    /// False where the system lets this user mount nothing; the test then skips.
    bool isMounted() const { return m_mounted; }
    /// Takes all the space but `spare` bytes.
    void fill(qint64 spare = 0) const;
    void makeRoom() const;

private:
    QString m_folder;
    bool m_mounted = false;
};

} // namespace sotto::test
