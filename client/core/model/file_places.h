#pragma once

// Where files lie, as a user interface shows it: plain values, safe to pass between threads.

#include "client/core/model/types.h"

namespace sotto::core {

/// Files up to this size are fetched without being asked for, until the user sets another limit.
inline constexpr qint64 DefaultFetchLimit = qint64{100} * 1024 * 1024;

enum class Fetching : std::uint8_t {
    Off,
    InBackground,
    /// Files::isIdle() waits for it.
    Awaited,
};

/// Where the file of one message is, as far as this device knows.
struct FileStatus {
    /// The profile holds all of it, so saving it needs no server.
    bool kept = false;
    /// The user dropped the copy. Only saving the file brings it back.
    bool dropped = false;
    /// The server is known to have it no longer, or `leavesAt` has passed.
    bool gone = false;
    /// When the admin's retention takes it off the server. Zero if it stays for as long as its message.
    WallTime leavesAt{};
};

struct ListedFile {
    /// Its id on the server, in hex.
    QString file;
    /// The Entry::id of its message. Empty for an upload whose message this device does not have, and then so
    /// are `conversation` and `name`, unless it is still being sent from here.
    QString message;
    QString conversation;
    QString name;
    qint64 size = 0;
    WallTime time{};
    /// False for an upload that is unfinished. It counts against the quota in full.
    bool complete = true;
    FileStatus status;
};

/// What the user's account holds on the server, in bytes.
struct ServerUsage {
    qint64 used = 0;
    qint64 quota = 0;
    /// Zero if a file stays for as long as its message.
    std::chrono::seconds retention{};
    /// From all the user's devices, largest first.
    QList<ListedFile> uploads;

    bool isNearQuota() const { return quota > 0 && used >= quota - (quota / 5); }
};

struct ChatUsage {
    QString conversation;
    qint64 size = 0;
    /// Largest first.
    QList<ListedFile> files;
};

/// The copies that this device keeps, in bytes.
struct LocalUsage {
    qint64 used = 0;
    qint64 fetchLimit = 0;
    /// Largest first.
    QList<ChatUsage> chats;
};

} // namespace sotto::core
