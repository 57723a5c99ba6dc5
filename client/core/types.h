#pragma once

// What the client core shows to a user interface: plain values, safe to pass between threads.

#include "common/base/clock.h"
#include "common/base/result.h"

#include <QList>

#include <functional>
#include <optional>
#include <tuple>

namespace sotto::core {

/// Called once, from the event loop of the client's thread, unless the client is destroyed first.
template <typename T = std::monostate>
using Callback = std::function<void(const Result<T>&)>;

enum class ContactState : std::uint8_t {
    None,
    Requested, ///< by us
    Pending,   ///< our answer
    Accepted,
    Declined,
    Blocked,
};

struct Contact {
    QString name;
    ContactState state = ContactState::None;
    bool declinedByUs = false;
    bool verified = false;
    /// The name now stands for another key, which the other fields describe. Nothing can be sent until the
    /// user trusts or verifies it.
    bool keyChanged = false;
};

struct User {
    QString name;
    bool online = false;
};

enum class EntryKind : std::uint8_t {
    Text,
    Request, ///< its text may be empty
    Accepted,
    Declined,
    KeyChanged,
    Lost,        ///< stands for a message that its sender can no longer send again
    Unsupported, ///< needs a newer version
};

enum class DeliveryState : std::uint8_t { Sending, Sent, Delivered, Failed };

/// One row of a timeline.
struct Entry {
    /// Identifies it within this profile.
    qint64 row = 0;
    /// Identifies it, with its author, on every device.
    QString id;
    /// The other person's name.
    QString conversation;
    QString from;
    bool outgoing = false;
    EntryKind kind = EntryKind::Text;
    QString text;
    /// For display only.
    WallTime time{};
    /// Of an outgoing entry.
    DeliveryState delivery = DeliveryState::Sending;
    bool unread = false;

    qint64 lamport = 0;
    QByteArray author;

    /// The display order, which every device agrees on. A new entry may belong before the last one.
    bool isBefore(const Entry& other) const {
        return std::tie(lamport, author, id) < std::tie(other.lamport, other.author, other.id);
    }
};

struct DeliveryChange {
    qint64 row = 0;
    DeliveryState state = DeliveryState::Sending;
};

struct Chat {
    Contact contact;
    std::optional<Entry> last;
    int unread = 0;
    QString draft;
    /// Higher is more recent.
    qint64 activity = 0;
};

struct ConnectionStatus {
    enum class State : std::uint8_t { Offline, Connecting, Online };

    State state = State::Offline;
    /// Why the last attempt or connection ended. It stays while the next attempt runs.
    std::optional<Error> cause;
};

} // namespace sotto::core
