#include "client/core/timeline/entries.h"

#include "client/core/model/message_kinds.h"
#include "client/core/timeline/group_view.h"
#include "client/core/timeline/readers.h"
#include "client/core/timeline/threads.h"
#include "client/text/graphemes.h"
#include "client/text/markup.h"

#include <bit>

namespace sotto::core {
namespace {

using store::Origin;
using store::StoredMessage;

EntryKind kindOfChange(e2ee::GroupChange::Kind kind) {
    using Kind = e2ee::GroupChange::Kind;
    switch (kind) {
    case Kind::Create: return EntryKind::GroupCreated;
    case Kind::Add: return EntryKind::MembersAdded;
    case Kind::Remove: return EntryKind::MemberRemoved;
    case Kind::Leave: return EntryKind::MemberLeft;
    case Kind::Rename: return EntryKind::GroupRenamed;
    case Kind::Promote: return EntryKind::AdminAdded;
    case Kind::Demote: return EntryKind::AdminRemoved;
    case Kind::HandOver: return EntryKind::OwnerChanged;
    case Kind::RestrictTimer: return EntryKind::TimerRestricted;
    case Kind::ShareTimer: return EntryKind::TimerShared;
    default: return EntryKind::Unsupported;
    }
}

void fillFromChange(store::Transaction<> tx, const Context& context, const StoredMessage& stored,
                    Entry& entry) {
    const e2ee::GroupChange change = decodeChange(context, stored.json);
    entry.kind = kindOfChange(change.kind);
    entry.text = entry.kind == EntryKind::OwnerChanged ? QString() : change.title;
    entry.time = change.time;
    // Nobody has handed over a group whose owner the team has put out.
    entry.from = change.isTakeover() ? QString() : nameOf(tx, {stored.author, stored.authorName});
    if (const auto roster = entry.kind == EntryKind::GroupCreated ? change.roster() : std::nullopt) {
        for (const e2ee::Seat& seat : roster->seats)
            entry.subjects.append(nameOf(tx, seat.person));
        return;
    }
    for (const e2ee::GroupPerson& person : change.people)
        entry.subjects.append(nameOf(tx, person));
}

void fillFromRoomNotice(ByteView notice, Entry& entry) {
    Reader reader(notice);
    entry.kind = static_cast<EntryKind>(reader.u8());
    entry.time = WallTime(reader.u64());
    entry.text = reader.text();
    entry.lifetime = std::chrono::seconds(reader.u64());
    entry.subjects = reader.text().split(u'\n', Qt::SkipEmptyParts);
}

void fillFromImport(const e2ee::TextBody::Import& imported, Entry& entry) {
    entry.importedAuthor = imported.author.isEmpty() ? u"?"_s : imported.author;
    entry.outgoing = false;
    for (const auto& [from, emoji] : imported.reactions)
        entry.reactions.append({from, emoji});
}

/// Returns what it quotes.
std::optional<e2ee::MessageRef> fillFromBody(const e2ee::MessageBody& body, Entry& entry) {
    entry.kind = kindOf(body).entry.value_or(EntryKind::Unsupported);
    if (const auto* text = std::get_if<e2ee::TextBody>(&body)) {
        entry.text = text->text;
        entry.formatted = text->formatted.value_or(false);
        if (text->imported)
            fillFromImport(*text->imported, entry);
        return text->quote;
    }
    if (const auto* request = std::get_if<e2ee::RequestBody>(&body)) {
        entry.text = request->text;
    } else if (const auto* reply = std::get_if<e2ee::ReplyBody>(&body)) {
        entry.kind = reply->accepted ? EntryKind::Accepted : EntryKind::Declined;
    } else if (const auto* file = std::get_if<e2ee::FileBody>(&body)) {
        entry.text = file->name;
        entry.file = *file;
        entry.formatted = file->details && file->details->formatted;
    } else if (const auto* poll = std::get_if<e2ee::PollBody>(&body)) {
        entry.text = poll->question;
        entry.takesOneVote = poll->single;
        for (const QString& option : poll->options)
            entry.options.append({option, {}});
    } else if (const auto* timer = std::get_if<e2ee::TimerBody>(&body)) {
        entry.lifetime = timer->lifetime;
    }
    return std::nullopt;
}

/// Keyboards differ in whether they add the selector that asks for a coloured emoji. The fullest form stands
/// for all.
void unifyReactions(Entry& entry) {
    QHash<QString, QString> fullest;
    for (const auto& reaction : std::as_const(entry.reactions)) {
        if (QString& form = fullest[text::emojiKey(reaction.emoji)]; form.size() < reaction.emoji.size())
            form = reaction.emoji;
    }
    for (auto& reaction : entry.reactions)
        reaction.emoji = fullest.value(text::emojiKey(reaction.emoji));
}

void countVote(const store::StoredAmendment& vote, Entry& entry) {
    const uint choices = vote.value.toUInt();
    for (qsizetype index = 0;
         index < entry.options.size() && (!entry.takesOneVote || std::has_single_bit(choices)); ++index) {
        if (((choices >> index) & 1U) != 0)
            entry.options[index].voters.append(vote.actorName);
    }
}

void renderWords(Entry& entry, const QString& reader) {
    const QString source = entry.file ? entry.fileDetails().caption : entry.text;
    text::Rendering rendering = entry.formatted ? text::render(source, reader)
                                                : text::Rendering{source, text::findSpans(source, reader)};
    entry.spans = std::move(rendering.spans);
    if (entry.file || entry.formatted)
        entry.rendered = std::move(rendering.text);
}

void applyAmendments(store::Transaction<store::AmendmentStore> tx, const StoredMessage& stored,
                     Entry& entry) {
    std::pair<qint64, QByteArray> latestPin;
    for (const store::StoredAmendment& amendment : tx.amendments().of(stored.tag, stored.conversation)) {
        if (amendment.kind == store::AmendmentKind::Pin &&
            std::pair(amendment.revision, amendment.id) > latestPin) {
            latestPin = {amendment.revision, amendment.id};
            entry.pinned = !amendment.value.isEmpty();
        } else if (amendment.kind == store::AmendmentKind::Delete && amendment.actor != stored.author) {
            entry.deletedBy = amendment.actorName;
        } else if (amendment.kind == store::AmendmentKind::Edit && has(entry.kind, Editable)) {
            entry.text = amendment.value;
            entry.formatted = amendment.formatted;
            entry.edited = true;
        } else if (amendment.kind == store::AmendmentKind::Vote) {
            countVote(amendment, entry);
        } else if (amendment.kind == store::AmendmentKind::Reaction && !amendment.value.isEmpty()) {
            entry.reactions.append({amendment.actorName, amendment.value});
        } else if (amendment.kind == store::AmendmentKind::CallOutcome) {
            entry.call = static_cast<CallOutcome>(amendment.revision);
            entry.callLength = 1s * amendment.value.toInt();
        } else if (amendment.kind == store::AmendmentKind::NotReceived) {
            entry.failedFor.append(amendment.actorName);
        } else if (amendment.kind == store::AmendmentKind::Readers) {
            const Readers readers = Readers::decode(amendment);
            entry.reach = readers.reach();
            entry.deliveredTo = readers.names.keys();
            entry.readBy = readers.names.keys(true);
        }
    }
    unifyReactions(entry);
}

/// All of an entry but its quote, which is returned.
std::optional<e2ee::MessageRef> fillEntry(store::Transaction<> tx, const Context& context,
                                          const StoredMessage& stored, Entry& entry,
                                          const e2ee::Message* parsed = nullptr) {
    entry.row = stored.row;
    entry.id = QString::fromLatin1(stored.id.toHex());
    entry.from = stored.authorName;
    entry.outgoing = stored.author == context.account.address.account;
    entry.delivery = toDeliveryState(stored.progress);
    entry.unread = stored.unread;
    entry.lamport = stored.lamport;
    entry.author = stored.author.toByteArray();
    entry.lifetime = stored.lifetime;

    std::optional<e2ee::MessageRef> quoted;
    if (stored.origin == Origin::GroupNotice) {
        fillFromChange(tx, context, stored, entry);
    } else if (stored.origin == Origin::RoomNotice) {
        fillFromRoomNotice(stored.json, entry);
    } else if (stored.origin == Origin::Damaged) {
        entry.kind = EntryKind::Damaged;
    } else if (stored.origin == Origin::KeyChangeNotice) {
        entry.kind = stored.json.isEmpty() ? EntryKind::KeyChanged : EntryKind::KeyRenewed;
    } else if (stored.origin == Origin::LostNotice) {
        entry.kind = EntryKind::Lost;
    } else {
        std::optional<e2ee::Message> read;
        const e2ee::Message& message =
            parsed != nullptr ? *parsed
                              : read.emplace(store::soundValue(e2ee::Message::fromJson(stored.json)));
        entry.time = message.time;
        entry.forwarded = message.forwarded;
        if (message.thread && message.thread->view() != stored.id) {
            entry.thread = message.thread->toHex();
            entry.isAside = !message.alsoInChat;
        }
        quoted = fillFromBody(message.body, entry);
    }
    // When it was written, unless the sender's clock claims that this was after it arrived.
    entry.time = entry.time > WallTime::zero() ? std::min(entry.time, stored.storedAt) : stored.storedAt;
    if (stored.amended)
        applyAmendments(tx, stored, entry);
    if (has(entry.kind, Prose) || entry.file)
        renderWords(entry, context.account.name);
    return quoted;
}

/// A quote carries no text of its own, so what was deleted or has expired is gone from quotes too.
Quote resolveQuote(store::Transaction<store::MessageStore> tx, const Context& context, qint64 conversation,
                   const e2ee::MessageRef& quoted) {
    store::MessageStore messages = tx.messages();
    const auto source = messages.find(messages.tagOf(quoted.author, quoted.id));
    if (!source || source->conversation != conversation || source->heldFor != 0)
        return {};
    Entry entry;
    fillEntry(tx, context, *source, entry);
    return entry.kind == EntryKind::Deleted || entry.kind == EntryKind::Damaged
               ? Quote()
               : Quote{entry.row, entry.lamport, entry.from,
                       entry.words().isEmpty() ? entry.text
                                               : text::withoutSpoilers(entry.words(), entry.spans)};
}

bool callsOnAll(store::Transaction<> tx, const StoredMessage& stored, const Entry& entry) {
    if (std::ranges::count(entry.spans, "all"_L1, &text::Span::mention) == 0)
        return false;
    const auto group = GroupView::named(tx, entry.conversation);
    return group && (!group->isRoomWith(protocol::OnlyAdminsCallAll) || group->isAdmin(stored.author));
}

} // namespace

QByteArray encodeRoomNotice(const Entry& notice) {
    Writer writer;
    writer.u8(static_cast<std::uint8_t>(notice.kind))
        .u64(notice.time.count())
        .text(notice.text)
        .u64(notice.lifetime.count());
    return writer.text(notice.subjects.join(u'\n')).take();
}

DeliveryState toDeliveryState(store::Progress progress) {
    switch (progress) {
    case store::Progress::Failed: return DeliveryState::Failed;
    case store::Progress::Sent: return DeliveryState::Sent;
    case store::Progress::Delivered: return DeliveryState::Delivered;
    case store::Progress::Read: return DeliveryState::Read;
    default: return DeliveryState::Sending;
    }
}

Entry toEntry(store::Transaction<store::PeerStore> tx, const Context& context, const StoredMessage& stored,
              const QString& conversation, const e2ee::Message* parsed) {
    Entry entry;
    entry.conversation = conversation;
    const auto quoted = fillEntry(tx, context, stored, entry, parsed);
    if (quoted) {
        entry.quote = resolveQuote(tx, context, stored.conversation, *quoted);
        entry.quote->id = quoted->id.toHex();
    }
    if (!entry.forwarded && (has(entry.kind, Prose) || entry.file)) {
        const QString& reader = context.account.name;
        entry.mentioned =
            !entry.outgoing && entry.importedAuthor.isEmpty() &&
            (std::ranges::count(entry.spans, reader, &text::Span::mention) > 0 ||
             (quoted && quoted->author == context.account.address.account) || callsOnAll(tx, stored, entry));
    }
    if (!isGroupId(conversation))
        return entry;
    describeThread(tx, context, stored, entry);
    if (store::PeerStore peers = tx.peers(); peers.countNamed(entry.from) > 1) {
        if (const auto author = peers.find(stored.author))
            entry.namesake = namesakeOf(tx, *author);
    }
    return entry;
}

Result<Entry> findEntry(store::Transaction<store::ConversationStore, store::MessageStore> tx,
                        const Context& context, const QString& id) {
    const auto parsed = e2ee::MessageId::fromHex(id.trimmed());
    // Ids are random. If someone has copied one, the first to use it keeps it.
    const auto row = parsed ? store::firstOf(tx.messages().withId(*parsed)) : std::nullopt;
    if (!row)
        return Error{ErrorCode::UnknownMessage, id};
    return toEntry(tx, context, *row, tx.conversations().get(row->conversation).name);
}

} // namespace sotto::core
