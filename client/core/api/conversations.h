#pragma once

#include "client/core/api/types.h"
#include "client/store/transaction.h"

namespace sotto::store {
struct Conversation;
struct Scope;
} // namespace sotto::store

namespace sotto::core {

class Changes;
class ChatSettings;
class Composer;
class Receipts;
struct Context;

/// Writing and reading chats. `name` is a user name as typed (the user's own for their notes), a group's id
/// or a threadName(). All of it works offline.
class Conversations {
public:
    using Tx = store::Transaction<store::ConversationStore, store::MessageStore, store::PeerStore,
                                  store::SettingStore, store::ThreadStore>;

    Conversations(const Context& context, Composer& composer, Receipts& receipts, ChatSettings& settings,
                  Changes& changes);

    /// Commits one message for each text, or none. They leave when the server can be reached.
    /// With `replyTo`, the row of an entry of this conversation, each quotes that entry. `alsoInChat` is for
    /// a thread.
    Result<QList<Entry>> send(const QString& name, const QStringList& texts, qint64 replyTo = 0,
                              bool alsoInChat = false, Markup markup = Markup::Plain);
    /// Fails with BadPoll.
    Result<Entry> sendPoll(const QString& name, const QString& question, const QStringList& options,
                           bool takesOneVote);
    /// Sends the text or the poll in that Entry::row again, as it reads now and without its author.
    /// Files::forward() is for files. Fails with NotForwardable.
    Result<Entry> forward(qint64 row, const QString& name);

    /// Most recent first.
    Result<QList<Chat>> chats();
    /// Nothing if there is no entry or draft yet.
    Result<std::optional<Chat>> chat(const QString& name);
    /// The entry with this Entry::id. Fails with UnknownMessage.
    Result<Entry> find(const QString& id);
    /// The entry with this Entry::row, unless it is gone.
    Result<std::optional<Entry>> entryAt(qint64 row);

    /// The name of the thread that the message with this Entry::id is in, or that would stand under it.
    Result<QString> threadOf(const QString& id);

    // The newest first.
    Result<QList<Entry>> pinned(const QString& name);
    /// Of all chats.
    Result<QList<Entry>> mentions();
    /// The messages under which the threads stand that the user follows, by their last replies.
    Result<QList<Entry>> followedThreads();

    // Pages are in display order. A thread's begin with the message that it stands under. One has fewer than
    // `limit` entries only at the end of the timeline, and may have a few more, because it never splits
    // entries with the same Entry::lamport.

    /// The last entries whose lamport is below `lamport`, or the last of all.
    Result<QList<Entry>> pageBefore(const QString& name, std::optional<qint64> lamport, int limit);
    /// The first entries whose lamport is above `lamport`. Every lamport is above 0.
    Result<QList<Entry>> pageAfter(const QString& name, qint64 lamport, int limit);

    /// Visits all entries in display order, or the last `count` of them, and holds about a mebibyte at a
    /// time. It stops early if `visit` returns false. Of a thread it visits only the replies.
    Result<> forEachPage(const QString& name, std::optional<int> count,
                         const std::function<bool(const QList<Entry>&)>& visit, bool withThreads = false);

    /// The lamport of the first unread entry.
    Result<std::optional<qint64>> firstUnread(const QString& name);
    /// Up to and including `lamport`, in a chat's threads too. This starts their timers, and tells the user's
    /// other devices and, if the user allows it, the authors.
    Result<> markRead(const QString& name, qint64 lamport);
    /// The same for these entries alone, by their Entry::row.
    Result<> markSeen(const QString& name, const QList<qint64>& rows);
    /// Where a window was left, in a form of its own. It names a chat, so it is kept sealed, on this device.
    Result<QByteArray> place();
    Result<> savePlace(const QByteArray& place);
    Result<> saveDraft(const QString& name, const QString& text);
    Result<> setOptions(const QString& name, const ChatOptions& options);

    /// Incoming entries that no script has been given yet, in order of arrival. It stops at about a mebibyte,
    /// so only an empty list is the last.
    Result<QList<Entry>> unreported(int limit);
    /// This starts their timers too.
    Result<> markReported(const QList<Entry>& entries);

private:
    std::optional<Chat> summarize(Tx tx, const store::Conversation& conversation);
    Chat summarizeThread(Tx tx, const store::Conversation& conversation, const QString& root);
    QList<Entry> entriesAt(Tx tx, const std::vector<qint64>& rows);
    void clearUnreadMark(Tx tx, const store::Conversation& conversation);
    Result<QList<Entry>> boundedPageAfter(const QString& name, qint64 lamport, bool withThreads);
    /// `edit` gets the row of that name, which for a thread is its own.
    Result<> change(const QString& name, const std::function<void(Tx, store::Conversation&)>& edit);

    const Context& m_context;
    Composer& m_composer;
    Receipts& m_receipts;
    ChatSettings& m_settings;
    Changes& m_changes;
};

} // namespace sotto::core
