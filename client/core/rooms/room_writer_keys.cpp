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
    return wrapForInvites(batch, team.log->invitesLacking(id, m_context.clock.now()), id,
                          team.keys.encode(id));
}

std::optional<RoomSubmission> RoomWriter::wrapForInvites(Batch& batch, const e2ee::RoomLog::Invites& lacking,
                                                         const crypto::Digest& key, const SecretBytes& keys) {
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
    const auto lacking =
        team.log->invitesLacking(key->key, m_context.clock.now(), invite ? &*invite : nullptr);
    return lacking.empty() ? batch.finish()
                           : wrapForInvites(batch, lacking, key->key, team.keys.roots(*team.log));
}

} // namespace sotto::core
