#pragma once

#include "client/core/outbound/outbox.h"

namespace sotto::core {

/// How much attention each chat and thread gets, which is the same on all the user's devices.
class ChatSettings {
public:
    using Tx = store::Transaction<store::ConversationStore>;

    ChatSettings(const Context& context, Outbox& outbox, Timeline& timeline, Changes& changes)
        : m_context(context), m_outbox(outbox), m_timeline(timeline), m_changes(changes) {}

    static ChatOptions of(const store::Conversation& conversation);
    static e2ee::OptionsBody bodyOf(const store::Conversation& conversation);

    void set(Tx tx, const store::Conversation& conversation, const ChatOptions& options);
    /// From another of the user's devices.
    void take(Tx tx, const e2ee::OptionsBody& options);

private:
    const Context& m_context;
    Outbox& m_outbox;
    Timeline& m_timeline;
    Changes& m_changes;
};

} // namespace sotto::core
