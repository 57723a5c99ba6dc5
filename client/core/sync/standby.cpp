#include "client/core/sync/standby.h"

#include "client/core/chat/amendments.h"
#include "client/core/chat/composer.h"
#include "client/core/limits.h"

namespace sotto::core {

void Standby::watch(const Incoming& incoming, Audience audience) {
    const e2ee::Message& message = incoming.message;
    store::MessageStore messages = m_context.profile.messages();
    store::Delivery parcel{.tag = messages.tagOf(incoming.author.account, message.id)};
    if (Amendments::isAmendment(message.body)) {
        parcel = m_outbox.parcel(message, Amendments::handlingOf(m_context, message));
        // Without its subject, nothing would ever erase it.
        if (parcel.subject && !messages.find(*parcel.subject))
            return;
    } else if (std::holds_alternative<e2ee::GroupChangesBody>(message.body)) {
        parcel = m_outbox.parcel(message);
    } else if (const auto row = messages.find(parcel.tag); row && !isDeleted(*row)) {
        parcel.message = row->row;
    } else {
        return;
    }
    parcel = Composer::addressed(audience, std::move(parcel));
    audience.narrowFor(m_context, message);
    for (const store::Peer& reader : audience.readers(m_context)) {
        parcel.to = {reader.id, incoming.device};
        if (reader.standing != store::Standing::Self &&
            m_context.profile.deliveries().of(parcel.tag, reader.id).empty())
            m_context.profile.deliveries().add(parcel, store::Stage::Standby);
    }
    if (m_context.self().devices.find(incoming.device) == nullptr)
        takeOver();
}

bool Standby::take(const e2ee::UndeliveredBody& undelivered) {
    store::MessageStore messages = m_context.profile.messages();
    const store::Tag tag = messages.tagOf(m_context.account.address.account, undelivered.message);
    const auto reader = m_context.profile.peers().find(undelivered.reader);
    const auto row = messages.find(tag);
    if (row && reader) {
        m_context.profile.deliveries().removeStandby(tag, reader->id);
        m_outbox.markFailed(*row, *reader);
    }
    return messages.hasSeen(tag);
}

void Standby::takeOver() {
    const protocol::DeviceList own = m_context.self().devices;
    for (const protocol::DeviceId writer : m_context.profile.deliveries().standbyWriters()) {
        if (own.find(writer) == nullptr)
            takeOver(writer);
    }
}

void Standby::takeOver(protocol::DeviceId writer) {
    store::DeliveryStore deliveries = m_context.profile.deliveries();
    for (auto page = deliveries.standbyOf(writer, 0, MaxPage); !page.empty();
         page = deliveries.standbyOf(writer, page.back().id, MaxPage))
        std::ranges::for_each(page, [this](const store::Delivery& parcel) { send(parcel); });
}

void Standby::send(const store::Delivery& parcel) {
    const auto group =
        GroupView::named(m_context, m_context.profile.conversations().get(parcel.conversation).name);
    if (group && group->isCatchingUp(m_context))
        return;
    const store::Peer reader = m_context.profile.peers().get(parcel.to.peer);
    if (reader.gone || reader.standing == store::Standing::Retired) {
        m_outbox.giveUp(parcel);
    } else {
        m_context.profile.deliveries().remove(parcel.id);
        m_outbox.send({parcel}, {reader});
    }
}

} // namespace sotto::core
