#include "client/core/outbound/redirection.h"

#include "client/core/model/limits.h"
#include "client/core/model/message_kinds.h"
#include "client/core/outbound/former_devices.h"

#include <ranges>

namespace sotto::core {

using store::Delivery;

namespace {

/// What a device sends in its sibling's place can be older than what it has sent before.
constexpr int RowsThatMayBeLast = 64;

} // namespace

Redirection::Redirection(Outbox& outbox, Timeline& timeline, const store::Peer& peer,
                         const protocol::DeviceList& before)
    : m_outbox(outbox), m_timeline(timeline), m_peer(peer), m_before(before),
      m_present(outbox.devicesOf(peer)) {
    std::ranges::copy_if(m_present, std::back_inserter(m_added), [&](const store::PeerDevice& device) {
        return before.find(device.device) == nullptr;
    });
    m_dropped = outbox.devicesOf({.id = peer.id, .account = peer.account, .devices = before});
    std::erase_if(m_dropped, [&](const store::PeerDevice& device) {
        return peer.devices.find(device.device) != nullptr;
    });
    if (before.number > 0 && before.primary != peer.devices.primary && peer.standing != store::Standing::Self)
        m_restored = {peer.id, peer.devices.primary};
}

void Redirection::run(Tx tx) {
    store::DeliveryStore deliveries = tx.deliveries();
    const store::Deliveries unsent = deliveries.unstored(m_peer.id);
    if (m_before.number > 0 && !m_dropped.empty()) {
        for (auto page = deliveries.after(0, m_peer.id, MaxPage); !page.empty();
             page = deliveries.after(page.back().id, m_peer.id, MaxPage))
            std::ranges::for_each(page,
                                  [this, tx](const Delivery& delivery) { takeFromDropped(tx, delivery); });
    }
    for (const Delivery& delivery : unsent) {
        if (delivery.forAllDevices)
            extend(tx, delivery.tag, m_added);
    }
    for (const store::PeerDevice& device : m_dropped)
        deliveries.removeAll(device);
    for (const store::PeerDevice& device : m_dropped.empty() ? m_added : m_present)
        m_outbox.seal(tx, device);
    for (const Delivery& delivery : unsent)
        m_outbox.settle(tx, delivery);
    noteFormerDevices(tx);
}

void Redirection::takeFromDropped(Tx tx, const Delivery& delivery) {
    if (delivery.stage == store::Stage::Standby || std::ranges::count(m_dropped, delivery.to) == 0)
        return;
    const bool isConfirmed = delivery.stage == store::Stage::Confirmed;
    // Or the backup would bring back what has been edited or deleted since. And an earlier restore may have
    // been from the same one.
    if (m_restored && ((isConfirmed && delivery.keeping == store::Keeping::Lasting) ||
                       tellsDevice<e2ee::LostBody>(delivery))) {
        extend(tx, delivery.tag, {*m_restored});
    } else if (!isConfirmed) {
        if (delivery.forAllDevices)
            extend(tx, delivery.tag, m_present);
        else if (tellsDevice<e2ee::ResendBody>(delivery))
            m_timeline.addLostOfDevice(tx, m_peer, delivery.to.device);
    } else if (m_restored && delivery.message != 0) {
        m_confirmedRows[delivery.conversation].push_back(delivery.tag);
        if (delivery.resends > 0)
            m_lateRows.insert(delivery.tag);
    }
}

void Redirection::extend(Tx tx, const store::Tag& message, const std::vector<store::PeerDevice>& devices) {
    store::DeliveryStore deliveries = tx.deliveries();
    store::Deliveries copies = deliveries.of(message, m_peer.id);
    std::erase_if(copies, [](const Delivery& copy) { return copy.stage == store::Stage::Standby; });
    Delivery delivery = copies.at(0);
    delivery.reach = m_peer.devices.nextDeviceId;
    for (const store::PeerDevice& device : devices) {
        delivery.to = device;
        if (std::ranges::count(copies, device, &Delivery::to) == 0)
            deliveries.add(delivery);
    }
}

/// What the old primary had confirmed does not go again, since a backup may have been stolen. If the last of
/// it is missing from the backup, a gap row stands for all. One that was sent again may have come after it.
void Redirection::reportUnrestored(Tx tx) {
    e2ee::LostBody lost;
    for (const auto& [conversation, tags] : m_confirmedRows) {
        qint64 highest = -1;
        int age = 0;
        for (const store::Tag& tag : tags | std::views::reverse) {
            const bool mayBeLast = highest < 0 || age++ < RowsThatMayBeLast;
            const bool isLate = m_lateRows.contains(tag);
            const auto row = mayBeLast || isLate ? tx.messages().find(tag) : std::nullopt;
            const auto message = row ? e2ee::Message::fromJson(row->json) : std::nullopt;
            if (!message || !has(message->body, Post) || std::ssize(lost.messages) == MaxBatch)
                continue;
            const bool isLast = message->lamport > highest;
            highest = std::max(highest, message->lamport);
            if (isLast || isLate)
                lost.messages.push_back(message->asLost());
            if (isLast && tag != tags.front())
                lost.messages.back().andEarlier = true;
        }
    }
    if (!lost.messages.empty())
        m_outbox.tell(tx, *m_restored, std::move(lost));
}

void Redirection::noteFormerDevices(Tx tx) {
    for (const store::PeerDevice& device : m_dropped) {
        if (const protocol::DeviceRecord* record = m_before.find(device.device))
            FormerDevices::add(tx, m_peer.id, *record);
    }
    const protocol::DeviceId firstUnseen = m_before.number > 0 ? m_before.nextDeviceId : 1;
    const auto listed =
        std::ranges::count_if(m_peer.devices.devices,
                              [&](const protocol::DeviceRecord& device) { return device.id >= firstUnseen; });
    if (std::cmp_less(listed, m_peer.devices.nextDeviceId - firstUnseen))
        FormerDevices::expect(tx, m_peer.id, firstUnseen);
}

} // namespace sotto::core
