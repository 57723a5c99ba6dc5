#pragma once

// What the client core shows to a user interface: plain values, safe to pass between threads.

#include "client/core/model/entry.h"
#include "common/base/result.h"

#include <QStringList>

#include <functional>
#include <optional>

namespace sotto::core {

/// Called once, from the event loop of the client's thread, unless the client is destroyed first.
template <typename T = std::monostate>
using Callback = std::function<void(const Result<T>&)>;

/// The same on all the user's devices.
struct ChatOptions {
    static constexpr WallTime ForGood{qint64{1} << 52};

    bool mentionsOnly = false;
    bool pinned = false;
    bool archived = false;
    /// Until then not even a mention notifies.
    WallTime mutedUntil{};
    /// Until it is opened, or marked as read.
    bool markedUnread = false;
    /// Of a thread.
    bool following = false;

    bool isQuiet(WallTime now) const { return mentionsOnly || mutedUntil > now; }
};

struct Chat {
    /// For a group, only `name` is set, to its id. So `contact.name` always names the conversation.
    Contact contact;
    std::optional<Entry> last;
    int unread = 0;
    QString draft;
    /// Higher is more recent.
    qint64 activity = 0;
    std::optional<Group> group;
    /// The lifetime of new messages, or zero.
    std::chrono::seconds timer{};
    ChatOptions options;
    /// Unread, in its threads too.
    int mentions = 0;
    /// They are not in `unread`.
    int unreadReplies = 0;
};

/// What the user's contacts are told.
struct Privacy {
    bool deliveryReceipts = true;
    bool readReceipts = true;
    bool typing = true;
};

struct Device {
    quint32 id = 0;
    bool current = false;
    bool primary = false;
    /// As that device calls itself. Empty until it has said.
    QString name;
    /// When the server last heard from it, as of Devices::refresh(). Zero if that is not known.
    WallTime lastSeen{};
};

struct ConnectionStatus {
    enum class State : std::uint8_t { Offline, Connecting, Online };

    State state = State::Offline;
    /// Why the last attempt or connection ended. It stays while the next attempt runs.
    std::optional<Error> cause;
};

enum class KeychainAnswer : std::uint8_t {
    Done,
    /// There is no keychain, or it is locked, or the user said no.
    Refused,
    Silent,
};

enum class EnrolmentStep : std::uint8_t { FindingServer, MakingKeys, FetchingBackup, Registering };

/// How a recovery link is used in an empty profile.
struct RecoveryChoice {
    /// Replace the identity key, and drop every other device.
    bool newKey = false;
    /// Take no backup from this time on, since a thief may have written it.
    WallTime before = WallTime::max();
};

struct RecoveryInfo {
    bool hasLink = false;
    bool isPrimary = false;
    /// It is time to ask the user to make one.
    bool needsReminder = false;
    /// By the server's word. Zero if there is none, or it has not been asked.
    WallTime backedUpAt{};
    /// From when a device can replace the link without it. Zero unless one has asked to.
    WallTime releaseAt{};
};

/// The server's directory log, as far as it has been checked.
struct LogInfo {
    qint64 size = 0;
    QString root;
    qint64 epoch = 0;
};

/// Whether the server has been caught, and this device stays offline for that.
constexpr bool isLie(ErrorCode code) {
    return code >= ErrorCode::LogForked && code <= ErrorCode::LogHidesTeam;
}

/// Fails with EmptyMessage, MessageTooLong or NotText.
Result<> checkText(const QString& text);
/// A body's `formatted`, which is left out where it would change nothing.
std::optional<bool> formattedFlag(const QString& text, Markup markup);
/// Whether the name of a conversation is the id of a group or a room. No user name is as long.
bool isGroupId(const QString& conversation);
/// A room's id is also a group's.
bool isRoomId(const QString& conversation);

// A thread goes by a name of its own wherever a chat is read or written to.
QString threadName(const QString& conversation, const QString& root);
/// The name itself, unless it is a thread's.
QString chatOf(const QString& name);
/// Empty unless it is a thread's.
QString rootOf(const QString& name);

/// As "1.5 MiB", in no language.
QString sizeInWords(qint64 bytes);

} // namespace sotto::core
