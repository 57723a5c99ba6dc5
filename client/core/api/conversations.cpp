#include "client/core/api/conversations.h"

#include "client/core/chat/composer.h"
#include "client/core/chat/receipts.h"
#include "client/core/outbound/key_pinning.h"
#include "client/core/timeline/entries.h"
#include "common/protocol/limits.h"

#include <limits>

namespace sotto::core {
namespace {

constexpr qint64 EndOfTimeline = std::numeric_limits<qint64>::max();
/// So many of the longest messages make a page.
constexpr int RowsPerRead = store::PageBytes / protocol::MaxTextSize;
constexpr QLatin1StringView PlaceSetting("place");

QList<Entry> inDisplayOrder(store::Transaction<> tx, const Context& context,
                            const store::StoredMessages& rows, const QString& conversation) {
    QList<Entry> entries;
    for (const store::StoredMessage& row : rows)
        entries.append(toEntry(tx, context, row, conversation));
    std::sort(entries.begin(), entries.end(), std::mem_fn(&Entry::isBefore));
    return entries;
}

/// Runs `body` on the conversation with `name`. Someone known who has none yet gives an empty T.
template <typename T, typename Body>
Result<T> readConversation(const Context& context, const QString& name, const Body& body) {
    return context.profile.read([&](store::Transaction<store::ConversationStore> tx) -> Result<T> {
        const auto known = conversationNamed(tx, context, name);
        if (!known)
            return known.error();
        const auto conversation = tx.conversations().find(*known);
        return conversation ? T(body(tx, *conversation)) : T();
    });
}

} // namespace

Conversations::Conversations(const Context& context, Composer& composer, Receipts& receipts, Changes& changes)
    : m_context(context), m_composer(composer), m_receipts(receipts), m_changes(changes) {
    changes.loadEntriesWith([this](qint64 row) { return entryAt(row); });
}

Result<QList<Entry>> Conversations::send(const QString& name, const QStringList& texts, qint64 replyTo) {
    for (const QString& text : texts) {
        if (const auto checked = checkText(text); !checked)
            return checked.error();
    }
    return m_context.profile.write([&](Tx tx) -> Result<QList<Entry>> {
        const auto audience = m_composer.audience(tx, name);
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
            messages.push_back(m_composer.compose(tx, *audience, e2ee::TextBody{text, quote}));
        return m_composer.post(tx, *audience, std::move(messages));
    });
}

std::optional<Chat> Conversations::summarize(Tx tx, const store::Conversation& conversation) {
    // One whose rows have all disappeared is still a chat.
    if (conversation.activity == 0 && conversation.draft.isEmpty())
        return std::nullopt;
    store::MessageStore messages = tx.messages();
    Chat chat;
    if (const auto group = GroupView::named(tx, conversation.name)) {
        chat.contact.name = conversation.name;
        chat.group = group->describe(tx, m_context);
    } else if (const auto peer = tx.peers().newest(conversation.name)) {
        chat.contact = toContact(*peer);
    } else {
        chat.contact.name = conversation.name;
    }
    const QList<Entry> last =
        inDisplayOrder(tx, m_context, messages.before(conversation.id, EndOfTimeline, 1), conversation.name);
    if (!last.isEmpty())
        chat.last = last.last();
    chat.unread = messages.unreadCount(conversation.id);
    chat.draft = conversation.draft;
    chat.activity = conversation.activity;
    chat.timer = conversation.timer;
    chat.options = {conversation.muted, conversation.pinned, conversation.archived};
    return chat;
}

Result<QList<Chat>> Conversations::chats() {
    return m_context.profile.read([this](Tx tx) -> Result<QList<Chat>> {
        QList<Chat> chats;
        for (const store::Conversation& conversation : tx.conversations().all()) {
            if (auto chat = summarize(tx, conversation))
                chats.append(std::move(*chat));
        }
        return chats;
    });
}

Result<std::optional<Chat>> Conversations::chat(const QString& name) {
    return readConversation<std::optional<Chat>>(
        m_context, name,
        [this](Tx tx, const store::Conversation& conversation) { return summarize(tx, conversation); });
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
            return inDisplayOrder(
                tx, m_context, tx.messages().before(conversation.id, lamport.value_or(EndOfTimeline), limit),
                conversation.name);
        });
}

Result<QList<Entry>> Conversations::pageAfter(const QString& name, qint64 lamport, int limit) {
    return readConversation<QList<Entry>>(
        m_context, name, [&](Tx tx, const store::Conversation& conversation) {
            return inDisplayOrder(tx, m_context, tx.messages().after(conversation.id, lamport, limit),
                                  conversation.name);
        });
}

Result<QList<Entry>> Conversations::boundedPageAfter(const QString& name, qint64 lamport) {
    return readConversation<QList<Entry>>(
        m_context, name, [&](Tx tx, const store::Conversation& conversation) {
            QList<Entry> page;
            for (qsizetype bytes = 0; bytes < store::PageBytes;) {
                const qint64 from = page.isEmpty() ? lamport : page.last().lamport;
                const QList<Entry> more =
                    inDisplayOrder(tx, m_context, tx.messages().after(conversation.id, from, RowsPerRead),
                                   conversation.name);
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
                                    const std::function<bool(const QList<Entry>&)>& visit) {
    auto place = readConversation<store::TimelinePlace>(
        m_context, name, [&](Tx tx, const store::Conversation& conversation) {
            store::MessageStore messages = tx.messages();
            if (count)
                return messages.startOfLast(conversation.id, *count);
            messages.checkOrderOf(conversation.id);
            return store::TimelinePlace();
        });
    if (!place)
        return place.error();
    for (;;) {
        const auto page = boundedPageAfter(name, place->after);
        if (!page)
            return page.error();
        if (page->isEmpty() || !visit(page->mid(std::exchange(place->skip, 0))))
            return {};
        place->after = page->last().lamport;
    }
}

Result<std::optional<qint64>> Conversations::firstUnread(const QString& name) {
    return readConversation<std::optional<qint64>>(m_context, name,
                                                   [](Tx tx, const store::Conversation& conversation) {
                                                       return tx.messages().firstUnread(conversation.id);
                                                   });
}

Result<> Conversations::change(const QString& name,
                               const std::function<void(Tx, store::Conversation&)>& edit) {
    return m_context.profile.write([&](Tx tx) -> Result<> {
        const auto known = conversationNamed(tx, m_context, name);
        if (!known)
            return known.error();
        store::Conversation conversation = tx.conversations().findOrAdd(*known);
        const QByteArray before = conversation.encode();
        edit(tx, conversation);
        if (conversation.encode() != before) {
            tx.conversations().update(conversation);
            m_changes.noteChat(tx, conversation.name);
        }
        return {};
    });
}

Result<> Conversations::markRead(const QString& name, qint64 lamport) {
    return change(name, [&](Tx tx, const store::Conversation& conversation) {
        m_receipts.markRead(tx, conversation, lamport);
    });
}

Result<> Conversations::markSeen(const QString& name, const QList<qint64>& rows) {
    return change(name, [&](Tx tx, const store::Conversation& conversation) {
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
    return change(name, [&](Tx /*tx*/, store::Conversation& conversation) {
        conversation.muted = options.muted;
        conversation.pinned = options.pinned;
        conversation.archived = options.archived;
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
