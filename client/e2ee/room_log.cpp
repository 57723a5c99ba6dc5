#include "client/e2ee/room_settlement.h"

namespace sotto::e2ee {
namespace {

using RoomKind = RoomEntry::Kind;

bool isNewerEntry(const RoomEntry* one, const RoomEntry* other) {
    return std::tie(one->lamport, one->id) > std::tie(other->lamport, other->id);
}

} // namespace

void Tally::add(const protocol::AccountId& id) {
    ++count;
    std::ranges::transform(digest.bytes, id.bytes, digest.bytes.begin(), std::bit_xor());
}

RoomLog::RoomLog(const RoomId& id, std::shared_ptr<const TeamFacts> team)
    : m_id(id), m_team(std::move(team)) {}

RoomLog::~RoomLog() = default;

void RoomLog::follow(const std::shared_ptr<const TeamFacts>& team) {
    if (const auto before = std::exchange(m_team, team);
        before != team && m_settlement && !m_settlement->outlasts(*before))
        m_settlement.reset();
}

void RoomLog::add(const RoomEntry& change) {
    if (const auto known = m_indexes.constFind(change.id); known != m_indexes.cend()) {
        m_settlement.reset();
        m_changes[*known].place = change.place;
        m_changes[*known].storedAt = change.storedAt;
        return;
    }
    for (const protocol::EntryId& parent : change.parents) {
        if (const auto known = m_indexes.constFind(parent); known != m_indexes.cend())
            m_heads.erase(*known);
        else
            m_missing.insert(parent);
    }
    const bool isHead = m_missing.erase(change.id) == 0;
    if (isHead)
        m_heads.insert(m_changes.size());
    m_indexes.insert(change.id, m_changes.size());
    const RoomEntry* added = &m_changes.emplace_back(change);
    if (change.kind == RoomKind::Invite || change.kind == RoomKind::Wrap)
        m_byInvite[change.subject()].push_back(added);
    if (change.bringsKey()) {
        m_keys.insert(change.key);
        m_keyChanges.insert(std::ranges::upper_bound(m_keyChanges, added, isNewerEntry), added);
    }
    if (m_settlement && !(isHead && m_settlement->extend(*added)))
        m_settlement.reset();
}

const RoomEntry* RoomLog::find(const protocol::EntryId& id) const {
    const auto found = m_indexes.constFind(id);
    return found != m_indexes.cend() ? &m_changes[*found] : nullptr;
}

RoomLog::Invites RoomLog::invitesLacking(const crypto::Digest& key, WallTime now,
                                         const RoomEntry* newInvite) const {
    Invites lacking;
    for (const auto& [id, invite] : m_team->invites.asKeyValueRange()) {
        std::vector<const RoomEntry*> entries = m_byInvite.value(id);
        if (newInvite != nullptr && newInvite->subject() == id)
            entries.push_back(newInvite);
        const auto first = std::ranges::find_if(entries, [inviter = invite.inviter](const RoomEntry* entry) {
            return entry->kind == RoomKind::Invite && entry->author.account == inviter;
        });
        const bool isWrapped = std::ranges::any_of(entries, [&](const RoomEntry* entry) {
            return entry->kind == RoomKind::Wrap && entry->key == key;
        });
        if (invite.expires > now && first != entries.end() && !isWrapped)
            lacking.emplace(id, (*first)->extra);
    }
    return lacking;
}

const RoomLog::State& RoomLog::state() {
    if (!m_settlement)
        m_settlement = std::make_unique<Settlement>(*this);
    return m_settlement->state();
}

bool RoomLog::allows(const RoomEntry& entry) {
    const State& now = state();
    const Standing author = standingOf(entry.author.account);
    const auto cameBefore = [&](qint64 place) { return place > 0 && place < entry.place; };
    if (author.origin == nullptr || (!author.isIn && cameBefore(author.outAt)))
        return false;
    const int flags = cameBefore(now.configuration->place) ? now.flags : 0;
    if (entry.kind != RoomKind::Erase && (flags & protocol::ArchivedRoom) != 0)
        return false;
    const bool needsAdmin = entry.kind == RoomKind::Erase
                                ? entry.subject() != entry.author.account
                                : entry.kind == RoomKind::Post && (flags & protocol::OnlyAdminsPost) != 0;
    return !needsAdmin || author.isAdmin || (author.wasAdmin && !cameBefore(author.demotedAt));
}

bool RoomLog::mayGiveKeysTo(const protocol::AccountId& account) {
    return mayRead(account) && (m_team->isKnown || standingOf(account).isVouchedFor ||
                                account == m_team->user || (state().flags & protocol::OpenRoom) == 0);
}

bool RoomLog::mayRead(const protocol::AccountId& account) {
    const bool isForColleagues = isKeyRoom() || (state().flags & protocol::OpenRoom) != 0;
    return !m_team->out.contains(account) &&
           (standingOf(account).isIn || (isForColleagues && m_team->colleagues.contains(account)));
}

} // namespace sotto::e2ee
