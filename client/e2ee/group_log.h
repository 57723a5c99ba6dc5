#pragma once

#include "client/e2ee/group_rule.h"

#include <deque>
#include <set>

namespace sotto::e2ee {

/// All the changes of one group that a device holds, and what they come to.
class GroupLog {
public:
    GroupLog() = default;
    GroupLog(const GroupLog&) = delete;
    GroupLog& operator=(const GroupLog&) = delete;

    /// For a new change of this group, whose signature has been verified. Fails with UnknownGroup if it
    /// builds on one that is missing, NotTheOwner or Malformed. A handover must also have won its slot, and a
    /// takeover needs the team's word.
    Result<> check(const GroupChange& change);
    /// For one that has passed check(), now or before it was stored.
    const GroupChange& add(GroupChange change);
    /// Takes a title or a roster from another copy of a change. Returns that change, if it lacked them.
    const GroupChange* complete(const GroupChange& copy);

    /// Makes a change of which kind, people, title, author and time are set follow all that is here.
    void place(GroupChange& change);

    const GroupState& state();
    const GroupChange* find(const ChangeId& id) const { return m_byId.value(id); }
    bool holdsAll(const std::vector<ChangeId>& ids) const;
    qint64 termCount() const { return std::ssize(m_terms); }
    bool isEmpty() const { return m_all.empty(); }
    bool counts(const GroupChange& change);
    /// Empty if it was withheld.
    QString title();
    /// No member joined after it.
    Stamp latestStamp();
    /// The change that seated a member, if it is here.
    const GroupChange* origin(const Seat& seat);
    /// The present members whom the author of a message in that state had as members. Nobody, if a change of
    /// that state is not here: it may have removed anyone.
    QSet<protocol::AccountId> membersKnownTo(const GroupRef& reference);
    bool hasLeftSince(const protocol::AccountId& account, Stamp stamp) const;
    /// The latest change that names them and is no checkpoint.
    const GroupChange* lastAbout(const protocol::AccountId& account) const;
    /// No admin has ever let its author in. Anyone can make up an account to sign with.
    bool isByNobody(const GroupChange& change) const;
    /// It is void, and more than a member sends who has just lost the right.
    bool isFlood(const GroupChange& change);
    /// Those whom a late addition has brought back, though they were put out after it.
    std::vector<GroupPerson> revived();
    bool hasNamed(const protocol::AccountId& account) const { return m_named.contains(account); }
    bool mayHaveBeenAdmin(const protocol::AccountId& account) const { return m_admins.contains(account); }
    bool allowsCheckpoint();
    /// A newcomer would learn of a former member or be sent much, or a former admin could date a change back.
    bool wantsCheckpoint();

    /// The slot claims of its handovers.
    QByteArrayList claims() const;

    Epoch epoch() const { return m_base != nullptr ? m_base->epoch : Epoch(); }
    /// Only a group of 0.1 has none, until its first term opens.
    bool hasCheckpoint() const { return m_base != nullptr; }
    const GroupChanges& terms() const { return m_terms; }
    /// An owner can sign several.
    GroupChanges checkpointsOf(const Epoch& epoch) const;
    /// Nobody, unless a checkpoint of exactly that epoch is here. For term 0, whoever has ended it.
    std::optional<protocol::AccountId> ownerAt(const Epoch& epoch) const;
    /// Nothing unless that checkpoint has come with it.
    std::optional<Roster> rosterAt(const Epoch& epoch) const;
    GroupChanges oldChanges() const;
    GroupChanges all() const;
    /// A change that came with the present title, if any did.
    const GroupChange* titleHolder();

private:
    Result<> checkCheckpoint(const GroupChange& change) const;
    Result<> checkParents(const GroupChange& change);
    Result<> checkLate(const GroupChange& change) const;
    void offerBase(const GroupChange& checkpoint);
    Roster rosterFor(const GroupChange& checkpoint);

    std::deque<GroupChange> m_all;
    QHash<ChangeId, GroupChange*> m_byId;
    /// The checkpoints that opened the terms, from the first on.
    GroupChanges m_terms;
    /// The others, by stamp.
    QMultiHash<Stamp, const GroupChange*> m_checkpoints;
    /// The highest checkpoint that came with its roster.
    const GroupChange* m_base = nullptr;
    Roster m_baseRoster;
    /// For each device, the stamps of its changes that are no checkpoints.
    std::map<protocol::DeviceAddress, std::set<Stamp>> m_stamps;
    QHash<crypto::Digest, const GroupChange*> m_titles;
    QSet<protocol::AccountId> m_named;
    /// All who may ever have been admins, and whom those have named.
    QSet<protocol::AccountId> m_admins;
    QSet<protocol::AccountId> m_admitted;
    /// Nothing until it is next asked for.
    std::optional<GroupState> m_state;
    QSet<ChangeId> m_oldCounting;
};

} // namespace sotto::e2ee
