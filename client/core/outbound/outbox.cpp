#include "client/core/outbound/outbox.h"

#include "client/core/model/limits.h"
#include "client/core/model/log_view.h"

#include <set>

namespace sotto::core {

using store::Delivery;

/// The peers that are gone and may have answered a question before.
constexpr QLatin1StringView OpenQuestionsSetting("open questions");

Outbox::Outbox(const Context& context, Channels& channels, Timeline& timeline)
    : m_context(context), m_channels(channels), m_timeline(timeline) {}

e2ee::Message Outbox::compose(e2ee::MessageBody body) const {
    return {m_context.crypto.randomId<e2ee::MessageId>(), 0, m_context.clock.now(), std::move(body)};
}

Delivery Outbox::parcel(Tx tx, const e2ee::Message& message, const Handling& handling) const {
    return {.tag = tx.messages().tagOf(m_context.account.address.account, message.id),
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

void Outbox::send(Tx tx, const store::Deliveries& parcels, const std::vector<store::Peer>& to) {
    bool hasReaders = false;
    for (const store::Peer& peer : to) {
        if (peer.role == protocol::TeamRole::Removed)
            continue;
        if (peer.gone && !parcels.empty() && isOfGroup(tx, parcels.front())) {
            for (const Delivery& delivery : parcels)
                keepFor(tx, peer, delivery);
            continue;
        }
        for (const store::PeerDevice& device : devicesOf(peer)) {
            for (Delivery delivery : parcels) {
                delivery.to = device;
                delivery.forAllDevices = true;
                delivery.reach = peer.devices.nextDeviceId;
                tx.deliveries().add(delivery);
            }
            seal(tx, device);
            hasReaders = true;
        }
    }
    if (!hasReaders)
        std::ranges::for_each(parcels, [this, tx](const Delivery& delivery) { settle(tx, delivery); });
}

bool Outbox::isOfGroup(Tx tx, const Delivery& delivery) {
    return delivery.conversation != 0 && isGroupId(tx.conversations().get(delivery.conversation).name);
}

void Outbox::keepFor(Tx tx, const store::Peer& member, Delivery delivery) {
    delivery.to = {member.id, 0};
    delivery.forAllDevices = true;
    delivery.resends = 1;
    tx.deliveries().add(delivery);
    if (const auto row = delivery.message != 0 ? tx.messages().find(delivery.tag) : std::nullopt)
        m_timeline.setFailedFor(tx, *row, member, true);
}

void Outbox::resume(Tx tx, const store::Peer& peer) {
    store::DeliveryStore deliveries = tx.deliveries();
    for (store::Deliveries page; !(page = deliveries.waiting({peer.id, 0}, MaxPage, true)).empty();) {
        for (Delivery& delivery : page) {
            deliveries.remove(delivery.id);
            delivery.resends = 0;
        }
        send(tx, page, {peer});
    }
}

void Outbox::send(Tx tx, const store::Peer& to, e2ee::MessageBody body, const Handling& handling) {
    send(tx, {parcel(tx, compose(std::move(body)), handling)}, {to});
}

void Outbox::tell(Tx tx, const store::PeerDevice& to, Delivery parcel) {
    const store::Peer peer = tx.peers().get(to.peer);
    const protocol::DeviceList& devices = peer.devices;
    if (devices.find(to.device) == nullptr || peer.role == protocol::TeamRole::Removed)
        return;
    parcel.to = to;
    parcel.reach = devices.nextDeviceId;
    tx.deliveries().add(parcel);
    seal(tx, to);
}

void Outbox::answer(Tx tx, const store::PeerDevice& to, ByteView question, const store::Deliveries& parcels) {
    if (parcels.empty())
        return;
    const store::Tag subject =
        tx.messages().tagOf({}, Writer().u64(to.peer).u32(to.device).bytes(question).take());
    tx.deliveries().removeWithSubject(subject);
    for (Delivery parcel : parcels) {
        parcel.subject = subject;
        tell(tx, to, std::move(parcel));
    }
}

QByteArray Outbox::jsonOf(Tx tx, const Delivery& delivery, bool forOwnDevice) {
    const QByteArray json = delivery.message != 0 ? tx.messages().get(delivery.message).json : delivery.json;
    return e2ee::routed(e2ee::unrouted(json), forOwnDevice ? delivery.counterpart : std::nullopt,
                        delivery.reach);
}

void Outbox::seal(Tx tx, const store::PeerDevice& to) {
    tx.afterCommit([this, to] { Q_EMIT filled(to); });
    e2ee::ChannelSet channels = m_channels.load(tx, to);
    e2ee::Channel* channel = channels.current();
    if (channel == nullptr)
        return;

    if (m_sealing)
        m_sealing(tx);
    store::DeliveryStore deliveries = tx.deliveries();
    const store::Peer peer = tx.peers().get(to.peer);
    protocol::EnvelopeHeader header{{}, m_context.account.address, {peer.account, to.device}};
    const QByteArray logNote = LogNote::own(tx);
    for (bool more = true; more;) {
        const store::Deliveries batch = deliveries.waiting(to, MaxPage, !awaitsTrust(peer));
        for (const Delivery& delivery : batch) {
            header.id = m_context.crypto.randomId<protocol::EnvelopeId>();
            const e2ee::Position position = channel->sendPosition();
            const QByteArray json =
                e2ee::withLogNote(jsonOf(tx, delivery, header.to.account == header.from.account), logNote);
            deliveries.queue(delivery, channel->id(), position,
                             store::soundValue(channel->encryptMessage(m_channels.cipher(), header, json,
                                                                       m_context.clock.now())));
        }
        const auto left = batch.empty() ? std::nullopt : channels.noteSending(*channel);
        if (left) {
            Delivery notice = parcel(tx, compose(e2ee::MovedBody{left->channel, left->end}),
                                     {store::Keeping::OnRecord, deliveries.channelTag(left->channel)});
            notice.to = to;
            deliveries.add(notice);
        }
        more = left || std::ssize(batch) == MaxPage;
    }
    m_channels.save(tx, to, channels);
}

void Outbox::settle(Tx tx, const Delivery& delivery) {
    if (delivery.message != 0 && !tx.deliveries().hasUnstored(delivery.tag))
        m_timeline.raiseProgress(tx, delivery.message, store::Progress::Sent);
}

void Outbox::giveUp(Tx tx, const Delivery& delivery) {
    tx.deliveries().remove(delivery.id);
    const auto row = delivery.message != 0 ? tx.messages().find(delivery.tag) : std::nullopt;
    if (!row)
        return;
    const store::Peer reader = tx.peers().get(delivery.to.peer);
    const bool hasIt = reader.standing == store::Standing::Self || hasConfirmed(tx, delivery);
    if (!hasIt && markFailed(tx, *row, reader))
        send(tx, m_context.self(tx),
             e2ee::UndeliveredBody{store::soundValue(e2ee::MessageId::from(row->id)), reader.account});
    settle(tx, delivery);
}

bool Outbox::markFailed(Tx tx, const store::StoredMessage& row, const store::Peer& reader) {
    // A group's message has not failed for want of one member.
    const bool hasOnlyShrunk = reader.gone && isGroupId(tx.conversations().get(row.conversation).name);
    if (!hasOnlyShrunk && !tx.deliveries().hasOtherReader(row.tag, reader.id, m_context.self(tx).id))
        m_timeline.raiseProgress(tx, row.row, store::Progress::Failed);
    return m_timeline.setFailedFor(tx, row, reader, true);
}

void Outbox::postpone(Tx tx, const store::Peer& peer) {
    store::DeliveryStore deliveries = tx.deliveries();
    const store::Deliveries unsent = deliveries.unstored(peer.id);
    deliveries.postpone(peer.id);
    for (const Delivery& delivery : unsent) {
        if (delivery.resends == 0)
            settle(tx, delivery);
    }
}

void Outbox::abandon(Tx tx, const store::Peer& peer) {
    store::DeliveryStore deliveries = tx.deliveries();
    store::Deliveries kept;
    store::Deliveries questions;
    std::set<store::Tag> keptTags;
    for (auto page = deliveries.after(0, peer.id, MaxPage); !page.empty();
         page = deliveries.after(page.back().id, peer.id, MaxPage)) {
        for (const Delivery& delivery : page) {
            if (delivery.stage == store::Stage::Confirmed)
                continue;
            if (peer.gone && tellsDevice<e2ee::ResendBody>(delivery))
                questions.push_back(delivery);
            const bool isKept = peer.gone && !peer.isDismissed() && isOfGroup(tx, delivery) &&
                                delivery.isOwedToAccount() && !hasConfirmed(tx, delivery);
            if (!isKept)
                giveUp(tx, delivery);
            else if (keptTags.insert(delivery.tag).second)
                kept.push_back(delivery);
        }
    }
    deliveries.removeAll(peer.id);
    for (const Delivery& delivery : kept) {
        keepFor(tx, peer, delivery);
        settle(tx, delivery);
    }
    if (questions.empty())
        return;
    for (const Delivery& question : questions)
        deliveries.add(question, store::Stage::Stored);
    tx.settings().set(OpenQuestionsSetting,
                      Writer().raw(tx.settings().get(OpenQuestionsSetting).view()).u64(peer.id).take());
    tx.afterCommit([this] { Q_EMIT leftQuestions(); });
}

void Outbox::closeQuestions(Tx tx) {
    const SecretBytes asked = tx.settings().get(OpenQuestionsSetting);
    for (Reader reader(asked.view()); reader.remaining() > 0;) {
        const auto peer = static_cast<store::PeerId>(reader.u64());
        for (auto page = tx.deliveries().after(0, peer, MaxPage); !page.empty();
             page = tx.deliveries().after(page.back().id, peer, MaxPage)) {
            for (const Delivery& delivery : page) {
                if (delivery.stage == store::Stage::Confirmed || !tellsDevice<e2ee::ResendBody>(delivery))
                    continue;
                m_timeline.addLostOfDevice(tx, tx.peers().get(peer), delivery.to.device);
                tx.deliveries().remove(delivery.id);
            }
        }
    }
    if (asked.size() > 0)
        tx.settings().set(OpenQuestionsSetting, {});
}

bool Outbox::hasConfirmed(Tx tx, const Delivery& delivery) {
    return delivery.isHeard() || std::ranges::count(tx.deliveries().of(delivery.tag, delivery.to.peer),
                                                    store::Stage::Confirmed, &Delivery::stage) > 0;
}

void Outbox::abandon(Tx tx, const store::Peer& peer, qint64 conversation) {
    store::DeliveryStore deliveries = tx.deliveries();
    for (const Delivery& delivery : deliveries.unconfirmedIn(conversation, peer.id))
        giveUp(tx, delivery);
    deliveries.removeAll(peer.id, conversation);
}

} // namespace sotto::core
