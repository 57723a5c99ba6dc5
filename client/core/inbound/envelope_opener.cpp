#include "client/core/inbound/envelope_opener.h"

#include "client/core/inbound/suite1_mail.h"
#include "client/core/outbound/former_devices.h"
#include "client/e2ee/suite1/reading.h"

namespace sotto::core {

bool EnvelopeOpener::take(Tx tx, ByteView bytes) {
    const auto header = protocol::EnvelopeHeader::parse(bytes);
    if (!header || header->to != m_context.account.address || header->from == header->to ||
        tx.channels().hasEnvelope(*header))
        return true;
    auto sender = tx.peers().find(header->from.account);
    if (!sender)
        return false;
    const protocol::DeviceRecord* listed = sender->devices.find(header->from.device);
    const auto device =
        listed != nullptr ? *listed : FormerDevices::find(tx, {sender->id, header->from.device});
    if (!device)
        return false;
    if (sender->standing == store::Standing::Retired)
        return true;

    if (const auto envelope = e2ee::ChannelEnvelope::parse(bytes))
        open(tx, std::move(*sender), *device, *envelope);
    else if (!openOld(tx, *sender, *device, bytes) && !sender->blocked)
        noteUnreadable(*sender, *header, bytes.size() == protocol::EnvelopeHeader::Size);
    return true;
}

void EnvelopeOpener::noteUnreadable(const store::Peer& sender, const protocol::EnvelopeHeader& header,
                                    bool isNotice) {
    // It names no position. A made-up channel has the sender repeat all that is unconfirmed.
    noteMissing({sender.id, header.from.device}, {{header.id.bytes}, 0, 0, true});
    if (isNotice)
        m_missed.insert(sender.id);
}

void EnvelopeOpener::giveUp(Tx tx, ByteView bytes) {
    const auto header = protocol::EnvelopeHeader::parse(bytes);
    const auto sender = header ? tx.peers().find(header->from.account) : std::nullopt;
    // Any other device is one that the server has made up.
    if (sender && header->from.device < sender->devices.nextDeviceId)
        noteMissing({sender->id, header->from.device}, {});
}

void EnvelopeOpener::open(Tx tx, store::Peer sender, const protocol::DeviceRecord& device,
                          const e2ee::ChannelEnvelope& envelope) {
    const store::PeerDevice from{sender.id, device.id};
    const e2ee::ChannelHeader& header = envelope.header;
    auto [json, message, expected, logNote] = m_managers.channels.decrypt(tx, sender, device, envelope);
    if (json.is(ErrorCode::MissingPrekey))
        m_managers.prekeys.distrustStock(tx);
    // A blocked person is told nothing. The ratchet moves on all the same, for when the block is lifted.
    // The position of an envelope that fails is nobody's word, so a question never begins below what has been
    // read.
    if (!sender.blocked && !json)
        noteMissing(from, {header.channel, expected.value_or(0),
                           expected ? std::max(*expected, header.position + 1) : 0, true});
    else if (!sender.blocked && expected && header.position > *expected)
        noteMissing(from, {header.channel, *expected, header.position, false});
    if (!json)
        return;

    tx.channels().addEnvelope(envelope.addresses, m_context.today());
    if (std::exchange(m_logNotes[from], logNote) != logNote)
        m_managers.log.hear(tx, sender, device.id, logNote);
    if (!message)
        return;
    const Incoming incoming{std::move(sender), device.id, std::move(*message), json->view(), header.channel};
    m_verdicts[from.peer].add(incoming.message.id, m_managers.dispatcher.dispatch(tx, incoming));
}

/// Its sender sends all that is unconfirmed again once it is upgraded, so no gap is asked for.
bool EnvelopeOpener::openOld(Tx tx, const store::Peer& sender, const protocol::DeviceRecord& device,
                             ByteView bytes) {
    const auto envelope = e2ee::suite1::parseEnvelope(bytes);
    const auto json =
        envelope ? openSuite1(tx, m_context, m_managers.channels, sender, device, *envelope) : std::nullopt;
    if (!envelope || !json)
        return false;
    tx.channels().addEnvelope(envelope->addresses, m_context.today());
    if (auto message = e2ee::Message::fromJson(json->view());
        message && !std::holds_alternative<e2ee::MovedBody>(message->body)) {
        const Incoming incoming{sender, device.id, std::move(*message), json->view(),
                                envelope->header.channel};
        m_verdicts[sender.id].add(incoming.message.id, m_managers.dispatcher.dispatch(tx, incoming));
    }
    return true;
}

void EnvelopeOpener::noteMissing(const store::PeerDevice& sender, const e2ee::ResendBody& missing) {
    std::vector<e2ee::ResendBody>& questions = m_missing[sender];
    const auto same = std::ranges::find(questions, missing.channel, &e2ee::ResendBody::channel);
    // An empty range names no position, and must not widen another.
    if (same == questions.end())
        questions.push_back(missing);
    else if (missing.from >= missing.to)
        same->broken = same->broken || missing.broken;
    else if (same->from >= same->to)
        *same = {missing.channel, missing.from, missing.to, same->broken || missing.broken};
    else
        *same = {missing.channel, std::min(same->from, missing.from), std::max(same->to, missing.to),
                 same->broken || missing.broken};
}

void EnvelopeOpener::finish(Tx tx) {
    // Questions first: they may retire the channel that a receipt would take.
    for (const auto& [sender, questions] : m_missing) {
        for (const e2ee::ResendBody& missing : questions)
            m_managers.repair.ask(tx, sender, missing);
        // If the server went back as well, nothing else shows that this profile was put back.
        if (std::ranges::any_of(questions, &e2ee::ResendBody::broken))
            m_managers.catchUp.noteSignOfLoss(tx);
    }
    for (auto& [author, verdicts] : m_verdicts)
        m_managers.receipts.confirm(tx, author, std::move(verdicts));
    for (const store::PeerId sender : m_missed)
        m_managers.catchUp.doubtAllWith(tx, tx.peers().get(sender));
}

} // namespace sotto::core
