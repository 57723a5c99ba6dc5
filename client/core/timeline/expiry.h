#pragma once

#include "client/core/timeline/timeline.h"

namespace sotto::core {

/// Makes messages disappear when their timers run out, from the screen and from the disk.
class Expiry : public QObject {
public:
    using Tx = store::Transaction<store::ConversationStore, store::MessageStore>;

    Expiry(const Context& context, Timeline& timeline, Changes& changes);

    /// Erases what is due or, where it cannot, as on a full disk, hides it and tries again later. A profile
    /// must not be shown before this has succeeded once.
    Result<> sweep();

private:
    Result<> hide(WallTime now);
    void schedule();

    const Context& m_context;
    Timeline& m_timeline;
    Changes& m_changes;
    QTimer m_timer;
    /// What had run out by then is hidden, and has yet to be erased. Zero if nothing is.
    WallTime m_hiddenUpTo{};
};

/// The lifetime that a row should have, as far as its sealed content tells.
std::chrono::seconds trueLifetime(const store::StoredMessage& row);

} // namespace sotto::core
