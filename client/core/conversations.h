#pragma once

#include "client/core/types.h"

namespace sotto::store {
struct Conversation;
} // namespace sotto::store

namespace sotto::core {

class Changes;
class Outbox;
struct Context;

/// Writing and reading chats. All of it works offline.
class Conversations {
public:
    Conversations(const Context& context, Outbox& outbox, Changes& changes);

    /// Commits one message for each text, or none. They leave when the server can be reached.
    Result<QList<Entry>> send(const QString& name, const QStringList& texts);

    /// Most recent first.
    Result<QList<Chat>> chats();
    /// Nothing if there is no entry or draft yet.
    Result<std::optional<Chat>> chat(const QString& name);

    // Pages are in display order. One has fewer than `limit` entries only at the end of the timeline, and may
    // have a few more, because it never splits entries with the same Entry::lamport.

    /// The last entries whose lamport is below `lamport`, or the last of all.
    Result<QList<Entry>> pageBefore(const QString& name, std::optional<qint64> lamport, int limit);
    /// The first entries whose lamport is above `lamport`. Every lamport is above 0.
    Result<QList<Entry>> pageAfter(const QString& name, qint64 lamport, int limit);

    /// The lamport of the first unread entry.
    Result<std::optional<qint64>> firstUnread(const QString& name);
    /// Up to and including `lamport`.
    Result<> markRead(const QString& name, qint64 lamport);
    Result<> saveDraft(const QString& name, const QString& text);

    /// Incoming entries that no script has been given yet, in order of arrival.
    Result<QList<Entry>> unreported(int limit);
    Result<> markReported(const QList<Entry>& entries);

private:
    std::optional<Chat> summarize(const store::Conversation& conversation);

    const Context& m_context;
    Outbox& m_outbox;
    Changes& m_changes;
};

/// Fails with EmptyMessage, MessageTooLong or NotText.
Result<> checkText(const QString& text);

} // namespace sotto::core
