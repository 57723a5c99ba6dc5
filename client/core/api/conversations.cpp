#include "client/core/api/conversations.h"

#include "client/core/chat/chat_settings.h"
#include "client/core/chat/composer.h"
#include "client/core/chat/receipts.h"
#include "client/core/outbound/key_pinning.h"
#include "client/core/timeline/entries.h"
#include "client/core/timeline/threads.h"
#include "common/protocol/limits.h"

#include <limits>
#include <ranges>

namespace sotto::core {
namespace {

constexpr qint64 EndOfTimeline = std::numeric_limits<qint64>::max();
/// So many of the longest messages make a page.
constexpr int RowsPerRead = store::PageBytes / protocol::MaxTextSize;
constexpr QLatin1StringView PlaceSetting("place");
constexpr int MostListedEntries = 200;

QList<Entry> inDisplayOrder(store::Transaction<> tx, const Context& context,
                            const store::StoredMessages& rows, const QString& conversation) {
    QList<Entry> entries;
    for (const store::StoredMessage& row : rows)
        entries.append(toEntry(tx, context, row, conversation));
    std::sort(entries.begin(), entries.end(), std::mem_fn(&Entry::isBefore));
    return entries;
}

store::Scope scopeOf(store::Transaction<store::ThreadStore> tx, const store::Conversation& conversation,
                     const QString& name) {
    const QString root = rootOf(name);
    return root.isEmpty() ? store::Scope::ofChat(conversation.id)
                          : store::Scope::ofThread(
                                conversation.id,
                                tx.threads().keyOf(conversation.id, QByteArray::fromHex(root.toLatin1())));
}

/// Adds the message that a thread stands under, if its lamport lies between those two.
store::StoredMessages withRoot(store::Transaction<> tx, const store::Conversation& conversation,
                               const QString& name, store::StoredMessages rows, qint64 above, qint64 below) {
    auto root = rootOf(name).isEmpty() ? std::nullopt : findRoot(tx, conversation.id, rootOf(name));
    if (root && root->lamport > above && root->lamport < below)
        rows.push_back(std::move(*root));
    return rows;
}

/// Runs `body` on the conversation with `name`. Someone known who has none yet gives an empty T.
template <typename T, typename Body>
Result<T> readConversation(const Context& context, const QString& name, const Body& body) {
    return context.profile.read([&](store::Transaction<store::ConversationStore> tx) -> Result<T> {
        const auto known = conversationNamed(tx, context, chatOf(name));
        if (!known)
            return known.error();
        const auto conversation = tx.conversations().find(*known);
        return conversation ? T(body(tx, *conversation)) : T();
    });
}

} // namespace

Conversations::Conversations(const Context& context, Composer& composer, Receipts& receipts,
                             ChatSettings& settings, Changes& changes)
    : m_context(context), m_composer(composer), m_receipts(receipts), m_settings(settings),
      m_changes(changes) {
    changes.loadEntriesWith([this](qint64 row) { return entryAt(row); });
}

Result<QList<Entry>> Conversations::send(const QString& name, const QStringList& texts, qint64 replyTo,
                                         bool alsoInChat, Markup markup) {
    for (const QString& text : texts) {
        if (const auto checked = checkText(text); !checked)
            return checked.error();
    }
    return m_context.profile.write([&](Tx tx) -> Result<QList<Entry>> {
        const auto audience = m_composer.audienceOfPosts(tx, name);
        if (!audience)
            return audience.error();
        std::optional<e2ee::MessageRef> quote;
        if (replyTo != 0) {
            const auto source = tx.messages().findVisible(replyTo);
            if (!source || source->conversation != audience->conversation.id)
                return Error{ErrorCode::UnknownMessage,
                             source ? QString::fromLatin1(source->id.toHex()) : QString()};
            quote = {source->author, store::soundValue(e2ee::MessageId::from(source->id))};
        }
        std::vector<e2ee::Message> messages;
        for (const QString& text : texts)
            messages
                .emplace_back(m_composer.compose(
                    tx, *audience, e2ee::TextBody{text, quote, {}, formattedFlag(text, markup)}))
                .alsoInChat = alsoInChat && audience->thread;
        return m_composer.post(tx, *audience, std::move(messages));
    });
}

Result<Entry> Conversations::sendPoll(const QString& name, const QString& question,
                                      const QStringList& options, bool takesOneVote) {
    const e2ee::PollBody poll{question, {options.begin(), options.end()}, takesOneVote};
    if (!poll.isSound())
        return ErrorCode::BadPoll;
    return m_context.profile.write([&](Tx tx) { return m_composer.post(tx, name, poll); });
}

Result<Entry> Conversations::forward(qint64 row, const QString& name) {
    return m_context.profile.write([&](Tx tx) -> Result<Entry> {
        const auto stored = tx.messages().findVisible(row);
        if (!stored)
            return ErrorCode::UnknownMessage;
        const Entry source = toEntry(tx, m_context, *stored, {});
        if (source.kind == EntryKind::Poll)
            return m_composer.post(tx, name, store::soundValue(e2ee::Message::fromJson(stored->json)).body,
                                   true);
        if (source.kind != EntryKind::Text)
            return ErrorCode::NotForwardable;
        const Markup markup = source.formatted ? Markup::Markdown : Markup::Plain;
        return m_composer.post(tx, name,
                               e2ee::TextBody{source.text, {}, {}, formattedFlag(source.text, markup)}, true);
    });
}

std::optional<Chat> Conversations::summarize(Tx tx, const store::Conversation& conversation) {
    // One whose rows have all disappeared is still a chat.
    const auto group = GroupView::named(tx, conversation.name);
    if (conversation.activity == 0 && conversation.draft.isEmpty() &&
        !(group && group->membership == Membership::Visitor))
        return std::nullopt;
    store::MessageStore messages = tx.messages();
    Chat chat;
    if (group) {
        chat.contact.name = conversation.name;
        chat.contact.cardRevision = group->room ? group->room->pictureRevision : 0;
        chat.group = group->describe(tx, m_context);
    } else if (conversation.name == m_context.account.name) {
        chat.contact = {.name = conversation.name, .state = ContactState::Accepted, .isUser = true};
    } else if (const auto peer = tx.peers().newest(conversation.name)) {
        chat.contact = toContact(*peer);
    } else {
        chat.contact.name = conversation.name;
    }
    const QList<Entry> last = inDisplayOrder(
        tx, m_context, messages.before(store::Scope::ofChat(conversation.id), EndOfTimeline, 1),
        conversation.name);
    if (!last.isEmpty())
        chat.last = last.last();
    chat.unreadReplies = tx.threads().unreadAside(conversation.id);
    chat.unread = messages.unreadCount(conversation.id) - chat.unreadReplies;
    chat.mentions = tx.threads().unreadMentions(conversation.id);
    chat.draft = conversation.draft;
    chat.activity = conversation.activity;
    chat.timer = conversation.timer;
    chat.options = ChatSettings::of(conversation);
    return chat;
}

Chat Conversations::summarizeThread(Tx tx, const store::Conversation& conversation, const QString& root) {
    Chat chat;
    chat.contact.name = threadName(conversation.name, root);
    if (const auto group = GroupView::named(tx, conversation.name))
        chat.group = group->describe(tx, m_context);
    chat.unread = tx.threads().summary(scopeOf(tx, conversation, chat.contact.name).thread).unread;
    chat.timer = conversation.timer;
    if (const auto own = tx.conversations().find(chat.contact.name)) {
        chat.draft = own->draft;
        chat.options = ChatSettings::of(*own);
    }
    return chat;
}

Result<QString> Conversations::threadOf(const QString& id) {
    const auto entry = find(id);
    if (!entry || !isGroupId(entry->conversation))
        return entry ? Error{ErrorCode::NoThreadsHere, {}} : entry.error();
    return threadName(entry->conversation, entry->thread.isEmpty() ? entry->id : entry->thread);
}

QList<Entry> Conversations::entriesAt(Tx tx, const std::vector<qint64>& rows) {
    QList<Entry> entries;
    for (const qint64 row : rows) {
        if (const auto stored = tx.messages().findVisible(row))
            entries.append(
                toEntry(tx, m_context, *stored, tx.conversations().get(stored->conversation).name));
    }
    return entries;
}

Result<QList<Entry>> Conversations::pinned(const QString& name) {
    return readConversation<QList<Entry>>(
        m_context, name, [this](Tx tx, const store::Conversation& conversation) {
            return entriesAt(tx, tx.threads().pinned(conversation.id, MostListedEntries));
        });
}

Result<QList<Entry>> Conversations::mentions() {
    return m_context.profile.read([this](Tx tx) -> Result<QList<Entry>> {
        return entriesAt(tx, tx.threads().mentions(MostListedEntries));
    });
}

Result<QList<Entry>> Conversations::followedThreads() {
    return m_context.profile.read([this](Tx tx) -> Result<QList<Entry>> {
        std::map<qint64, qint64, std::greater<>> byLastReply;
        for (const store::Conversation& thread : tx.conversations().all()) {
            const auto chat = thread.following ? tx.conversations().find(chatOf(thread.name)) : std::nullopt;
            if (const auto root = chat ? findRoot(tx, chat->id, rootOf(thread.name)) : std::nullopt)
                byLastReply[std::max(tx.threads().summary(scopeOf(tx, *chat, thread.name).thread).lastRow,
                                     root->row)] = root->row;
        }
        std::vector<qint64> rows;
        for (const auto& [reply, root] : byLastReply | std::views::take(MostListedEntries))
            rows.push_back(root);
        return entriesAt(tx, rows);
    });
}

Result<QList<Chat>> Conversations::chats() {
    return m_context.profile.read([this](Tx tx) -> Result<QList<Chat>> {
        QList<Chat> chats;
        for (const store::Conversation& conversation : tx.conversations().all()) {
            if (!rootOf(conversation.name).isEmpty() ||
                (conversation.activity == 0 && conversation.draft.isEmpty()))
                continue;
            if (auto chat = summarize(tx, conversation))
                chats.append(std::move(*chat));
        }
        return chats;
    });
}

Result<std::optional<Chat>> Conversations::chat(const QString& name) {
    return readConversation<std::optional<Chat>>(
        m_context, name, [&](Tx tx, const store::Conversation& conversation) {
            return rootOf(name).isEmpty() ? summarize(tx, conversation)
                                          : summarizeThread(tx, conversation, rootOf(name));
        });
}

Result<Entry> Conversations::find(const QString& id) {
    return m_context.profile.read([&](Tx tx) { return findEntry(tx, m_context, id); });
}

Result<std::optional<Entry>> Conversations::entryAt(qint64 row) {
    return m_context.profile.read([&](Tx tx) -> Result<std::optional<Entry>> {
        const auto stored = tx.messages().findVisible(row);
        return stored ? std::optional(toEntry(tx, m_context, *stored,
                                              tx.conversations().get(stored->conversation).name))
                      : std::nullopt;
    });
}

Result<QList<Entry>> Conversations::pageBefore(const QString& name, std::optional<qint64> lamport,
                                               int limit) {
    return readConversation<QList<Entry>>(
        m_context, name, [&](Tx tx, const store::Conversation& conversation) {
            const qint64 below = lamport.value_or(EndOfTimeline);
            store::StoredMessages rows = tx.messages().before(scopeOf(tx, conversation, name), below, limit);
            if (std::ssize(rows) < limit)
                rows = withRoot(tx, conversation, name, std::move(rows), 0, below);
            return inDisplayOrder(tx, m_context, rows, conversation.name);
        });
}

Result<QList<Entry>> Conversations::pageAfter(const QString& name, qint64 lamport, int limit) {
    return readConversation<QList<Entry>>(
        m_context, name, [&](Tx tx, const store::Conversation& conversation) {
            return inDisplayOrder(
                tx, m_context,
                withRoot(tx, conversation, name,
                         tx.messages().after(scopeOf(tx, conversation, name), lamport, limit), lamport,
                         EndOfTimeline),
                conversation.name);
        });
}

Result<QList<Entry>> Conversations::boundedPageAfter(const QString& name, qint64 lamport, bool withThreads) {
    return readConversation<QList<Entry>>(
        m_context, name, [&](Tx tx, const store::Conversation& conversation) {
            const store::Scope scope =
                withThreads ? store::Scope(conversation.id) : scopeOf(tx, conversation, name);
            QList<Entry> page;
            for (qsizetype bytes = 0; bytes < store::PageBytes;) {
                const qint64 from = page.isEmpty() ? lamport : page.last().lamport;
                const QList<Entry> more = inDisplayOrder(
                    tx, m_context, tx.messages().after(scope, from, RowsPerRead), conversation.name);
                if (more.isEmpty())
                    break;
                for (const Entry& entry : more)
                    bytes += weightOf(entry);
                page += more;
            }
            return page;
        });
}

Result<> Conversations::forEachPage(const QString& name, std::optional<int> count,
                                    const std::function<bool(const QList<Entry>&)>& visit, bool withThreads) {
    auto place = readConversation<store::TimelinePlace>(
        m_context, name, [&](Tx tx, const store::Conversation& conversation) {
            store::MessageStore messages = tx.messages();
            if (count)
                return messages.startOfLast(
                    withThreads ? store::Scope(conversation.id) : scopeOf(tx, conversation, name), *count);
            messages.checkOrderOf(conversation.id);
            return store::TimelinePlace();
        });
    if (!place)
        return place.error();
    for (;;) {
        const auto page = boundedPageAfter(name, place->after, withThreads);
        if (!page)
            return page.error();
        if (page->isEmpty() || !visit(page->mid(std::exchange(place->skip, 0))))
            return {};
        place->after = page->last().lamport;
    }
}

Result<std::optional<qint64>> Conversations::firstUnread(const QString& name) {
    return readConversation<std::optional<qint64>>(
        m_context, name, [&](Tx tx, const store::Conversation& conversation) {
            return tx.messages().firstUnread(scopeOf(tx, conversation, name));
        });
}

Result<> Conversations::change(const QString& name,
                               const std::function<void(Tx, store::Conversation&)>& edit) {
    return m_context.profile.write([&](Tx tx) -> Result<> {
        const auto known = conversationNamed(tx, m_context, chatOf(name));
        if (!known)
            return known.error();
        store::Conversation conversation =
            tx.conversations().findOrAdd(rootOf(name).isEmpty() ? *known : threadName(*known, rootOf(name)));
        const QByteArray before = conversation.encode();
        edit(tx, conversation);
        if (conversation.encode() != before) {
            tx.conversations().update(conversation);
            m_changes.noteChat(tx, conversation.name);
        }
        return {};
    });
}

void Conversations::clearUnreadMark(Tx tx, const store::Conversation& conversation) {
    if (ChatOptions options = ChatSettings::of(conversation); std::exchange(options.markedUnread, false))
        m_settings.set(tx, conversation, options);
}

Result<> Conversations::markRead(const QString& name, qint64 lamport) {
    return change(chatOf(name), [&](Tx tx, const store::Conversation& conversation) {
        m_receipts.markRead(tx, conversation,
                            rootOf(name).isEmpty() ? store::Scope(conversation.id)
                                                   : scopeOf(tx, conversation, name),
                            lamport);
        clearUnreadMark(tx, conversation);
    });
}

Result<> Conversations::markSeen(const QString& name, const QList<qint64>& rows) {
    return change(chatOf(name), [&](Tx tx, const store::Conversation& conversation) {
        m_receipts.markSeen(tx, conversation, rows);
    });
}

Result<QByteArray> Conversations::place() {
    return m_context.profile.read(
        [](Tx tx) -> Result<QByteArray> { return tx.settings().get(PlaceSetting).view().toByteArray(); });
}

Result<> Conversations::savePlace(const QByteArray& place) {
    return m_context.profile.write([&](Tx tx) -> Result<> {
        tx.settings().set(PlaceSetting, place);
        return {};
    });
}

Result<> Conversations::saveDraft(const QString& name, const QString& text) {
    return change(name, [&](Tx /*tx*/, store::Conversation& conversation) { conversation.draft = text; });
}

Result<> Conversations::setOptions(const QString& name, const ChatOptions& options) {
    return change(name, [&](Tx tx, const store::Conversation& conversation) {
        m_settings.set(tx, conversation, options);
    });
}

Result<QList<Entry>> Conversations::unreported(int limit) {
    return m_context.profile.read([&](Tx tx) -> Result<QList<Entry>> {
        QList<Entry> entries;
        store::Conversation conversation;
        qsizetype bytes = 0;
        for (const store::StoredMessage& row : tx.messages().unreported(limit)) {
            if (row.conversation != conversation.id)
                conversation = tx.conversations().get(row.conversation);
            bytes += weightOf(entries.emplace_back(toEntry(tx, m_context, row, conversation.name)));
            if (bytes >= 2 * store::PageBytes)
                break;
        }
        return entries;
    });
}

Result<> Conversations::markReported(const QList<Entry>& entries) {
    return m_context.profile.write([&](Tx tx) -> Result<> {
        for (const Entry& entry : entries) {
            tx.messages().markReported(entry.row, m_context.clock.now());
            if (entry.lifetime > 0s)
                m_changes.noteChat(tx, entry.conversation);
        }
        return {};
    });
}

} // namespace sotto::core
