// When RoomWriter makes a new key, for a room or for the team.

#include "client/core/rooms/key_freshness.h"
#include "client/core/rooms/room_batch.h"

namespace sotto::core {
namespace {

/// A wrap's `extra` has room for these.
constexpr qsizetype MostKeysInAWrap = 16;

} // namespace

void RoomWriter::makeKey(Tx tx, Room& room, RoomEntry& change) {
    change.key = room.keys.generate();
    RoomLogs::saveKeys(tx, room);
    const bool isOpen = ((change.flags | room.log->state().flags) & protocol::OpenRoom) != 0;
    if (auto team = isOpen ? m_logs.keyRoom(tx) : std::nullopt)
        change.extra =
            team->keys.wrap(team->log->state().key->key, room.view.id, room.keys.encode(change.key));
    if (change.kind == RoomEntry::Kind::Key)
        room.keys.seal(change, room.keys.roots(*room.log).view());
}

std::optional<RoomSubmission> RoomWriter::freshenKey(Tx tx, Room& room, const RoomDraft* forced) {
    const e2ee::RoomLog::State& state = room.log->state();
    bool isFresh =
        forced == nullptr && state.key != nullptr && state.keyIsFresh && room.keys.has(state.key->key);
    auto team = (state.flags & protocol::OpenRoom) != 0 ? m_logs.keyRoom(tx) : std::nullopt;
    if (team) {
        if (auto first = freshenTeamKey(tx, *team, nullptr))
            return first;
        isFresh = isFresh && e2ee::teamKeyOf(*state.key) == team->log->state().key->key;
    }
    if (isFresh && !isOfUnlinkedDevice(tx, m_context, *state.key, room, team ? &*team : nullptr))
        return std::nullopt;
    Batch batch(tx, *this, room);
    RoomEntry change =
        batch.begin(RoomEntry::Kind::Key, forced != nullptr ? forced->message : e2ee::MessageId());
    makeKey(tx, room, change);
    batch.add(std::move(change));
    return batch.finish();
}

std::optional<RoomSubmission> RoomWriter::freshenTeamKey(Tx tx, Room& team, const RoomDraft* forced) {
    const RoomEntry* key = team.log->state().key;
    const QByteArray closures = closuresOf(team.log->team(), m_context.clock.now());

    if (forced == nullptr && key != nullptr && team.keys.has(key->key) && coversClosures(*key, closures) &&
        !isOfUnlinkedDevice(tx, m_context, *key, team, nullptr))
        return std::nullopt;
    Batch batch(tx, *this, team);
    RoomEntry change =
        batch.begin(RoomEntry::Kind::Key, forced != nullptr ? forced->message : e2ee::MessageId());
    makeKey(tx, team, change);
    change.extra = closures;
    const crypto::Digest id = batch.add(std::move(change)).key;
    return wrapForInvites(team, batch, id, team.keys.encode(id), nullptr);
}

std::optional<RoomSubmission> RoomWriter::wrapForInvites(Room& team, Batch& batch, const crypto::Digest& key,
                                                         const SecretBytes& keys,
                                                         const RoomEntry* newInvite) {
    const e2ee::TeamFacts& facts = team.log->team();
    std::map<protocol::AccountId, QByteArray> lacking;
    const auto note = [&](const RoomEntry& change) {
        const e2ee::TeamFacts::Invite invite = facts.invites.value(change.people.front());
        if (invite.inviter == change.author.account && invite.openUntil > m_context.clock.now())
            lacking.try_emplace(change.people.front(), change.extra);
    };
    for (const RoomEntry& change : team.log->changes()) {
        if (change.kind == RoomEntry::Kind::Invite)
            note(change);
    }
    if (newInvite != nullptr)
        note(*newInvite);
    for (const RoomEntry& change : team.log->changes()) {
        if (change.kind == RoomEntry::Kind::Wrap && change.key == key)
            lacking.erase(change.people.front());
    }
    for (const auto& [invite, publicKeys] : lacking) {
        if (!batch.hasRoomFor(0))
            break;
        RoomEntry wrap = batch.begin(RoomEntry::Kind::Wrap);
        wrap.people = {invite};
        wrap.key = key;
        wrap.extra = e2ee::wrapForInvite(
            m_context.crypto, publicKeys,
            SecretBytes(keys.view().first(std::min(keys.size(), MostKeysInAWrap * e2ee::RoomKey::Size))));
        batch.add(std::move(wrap));
    }
    return batch.finish();
}

std::optional<RoomSubmission> RoomWriter::nextInKeyRoom(Tx tx, Room& team, const Duties& duties) {
    const auto record =
        store::firstOf(tx.rooms().from(team.conversation(), store::RoomRecord::Kind::Draft, 0, 1));
    const RoomDraft draft = record ? RoomDraft::decode(record->value) : RoomDraft();
    const RoomEntry* key = team.log->state().key;
    if (!team.log->team().colleagues.contains(m_context.account.address.account))
        return std::nullopt;
    if (key == nullptr || !team.keys.has(key->key) || draft.kind == RoomEntry::Kind::Key)
        return record ? freshenTeamKey(tx, team, draft.kind == RoomEntry::Kind::Key ? &draft : nullptr)
                      : std::nullopt;
    if (!record && duties.areSuspended)
        return std::nullopt;
    Batch batch(tx, *this, team);
    std::optional<RoomEntry> invite;
    if (record) {
        invite = batch.begin(RoomEntry::Kind::Invite, draft.message);
        invite->people = draft.people;
        invite->extra = draft.body;
        batch.add(*invite);
    }
    return wrapForInvites(team, batch, key->key, team.keys.roots(*team.log), invite ? &*invite : nullptr);
}

} // namespace sotto::core
