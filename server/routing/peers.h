#pragma once

#include "server/storage/account_table.h"

namespace sotto::server {

/// What routing sees of the other nodes that share its store. They open every batch with a job that brings
/// the registry up to date. All that is told to them may get lost; they then find it in the store.
class Peers {
public:
    virtual ~Peers() = default;

    /// A device began, or ceased, to listen on this node.
    virtual void setListening(MailboxId mailbox, bool listening) = 0;
    /// An envelope has been committed to that mailbox.
    virtual void wake(MailboxId mailbox) = 0;
    /// A frame that is never stored, for the device that listens to that mailbox on another node.
    virtual void pass(MailboxId mailbox, ByteView frame) = 0;

    /// Entries have been committed to that room, by which those who are `concerned` may have come or gone.
    virtual void spreadRoomNews(const protocol::ChangeId& room,
                                const std::vector<protocol::AccountId>& concerned) = 0;
    /// This node has committed a change to an account.
    virtual void spreadNews() = 0;
    /// The registry is about to take a change from any node.
    virtual void willApply(const AccountChange& change) = 0;
    /// For a job's run() alone: the account as it is now, if it may have changed since the job was submitted.
    virtual const AccountChange* recentChange(const protocol::AccountId& account) const = 0;
};

} // namespace sotto::server
