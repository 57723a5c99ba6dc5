#include "client/core/outbox.h"

#include "client/core/limits.h"

#include <set>

namespace sotto::core {

using store::Delivery;

Outbox::Outbox(const Context& context, Channels& channels, Timeline& timeline)
    : m_context(context), m_channels(channels), m_timeline(timeline) {}

QList<Entry> Outbox::post(const store::Peer& to, std::vector<e2ee::MessageBody> bodies) {
    QList<Entry> entries;
    for (e2ee::MessageBody& body : bodies) {
        const store::StoredMessage row = m_timeline.addSent(to, std::move(body));
        for (const protocol::DeviceRecord& device : to.devices.devices)
            m_context.profile.deliveries().add(
                {.tag = row.tag, .message = row.row, .to = {to.id, device.id}});
        entries.append(toEntry(row, to.name));
    }
    for (const protocol::DeviceRecord& device : to.devices.devices)
        seal({to.id, device.id});
    return entries;
}

void Outbox::tell(const store::PeerDevice& to, e2ee::MessageBody body) {
    const bool isReceipt = std::holds_alternative<e2ee::ReceiptBody>(body);
    const e2ee::Message message{m_context.crypto.randomId<e2ee::MessageId>(), 0, m_context.clock.now(),
                                std::move(body)};
    const store::Tag tag = m_context.profile.messages().tagOf(m_context.account.address.account, message.id);
    m_context.profile.deliveries().add(
        {.tag = tag, .to = to, .awaitsReceipt = !isReceipt, .json = message.toJson()});
    seal(to);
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
    for (store::Deliveries batch; !(batch = deliveries.waiting(to, MaxBatch)).empty();) {
        for (const Delivery& delivery : batch) {
            QByteArray json = delivery.json;
            if (delivery.message != 0) {
                const store::StoredMessage row = m_context.profile.messages().get(delivery.message);
                store::requireSound(row.tag == delivery.tag);
                json = row.json;
            }
            header.id = m_context.crypto.randomId<protocol::EnvelopeId>();
            const e2ee::Position position = channel->sendPosition();
            deliveries.queue(delivery, channel->id(), position,
                             store::soundValue(channel->encryptMessage(m_channels.cipher(), header, json)));
        }
    }
    m_channels.save(to, channels);
}

void Outbox::followDevices(const store::Peer& peer, const protocol::DeviceList& before) {
    store::DeliveryStore deliveries = m_context.profile.deliveries();
    std::set<qint64> seen;
    store::Deliveries unsent = deliveries.unstored(peer.id);
    std::erase_if(unsent,
                  [&](const Delivery& one) { return one.message == 0 || !seen.insert(one.message).second; });

    for (const protocol::DeviceRecord& device : peer.devices.devices) {
        if (before.find(device.id) != nullptr)
            continue;
        for (const Delivery& delivery : unsent)
            deliveries.add({.tag = delivery.tag, .message = delivery.message, .to = {peer.id, device.id}});
        seal({peer.id, device.id});
    }
    for (const protocol::DeviceRecord& device : before.devices) {
        if (peer.devices.find(device.id) == nullptr)
            forget({peer.id, device.id});
    }
    for (const Delivery& delivery : unsent) {
        if (!deliveries.hasUnstored(delivery.tag))
            m_timeline.raiseProgress(delivery, store::Progress::Sent);
    }
}

void Outbox::abandon(const store::Peer& peer) {
    for (const Delivery& delivery : m_context.profile.deliveries().unstored(peer.id))
        m_timeline.raiseProgress(delivery, store::Progress::Failed);
    for (const protocol::DeviceRecord& device : peer.devices.devices)
        m_context.profile.deliveries().removeAll({peer.id, device.id});
}

void Outbox::forget(const store::PeerDevice& device) {
    m_context.profile.deliveries().removeAll(device);
    m_context.profile.channels().remove(device);
}

} // namespace sotto::core
