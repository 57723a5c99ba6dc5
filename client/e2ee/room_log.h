#pragma once

#include "client/e2ee/group_rule.h"
#include "common/protocol/room_entry.h"

#include <deque>
#include <map>
#include <set>

namespace sotto::e2ee {

using protocol::RoomEntry;
using protocol::RoomId;

/// A set of ids, in few bytes.
struct Tally {
    qint64 count = 0;
    /// The XOR of all.
    protocol::AccountId digest;

    void add(const protocol::AccountId& id);
};

/// What the rule of rooms needs of the team.
struct TeamFacts {
    using Accounts = QSet<protocol::AccountId>;

    /// Otherwise the rest is empty, and the server's word has to do.
    bool isKnown = false;
    /// The server has a team, whether or not the user can see it.
    bool exists = false;
    protocol::AccountId user;
    /// The server takes the user for no colleague, as it may after a restore.
    bool isGuest = false;
    RoomId keyRoom;
    /// Of its records.
    qint64 size = 0;
    Accounts colleagues;
    Accounts admins;
    Accounts everColleagues;
    /// Even if they have come back.
    Accounts everOut;
    Accounts out;

    struct Invite {
        protocol::AccountId inviter;
        WallTime expires{};
    };
    /// Those that are neither used nor revoked.
    QHash<protocol::AccountId, Invite> invites;
    /// The others, and `everOut`.
    Tally closedInvites;
    Tally removals;
};

/// All the changes of one room that a device holds, and what they come to. Who is in it follows GroupState.
class RoomLog {
public:
    using Invites = std::map<protocol::AccountId, QByteArray>;

    RoomLog(const RoomId& id, std::shared_ptr<const TeamFacts> team);
    RoomLog(const RoomLog&) = delete;
    RoomLog& operator=(const RoomLog&) = delete;
    ~RoomLog();

    /// For an authentic change. One that is here already gets its new place.
    void add(const RoomEntry& change);
    const RoomEntry* find(const protocol::EntryId& id) const;
    /// In the order in which they came.
    const std::deque<RoomEntry>& changes() const { return m_changes; }
    bool hasKey(const crypto::Digest& id) const { return m_keys.contains(id); }
    /// The changes that bring in keys, the newest first.
    const std::vector<const RoomEntry*>& keyChanges() const { return m_keyChanges; }
    void follow(const std::shared_ptr<const TeamFacts>& team);
    /// The open invites that have no wrap of `key`, each with the public keys of its inviter's first entry.
    Invites invitesLacking(const crypto::Digest& key, WallTime now,
                           const RoomEntry* newInvite = nullptr) const;
    bool isKeyRoom() const { return m_id == m_team->keyRoom; }
    const TeamFacts& team() const { return *m_team; }

    struct Standing {
        bool isIn = false;
        bool isAdmin = false;
        bool wasAdmin = false;
        /// Admins lead from the creator to them, so that it takes no word of the team's, or the server's.
        bool isVouchedFor = false;
        /// The change that seated them last.
        const RoomEntry* origin = nullptr;
        /// The places of the changes that put them out, and that ended their being an admin. Zero if unknown.
        qint64 outAt = 0;
        qint64 demotedAt = 0;
    };

    struct State {
        Roster roster;
        /// Of all who have ever been in it.
        QHash<protocol::AccountId, Standing> people;
        QSet<protocol::EntryId> counting;
        std::vector<protocol::EntryId> heads;
        /// The parents that are named, and are not here.
        std::vector<protocol::EntryId> missing;
        /// The changes that say what it is called, and how it is set up. Null until its creation has come.
        const RoomEntry* description = nullptr;
        const RoomEntry* configuration = nullptr;
        std::uint8_t flags = 0;
        /// The latest key of someone who is in it, and whether they knew of everyone who has gone.
        const RoomEntry* key = nullptr;
        bool keyIsFresh = false;
        bool hasGuest = false;
        /// Members whom the team has put out.
        std::vector<protocol::AccountId> toDismiss;
    };

    const State& state();
    Standing standingOf(const protocol::AccountId& account) { return state().people.value(account); }
    /// Whether its author could write this, at its place, as far as this device can tell. It is no change.
    bool allows(const RoomEntry& entry);
    bool mayRead(const protocol::AccountId& account);
    /// Who cannot see the team cannot tell a colleague who has joined from someone whom the server has made
    /// up.
    bool mayGiveKeysTo(const protocol::AccountId& account);

private:
    class Settlement;

    RoomId m_id;
    std::shared_ptr<const TeamFacts> m_team;
    std::deque<RoomEntry> m_changes;
    QHash<protocol::EntryId, std::size_t> m_indexes;
    // The team's key room has nothing more to settle, and grows with the team.
    std::set<std::size_t> m_heads;
    std::set<protocol::EntryId> m_missing;
    std::vector<const RoomEntry*> m_keyChanges;
    QSet<crypto::Digest> m_keys;
    QHash<protocol::AccountId, std::vector<const RoomEntry*>> m_byInvite;
    State m_state;
    std::unique_ptr<Settlement> m_settlement;
};

} // namespace sotto::e2ee
