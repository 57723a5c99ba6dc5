#include "client/core/delivery/outbox.h"

#include "client/core/delivery/former_devices.h"
#include "client/core/limits.h"

#include <set>

namespace sotto::core {

using store::Delivery;

Outbox::Outbox(const Context& context, Channels& channels, Timeline& timeline)
    : m_context(context), m_channels(channels), m_timeline(timeline) {}

e2ee::Message Outbox::compose(e2ee::MessageBody body) const {
    return {m_context.crypto.randomId<e2ee::MessageId>(), 0, m_context.clock.now(), std::move(body)};
}

Delivery Outbox::parcel(const e2ee::Message& message, const Handling& handling) const {
    return {.tag = m_context.profile.messages().tagOf(m_context.account.address.account, message.id),
            .subject = handling.subject,
            .json = message.toJson(),
            .keeping = handling.keeping};
}

std::vector<store::PeerDevice> Outbox::devicesOf(const store::Peer& peer) const {
    if (peer.devices.devices.empty())
        return {{peer.id, 0}};
    std::vector<store::PeerDevice> devices;
    for (const protocol::DeviceRecord& device : peer.devices.devices) {
        if (protocol::DeviceAddress{peer.account, device.id} != m_context.account.address)
            devices.push_back({peer.id, device.id});
    }
    return devices;
}

void Outbox::send(const store::Deliveries& parcels, const std::vector<store::Peer>& to) {
    bool hasReaders = false;
    for (const store::Peer& peer : to) {
        for (const store::PeerDevice& device : devicesOf(peer)) {
            for (Delivery delivery : parcels) {
                delivery.to = device;
                delivery.forAllDevices = true;
                m_context.profile.deliveries().add(delivery);
            }
            seal(device);
            hasReaders = true;
        }
    }
    if (!hasReaders)
        std::ranges::for_each(parcels, [this](const Delivery& delivery) { settle(delivery); });
}

void Outbox::send(const store::Peer& to, e2ee::MessageBody body, const Handling& handling) {
    send({parcel(compose(std::move(body)), handling)}, {to});
}

void Outbox::tell(const store::PeerDevice& to, Delivery parcel) {
    if (m_context.profile.peers().get(to.peer).devices.find(to.device) == nullptr)
        return;
    parcel.to = to;
    m_context.profile.deliveries().add(parcel);
    seal(to);
}

QByteArray Outbox::jsonOf(const Delivery& delivery, bool forOwnDevice) {
    const QByteArray json =
        delivery.message != 0 ? m_context.profile.messages().get(delivery.message).json : delivery.json;
    return forOwnDevice && delivery.counterpart ? e2ee::addressedTo(*delivery.counterpart, json) : json;
}

void Outbox::seal(const store::PeerDevice& to) {
    m_context.profile.database().afterCommit([this, to] { Q_EMIT filled(to); });
    e2ee::ChannelSet channels = m_channels.load(to);
    e2ee::Channel* channel = channels.current();
    if (channel == nullptr)
        return;

    store::DeliveryStore deliveries = m_context.profile.deliveries();
    protocol::EnvelopeHeader header{
        {}, m_context.account.address, {m_context.profile.peers().get(to.peer).account, to.device}};
    for (bool more = true; more;) {
        const store::Deliveries batch = deliveries.waiting(to, MaxBatch);
        for (const Delivery& delivery : batch) {
            header.id = m_context.crypto.randomId<protocol::EnvelopeId>();
            const e2ee::Position position = channel->sendPosition();
            const QByteArray json = jsonOf(delivery, header.to.account == header.from.account);
            deliveries.queue(delivery, channel->id(), position,
                             store::soundValue(channel->encryptMessage(m_channels.cipher(), header, json)));
        }
        const auto left = batch.empty() ? std::nullopt : channels.noteSending(*channel);
        if (left) {
            Delivery notice =
                parcel(compose(e2ee::MovedBody{left->channel, left->end}), {store::Keeping::OnRecord});
            notice.to = to;
            deliveries.add(notice);
        }
        more = left || std::ssize(batch) == MaxBatch;
    }
    m_channels.save(to, channels);
}

void Outbox::settle(const Delivery& delivery) {
    if (delivery.message != 0 && !m_context.profile.deliveries().hasUnstored(delivery.tag))
        m_timeline.raiseProgress(delivery.message, store::Progress::Sent);
}

void Outbox::followDevices(const store::Peer& peer, const protocol::DeviceList& before) {
    store::DeliveryStore deliveries = m_context.profile.deliveries();
    std::set<store::Tag> seen;
    store::Deliveries unsent = deliveries.unstored(peer.id);
    std::erase_if(unsent,
                  [&](const Delivery& one) { return !one.forAllDevices || !seen.insert(one.tag).second; });

    for (const store::PeerDevice& device : devicesOf(peer)) {
        if (before.find(device.device) != nullptr)
            continue;
        for (Delivery delivery : unsent) {
            delivery.to = device;
            deliveries.add(delivery);
        }
        seal(device);
    }
    for (const store::PeerDevice& device :
         devicesOf({.id = peer.id, .account = peer.account, .devices = before})) {
        if (peer.devices.find(device.device) == nullptr) {
            deliveries.removeAll(device);
            if (const protocol::DeviceRecord* dropped = before.find(device.device))
                FormerDevices(m_context).add(peer.id, *dropped);
        }
    }
    std::ranges::for_each(unsent, [this](const Delivery& delivery) { settle(delivery); });
}

void Outbox::postpone(const store::Peer& peer) {
    store::DeliveryStore deliveries = m_context.profile.deliveries();
    const store::Deliveries unsent = deliveries.unstored(peer.id);
    deliveries.postpone(peer.id);
    for (const Delivery& delivery : unsent) {
        if (delivery.resends == 0)
            settle(delivery);
    }
}

void Outbox::abandon(const store::Peer& peer) {
    const store::Deliveries unsent = m_context.profile.deliveries().unstored(peer.id);
    for (const store::PeerDevice& device : devicesOf(peer))
        m_context.profile.deliveries().removeAll(device);
    for (const Delivery& delivery : unsent) {
        // A group's message has not failed for want of one member.
        if (delivery.counterpart)
            m_timeline.raiseProgress(delivery.message, store::Progress::Failed);
        else
            settle(delivery);
    }
}

} // namespace sotto::core
