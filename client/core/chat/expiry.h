#pragma once

#include "client/core/chat/timeline.h"

namespace sotto::core {

/// Makes messages disappear when their timers run out, from the screen and from the disk.
class Expiry : public QObject {
public:
    Expiry(const Context& context, Timeline& timeline, Changes& changes);

    /// Erases what is due. A profile must not be shown before this has succeeded once.
    Result<> sweep();

private:
    void schedule();

    const Context& m_context;
    Timeline& m_timeline;
    QTimer m_timer;
};

} // namespace sotto::core
