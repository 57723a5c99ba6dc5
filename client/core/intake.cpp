#include "client/core/intake.h"

namespace sotto::core {

bool Intake::take(ByteView bytes) {
    const auto header = protocol::EnvelopeHeader::parse(bytes);
    if (!header || header->to != m_context.account.address ||
        m_context.profile.channels().hasEnvelope(*header))
        return true;
    const auto sender = m_context.profile.peers().find(header->from.account);
    const protocol::DeviceRecord* device = sender ? sender->devices.find(header->from.device) : nullptr;
    if (!sender || device == nullptr)
        return false;
    if (sender->standing == store::Standing::Retired)
        return true;

    if (const auto envelope = e2ee::ChannelEnvelope::parse(bytes))
        open(*sender, *device, *envelope);
    else if (!sender->blocked)
        // It names no position. A made-up channel has the sender repeat all that is unconfirmed.
        noteMissing({sender->id, device->id}, {{header->id.bytes}, 0, 0, true});
    return true;
}

void Intake::open(const store::Peer& sender, const protocol::DeviceRecord& device,
                  const e2ee::ChannelEnvelope& envelope) {
    const store::PeerDevice from{sender.id, device.id};
    const e2ee::ChannelHeader& header = envelope.header;
    const auto [json, expected] = m_managers.channels.decrypt(sender, device, envelope);
    if (json)
        m_context.profile.channels().addEnvelope(envelope.addresses, m_context.today());
    // The ratchet has moved on, so the channel still works if the block is lifted.
    if (sender.blocked)
        return;

    if (!json) {
        if (json.is(ErrorCode::MissingPrekey))
            m_managers.prekeys.distrustStock();
        noteMissing(from, {header.channel, std::min(expected, header.position), header.position + 1, true});
        return;
    }
    Answers& answers = m_answers[from];
    if (header.position > expected)
        noteMissing(from, {header.channel, expected, header.position, false});
    const auto message = e2ee::Message::fromJson(json->view());
    if (message && dispatch(sender, envelope, *message, json->view()))
        answers.delivered.push_back(message->id);
}

bool Intake::dispatch(const store::Peer& sender, const e2ee::ChannelEnvelope& envelope,
                      const e2ee::Message& message, ByteView json) {
    const store::PeerDevice from{sender.id, envelope.addresses.from.device};
    if (const auto* receipt = std::get_if<e2ee::ReceiptBody>(&message.body)) {
        applyReceipt(from, *receipt);
        return false;
    }
    if (const auto* missing = std::get_if<e2ee::ResendBody>(&message.body))
        m_managers.repair.resend(from, *missing, envelope.header.channel);
    else if (const auto* lost = std::get_if<e2ee::LostBody>(&message.body))
        m_managers.repair.showLost(sender, *lost);
    else if (message.lamport > 0)
        return m_managers.admission.admit(sender, message, json);
    return true;
}

void Intake::applyReceipt(const store::PeerDevice& sender, const e2ee::ReceiptBody& receipt) {
    for (const e2ee::MessageId& id : receipt.delivered) {
        const store::Tag tag = m_context.profile.messages().tagOf(m_context.account.address.account, id);
        if (const auto delivery =
                m_context.profile.deliveries().markConfirmed(sender, tag, m_context.today()))
            m_managers.timeline.raiseProgress(*delivery, store::Progress::Delivered);
    }
}

void Intake::noteMissing(const store::PeerDevice& sender, const e2ee::ResendBody& missing) {
    std::vector<e2ee::ResendBody>& questions = m_answers[sender].missing;
    const auto same = std::ranges::find(questions, missing.channel, &e2ee::ResendBody::channel);
    if (same == questions.end())
        questions.push_back(missing);
    else
        *same = {missing.channel, std::min(same->from, missing.from), std::max(same->to, missing.to),
                 same->broken || missing.broken};
}

void Intake::finish() {
    for (auto& [sender, answers] : m_answers) {
        // Questions first: they may retire the channel that the receipt would take.
        for (const e2ee::ResendBody& missing : answers.missing)
            m_managers.repair.ask(sender, missing);
        if (!answers.delivered.empty())
            m_managers.outbox.tell(sender, e2ee::ReceiptBody{std::move(answers.delivered)});
    }
}

} // namespace sotto::core
