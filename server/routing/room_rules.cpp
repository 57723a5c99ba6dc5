#include "server/routing/room_rules.h"

#include "server/routing/join_rules.h"

namespace sotto::server {
namespace {

using protocol::RoomEntry;
using EntryKind = RoomEntry::Kind;

/// What a row takes beside its entry, with its indexes.
constexpr qint64 RoomRowOverhead = 320;
constexpr qint64 RoomSeatOverhead = 160;

class RoomAppender {
public:
    RoomAppender(Store& store, const crypto::Provider& crypto, const RoomSubmission& submission, WallTime now)
        : m_store(store), m_crypto(crypto), m_rooms(store.rooms()), m_submission(submission), m_now(now),
          m_author(submission.entries.front().author.account),
          m_room(m_rooms.find(submission.entries.front().room)
                     .value_or(StoredRoom{submission.entries.front().room})),
          m_seat(m_rooms.seat(m_room.id, m_author)), m_teamRole(store.team().roleOf(m_author)),
          m_isKeyRoom(isKeyRoom(store, crypto, m_room.id)),
          m_isPutBack(submission.isRepeat && readmits(store, now)) {}

    Result<> check() {
        if (auto timely = checkKnowledge(); !timely)
            return timely;
        qint64 lamport = m_room.lamport;
        crypto::Digest key;
        for (const RoomEntry& entry : m_submission.entries) {
            if (entry.lamport > lamport + protocol::MaxRoomLamportLeap)
                return ErrorCode::Malformed;
            lamport = std::max(lamport, entry.lamport);
            if (auto allowed = m_isKeyRoom ? checkInKeyRoom(entry) : checkRight(entry); !allowed) {
                m_isVoid = mayKeepVoid(entry);
                if (!m_isVoid)
                    return allowed;
            }
            const bool needsKey = entry.bodyHash != crypto::Digest() && !entry.bringsKey();
            if ((needsKey && std::exchange(key, entry.key) != entry.key && !holdsKey(key)) ||
                !std::ranges::all_of(entry.parents, [this](const auto& parent) {
                    return m_rooms.holdsChange(m_room.id, parent);
                }))
                return ErrorCode::RoomBehind;
        }
        return {};
    }

    /// Beyond the quota there is still some room to delete, to leave and to put back.
    bool fits(qint64 quota) {
        const auto frees = [](const RoomEntry& entry) {
            return entry.kind == EntryKind::Erase || entry.kind == EntryKind::Key ||
                   (entry.kind >= EntryKind::Remove && entry.kind <= EntryKind::HandOver);
        };
        const bool mayExceed = m_submission.isRepeat || std::ranges::all_of(m_submission.entries, frees);
        return m_rooms.usage(m_author) < (mayExceed ? quota + quota / 4 : quota);
    }

    RoomGrowth store() {
        const auto account = m_store.accounts().find(m_author);
        qint64 bytes =
            m_rooms.addSigner(m_submission.entries.front().signer,
                              {m_submission.deviceList, account ? account->name.toString()
                                                                : m_store.team().membership(m_author).name});
        m_room.storedAt = std::max(m_now, m_room.storedAt + 1ms);
        RoomGrowth growth{m_submission.entries};
        for (RoomEntry& entry : growth.entries) {
            add(entry);
            bytes += entry.size() + RoomRowOverhead + RoomSeatOverhead * std::ssize(entry.people);
            if (!m_isVoid && !m_isKeyRoom)
                apply(entry);
            if (entry.changesMembers())
                growth.concerned = entry.subjects();
        }
        m_rooms.charge(m_author, bytes);
        m_rooms.save(m_room);
        return growth;
    }

private:
    /// Whoever writes must know of every removal, so as not to seal for someone who is out.
    Result<> checkKnowledge() {
        if (m_submission.isRepeat)
            return {};
        if (m_submission.known < m_room.lastChange)
            return ErrorCode::RoomBehind;
        return protocol::isColleague(m_teamRole) && m_submission.knownOfTeam != m_store.team().size()
                   ? ErrorCode::TeamBehind
                   : Result<>();
    }

    bool holdsKey(const crypto::Digest& key) {
        return m_rooms.holds(m_room.id, key, EntryKind::Key) ||
               m_rooms.holds(m_room.id, key, EntryKind::Create);
    }

    /// The team's records are put back first, so its author may have been one at the time.
    bool isByColleague() {
        return protocol::isColleague(m_teamRole) ||
               (m_isPutBack && protocol::isOut(m_teamRole) && isAskedByReader());
    }

    bool isAskedByReader() {
        const protocol::AccountId& asker = m_submission.asker.account;
        return m_rooms.seat(m_room.id, asker).role != RoomRole::Out ||
               ((m_isKeyRoom || (m_room.flags & protocol::OpenRoom) != 0) &&
                protocol::isColleague(m_store.team().roleOf(asker)));
    }

    Result<> checkInKeyRoom(const RoomEntry& entry) {
        if (entry.kind != EntryKind::Key && entry.kind != EntryKind::Invite && entry.kind != EntryKind::Wrap)
            return ErrorCode::Malformed;
        return isByColleague() ? Result<>() : ErrorCode::NotAColleague;
    }

    Result<> checkCreation(const RoomEntry& entry) const {
        if (m_room.last > 0)
            return ErrorCode::RoomBehind;
        if (m_isPutBack && protocol::isOut(m_teamRole))
            return {};
        if (m_teamRole == protocol::TeamRole::Guest ||
            ((entry.flags & protocol::OpenRoom) != 0 && !protocol::isColleague(m_teamRole)))
            return ErrorCode::NotAColleague;
        return checkFlags(entry);
    }

    Result<> checkFlags(const RoomEntry& entry) const {
        const bool makesDefault = (entry.flags & ~m_room.flags & protocol::DefaultRoom) != 0;
        return makesDefault && m_teamRole < protocol::TeamRole::Admin && !m_isPutBack
                   ? ErrorCode::NotATeamAdmin
                   : Result<>();
    }

    Result<> checkRoomFor(qsizetype newcomers) {
        return m_rooms.memberCount(m_room.id) + newcomers > protocol::MaxRoomMembers ? ErrorCode::RoomFull
                                                                                     : Result<>();
    }

    Result<> checkRight(const RoomEntry& entry) {
        if (entry.kind == EntryKind::Create)
            return checkCreation(entry);
        if (m_room.last == 0)
            return ErrorCode::UnknownGroup;
        if (entry.kind == EntryKind::Join && (m_room.flags & protocol::OpenRoom) != 0 && isByColleague())
            return checkRoomFor(1);
        if (m_seat.role == RoomRole::Out)
            return ErrorCode::NotInGroup;
        if (entry.kind < EntryKind::Erase && (m_room.flags & protocol::ArchivedRoom) != 0)
            return ErrorCode::RoomArchived;
        if (!hasRank(entry))
            return entry.kind >= EntryKind::Invite ? ErrorCode::Malformed : ErrorCode::NotAnAdmin;
        return entry.kind == EntryKind::Add ? checkRoomFor(std::ssize(entry.people)) : checkFlags(entry);
    }

    bool hasRank(const RoomEntry& entry) {
        const bool isAdmin = m_seat.role == RoomRole::Admin;
        const bool isOwner = m_room.owner == m_author;
        const protocol::AccountId subject = entry.subject();
        switch (entry.kind) {
        case EntryKind::Post: return isAdmin || (m_room.flags & protocol::OnlyAdminsPost) == 0;
        case EntryKind::Erase: return isAdmin || subject == m_author;
        case EntryKind::Edit:
        case EntryKind::Signal:
        case EntryKind::Key:
        case EntryKind::Leave: return true;
        case EntryKind::Add:
        case EntryKind::Describe:
        case EntryKind::Configure: return isAdmin;
        case EntryKind::Remove:
            return subject != m_room.owner &&
                   (isOwner || (isAdmin && m_rooms.seat(m_room.id, subject).role != RoomRole::Admin));
        case EntryKind::Dismiss:
            return protocol::isOut(m_store.team().roleOf(subject)) ||
                   (subject != m_room.owner && m_store.accounts().wasRemoved(subject));
        case EntryKind::Promote:
        case EntryKind::Demote:
        case EntryKind::HandOver:
            return isOwner && subject != m_author && m_rooms.seat(m_room.id, subject).role != RoomRole::Out;
        default: return false;
        }
    }

    /// What was done since a restore can void a change from before it, even the creation. Later ones follow
    /// that, and need it.
    bool mayKeepVoid(const RoomEntry& entry) {
        return m_isPutBack && !m_isKeyRoom && entry.isChange() && m_submission.entries.size() == 1 &&
               isAskedByReader();
    }

    crypto::Digest subjectOf(const RoomEntry& entry) const {
        if (entry.bringsKey())
            return entry.key;
        const protocol::AccountId& author = entry.kind == EntryKind::Erase ? entry.people.front() : m_author;
        const bool isOfPost = entry.kind == EntryKind::Edit || entry.kind == EntryKind::Erase;
        return m_crypto.sha256({m_room.id, author, isOfPost ? entry.target : entry.message});
    }

    /// A new post counts from now, or clocks that differ would erase it before anyone has read it.
    WallTime endOf(const RoomEntry& entry) const {
        return (m_submission.isRepeat ? std::min(entry.time, m_now) : m_now) + entry.lifetime;
    }

    void add(RoomEntry& entry) {
        const crypto::Digest subject = subjectOf(entry);
        const bool expires = !entry.isChange() && entry.lifetime > 0s;
        const WallTime expiresAt = expires ? endOf(entry) : WallTime::zero();
        const bool isErased = !entry.isChange() && m_rooms.holds(m_room.id, subject, EntryKind::Erase);

        if ((expires && expiresAt <= m_now) || isErased)
            entry.body.clear();
        if (entry.kind == EntryKind::Erase && !isErased && m_rooms.eraseBodies(subject))
            m_store.scrubAfterCommit();
        entry.place = ++m_room.last;
        entry.storedAt = m_room.storedAt;
        m_room.lamport = std::max(m_room.lamport, entry.lamport);
        if (entry.isChange())
            m_room.lastChange = entry.place;
        m_rooms.add(entry, subject, entry.body.isEmpty() ? WallTime::zero() : expiresAt);
    }

    void apply(const RoomEntry& entry) {
        const protocol::AccountId subject = entry.subject();
        qint64 since = entry.place * protocol::MaxAddedToRoom;
        switch (entry.kind) {
        case EntryKind::Create:
            m_room.owner = m_author;
            m_room.flags = entry.flags;
            [[fallthrough]];
        case EntryKind::Join:
        case EntryKind::Add:
            for (const protocol::AccountId& account : entry.subjects())
                m_rooms.admit(m_room.id, account,
                              account == m_room.owner ? RoomRole::Admin : RoomRole::Member, since++);
            break;
        case EntryKind::Remove:
        case EntryKind::Leave:
        case EntryKind::Dismiss:
            m_rooms.setSeat(m_room.id, subject, {RoomRole::Out, entry.place});
            if (entry.kind == EntryKind::Dismiss && subject == m_room.owner)
                handTo(m_rooms.mostSenior(m_room.id).value_or(subject));
            break;
        case EntryKind::Promote: m_rooms.setSeat(m_room.id, subject, {RoomRole::Admin}); break;
        case EntryKind::Demote: m_rooms.setSeat(m_room.id, subject, {RoomRole::Member}); break;
        case EntryKind::HandOver: handTo(subject); break;
        case EntryKind::Configure:
            m_room.flags = static_cast<std::uint8_t>((entry.flags & ~protocol::OpenRoom) |
                                                     (m_room.flags & protocol::OpenRoom));
            break;
        default: break;
        }
    }

    void handTo(const protocol::AccountId& heir) {
        m_room.owner = heir;
        m_rooms.setSeat(m_room.id, heir, {RoomRole::Admin});
    }

    Store& m_store;
    const crypto::Provider& m_crypto;
    RoomTable m_rooms;
    const RoomSubmission& m_submission;
    WallTime m_now;
    protocol::AccountId m_author;
    StoredRoom m_room;
    RoomSeat m_seat;
    protocol::TeamRole m_teamRole;
    bool m_isKeyRoom;
    /// A repeat on a server that has gone back. Only then may the rules have been others.
    bool m_isPutBack;
    /// It is kept, and has no effect.
    bool m_isVoid = false;
};

/// A device that was unlinked may be a thief's, so its entries are taken only after a restore.
bool mayHandInEntries(Store& store, const RoomSubmission& submission, WallTime now) {
    const protocol::DeviceAddress& author = submission.entries.front().author;
    if (!submission.isRepeat)
        return author == submission.asker;
    const auto devices = storedDeviceList(store, author.account);
    return (devices && devices->find(author.device) != nullptr &&
            !devices->disowns(author.device, submission.deviceList)) ||
           readmits(store, now);
}

} // namespace

bool isKeyRoom(Store& store, const crypto::Provider& crypto, const protocol::RoomId& room) {
    const auto team = store.team().id();
    return team && room == protocol::keyRoomOf(crypto, *team);
}

Result<RoomGrowth> appendToRoom(Store& store, const crypto::Provider& crypto, RoomSubmission submission,
                                qint64 quota, WallTime now) {
    store.lockRooms();
    if (const RoomEntry& first = submission.entries.front(); submission.isRepeat && first.isChange())
        store.rooms().mend(first, submission.deviceList);
    if (!mayHandInEntries(store, submission, now))
        return ErrorCode::UnknownDevice;
    // A batch stays whole, since only its last entry is signed.
    protocol::RoomEntries fresh;
    QSet<protocol::EntryId> taken;
    std::size_t complete = 0;
    for (RoomEntry& entry : submission.entries) {
        if (taken.contains(entry.id) || store.rooms().holds(entry.id)) {
            fresh.resize(complete);
            continue;
        }
        taken.insert(entry.id);
        if (!fresh.emplace_back(std::move(entry)).signature.isEmpty())
            complete = fresh.size();
    }
    if (fresh.empty())
        return RoomGrowth();
    submission.entries = std::move(fresh);
    RoomAppender appender(store, crypto, submission, now);
    if (const auto checked = appender.check(); !checked)
        return checked.error();
    if (!appender.fits(quota))
        return ErrorCode::RoomQuota;
    return appender.store();
}

} // namespace sotto::server
