#pragma once

#include "server/routing/presence.h"

#include <map>

namespace sotto::server {

/// Feeds each listening device its mailbox, one window at a time. A device that keeps up gets new envelopes
/// straight from the commit that stored them; one that falls behind gets them from the store.
class Delivery {
public:
    Delivery(Node& node, Presence& presence) : m_node(node), m_presence(presence) {}

    void listen(const Request& request);
    void acknowledge(const SessionPtr& session, std::span<const std::uint64_t> handles);
    void closed(const Session& session);

    /// `mail` is on disk. Call this from the finish of the job that stored it.
    void offer(const Mail& mail);
    /// Null if nobody listens to that mailbox.
    const Session* listener(MailboxId mailbox) const;

private:
    struct Feed {
        SessionPtr session;
        /// All up to here has been delivered on this connection.
        MailPosition position = 0;
        /// The mailbox holds nothing after `position`.
        bool caughtUp = false;
        bool reading = false;
        std::uint64_t lastHandle = 0;
        std::map<std::uint64_t, MailSlot> unacknowledged;
        qint64 unacknowledgedBytes = 0;
        /// The `listen` to answer on reaching `backlogEnd`, which the first read finds.
        std::optional<QString> listenId;
        std::optional<MailPosition> backlogEnd;

        MailAmount room() const;
    };
    using FeedPtr = std::shared_ptr<Feed>;

    struct Page {
        std::vector<Mail> mail;
        MailPosition newest = 0;
    };

    FeedPtr feedOf(const Session& session) const;
    void refill(const FeedPtr& feed);
    void takePage(const FeedPtr& feed, const Result<Page>& page);
    void deliver(Feed& feed, const Mail& mail);

    Node& m_node;
    Presence& m_presence;
    QHash<MailboxId, FeedPtr> m_feeds;
};

} // namespace sotto::server
