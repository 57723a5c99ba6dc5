#pragma once

#include "common/base/clock.h"
#include "common/protocol/envelope.h"
#include "server/registry/client.h"

#include <QSet>

namespace sotto::server {

/// Orders a mailbox, and names one envelope among all. An envelope that was appended after another had been
/// committed has the higher position. Between transactions that overlap, the lower one may commit later.
using MailPosition = qint64;

/// Names a stored envelope, and the quota that it counts against.
struct MailSlot {
    MailboxId mailbox = 0;
    MailPosition position = 0;
    AccountNumber sender = 0;
    qint64 size = 0;
};

struct Mail {
    MailSlot slot;
    QByteArray envelope;
};

/// A notice of missed mail is an envelope that has been cut down to its header.
inline constexpr qint64 NoticeSize = protocol::EnvelopeHeader::Size;

/// An envelope without its content. The slot has the size of the whole.
struct MailHead {
    MailSlot slot;
    QByteArray header;
};

/// How many bytes of envelopes one account may have waiting.
struct MailQuota {
    qint64 inOneMailbox = 0;
    qint64 inAllMailboxes = 0;

    /// Whether a sender who has `here` waiting in a mailbox, and `everywhere` in all, may add `size` to it.
    /// The last quarter of the quota is for mailboxes with little: at most a 64th of what is still free. That
    /// shrinks as the quarter fills, so devices that never fetch stop long before they have taken all of it.
    /// An empty share takes any envelope, which would otherwise hold up all later ones for good.
    constexpr bool admits(qint64 here, qint64 everywhere, qint64 size) const {
        const qint64 free = inAllMailboxes - everywhere;
        const qint64 reserve = here <= free / 64 ? 0 : inAllMailboxes / 4;
        return (here == 0 || size <= inOneMailbox - here) && size <= free - reserve;
    }
};

struct MailAmount {
    qint64 envelopes = 0;
    qint64 bytes = 0;
};

/// Asks for all in a mailbox that its reader has not had. It says what the reader has had in two ways,
/// because only a store with one writer can go by a position.
struct MailQuery {
    MailboxId mailbox = 0;
    /// The highest position that the reader has had.
    MailPosition after = 0;
    /// Those that it has had and that have not been erased.
    std::vector<MailPosition> held;
    /// The page ends when either figure is reached.
    MailAmount enough;
};

struct MailPage {
    /// Oldest first.
    std::vector<Mail> mail;
    /// Nothing was left out for want of room.
    bool complete = false;
    /// Unless complete, the highest position in the mailbox.
    MailPosition newest = 0;
};

/// A few milliseconds of work, so that a sweep holds up no message for long.
inline constexpr int EnvelopesPerSweepStep = 1000;

class Mailboxes {
public:
    virtual ~Mailboxes() = default;

    /// Says that such an append() may follow in this transaction, so that a store across a network can look
    /// many up at once.
    virtual void expect(MailboxId /*mailbox*/, AccountNumber /*sender*/) {}
    /// Follows the calls of expect(), before the transaction takes any lock.
    virtual void prepare() {}
    /// Fails with MailboxFull, or with UnknownDevice if the mailbox is gone.
    virtual Result<MailSlot> append(MailboxId mailbox, AccountNumber sender, const QByteArray& envelope,
                                    WallTime now, const MailQuota& quota) = 0;

    /// A page for each query. No two name the same mailbox.
    virtual std::vector<MailPage> read(std::span<const MailQuery> queries) = 0;
    /// The newest envelope or notice of each device that has one waiting there.
    virtual std::vector<MailHead> newestOfEachSender(MailboxId mailbox) = 0;
    virtual MailAmount total() = 0;
    /// The mailboxes that are not empty.
    virtual QSet<MailboxId> occupied() = 0;
    virtual bool holdsMailFrom(AccountNumber sender) = 0;

    /// Does nothing if the envelope is gone. It may have become a notice since `slot` was read.
    virtual void erase(const MailSlot& slot) = 0;
    /// Deletes all in the mailbox of a device that is being deleted.
    virtual void drop(MailboxId mailbox) = 0;

    /// One bounded step of a sweep over all mailboxes that expires what was stored before `cutoff`, as
    /// planExpiry() says. A sweep starts from 0. Returns where the next step starts, or nothing at the end.
    virtual std::optional<MailPosition> expire(std::optional<WallTime> cutoff, MailPosition from) = 0;
};

} // namespace sotto::server
