#include "client/core/sync/sibling_source.h"

#include "client/core/chat/amendments.h"
#include "client/core/chat/chat_settings.h"
#include "client/core/model/limits.h"
#include "client/core/model/message_kinds.h"
#include "client/core/outbound/key_pinning.h"
#include "common/protocol/limits.h"

#include <ranges>
#include <set>

namespace sotto::core {
namespace {

using store::Origin;
using store::StoredMessage;

constexpr qsizetype FingerprintSize = 8;
/// An inventory is sent once it lists this many rows.
constexpr qsizetype RowsPerInventory = 2000;
/// Leaves room for the headers and the padding.
constexpr qsizetype LargestRowCopy = protocol::MaxEnvelopeSize - qsizetype{16} * 1024;

/// Each device makes the notices of groups, keys and learnt timers by itself.
bool isCopied(const StoredMessage& row) {
    return !row.authorName.isEmpty() &&
           (row.origin == Origin::Sent || row.origin == Origin::Received || row.origin == Origin::LostNotice);
}

bool isCopied(const store::StoredAmendment& amendment) {
    return isShared(amendment.kind) || amendment.kind == store::AmendmentKind::NotReceived ||
           amendment.kind == store::AmendmentKind::Readers;
}

/// Each device reads a room by itself.
bool hasRowsToCopy(const store::Conversation& conversation) {
    return !isRoomId(conversation.name) && rootOf(conversation.name).isEmpty();
}

/// The other accounts of which no device has confirmed that message.
std::optional<std::vector<protocol::AccountId>>
awaitedAmong(store::Transaction<store::PeerStore> tx, const store::Deliveries& copies, store::PeerId self) {
    std::set<store::PeerId> settled{self};
    for (const store::Delivery& copy : copies) {
        if (copy.stage == store::Stage::Confirmed)
            settled.insert(copy.to.peer);
    }
    std::vector<protocol::AccountId> awaited;
    for (const store::Delivery& copy : copies) {
        if (copy.isOwedToAccount() && settled.insert(copy.to.peer).second)
            awaited.push_back(tx.peers().get(copy.to.peer).account);
    }
    return awaited.empty() ? std::nullopt : std::optional(awaited);
}

} // namespace

SiblingSource::SiblingSource(const Context& context, Outbox& outbox, PersonaExchange& personas,
                             GroupBriefing& briefing, DeviceNames& names)
    : m_context(context), m_outbox(outbox), m_personas(personas), m_briefing(briefing), m_names(names) {}

std::vector<store::PeerDevice> SiblingSource::siblings(Tx tx) {
    return m_outbox.devicesOf(m_context.self(tx));
}

void SiblingSource::forEachPage(Tx tx, qint64 conversation, qint64 after, qint64 last,
                                const std::function<void(const store::StoredMessages&)>& visit) {
    for (store::StoredMessages page;
         after < last && !(page = tx.messages().after(conversation, after, MaxPage)).empty();) {
        std::ranges::sort(page, {}, &StoredMessage::lamport);
        after = page.back().lamport;
        std::erase_if(page,
                      [last](const StoredMessage& row) { return row.lamport > last || !isCopied(row); });
        if (!page.empty())
            visit(page);
    }
}

/// It differs between two devices if one of them may know more about that row.
QByteArray SiblingSource::fingerprintOf(Tx tx, const StoredMessage& row) {
    Writer state;
    state.raw(row.author).bytes(row.id).flag(row.origin == Origin::LostNotice).flag(isDeleted(row));
    state.flag(row.unread).u8(static_cast<std::uint8_t>(row.progress));
    QByteArrayList amendments;
    if (row.amended && !isDeleted(row)) {
        for (const store::StoredAmendment& amendment : tx.amendments().of(row.tag, row.conversation)) {
            if (isCopied(amendment))
                amendments.append(amendment.actor.toByteArray() + amendment.id);
        }
    }
    std::ranges::sort(amendments);
    return m_context.crypto.sha256({state.take(), amendments.join()}).toByteArray().first(FingerprintSize);
}

void SiblingSource::askForAll(Tx tx) {
    if (siblings(tx).empty())
        return;
    std::vector<store::Conversation> conversations = tx.conversations().all();
    std::erase_if(conversations, [](const store::Conversation& one) { return !hasRowsToCopy(one); });
    conversations.resize(std::min<std::size_t>(conversations.size(), e2ee::MaxListedConversations));
    e2ee::CatchUpBody question;
    std::ranges::transform(conversations, std::back_inserter(question.conversations),
                           &store::Conversation::name);
    for (const store::PeerDevice& sibling : siblings(tx))
        m_outbox.tell(tx, sibling, question);
    for (const store::Conversation& conversation : conversations)
        sendInventory(tx, siblings(tx), conversation.id, {conversation.name, 0, e2ee::MaxJsonInteger});
}

void SiblingSource::sendInventory(Tx tx, const std::vector<store::PeerDevice>& to, qint64 conversation,
                                  e2ee::InventoryBody inventory) {
    const qint64 last = inventory.last;
    const auto flush = [&](qint64 upTo) {
        inventory.last = upTo;
        for (const store::PeerDevice& sibling : to)
            m_outbox.tell(tx, sibling, inventory);
        inventory.after = upTo;
        inventory.fingerprints.clear();
    };
    forEachPage(tx, conversation, inventory.after, last, [&](const store::StoredMessages& page) {
        // A row that does not fit is merely sent again.
        for (const StoredMessage& row : page | std::views::take(RowsPerInventory))
            inventory.fingerprints += fingerprintOf(tx, row);
        if (inventory.fingerprints.size() >= RowsPerInventory * FingerprintSize)
            flush(page.back().lamport);
    });
    flush(last);
}

void SiblingSource::askAbout(Tx tx, const QString& conversation) {
    if (siblings(tx).empty())
        return;
    const auto known = tx.conversations().find(conversation);
    sendInventory(tx, siblings(tx), known ? known->id : 0, {conversation, 0, e2ee::MaxJsonInteger});
}

void SiblingSource::introduce(Tx tx, const store::Peer& peer) {
    for (const store::PeerDevice& sibling : siblings(tx))
        copyContact(tx, sibling, peer, true);
}

void SiblingSource::askAbout(Tx tx, const store::Conversation& conversation, qint64 lamport) {
    if (!siblings(tx).empty())
        sendInventory(tx, siblings(tx), conversation.id, {conversation.name, lamport - 1, lamport});
}

void SiblingSource::askAbout(Tx tx, const store::PeerDevice& sibling, const GroupView& group) {
    sendInventory(tx, {sibling}, group.conversation, {group.id.toHex(), 0, e2ee::MaxJsonInteger});
}

void SiblingSource::offerBack(Tx tx, const Incoming& incoming) {
    if (const auto row =
            tx.messages().find(tx.messages().tagOf(incoming.author.account, incoming.message.id)))
        askAbout(tx, tx.conversations().get(row->conversation), row->lamport);
}

std::optional<store::Conversation> SiblingSource::holdsAmendmentsFor(Tx tx, const e2ee::RowCopyBody& copy) {
    const auto conversation = tx.conversations().find(copy.conversation);
    const store::Tag tag = tx.messages().tagOf(copy.row.author, copy.row.id);
    return conversation && !tx.messages().hasSeen(tag) && !tx.amendments().of(tag, conversation->id).empty()
               ? conversation
               : std::nullopt;
}

void SiblingSource::answer(Tx tx, protocol::DeviceId sibling, const e2ee::CatchUpBody& question) {
    const store::PeerDevice to{m_context.self(tx).id, sibling};
    m_outbox.tell(tx, to, m_personas.privacy(tx));
    m_outbox.tell(tx, to, m_personas.own(tx));
    m_outbox.tell(tx, to, m_names.of(tx, m_context.account.address.device));
    for (const store::Peer& peer : tx.peers().all())
        copyContact(tx, to, peer, true);

    const QSet<QString> listed(question.conversations.begin(), question.conversations.end());
    for (const store::Conversation& conversation : tx.conversations().all()) {
        if (const auto group = GroupView::named(tx, conversation.name))
            copyGroup(tx, to, *group);
        if (conversation.optionsRevision > 0)
            m_outbox.tell(tx, to, ChatSettings::bodyOf(conversation));
        if (!listed.contains(conversation.name))
            answer(tx, sibling, e2ee::InventoryBody{conversation.name, 0, e2ee::MaxJsonInteger});
    }
    for (const qint64 held : tx.messages().heldRows()) {
        if (const StoredMessage row = tx.messages().get(held); isCopied(row))
            copyRow(tx, to, tx.conversations().get(row.conversation).name, row);
    }
}

void SiblingSource::answer(Tx tx, protocol::DeviceId sibling, const e2ee::InventoryBody& inventory) {
    const auto conversation = tx.conversations().find(inventory.conversation);
    if (conversation && !hasRowsToCopy(*conversation))
        return;
    const qint64 id = conversation ? conversation->id : 0;
    QSet<QByteArray> theirs;
    for (qsizetype at = 0; at < inventory.fingerprints.size(); at += FingerprintSize)
        theirs.insert(inventory.fingerprints.mid(at, FingerprintSize));
    const store::PeerDevice to{m_context.self(tx).id, sibling};
    forEachPage(tx, id, inventory.after, inventory.last, [&](const store::StoredMessages& page) {
        for (const StoredMessage& row : page) {
            if (!theirs.remove(fingerprintOf(tx, row)))
                copyRow(tx, to, inventory.conversation, row);
        }
    });
    // This device may have lost something too, and had no sign of it.
    if (!theirs.isEmpty() && !inventory.returned.value_or(false))
        sendInventory(tx, {to}, id, {inventory.conversation, inventory.after, inventory.last, {}, true});
}

void SiblingSource::forward(Tx tx, const Incoming& incoming) {
    for (const store::PeerDevice& sibling : siblings(tx)) {
        if ((sibling.device >= incoming.message.reach || incoming.author.gone) &&
            sibling != incoming.sender())
            forward(tx, incoming, sibling);
    }
}

std::optional<store::Conversation> SiblingSource::conversationOf(Tx tx, const Incoming& incoming) {
    const e2ee::Message& message = incoming.message;
    if (message.group)
        return tx.conversations().find(message.group->id.toHex());
    const auto peer = incoming.isOwn() && message.to ? tx.peers().find(*message.to) : incoming.author;
    return peer ? tx.conversations().find(peer->name) : std::nullopt;
}

void SiblingSource::forward(Tx tx, const Incoming& incoming, const store::PeerDevice& to) {
    const e2ee::Message& message = incoming.message;
    const e2ee::MessageBody& body = message.body;
    store::MessageStore messages = tx.messages();
    if (const auto* changes = std::get_if<e2ee::GroupChangesBody>(&body)) {
        if (const auto group = GroupView::named(tx, changes->group.toHex()))
            copyGroup(tx, to, *group);
    } else if (std::holds_alternative<e2ee::CardBody>(body) && !incoming.isOwn()) {
        copyContact(tx, to, tx.peers().get(incoming.author.id), true);
    } else if (has(body, Amends)) {
        if (const auto conversation = conversationOf(tx, incoming))
            copyAmendment(tx, to, conversation->name, Amendments::toStored(incoming.author, message));
    } else if (const auto row = messages.find(messages.tagOf(incoming.author.account, message.id))) {
        const QString name = tx.conversations().get(row->conversation).name;
        const bool changesStanding = std::holds_alternative<e2ee::RequestBody>(body) ||
                                     std::holds_alternative<e2ee::ReplyBody>(body) || row->heldFor > 0;
        // A sibling can no longer look up someone who is gone.
        if (const auto peer =
                changesStanding || incoming.author.gone ? tx.peers().newest(name) : std::nullopt)
            copyContact(tx, to, *peer, false);
        copyRow(tx, to, name, *row);
    } else if (incoming.isOwn() && (std::holds_alternative<e2ee::CardBody>(body) ||
                                    std::holds_alternative<e2ee::ContactBody>(body) ||
                                    std::holds_alternative<e2ee::PrivacyBody>(body) ||
                                    std::holds_alternative<e2ee::ReadBody>(body) ||
                                    std::holds_alternative<e2ee::OptionsBody>(body) ||
                                    std::holds_alternative<e2ee::ForgetBody>(body) ||
                                    std::holds_alternative<e2ee::ClearBody>(body) ||
                                    std::holds_alternative<e2ee::GroupJoinBody>(body))) {
        m_outbox.tell(tx, to, body);
    }
}

void SiblingSource::copyContact(Tx tx, const store::PeerDevice& to, const store::Peer& peer, bool withCard) {
    if (peer.standing != store::Standing::Pinned && peer.standing != store::Standing::Candidate)
        return;
    e2ee::ContactBody contact = toContactBody(peer);
    contact.relation = static_cast<std::uint8_t>(peer.relation);
    if (withCard)
        contact.card = {peer.cardRevision, peer.displayName, tx.peers().avatar(peer.id)};
    m_outbox.tell(tx, to, std::move(contact));
}

void SiblingSource::copyGroup(Tx tx, const store::PeerDevice& to, const GroupView& group) {
    m_briefing.tellChanges(tx, m_context.self(tx), to.device, group);
    if (group.membership == Membership::Member)
        m_outbox.tell(tx, to, e2ee::GroupJoinBody{group.id});
}

void SiblingSource::copyRow(Tx tx, const store::PeerDevice& to, const QString& conversation,
                            const StoredMessage& row) {
    const store::Deliveries deliveries =
        row.origin == Origin::Sent ? tx.deliveries().of(row.tag) : store::Deliveries();
    if (row.progress == store::Progress::Sending &&
        std::ranges::count(deliveries, store::Stage::Deferred, &store::Delivery::stage) > 0)
        return;
    const auto remaining = std::chrono::ceil<std::chrono::seconds>(row.expiresAt - m_context.clock.now());
    e2ee::RowCopyBody copy{conversation,
                           {row.author, store::soundValue(e2ee::MessageId::from(row.id))},
                           row.authorName,
                           row.lamport,
                           isPlaceholder(row) ? std::nullopt : std::optional(QString::fromUtf8(row.json)),
                           static_cast<std::uint8_t>(row.progress),
                           row.unread,
                           row.heldFor != 0,
                           row.lifetime,
                           row.expiresAt == WallTime::zero() ? 0s
                                                             : std::clamp(remaining, 1s, e2ee::MaxLifetime),
                           awaitedAmong(tx, deliveries, to.peer)};
    store::Delivery parcel = m_outbox.parcel(tx, m_outbox.compose(copy), {.subject = row.tag});
    if (parcel.json.size() > LargestRowCopy) {
        copy.message.reset();
        parcel = m_outbox.parcel(tx, m_outbox.compose(copy), {.subject = row.tag});
    }
    m_outbox.tell(tx, to, std::move(parcel));
    if (!row.amended)
        return;
    for (const store::StoredAmendment& amendment : tx.amendments().of(row.tag, row.conversation)) {
        if (isCopied(amendment))
            copyAmendment(tx, to, conversation, amendment);
    }
}

void SiblingSource::copyAmendment(Tx tx, const store::PeerDevice& to, const QString& conversation,
                                  const store::StoredAmendment& amendment) {
    const store::Tag target = tx.messages().tagOf(amendment.targetAuthor, amendment.targetId);
    m_outbox.tell(tx, to,
                  m_outbox.parcel(tx,
                                  m_outbox.compose(e2ee::AmendmentCopyBody{conversation, amendment.encode()}),
                                  {.subject = target}));
}

} // namespace sotto::core
