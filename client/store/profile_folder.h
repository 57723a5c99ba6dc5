#pragma once

#include "client/platform/disk.h"

#include <memory>

namespace sotto::store {

/// The exclusive right to one profile's folder. The system releases it when the process ends, however it
/// ends.
class ProfileFolder {
public:
    /// The folder that the programs use without --profile.
    static QString defaultPath();

    /// Creates the folder if it is missing; one that is still empty on release is removed again.
    /// Fails with ProfileInUse, NetworkDisk or Storage.
    static Result<std::shared_ptr<ProfileFolder>> lock(const QString& path);
    ProfileFolder(const ProfileFolder&) = delete;
    ProfileFolder& operator=(const ProfileFolder&) = delete;
    ~ProfileFolder();

    const QString& path() const { return m_path; }
    bool hasProfile() const;
    QString profileFile() const;

    /// Holds the keys of a join until the server has confirmed it.
    QString joiningFile() const;
    /// Turns the joining file, which must be closed, into the profile.
    Result<> completeJoin() const;
    void abandonJoin() const;

private:
    ProfileFolder(QString path, std::unique_ptr<platform::FolderLock> lock, bool created);

    QString m_path;
    std::unique_ptr<platform::FolderLock> m_lock;
    bool m_created;
};

} // namespace sotto::store
