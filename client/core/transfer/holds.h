#pragma once

#include "client/core/transfer/attachment.h"
#include "client/core/transfer/server_files.h"

namespace sotto::core {

class Changes;

/// Tells the server whose timers the file of a disappearing message has to outlast.
class Holds : public QObject {
public:
    using Tx = store::Transaction<store::AttachmentStore, store::ConversationStore, store::OutdatedStore>;

    Holds(const Context& context, Changes& changes, ServerFiles& server);

    /// As the message in `row` is posted. In a conversation whose present state
    /// this device has yet to learn, the timer and the readers are taken once it has.
    void add(Tx tx, qint64 row);

private:
    /// False if that has to wait.
    bool hold(Tx tx, Attachment attachment);
    void settle();

    const Context& m_context;
    ServerFiles& m_server;
    bool m_mayHavePlanned = true;
};

} // namespace sotto::core
