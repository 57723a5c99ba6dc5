#pragma once

#include "server/routing/presence.h"

#include <map>

namespace sotto::server {

/// Feeds each listening device its mailbox, one window at a time. A device that keeps up gets new envelopes
/// straight from the commit that stored them; one that falls behind gets them from the store.
/// With peers, all come from the store, which may hold an earlier one that this node has not heard of.
class Delivery {
public:
    Delivery(Node& node, Presence& presence) : m_node(node), m_presence(presence) {}

    void listen(const Request& request);
    void acknowledge(const SessionPtr& session, std::span<const std::uint64_t> handles);
    void closed(const Session& session);
    /// Tries again to delete what the disk refused to, which still counts against its senders.
    void tick();

    /// `mail` is on disk. Call this from the finish of the job that stored it.
    void offer(const Mail& mail);
    /// As offer(), for mail that is to be read from the store.
    void announce(MailboxId mailbox);
    /// Null if nobody listens to that mailbox.
    Session* listener(MailboxId mailbox) const;
    /// Sends a frame that may be lost to whoever listens here and keeps up.
    void pass(MailboxId mailbox, ByteView frame) const;
    /// The store may hold something new for that mailbox.
    void wake(MailboxId mailbox);

    /// Asks for all pages that are wanted, in one job, if that can start now.
    void requestPages();

private:
    class EraseJob;

    struct Feed {
        SessionPtr session;
        /// The highest that has been delivered on this connection.
        MailPosition position = 0;
        /// The mailbox holds nothing that has not been delivered.
        bool caughtUp = false;
        bool reading = false;
        /// Since its page was asked for.
        bool woken = false;
        std::uint64_t lastHandle = 0;
        std::map<std::uint64_t, MailSlot> unacknowledged;
        qint64 unacknowledgedBytes = 0;
        /// The `listen` to answer on reaching `backlogEnd`, which the first read finds.
        std::optional<QString> listenId;
        std::optional<MailPosition> backlogEnd;

        MailAmount room() const;
    };
    using FeedPtr = std::shared_ptr<Feed>;

    FeedPtr feedOf(const Session& session) const;
    void refill(const FeedPtr& feed);
    void takePage(const FeedPtr& feed, const MailPage& page);
    void deliver(Feed& feed, const Mail& mail);

    Node& m_node;
    Presence& m_presence;
    QHash<MailboxId, FeedPtr> m_feeds;
    /// Those whose page has yet to be asked for.
    std::vector<FeedPtr> m_hungry;
    std::vector<std::pair<SessionPtr, std::vector<MailSlot>>> m_undeleted;
};

} // namespace sotto::server
