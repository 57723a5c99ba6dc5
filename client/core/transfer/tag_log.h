#pragma once

#include "client/platform/disk_file.h"

#include <memory>

namespace sotto::core {

/// The GCM tag of every chunk that may have left this machine, written down before it does. A chunk that is
/// sealed again may leave only with the same tag: two contents under one nonce would give both away.
///
/// Entries are not synced one by one. While the log is open its header names the system's current boot, so a
/// log that a power cut may have shortened is recognised and not trusted.
class TagLog {
public:
    /// An empty log, for a fresh key and the source as `source` describes it.
    static Result<> create(const QString& path, const platform::DiskFile::Status& source);
    /// Fails with Damaged if the log may lack entries, or if the source may have been written to since.
    static Result<std::unique_ptr<TagLog>> open(const QString& path,
                                                const platform::DiskFile::Status& source);
    TagLog(const TagLog&) = delete;
    TagLog& operator=(const TagLog&) = delete;
    ~TagLog();

    qint64 count() const { return m_count; }
    /// Whether the chunk at `index`, which is at most count(), may leave with this tag.
    Result<bool> admit(qint64 index, ByteView tag);

private:
    TagLog(platform::DiskFile file, qint64 sourceChanged);

    platform::DiskFile m_file;
    qint64 m_sourceChanged;
    qint64 m_count;
};

} // namespace sotto::core
