#include "client/core/outbound/repair.h"

#include "client/core/model/limits.h"
#include "client/e2ee/suite1/reading.h"

namespace sotto::core {

using store::Delivery;

constexpr int MostRepeatedFailures = 16;

Repair::Repair(const Context& context, Channels& channels, Outbox& outbox, Timeline& timeline)
    : m_context(context), m_channels(channels), m_outbox(outbox), m_timeline(timeline) {}

void Repair::ask(Tx tx, const store::PeerDevice& sender, const e2ee::ResendBody& missing) {
    if (const store::Peer peer = tx.peers().get(sender.peer); peer.devices.find(sender.device) == nullptr) {
        m_timeline.addLostOfDevice(tx, peer, sender.device);
        return;
    }
    if (missing.broken) {
        e2ee::ChannelSet channels = m_channels.load(tx, sender);
        // If it goes on, each side may be sending on a channel that the other has given up and erased.
        if (channels.noteFailure(missing.channel) ||
            (++m_repeatedFailures[sender] % MostRepeatedFailures == 0 &&
             channels.noteFailure(m_context.crypto.randomId<e2ee::ChannelId>())))
            m_channels.save(tx, sender, channels);
    }
    m_outbox.tell(tx, sender, missing);
}

void Repair::askForTail(Tx tx, const store::PeerDevice& sender, const e2ee::MovedBody& moved) {
    e2ee::ChannelSet channels = m_channels.load(tx, sender);
    channels.noteLeft({moved.channel, moved.end});
    m_channels.save(tx, sender, channels);
    if (const auto expected = Channels::expected(tx, channels, moved.channel);
        expected && *expected < moved.end)
        ask(tx, sender, {moved.channel, *expected, moved.end, false});
}

void Repair::resend(Tx tx, const store::PeerDevice& asker, const e2ee::ResendBody& missing,
                    const e2ee::ChannelId& arrival) {
    store::DeliveryStore deliveries = tx.deliveries();
    // A message that has been sent again since has another position, so asking twice costs nothing.
    std::map<qint64, Delivery> wanted;
    for (Delivery& delivery : deliveries.sentAt(asker, missing.channel, missing.from, missing.to))
        wanted.emplace(delivery.id, std::move(delivery));

    // It may have been put back, and cannot name these.
    if (missing.broken && missing.to == 0) {
        for (Delivery& delivery : deliveries.confirmedWithoutPosition(asker))
            wanted.emplace(delivery.id, std::move(delivery));
    }

    e2ee::ChannelSet channels = m_channels.load(tx, asker);
    if (missing.broken && channels.noteFailure(missing.channel, arrival)) {
        m_channels.save(tx, asker, channels);
        // If it is this profile that went back in time, it has lost the channel's last messages.
        if (const e2ee::Channel* channel = channels.find(missing.channel))
            m_outbox.tell(tx, asker,
                          e2ee::ResendBody{channel->id(), channel->receivePosition(), e2ee::MaxJsonInteger});
        // The position in a damaged envelope may be wrong, and what followed it will fail too.
        for (Delivery& delivery : deliveries.unconfirmed(asker, arrival))
            wanted.emplace(delivery.id, std::move(delivery));
    }

    store::Deliveries all;
    for (auto& [id, delivery] : wanted)
        all.push_back(std::move(delivery));
    sendAgain(tx, asker, all, Asking::Explicit);
}

void Repair::resendOvertaken(Tx tx, const store::PeerDevice& reader, qint64 envelope) {
    if (const auto overtaken = tx.deliveries().overtaken(reader, envelope); !overtaken.empty())
        sendAgain(tx, reader, overtaken, Asking::Implied);
}

void Repair::sendAgain(Tx tx, const store::PeerDevice& reader, const store::Deliveries& wanted,
                       Asking asking) {
    store::Deliveries lost;
    for (Delivery delivery : wanted) {
        // No gap row could stand for an edit or a decision, so that goes as often as it is asked for.
        if ((delivery.message == 0 && asking == Asking::Explicit) || delivery.resends++ < MaxResends)
            tx.deliveries().restart(delivery);
        else
            lost.push_back(std::move(delivery));
    }
    m_outbox.seal(tx, reader);
    reportLost(tx, reader, lost);
    for (const Delivery& delivery : lost)
        m_outbox.giveUp(tx, delivery);
}

void Repair::reportLost(Tx tx, const store::PeerDevice& reader, const store::Deliveries& lost) {
    e2ee::LostBody body;
    for (const Delivery& delivery : lost) {
        const auto row = delivery.message != 0 ? tx.messages().find(delivery.tag) : std::nullopt;
        if (const auto message = row ? e2ee::Message::fromJson(row->json) : std::nullopt)
            body.messages.push_back(message->asLost());
        if (std::ssize(body.messages) == MaxBatch || (&delivery == &lost.back() && !body.messages.empty()))
            m_outbox.tell(tx, reader, std::exchange(body, {}));
    }
}

void Repair::resendUnconfirmed(Tx tx) {
    store::DeliveryStore deliveries = tx.deliveries();
    for (const store::PeerDevice& to : deliveries.devicesAt(store::Stage::Stored)) {
        // What is still queued is sealed again too, so that it stays behind what came before it.
        for (const Delivery& delivery : deliveries.unconfirmed(to))
            deliveries.restart(delivery);
        m_outbox.seal(tx, to);
    }
}

void Repair::restartChannels(Tx tx) {
    for (const store::Peer& peer : tx.peers().all()) {
        if (peer.gone || peer.standing == store::Standing::Retired)
            continue;
        for (const store::PeerDevice& device : m_outbox.devicesOf(peer)) {
            e2ee::ChannelSet channels = m_channels.load(tx, device);
            std::vector<e2ee::ChannelEnd> ends = channels.readEnds();
            std::ranges::copy(e2ee::suite1::decodeChannels(channels.suite1().view()).readEnds(),
                              std::back_inserter(ends));
            // A blocked person is told nothing.
            if (peer.blocked || ends.empty())
                continue;
            ask(tx, device, {m_context.crypto.randomId<e2ee::ChannelId>(), 0, 0, true});
            // By the time that device says where it left them, they may have been erased here.
            for (const e2ee::ChannelEnd& read : ends)
                ask(tx, device, {read.channel, read.end, e2ee::MaxJsonInteger, false});
        }
    }
}

void Repair::greetColleagues(Tx tx) {
    for (const store::Peer& peer : tx.peers().all()) {
        if (protocol::isColleague(peer.role) && peer.standing == store::Standing::Pinned &&
            peer.relation == store::Relation::Accepted && !peer.blocked && !peer.gone)
            m_outbox.send(tx, peer, e2ee::ReminderBody{});
    }
}

void Repair::failUnsent(Tx tx) {
    for (const store::Peer& peer : tx.peers().all()) {
        for (const Delivery& delivery : tx.deliveries().unstored(peer.id)) {
            if (peer.standing != store::Standing::Self)
                m_timeline.raiseProgress(tx, delivery.message, store::Progress::Failed);
        }
    }
}

} // namespace sotto::core
