#pragma once

#include "client/core/model/types.h"

namespace sotto::core {

using TransferId = qint64;

/// A file up to this size that is sent, shown or saved leaves a sealed copy in the profile, whatever the
/// limit for fetching is.
inline constexpr qint64 SmallFileSize = qint64{16} * 1024 * 1024;
/// Only a file up to this size is held in memory to be shown.
inline constexpr qint64 LargestShownFile = qint64{100} * 1024 * 1024;

/// A file on its way, as a user interface shows it. A plain value, safe to pass between threads.
struct Transfer {
    enum class Direction : std::uint8_t { Up, Down };
    enum class State : std::uint8_t {
        Waiting, ///< for its turn or for the server; it goes on by itself
        Running,
        Stopped,   ///< until Files::resume() or Files::cancel()
        Done,      ///< and no longer listed
        Abandoned, ///< cancelled or beyond hope, and no longer listed
    };

    TransferId id = 0;
    Direction direction = Direction::Up;
    State state = State::Waiting;
    QString conversation;
    /// As its sender gave it.
    QString name;
    qint64 size = 0;
    qint64 done = 0;
    /// Why it waits, stopped or was abandoned. A save that the program's end stopped has none.
    std::optional<Error> cause;
    /// The Entry::id of its message. An upload has one once it is done.
    QString message;
    /// The file that is read, or the one that was saved.
    QString path;
};

/// What the message of a file says beside it.
struct FileRemarks {
    e2ee::FileDetails details;
    bool forwarded = false;
};

/// What a picture says about where, when, by whom and with what it was made.
enum class Metadata : std::uint8_t { Remove, Keep };

} // namespace sotto::core
