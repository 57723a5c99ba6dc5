#include "client/core/sync/standby.h"

#include "client/core/chat/amendments.h"
#include "client/core/chat/composer.h"
#include "client/core/model/limits.h"
#include "client/core/model/message_kinds.h"

namespace sotto::core {

void Standby::watch(Tx tx, const Incoming& incoming, Audience audience) {
    const e2ee::Message& message = incoming.message;
    store::MessageStore messages = tx.messages();
    store::Delivery parcel{.tag = messages.tagOf(incoming.author.account, message.id)};
    if (has(message.body, Amends)) {
        parcel = m_outbox.parcel(tx, message, Amendments::handlingOf(tx, m_context, message));
        // Without its subject, nothing would ever erase it.
        if (parcel.subject && !messages.find(*parcel.subject))
            return;
    } else if (std::holds_alternative<e2ee::GroupChangesBody>(message.body)) {
        parcel = m_outbox.parcel(tx, message);
    } else if (const auto row = messages.find(parcel.tag); row && !isDeleted(*row)) {
        parcel.message = row->row;
    } else {
        return;
    }
    parcel = Composer::addressed(audience, std::move(parcel));
    audience.narrowFor(tx, m_context, message);
    add(tx, incoming.device, parcel, audience.addressees(tx, m_context));
}

void Standby::watch(Tx tx, protocol::DeviceId sibling, const e2ee::RowCopyBody& copy) {
    store::MessageStore messages = tx.messages();
    const auto row =
        copy.awaited ? messages.find(messages.tagOf(copy.row.author, copy.row.id)) : std::nullopt;
    if (!row || row->origin != store::Origin::Sent || isDeleted(*row))
        return;
    std::vector<store::Peer> readers;
    for (const protocol::AccountId& account : *copy.awaited) {
        if (auto reader = tx.peers().find(account))
            readers.push_back(std::move(*reader));
    }
    add(tx, sibling, {.tag = row->tag, .conversation = row->conversation, .message = row->row}, readers);
}

void Standby::add(Tx tx, protocol::DeviceId writer, store::Delivery parcel,
                  const std::vector<store::Peer>& readers) {
    for (const store::Peer& reader : readers) {
        parcel.to = {reader.id, writer};
        if (reader.standing != store::Standing::Self && tx.deliveries().of(parcel.tag, reader.id).empty())
            tx.deliveries().add(parcel, store::Stage::Standby);
    }
    if (m_context.self(tx).devices.find(writer) == nullptr)
        takeOver(tx);
}

bool Standby::take(Tx tx, const e2ee::UndeliveredBody& undelivered) {
    store::MessageStore messages = tx.messages();
    const store::Tag tag = messages.tagOf(m_context.account.address.account, undelivered.message);
    const auto reader = tx.peers().find(undelivered.reader);
    const auto row = messages.find(tag);
    if (row && reader) {
        tx.deliveries().removeStandby(tag, reader->id);
        m_outbox.markFailed(tx, *row, *reader);
    }
    return messages.hasSeen(tag);
}

void Standby::takeOver(Tx tx) {
    const protocol::DeviceList own = m_context.self(tx).devices;
    for (const protocol::DeviceId writer : tx.deliveries().standbyWriters()) {
        if (own.find(writer) == nullptr)
            takeOver(tx, writer);
    }
}

void Standby::takeOver(Tx tx, protocol::DeviceId writer) {
    store::DeliveryStore deliveries = tx.deliveries();
    for (auto page = deliveries.standbyOf(writer, 0, MaxPage); !page.empty();
         page = deliveries.standbyOf(writer, page.back().id, MaxPage))
        std::ranges::for_each(page, [this, tx](const store::Delivery& parcel) { send(tx, parcel); });
}

void Standby::send(Tx tx, const store::Delivery& parcel) {
    const auto group = GroupView::named(tx, tx.conversations().get(parcel.conversation).name);
    if (group && group->isCatchingUp(tx))
        return;
    const store::Peer reader = tx.peers().get(parcel.to.peer);
    if ((reader.gone && !group) || reader.isDismissed()) {
        m_outbox.giveUp(tx, parcel);
    } else {
        tx.deliveries().remove(parcel.id);
        m_outbox.send(tx, {parcel}, {reader});
    }
}

} // namespace sotto::core
