#include "client/core/timeline/threads.h"

#include "client/e2ee/message.h"

namespace sotto::core {
namespace {

constexpr int MostRepliers = 3;
constexpr int RepliesSearchedForFaces = 8;

} // namespace

std::optional<store::StoredMessage> findRoot(store::Transaction<store::MessageStore> tx, qint64 conversation,
                                             const QString& id) {
    for (store::StoredMessage& row : tx.messages().withId(QByteArray::fromHex(id.toLatin1()))) {
        if (row.conversation == conversation)
            return std::move(row);
    }
    return std::nullopt;
}

void describeThread(store::Transaction<store::ConversationStore, store::MessageStore, store::ThreadStore> tx,
                    const Context& context, const store::StoredMessage& stored, Entry& entry) {
    if (!entry.thread.isEmpty()) {
        // A reply under a reply would show nowhere.
        const auto root = findRoot(tx, stored.conversation, entry.thread);
        entry.isAside = entry.isAside && root && threadOf(*root).isEmpty();
        entry.mentioned =
            entry.mentioned || (root && root->author == context.account.address.account && !entry.outgoing &&
                                entry.importedAuthor.isEmpty() && entry.kind != EntryKind::Deleted &&
                                !root->json.contains(R"("imported":{)"));
    } else {
        const qint64 key = tx.threads().keyOf(stored.conversation, stored.id);
        const store::ThreadStore::Summary summary = tx.threads().summary(key);
        if (summary.replies == 0)
            return;
        entry.replies = summary.replies;
        entry.unreadReplies = summary.unread;
        store::StoredMessages last =
            tx.messages().before(store::Scope::ofThread(stored.conversation, key),
                                 std::numeric_limits<qint64>::max(), RepliesSearchedForFaces);
        std::ranges::sort(last, std::greater(), &store::StoredMessage::lamport);
        for (const store::StoredMessage& reply : last) {
            if (entry.repliers.size() < MostRepliers && !entry.repliers.contains(reply.authorName))
                entry.repliers.append(reply.authorName);
        }
    }
    const auto thread = tx.conversations().find(
        threadName(entry.conversation, entry.thread.isEmpty() ? entry.id : entry.thread));
    entry.isFollowed = thread && thread->following;
}

void markRow(store::Transaction<store::ThreadStore> tx, const store::StoredMessage& stored,
             const Entry& entry) {
    store::ThreadStore threads = tx.threads();
    if (entry.thread.isEmpty()) {
        threads.mark(stored.row, 0, store::Aside::No, entry.mentioned, entry.pinned);
        return;
    }
    const auto message = entry.isAside ? std::nullopt : e2ee::Message::fromJson(stored.json);
    const auto aside = entry.isAside                    ? store::Aside::Yes
                       : message && message->alsoInChat ? store::Aside::No
                                                        : store::Aside::Orphan;
    threads.mark(stored.row, threads.keyOf(stored.conversation, QByteArray::fromHex(entry.thread.toLatin1())),
                 aside, entry.mentioned, entry.pinned);
}

bool mayHaveMarks(const store::StoredMessage& stored) {
    return stored.amended || stored.json.contains('@') || stored.json.contains(R"("thread")") ||
           stored.json.contains(R"("quote")");
}

QString threadOf(const store::StoredMessage& stored) {
    const auto message =
        stored.json.contains(R"("thread")") ? e2ee::Message::fromJson(stored.json) : std::nullopt;
    return message && message->thread ? message->thread->toHex() : QString();
}

} // namespace sotto::core
