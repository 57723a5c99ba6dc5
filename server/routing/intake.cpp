#include "server/routing/intake.h"

namespace sotto::server {
namespace {

using protocol::SendStatus;

constexpr std::size_t CrowdOfSenders = 16;
constexpr qint64 MostBatchesUnanswered = 6;

/// What the registry says of an envelope. A list that is ahead of the server's is fine for a known device:
/// its owner has yet to publish it again after a restore.
SendStatus judgeRecipient(const Client& client, protocol::DeviceId device, std::uint32_t listNumber) {
    if (listNumber < client.listNumber)
        return SendStatus::StaleDeviceList;
    return client.device(device) != nullptr ? SendStatus::Stored : SendStatus::UnknownRecipient;
}

SendStatus judgeAbsentee(const Node& node, const protocol::AccountId& account) {
    return node.wasRemoved(account) ? SendStatus::RecipientRemoved : SendStatus::UnknownRecipient;
}

/// Zero if there is no such device.
MailboxId mailboxOf(const Client* client, protocol::DeviceId id) {
    const Device* device = client != nullptr ? client->device(id) : nullptr;
    return device != nullptr ? device->mailbox : 0;
}

qint64& counterFor(Counters& counters, SendStatus status) {
    switch (status) {
    case SendStatus::Stored: return counters.stored;
    case SendStatus::MailboxFull: return counters.refusedForQuota;
    case SendStatus::ServerStorage: return counters.refusedForStorage;
    default: return counters.refusedOtherwise;
    }
}

} // namespace

/// Refusals go through the queue too, which keeps the answers in order.
class Intake::SendJob final : public Job {
public:
    SendJob(Intake& intake, SessionPtr session, const protocol::EnvelopeHeader& header,
            const protocol::SendFrame& frame, SendStatus verdict, MailboxId mailbox)
        : Job(Effect::Adds), m_intake(intake), m_session(std::move(session)), m_id(header.id),
          m_to(header.to), m_listNumber(frame.listNumber), m_resume(frame.resume), m_status(verdict),
          m_now(intake.m_node.clock.now()),
          m_mail{{mailbox, 0, m_session->member().number}, frame.envelope.toByteArray()} {
        m_session->beginWork(m_mail.envelope.size());
    }

    /// Even if it is refused, since reconsider() may let it in.
    void announce(Store& store) override {
        store.mailboxes().expect(m_mail.slot.mailbox, m_mail.slot.sender);
    }

    void run(Store& store) override {
        if (const Peers* peers = m_intake.m_node.peers)
            reconsider(*peers);
        if (m_resume)
            m_session->refused.remove(m_to);
        if (m_session->refused.contains(m_to))
            m_status = SendStatus::Skipped;
        else if (m_status == SendStatus::Stored)
            append(store);
        else if (m_status == SendStatus::StaleDeviceList)
            m_newer = store.log(m_intake.m_node.crypto).find(m_to.account);
        if (m_status != SendStatus::Stored)
            m_session->refused.insert(m_to);
    }

    void finish(bool done) override {
        if (!done) {
            m_status = SendStatus::ServerStorage;
            m_session->refused.insert(m_to);
        }
        if (m_status == SendStatus::Stored)
            m_intake.m_delivery.offer(m_mail);
        else if (m_status == SendStatus::StaleDeviceList)
            announceNewerList();
        m_intake.answer(m_session, m_id, m_status);
        m_session->endWork(m_mail.envelope.size());
        if (m_session->refused.size() > MaxRefusedRecipients)
            m_session->close();
    }

private:
    /// The verdict came from a registry that may have been behind another node's changes.
    void reconsider(const Peers& peers) {
        if (const AccountChange* change = peers.recentChange(m_to.account)) {
            const Client* client = change->client ? &*change->client : nullptr;
            m_status = client != nullptr ? judgeRecipient(*client, m_to.device, m_listNumber)
                                         : SendStatus::RecipientRemoved;
            m_mail.slot.mailbox = mailboxOf(client, m_to.device);
        }
        const protocol::DeviceAddress& from = m_session->member().address;
        if (const AccountChange* change = peers.recentChange(from.account);
            change != nullptr && (!change->client || change->client->device(from.device) == nullptr))
            m_status = SendStatus::Skipped;
    }

    void append(Store& store) {
        const auto slot = store.mailboxes().append(m_mail.slot.mailbox, m_mail.slot.sender, m_mail.envelope,
                                                   m_now, m_intake.m_node.policy.quota);
        if (slot)
            m_mail.slot = *slot;
        else
            m_status =
                slot.is(ErrorCode::MailboxFull) ? SendStatus::MailboxFull : SendStatus::UnknownRecipient;
    }

    void announceNewerList() {
        const Client* client = m_intake.m_node.registry.findByAccount(m_to.account);
        if (client == nullptr || !m_newer) {
            m_status = SendStatus::RecipientRemoved;
            return;
        }
        const protocol::ClientInfo info = m_intake.m_node.infoOf(*m_newer);
        m_session->send(protocol::eventFrame(protocol::event::DeviceListChanged, info.toJson()));
    }

    Intake& m_intake;
    SessionPtr m_session;
    protocol::EnvelopeId m_id;
    protocol::DeviceAddress m_to;
    std::uint32_t m_listNumber;
    bool m_resume;
    SendStatus m_status;
    WallTime m_now;
    Mail m_mail;
    std::optional<LoggedAccount> m_newer;
};

Result<> Intake::send(const SessionPtr& session, const protocol::SendFrame& frame) {
    const auto header = protocol::EnvelopeHeader::parse(frame.envelope);
    // A bare header in a mailbox is a notice of missed mail, which only the server leaves.
    if (!header || header->from != session->member().address ||
        (!frame.transient && frame.envelope.size() == NoticeSize))
        return ErrorCode::Malformed;
    const Client* client = m_node.registry.findByAccount(header->to.account);
    const MailboxId mailbox = mailboxOf(client, header->to.device);

    if (!frame.transient) {
        const SendStatus verdict = client != nullptr
                                       ? judgeRecipient(*client, header->to.device, frame.listNumber)
                                       : judgeAbsentee(m_node, header->to.account);
        m_node.jobs.submit(std::make_unique<SendJob>(*this, session, *header, frame, verdict, mailbox));
    } else if (m_delivery.listener(mailbox) != nullptr) {
        m_delivery.pass(mailbox, protocol::DeliverFrame{0, frame.envelope}.encode());
    } else if (m_node.peers != nullptr) {
        m_node.peers->pass(mailbox, protocol::DeliverFrame{0, frame.envelope}.encode());
    }
    return {};
}

void Intake::sync(const Request& request) {
    request.defer(
        m_node.jobs, Effect::Reads, [](Store&) { return Result<>(); },
        [this, &session = *request.session](const Result<>& reached) -> Result<QJsonObject> {
            sendAnswers(session);
            if (std::exchange(session.reportedLostAcks, session.lostAcks) != session.lostAcks || !reached)
                return ErrorCode::ServerStorage;
            return QJsonObject();
        });
}

void Intake::answer(const SessionPtr& session, const protocol::EnvelopeId& envelope, SendStatus status) {
    ++counterFor(m_node.counters, status);
    if (session->answers.empty())
        m_answered.push_back({session, m_node.jobs.batchesStarted()});
    session->answers.push_back({envelope, status});
}

void Intake::sendAnswers() {
    for (const Answered& answered : std::exchange(m_answered, {}))
        sendAnswers(*answered.session);
}

void Intake::sendDueAnswers() {
    const bool mayWait = m_answered.size() >= CrowdOfSenders && !m_node.jobs.isIdle();
    std::erase_if(m_answered, [&](const Answered& answered) {
        const Link* link = answered.session->link();
        if (mayWait && link != nullptr && link->unsentBytes() == 0 &&
            m_node.jobs.batchesStarted() - answered.batch < MostBatchesUnanswered)
            return false;
        sendAnswers(*answered.session);
        return true;
    });
}

void Intake::sendAnswers(Session& session) const {
    if (!session.answers.empty()) {
        session.send(protocol::StoredFrame{m_node.latestMark(), std::exchange(session.answers, {})}.encode());
    }
}

} // namespace sotto::server
