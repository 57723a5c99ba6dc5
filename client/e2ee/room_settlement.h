#pragma once

#include "client/e2ee/room_log.h"

namespace sotto::e2ee {

/// Works out a room's State. Each owner's term is one GroupState, which starts from the roster that the last
/// left. Most changes only continue the present term, and then nothing is judged again.
class RoomLog::Settlement {
public:
    explicit Settlement(RoomLog& log);

    /// Takes the change that the log has just gained, which no other names. After false,
    /// this object is of no more use.
    bool extend(const RoomEntry& change);
    /// Whether the log's team, which was `before`, leaves each change as it was judged.
    bool outlasts(const TeamFacts& before);
    const State& state();

private:
    const TeamFacts& team() const { return *m_log.m_team; }
    const RoomEntry* findCreation() const;
    QSet<protocol::EntryId> ancestorsOf(const RoomEntry& change) const;

    void settle(const RoomEntry& creation);
    bool endsTerm(const RoomEntry& change) const;
    void changeOwner(const RoomEntry& change);
    void runTerm(const std::function<bool(const RoomEntry&)>& belongs);
    const GroupChange& addToTerm(const RoomEntry& entry);
    GroupChange asGroupChange(const RoomEntry& entry) const;
    void vouch(const RoomEntry& change);
    /// For one that counts.
    void note(const RoomEntry& change);
    void noteRank(const RoomEntry& change, Standing& standing);

    // What follows from the roster.
    void findHeads();
    void markSeats();
    void findKey();
    void judgeKey();
    bool shutsSomeoneOut(const RoomEntry& change) const;

    const RoomLog& m_log;
    State& m_state;
    bool m_isConcluded = false;
    QSet<protocol::EntryId> m_done;
    QSet<protocol::AccountId> m_gone;
    std::vector<const RoomEntry*> m_endsOfTerms;

    // The present term.
    std::deque<GroupChange> m_termChanges;
    QMultiHash<protocol::AccountId, const RoomEntry*> m_acts;
    GroupState m_term;

    /// The departures and demotions that the maker of `m_judgedKey` did not know, of the first `m_judged`
    /// changes.
    std::vector<const RoomEntry*> m_unknownToKey;
    const RoomEntry* m_judgedKey = nullptr;
    std::size_t m_judged = 0;
};

} // namespace sotto::e2ee
