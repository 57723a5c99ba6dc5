#pragma once

#include "client/core/files/attachment.h"
#include "client/core/files/server_files.h"

namespace sotto::core {

class Changes;

/// Tells the server whose timers the file of a disappearing message has to outlast.
class Holds : public QObject {
public:
    Holds(const Context& context, Changes& changes, ServerFiles& server);

    /// For use inside the transaction that posts the message in `row`. In a conversation whose present state
    /// this device has yet to learn, the timer and the readers are taken once it has.
    void add(qint64 row);

private:
    /// False if that has to wait.
    bool hold(Attachment attachment);
    void settle();

    const Context& m_context;
    ServerFiles& m_server;
    bool m_mayHavePlanned = true;
};

} // namespace sotto::core
