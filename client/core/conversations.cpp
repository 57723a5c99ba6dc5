#include "client/core/conversations.h"

#include "client/core/contacts.h"
#include "client/core/key_pinning.h"
#include "common/protocol/limits.h"

#include <limits>

namespace sotto::core {
namespace {

constexpr qint64 EndOfTimeline = std::numeric_limits<qint64>::max();

Result<> checkMayWrite(const store::Peer& peer) {
    const auto refusal = [&](ErrorCode code) { return Error{code, peer.name}; };
    if (peer.blocked)
        return refusal(ErrorCode::Blocked);
    if (peer.standing == store::Standing::Candidate)
        return refusal(ErrorCode::KeyChanged);
    switch (peer.relation) {
    case store::Relation::Accepted: return {};
    case store::Relation::Requested: return refusal(ErrorCode::AwaitingTheirAnswer);
    case store::Relation::Pending: return refusal(ErrorCode::AwaitingYourAnswer);
    case store::Relation::DeclinedByThem: return refusal(ErrorCode::RequestDeclined);
    default: return refusal(ErrorCode::NotAContact);
    }
}

QList<Entry> inDisplayOrder(const store::StoredMessages& rows, const QString& conversation) {
    QList<Entry> entries;
    for (const store::StoredMessage& row : rows)
        entries.append(toEntry(row, conversation));
    std::sort(entries.begin(), entries.end(), std::mem_fn(&Entry::isBefore));
    return entries;
}

/// Runs `body` on the conversation with `name`. Someone known who has none yet gives an empty T.
template <typename T, typename Body>
Result<T> withConversation(const Context& context, const QString& name, const Body& body) {
    const auto peer = peerNamed(context, name);
    if (!peer)
        return peer.error();
    const auto conversation = context.profile.conversations().find(peer->name);
    return conversation ? T(body(*conversation)) : T();
}

template <typename T, typename Body>
Result<T> readConversation(const Context& context, const QString& name, const Body& body) {
    return context.profile.read([&] { return withConversation<T>(context, name, body); });
}

} // namespace

Result<> checkText(const QString& text) {
    if (text.isEmpty())
        return ErrorCode::EmptyMessage;
    if (text.size() > protocol::MaxTextSize || text.toUtf8().size() > protocol::MaxTextSize)
        return ErrorCode::MessageTooLong;
    return text.isValidUtf16() ? Result<>() : ErrorCode::NotText;
}

Conversations::Conversations(const Context& context, Outbox& outbox, Changes& changes)
    : m_context(context), m_outbox(outbox), m_changes(changes) {}

Result<QList<Entry>> Conversations::send(const QString& name, const QStringList& texts) {
    std::vector<e2ee::MessageBody> bodies;
    for (const QString& text : texts) {
        if (const auto checked = checkText(text); !checked)
            return checked.error();
        bodies.emplace_back(e2ee::TextBody{text});
    }
    return m_context.profile.write([&]() -> Result<QList<Entry>> {
        const auto peer = peerNamed(m_context, name);
        if (!peer)
            return peer.error();
        if (const auto allowed = checkMayWrite(*peer); !allowed)
            return allowed.error();
        return m_outbox.post(*peer, std::move(bodies));
    });
}

std::optional<Chat> Conversations::summarize(const store::Conversation& conversation) {
    store::MessageStore messages = m_context.profile.messages();
    const QList<Entry> last =
        inDisplayOrder(messages.before(conversation.id, EndOfTimeline, 1), conversation.name);
    if (last.isEmpty() && conversation.draft.isEmpty())
        return std::nullopt;
    return Chat{toContact(store::soundValue(m_context.profile.peers().newest(conversation.name))),
                last.isEmpty() ? std::nullopt : std::optional(last.last()),
                messages.unreadCount(conversation.id), conversation.draft, conversation.activity};
}

Result<QList<Chat>> Conversations::chats() {
    return m_context.profile.read([this]() -> Result<QList<Chat>> {
        QList<Chat> chats;
        for (const store::Conversation& conversation : m_context.profile.conversations().all()) {
            if (auto chat = summarize(conversation))
                chats.append(std::move(*chat));
        }
        return chats;
    });
}

Result<std::optional<Chat>> Conversations::chat(const QString& name) {
    return readConversation<std::optional<Chat>>(
        m_context, name, [this](const store::Conversation& conversation) { return summarize(conversation); });
}

Result<QList<Entry>> Conversations::pageBefore(const QString& name, std::optional<qint64> lamport,
                                               int limit) {
    return readConversation<QList<Entry>>(m_context, name, [&](const store::Conversation& conversation) {
        return inDisplayOrder(
            m_context.profile.messages().before(conversation.id, lamport.value_or(EndOfTimeline), limit),
            conversation.name);
    });
}

Result<QList<Entry>> Conversations::pageAfter(const QString& name, qint64 lamport, int limit) {
    return readConversation<QList<Entry>>(m_context, name, [&](const store::Conversation& conversation) {
        return inDisplayOrder(m_context.profile.messages().after(conversation.id, lamport, limit),
                              conversation.name);
    });
}

Result<std::optional<qint64>> Conversations::firstUnread(const QString& name) {
    return readConversation<std::optional<qint64>>(
        m_context, name, [this](const store::Conversation& conversation) {
            return m_context.profile.messages().firstUnread(conversation.id);
        });
}

Result<> Conversations::markRead(const QString& name, qint64 lamport) {
    return m_context.profile.write([&] {
        return withConversation<std::monostate>(
            m_context, name, [&](const store::Conversation& conversation) {
                if (m_context.profile.messages().markRead(conversation.id, lamport))
                    m_changes.noteChat(conversation.name);
                return std::monostate();
            });
    });
}

Result<> Conversations::saveDraft(const QString& name, const QString& text) {
    return m_context.profile.write([&]() -> Result<> {
        const auto peer = peerNamed(m_context, name);
        if (!peer)
            return peer.error();
        store::ConversationStore conversations = m_context.profile.conversations();
        if (const store::Conversation conversation = conversations.findOrAdd(peer->name);
            conversation.draft != text) {
            conversations.setDraft(conversation, text);
            m_changes.noteChat(peer->name);
        }
        return {};
    });
}

Result<QList<Entry>> Conversations::unreported(int limit) {
    return m_context.profile.read([&]() -> Result<QList<Entry>> {
        QList<Entry> entries;
        store::Conversation conversation;
        for (const store::StoredMessage& row : m_context.profile.messages().unreported(limit)) {
            if (row.conversation != conversation.id)
                conversation = m_context.profile.conversations().get(row.conversation);
            entries.append(toEntry(row, conversation.name));
        }
        return entries;
    });
}

Result<> Conversations::markReported(const QList<Entry>& entries) {
    return m_context.profile.write([&]() -> Result<> {
        for (const Entry& entry : entries)
            m_context.profile.messages().markReported(entry.row);
        return {};
    });
}

} // namespace sotto::core
