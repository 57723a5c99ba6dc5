#pragma once

#include "server/registry/registry.h"
#include "server/routing/limits.h"
#include "server/routing/marks.h"
#include "server/routing/peers.h"
#include "server/storage/job_queue.h"

#include <QLoggingCategory>

namespace sotto::server {

/// Lines name no message, no key and no pair of correspondents.
Q_DECLARE_LOGGING_CATEGORY(serverLog)

/// Time that never jumps, from any origin.
using SteadyTime = std::chrono::milliseconds;

/// A store that has lost its CA and kept anything else gets no new one.
Result<> createAuthorityIfBlank(Store& store);

/// What a server reads from its store when it starts.
struct Snapshot {
    crypto::CertificateAuthority authority;
    std::vector<Client> clients;
    Tombstones tombstones;
    History history;
    QSet<MailboxId> occupiedMailboxes;
    QHash<MailboxId, qint64> steps;
    /// The certificate of the CA that this server began with.
    QByteArray firstAuthority;

    /// Makes the CA if the store is blank, and enters in the log the accounts that it lacks.
    static Result<Snapshot> load(Store& store, const crypto::Provider& crypto);
    /// Changes nothing.
    static Result<Snapshot> read(Store& store);
};

/// Totals since the start.
struct Counters {
    qint64 joins = 0;
    qint64 refusedJoins = 0;
    qint64 logins = 0;
    qint64 refusedLogins = 0;
    qint64 violations = 0;
    qint64 stored = 0;
    qint64 refusedForQuota = 0;
    qint64 refusedForStorage = 0;
    qint64 refusedOtherwise = 0;
    qint64 delivered = 0;
    qint64 acknowledged = 0;
    qint64 damagedEnvelopes = 0;
    qint64 roomEntries = 0;
    qint64 roomDeliveries = 0;
    qint64 roomAppendsOverQuota = 0;
    qint64 fileBytesReceived = 0;
    qint64 fileBytesSent = 0;
    qint64 fileFailures = 0;
};

/// The state that all parts of routing share. Jobs, on the storage thread, use only its constant members
/// and Peers::recentChange().
struct Node {
    Node(const crypto::Provider& provider, const Clock& wallClock, Runner<Store>& runner,
         const Policy& chosen, Snapshot snapshot);

    const crypto::Provider& crypto;
    const Clock& clock;
    const Policy policy;
    const QByteArray firstAuthority;

    crypto::CertificateAuthority authority;
    crypto::Digest authorityHash;
    Marks marks{crypto};

    Registry registry;
    Tombstones tombstones;
    /// Without peers, any other mailbox is empty, so listening to it does not wait for the disk.
    QSet<MailboxId> mayHoldMail;
    /// Each device's highest, with those that are on their way to the store. With peers, only what came here.
    QHash<MailboxId, qint64> steps;
    JobQueue jobs;
    Counters counters;
    /// Null on a single server.
    Peers* peers = nullptr;

    /// Every session must be closed with that, since each trusts the one that it began under.
    void setAuthority(const crypto::CertificateAuthority& next);
    const protocol::Mark& latestMark() { return marks.of(jobs.history().latest(), clock); }
    protocol::ClientInfo infoOf(LoggedAccount logged) const;

    bool isGuest(const protocol::AccountId& account) const {
        const Client* client = registry.findByAccount(account);
        return client != nullptr && client->isGuest();
    }
    bool wasRemoved(const protocol::AccountId& account) const {
        return tombstones.accounts.contains(account);
    }
};

} // namespace sotto::server
