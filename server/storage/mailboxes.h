#pragma once

#include "common/base/clock.h"
#include "server/registry/client.h"

#include <QSet>

namespace sotto::server {

/// Within one mailbox, positions rise in the order of commits.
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

/// How many bytes of envelopes one account may have waiting.
struct MailQuota {
    qint64 inOneMailbox = 0;
    qint64 inAllMailboxes = 0;
};

struct MailAmount {
    qint64 envelopes = 0;
    qint64 bytes = 0;
};

class Mailboxes {
public:
    virtual ~Mailboxes() = default;

    /// Fails with MailboxFull, or with UnknownDevice if the mailbox is gone.
    virtual Result<MailSlot> append(MailboxId mailbox, AccountNumber sender, const QByteArray& envelope,
                                    WallTime now, const MailQuota& quota) = 0;

    /// What follows `after`, oldest first, until either figure of `enough` is reached.
    virtual std::vector<Mail> read(MailboxId mailbox, MailPosition after, const MailAmount& enough) = 0;
    /// Zero for an empty mailbox.
    virtual MailPosition newest(MailboxId mailbox) = 0;
    virtual MailAmount total() = 0;
    /// The mailboxes that are not empty.
    virtual QSet<MailboxId> occupied() = 0;

    /// Does nothing if the envelope is gone.
    virtual void erase(const MailSlot& slot) = 0;
    /// Deletes all in the mailbox of a device that is being deleted.
    virtual void drop(MailboxId mailbox) = 0;

    /// One bounded step of a sweep over all mailboxes that deletes what was stored before `cutoff`. A sweep
    /// starts from 0. Returns where the next step starts, or nothing at the end.
    virtual std::optional<MailPosition> expire(WallTime cutoff, MailPosition from) = 0;
};

} // namespace sotto::server
