#include "client/core/chat/chat_settings.h"

namespace sotto::core {
namespace {

/// Of two choices with one revision, every device keeps the same.
auto rankOf(const e2ee::OptionsBody& options) {
    return std::tuple(options.revision, options.mentionsOnly, options.pinned, options.archived,
                      options.mutedUntil, options.markedUnread, options.following);
}

} // namespace

ChatOptions ChatSettings::of(const store::Conversation& conversation) {
    return {conversation.mentionsOnly, conversation.pinned,       conversation.archived,
            conversation.mutedUntil,   conversation.markedUnread, conversation.following};
}

e2ee::OptionsBody ChatSettings::bodyOf(const store::Conversation& conversation) {
    return {conversation.name,         conversation.optionsRevision, conversation.mentionsOnly,
            conversation.pinned,       conversation.archived,        conversation.mutedUntil.count(),
            conversation.markedUnread, conversation.following};
}

void ChatSettings::set(Tx tx, const store::Conversation& conversation, const ChatOptions& options) {
    const e2ee::OptionsBody body{
        conversation.name,    m_context.nextRevision(conversation.optionsRevision),
        options.mentionsOnly, options.pinned,
        options.archived,     std::clamp(options.mutedUntil, WallTime(), ChatOptions::ForGood).count(),
        options.markedUnread, options.following};
    take(tx, body);
    m_outbox.send(tx, m_context.self(tx), body);
}

void ChatSettings::take(Tx tx, const e2ee::OptionsBody& options) {
    store::Conversation conversation = tx.conversations().findOrAdd(options.conversation);
    if (rankOf(options) <= rankOf(bodyOf(conversation)))
        return;
    conversation.optionsRevision = options.revision;
    conversation.mentionsOnly = options.mentionsOnly;
    conversation.pinned = options.pinned;
    conversation.archived = options.archived;
    conversation.mutedUntil = WallTime(options.mutedUntil);
    conversation.markedUnread = options.markedUnread;
    conversation.following = options.following;
    tx.conversations().update(conversation);
    m_changes.noteChat(tx, conversation.name);
    const QString root = rootOf(conversation.name);
    if (const auto chat = root.isEmpty() ? std::nullopt : tx.conversations().find(chatOf(conversation.name)))
        m_timeline.refreshThread(tx, *chat, root);
}

} // namespace sotto::core
