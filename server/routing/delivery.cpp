#include "server/routing/delivery.h"

namespace sotto::server {

class Delivery::EraseJob final : public Job {
public:
    EraseJob(SessionPtr session, std::vector<MailSlot> slots, Delivery& delivery)
        : Job(Effect::Frees), m_session(std::move(session)), m_slots(std::move(slots)), m_delivery(delivery),
          m_node(delivery.m_node) {}

    void run(Store& store) override {
        for (const MailSlot& slot : m_slots)
            store.mailboxes().erase(slot);
    }

    /// Envelopes that cannot be deleted while this connection lasts are delivered again on the next.
    void finish(bool done) override {
        if (done) {
            m_node.counters.acknowledged += std::ssize(m_slots);
        } else if (m_node.peers != nullptr) {
            // Or its next page would hold them again.
            m_session->close();
        } else {
            ++m_session->lostAcks;
            m_node.mayHoldMail.insert(m_session->member().mailbox);
            m_delivery.m_undeleted.emplace_back(m_session, std::move(m_slots));
        }
    }

private:
    SessionPtr m_session;
    std::vector<MailSlot> m_slots;
    Delivery& m_delivery;
    Node& m_node;
};

MailAmount Delivery::Feed::room() const {
    return {DeliveryWindow.envelopes - std::ssize(unacknowledged),
            DeliveryWindow.bytes - unacknowledgedBytes};
}

void Delivery::listen(const Request& request) {
    const Member& member = request.session->member();
    FeedPtr& feed = m_feeds[member.mailbox];
    if (feed) {
        feed->session->close();
        if (feed->session == request.session)
            return;
    } else {
        m_presence.arrived(member);
    }
    feed = std::make_shared<Feed>();
    feed->session = request.session;
    if (m_node.peers != nullptr)
        m_node.peers->setListening(member.mailbox, true);
    feed->caughtUp = m_node.peers == nullptr && !m_node.mayHoldMail.contains(member.mailbox);
    if (feed->caughtUp) {
        request.reply();
    } else {
        feed->listenId = request.id;
        refill(feed);
    }
}

void Delivery::acknowledge(const SessionPtr& session, std::span<const std::uint64_t> handles) {
    const FeedPtr feed = feedOf(*session);
    if (!feed)
        return;
    std::vector<MailSlot> slots;
    for (const std::uint64_t handle : handles) {
        if (const auto entry = feed->unacknowledged.extract(handle)) {
            slots.push_back(entry.mapped());
            feed->unacknowledgedBytes -= entry.mapped().size;
        }
    }
    if (slots.empty())
        return;
    m_node.jobs.submitLazily(std::make_unique<EraseJob>(session, std::move(slots), *this));
    refill(feed);
}

void Delivery::tick() {
    for (auto& [session, slots] : std::exchange(m_undeleted, {})) {
        if (session->link() != nullptr)
            m_node.jobs.submitLazily(std::make_unique<EraseJob>(session, std::move(slots), *this));
    }
}

void Delivery::closed(const Session& session) {
    const FeedPtr feed = feedOf(session);
    if (!feed)
        return;
    const MailboxId mailbox = session.member().mailbox;
    if (feed->caughtUp && feed->unacknowledged.empty() && session.lostAcks == 0)
        m_node.mayHoldMail.remove(mailbox);
    m_feeds.remove(mailbox);
    m_presence.left(session.member());
    if (m_node.peers != nullptr)
        m_node.peers->setListening(mailbox, false);
}

void Delivery::offer(const Mail& mail) {
    if (m_node.peers != nullptr) {
        announce(mail.slot.mailbox);
        return;
    }
    m_node.mayHoldMail.insert(mail.slot.mailbox);
    const FeedPtr feed = m_feeds.value(mail.slot.mailbox);
    if (!feed)
        return;
    const MailAmount room = feed->room();
    feed->caughtUp = feed->caughtUp && room.envelopes > 0 && room.bytes > 0;
    if (feed->caughtUp)
        deliver(*feed, mail);
}

void Delivery::announce(MailboxId mailbox) {
    wake(mailbox);
    if (m_node.peers != nullptr)
        m_node.peers->wake(mailbox);
    else
        m_node.mayHoldMail.insert(mailbox);
}

void Delivery::wake(MailboxId mailbox) {
    if (const FeedPtr feed = m_feeds.value(mailbox)) {
        feed->caughtUp = false;
        feed->woken = true;
        refill(feed);
    }
}

void Delivery::pass(MailboxId mailbox, ByteView frame) const {
    if (const Session* session = listener(mailbox);
        session != nullptr && session->link()->unsentBytes() < TransientOutputLimit)
        session->send(frame);
}

Session* Delivery::listener(MailboxId mailbox) const {
    const FeedPtr feed = m_feeds.value(mailbox);
    return feed && feed->session->link() != nullptr ? feed->session.get() : nullptr;
}

Delivery::FeedPtr Delivery::feedOf(const Session& session) const {
    const FeedPtr feed = m_feeds.value(session.member().mailbox);
    return feed && feed->session.get() == &session ? feed : nullptr;
}

void Delivery::refill(const FeedPtr& feed) {
    const MailAmount room = feed->room();
    if (feed->caughtUp || feed->reading || room.envelopes <= 0 || room.bytes <= 0)
        return;
    feed->reading = true;
    m_hungry.push_back(feed);
}

/// Jobs finish in the order in which they ran. So an envelope that offer() passed over is in this page or a
/// later one, one that is offered after this page was stored after it, and one that was acknowledged is gone.
void Delivery::requestPages() {
    if (m_hungry.empty() || !m_node.jobs.canStart())
        return;
    std::vector<FeedPtr> feeds = std::exchange(m_hungry, {});
    std::erase_if(feeds, [](const FeedPtr& feed) { return feed->session->link() == nullptr; });
    std::vector<MailQuery> queries;
    queries.reserve(feeds.size());
    for (const FeedPtr& feed : feeds) {
        feed->woken = false;
        queries.push_back({feed->session->member().mailbox, feed->position, {}, feed->room()});
        for (const auto& [handle, slot] : feed->unacknowledged)
            queries.back().held.push_back(slot.position);
    }
    using Pages = Result<std::vector<MailPage>>;
    m_node.jobs.submit(
        Effect::Reads,
        [queries = std::move(queries)](Store& store) -> Pages { return store.mailboxes().read(queries); },
        [this, feeds = std::move(feeds)](const Pages& pages) {
            for (std::size_t index = 0; index < feeds.size(); ++index)
                pages ? takePage(feeds[index], (*pages)[index]) : feeds[index]->session->close();
        });
}

void Delivery::takePage(const FeedPtr& feed, const MailPage& page) {
    feed->reading = false;
    if (feed->session->link() == nullptr)
        return;
    for (const Mail& mail : page.mail) {
        if (m_node.peers != nullptr || protocol::EnvelopeHeader::parse(mail.envelope)) {
            deliver(*feed, mail);
        } else {
            // It stays for the repair to find, which has its sender send it again.
            feed->position = mail.slot.position;
            ++m_node.counters.damagedEnvelopes;
        }
    }
    feed->caughtUp = page.complete && !feed->woken;

    feed->backlogEnd = feed->backlogEnd.value_or(page.newest);
    if (feed->listenId && (page.complete || feed->position >= feed->backlogEnd)) {
        Request{feed->session, *feed->listenId}.reply();
        feed->listenId.reset();
    }
    refill(feed);
}

void Delivery::deliver(Feed& feed, const Mail& mail) {
    feed.position = std::max(feed.position, mail.slot.position);
    feed.unacknowledged.emplace(++feed.lastHandle, mail.slot);
    feed.unacknowledgedBytes += mail.slot.size;
    feed.session->send(protocol::DeliverFrame{feed.lastHandle, mail.envelope}.encode());
    ++m_node.counters.delivered;
}

} // namespace sotto::server
