#include "client/core/delivery/repair.h"

#include "client/core/limits.h"

#include <map>

namespace sotto::core {

using store::Delivery;

Repair::Repair(const Context& context, Channels& channels, Outbox& outbox, Timeline& timeline)
    : m_context(context), m_channels(channels), m_outbox(outbox), m_timeline(timeline) {}

void Repair::ask(const store::PeerDevice& sender, const e2ee::ResendBody& missing) {
    if (missing.broken) {
        e2ee::ChannelSet channels = m_channels.load(sender);
        if (channels.noteFailure(missing.channel))
            m_channels.save(sender, channels);
    }
    m_outbox.tell(sender, missing);
}

void Repair::askForTail(const store::PeerDevice& sender, const e2ee::MovedBody& moved) {
    e2ee::ChannelSet channels = m_channels.load(sender);
    const e2ee::Channel* channel = channels.find(moved.channel);
    if (const e2ee::Position expected = channel != nullptr ? channel->receivePosition() : 0;
        expected < moved.end)
        ask(sender, {moved.channel, expected, moved.end, false});
}

void Repair::resend(const store::PeerDevice& asker, const e2ee::ResendBody& missing,
                    const e2ee::ChannelId& arrival) {
    store::DeliveryStore deliveries = m_context.profile.deliveries();
    // A message that has been sent again since has another position, so asking twice costs nothing.
    std::map<qint64, Delivery> wanted;
    for (Delivery& delivery : deliveries.sentAt(asker, missing.channel, missing.from, missing.to))
        wanted.emplace(delivery.id, std::move(delivery));

    e2ee::ChannelSet channels = m_channels.load(asker);
    if (missing.broken && channels.noteFailure(missing.channel, arrival)) {
        m_channels.save(asker, channels);
        // If it is this profile that went back in time, it has lost the channel's last messages.
        if (const e2ee::Channel* channel = channels.find(missing.channel))
            m_outbox.tell(asker,
                          e2ee::ResendBody{channel->id(), channel->receivePosition(), e2ee::MaxJsonInteger});
        // The position in a damaged envelope may be wrong, and what followed it will fail too.
        for (Delivery& delivery : deliveries.unconfirmed(asker, arrival))
            wanted.emplace(delivery.id, std::move(delivery));
    }

    store::Deliveries lost;
    for (auto& [id, delivery] : wanted) {
        if (isRecent(delivery) && delivery.resends++ < MaxResends)
            deliveries.restart(delivery);
        else if (delivery.message != 0)
            lost.push_back(std::move(delivery));
    }
    m_outbox.seal(asker);
    reportLost(asker, lost);
}

void Repair::resendOvertaken(const store::PeerDevice& reader, qint64 delivery) {
    store::DeliveryStore deliveries = m_context.profile.deliveries();
    store::Deliveries overtaken = deliveries.overtaken(reader, delivery, m_context.today() - ResendDays);
    for (Delivery& one : overtaken) {
        ++one.resends;
        deliveries.restart(one);
    }
    if (!overtaken.empty())
        m_outbox.seal(reader);
}

bool Repair::isRecent(const Delivery& delivery) const {
    return delivery.storedOn == 0 || m_context.today() - delivery.storedOn <= ResendDays;
}

void Repair::reportLost(const store::PeerDevice& asker, const store::Deliveries& lost) {
    e2ee::LostBody body;
    for (const Delivery& delivery : lost) {
        const auto message = store::soundValue(
            e2ee::Message::fromJson(m_context.profile.messages().get(delivery.message).json));
        body.messages.push_back(
            {message.id, message.lamport, message.group ? std::optional(message.group->id) : std::nullopt});
        if (std::ssize(body.messages) == MaxBatch || &delivery == &lost.back())
            m_outbox.tell(asker, std::exchange(body, {}));
    }
}

void Repair::showLost(const store::Peer& author, const e2ee::LostBody& lost) {
    for (const e2ee::LostBody::Lost& message : lost.messages) {
        if (m_timeline.hasSeen(author, message.id))
            continue;
        const auto group = message.group ? GroupView::find(m_context, *message.group) : std::nullopt;
        if (group && group->membership == Membership::Member && group->seatOf(author.account) != nullptr)
            m_timeline.addLost(Audience::of(m_context, *group), author, message);
        else if (!message.group && author.relation == store::Relation::Accepted)
            m_timeline.addLost(Audience::of(m_context, author), author, message);
    }
}

void Repair::resendUnconfirmed() {
    store::DeliveryStore deliveries = m_context.profile.deliveries();
    for (const store::PeerDevice& to : deliveries.devicesAt(store::Stage::Stored)) {
        // What is still queued is sealed again too, so that it stays behind what came before it.
        for (const Delivery& delivery : deliveries.unconfirmed(to)) {
            if (isRecent(delivery))
                deliveries.restart(delivery);
        }
        m_outbox.seal(to);
    }
}

} // namespace sotto::core
