#include "client/core/rooms/room_key_exchange.h"

#include "client/core/model/limits.h"
#include "common/protocol/team_record.h"

#include <ranges>

namespace sotto::core {
namespace {

constexpr auto KeyQuestionInterval = 1h;
/// Beside whoever made the key.
constexpr std::size_t AdminsAskedForAKey = 3;
constexpr std::size_t MostChangesAskedFor = 16;

} // namespace

const RoomEntry* firstLackingKey(const Room& room) {
    for (const RoomEntry* change : room.log->keyChanges()) {
        if (!room.keys.has(change->key))
            return change;
    }
    return nullptr;
}

void RoomKeyExchange::unwrap(Tx tx, Room& room, const protocol::RoomEntries& changes) {
    e2ee::RoomKeys::Ids added;
    const auto secret = room.log->isKeyRoom()
                            ? protocol::InviteToken::from(tx.settings().get(InviteSecretSetting).view())
                            : std::nullopt;
    const protocol::AccountId invite{secret ? protocol::inviteKeyOf(m_context.crypto, *secret).bytes
                                            : protocol::AccountId().bytes};
    for (const RoomEntry& change : changes) {
        if (!secret || change.kind != RoomEntry::Kind::Wrap || change.people.front() != invite)
            continue;
        if (const auto keys = e2ee::unwrapWithInvite(m_context.crypto, *secret, change.extra))
            std::ranges::copy(room.keys.add(keys->view()), std::back_inserter(added));
    }
    gain(tx, room, std::move(added));
}

void RoomKeyExchange::gain(Tx tx, Room& room, e2ee::RoomKeys::Ids added) {
    auto team = (room.log->state().flags & protocol::OpenRoom) != 0 ? m_logs.keyRoom(tx) : std::nullopt;
    std::ranges::copy(room.keys.unwrap(*room.log, team ? &team->keys : nullptr), std::back_inserter(added));
    if (added.empty())
        return;
    RoomLogs::saveKeys(tx, room);
    m_review(tx, room);
    for (const crypto::Digest& key : added) {
        for (store::RoomRecords page; !(page = tx.rooms().unlock(key, MaxBatch)).empty();) {
            for (const store::RoomRecord& record : page) {
                // Whoever knows a key may name it in another room.
                const RoomEntry entry = m_logs.entryOf(record);
                if (entry.room == room.view.id)
                    m_rows.show(tx, room, entry, RoomRows::Source::Held);
            }
        }
    }
    if (!room.log->isKeyRoom())
        return;
    for (const store::Conversation& conversation : tx.conversations().all()) {
        const auto id = RoomId::fromHex(conversation.name);
        const auto view = id && protocol::isRoomId(*id) ? GroupView::find(tx, *id) : std::nullopt;
        if (auto other = view && view->isRoomWith(protocol::OpenRoom) ? m_logs.find(tx, *id) : std::nullopt)
            gain(tx, *other, {});
    }
}

void RoomKeyExchange::send(Tx tx, Room& room, const std::vector<protocol::AccountId>& to,
                           const SecretBytes& keys) {
    std::vector<store::Peer> peers;
    for (const protocol::AccountId& account : to) {
        if (!room.log->mayGiveKeysTo(account))
            continue;
        if (store::Peer peer = m_logs.peerIn(tx, room, account); !peer.gone && !peer.isDismissed())
            peers.push_back(std::move(peer));
    }
    if (keys.size() > 0 && !peers.empty())
        m_outbox.send(tx,
                      {m_outbox.parcel(
                          tx, m_outbox.compose(e2ee::RoomKeysBody{room.view.id, keys.view().toByteArray()}))},
                      peers);
}

void RoomKeyExchange::distribute(Tx tx, Room& room, const RoomEntry& change) {
    const bool bringsKey = change.bringsKey() && room.keys.has(change.key);
    if (!bringsKey && change.kind != RoomEntry::Kind::Add)
        return;
    const e2ee::TeamFacts& team = room.log->team();
    std::vector<protocol::AccountId> to = change.people;
    if (bringsKey && room.log->isKeyRoom())
        to.assign(team.colleagues.begin(), team.colleagues.end());
    for (const e2ee::Seat& seat : bringsKey ? room.log->state().roster.seats : std::vector<e2ee::Seat>())
        to.push_back(seat.person.account);
    const bool isWrapped =
        (room.log->state().flags & protocol::OpenRoom) != 0 && (!bringsKey || !change.extra.isEmpty());
    std::erase_if(to, [&](const protocol::AccountId& account) {
        return isWrapped && team.colleagues.contains(account);
    });
    std::ranges::sort(to);
    send(tx, room, to, bringsKey ? room.keys.encode(change.key) : room.keys.roots(*room.log));
}

bool RoomKeyExchange::mayAskNow(Tx tx, Room& room) {
    const WallTime now = m_context.clock.now();
    if (room.cursor.askedAt <= now && now < room.cursor.askedAt + KeyQuestionInterval)
        return false;
    room.cursor.askedAt = now;
    RoomLogs::saveCursor(tx, room.conversation(), room.cursor);
    return true;
}

void RoomKeyExchange::askForChanges(Tx tx, Room& room) {
    std::vector<crypto::Digest> lacks;
    for (const protocol::EntryId& parent :
         room.log->state().missing | std::views::take(MostChangesAskedFor - 1))
        lacks.push_back({parent.bytes});
    if (room.cursor.missingKey != crypto::Digest())
        lacks.push_back(room.cursor.missingKey);
    if (lacks.empty() || !mayAskNow(tx, room))
        return;
    std::set<protocol::AccountId> asked{m_context.account.address.account};
    for (const RoomEntry& change : std::views::reverse(room.log->changes())) {
        if (asked.size() <= AdminsAskedForAKey)
            asked.insert(change.author.account);
    }
    for (const protocol::AccountId& account : asked) {
        if (const store::Peer peer = m_logs.peerIn(tx, room, account); !peer.gone && !peer.isDismissed())
            m_outbox.send(tx, peer, e2ee::RoomKeyQuestionBody{room.view.id, lacks});
    }
}

void RoomKeyExchange::askIfLacking(Tx tx, Room& room, bool isOverdue) {
    const RoomEntry* lacking = firstLackingKey(room);
    const protocol::AccountId& self = m_context.account.address.account;
    if (lacking == nullptr || !room.log->mayRead(self) || (!mayAskNow(tx, room) && !isOverdue))
        return;

    std::vector<protocol::AccountId> others;
    if (room.log->isKeyRoom())
        others.assign(room.log->team().admins.begin(), room.log->team().admins.end());
    std::ranges::sort(others);
    for (const bool admins : {true, false}) {
        for (const e2ee::Seat& seat : room.log->state().roster.seats) {
            if (seat.isAdmin() == admins && seat.person.account != self && others.size() < AdminsAskedForAKey)
                others.push_back(seat.person.account);
        }
    }
    std::set<protocol::AccountId> asked(others.begin(), others.end());
    asked.insert({self, lacking->author.account});
    for (const protocol::AccountId& account : asked) {
        if (const store::Peer peer = m_logs.peerIn(tx, room, account);
            room.log->mayRead(account) && !peer.gone)
            m_outbox.send(tx, peer, e2ee::RoomKeyQuestionBody{room.view.id});
    }
}

bool RoomKeyExchange::take(Tx tx, const e2ee::RoomKeysBody& body) {
    auto room = m_logs.find(tx, body.room);
    if (!room)
        return false;
    bool areKnown = true;
    e2ee::RoomKeys::Ids added;
    for (Reader reader(body.keys); reader.remaining() >= e2ee::RoomKey::Size;) {
        if (const ByteView key = reader.raw(e2ee::RoomKey::Size); room->log->hasKey(room->keys.idOf(key)))
            std::ranges::copy(room->keys.add(key), std::back_inserter(added));
        else
            areKnown = false;
    }
    if (!added.empty())
        gain(tx, *room, std::move(added));
    return areKnown;
}

bool RoomKeyExchange::answer(Tx tx, const Incoming& incoming, const e2ee::RoomKeyQuestionBody& question) {
    auto room = m_logs.find(tx, question.room);
    if (!room || !room->log->mayGiveKeysTo(incoming.author.account))
        return !room || room->log->standingOf(incoming.author.account).origin != nullptr ||
               incoming.author.isDismissed();
    const std::vector<crypto::Digest> lacks = question.lacks.value_or(std::vector<crypto::Digest>());
    for (const crypto::Digest& id : lacks | std::views::take(MostChangesAskedFor)) {
        const auto change = std::ranges::find_if(room->log->changes(), [&](const RoomEntry& one) {
            return one.id.bytes == id.bytes || (one.bringsKey() && one.key == id);
        });
        if (change != room->log->changes().end())
            tx.afterCommit([this, in = question.room, wanted = change->id] { m_demand(in, wanted); });
    }
    if (const SecretBytes keys = room->keys.roots(*room->log); keys.size() > 0)
        m_outbox.answer(tx, incoming.sender(), "keys of " + question.room.toByteArray(),
                        {m_outbox.parcel(tx, m_outbox.compose(e2ee::RoomKeysBody{
                                                 question.room, keys.view().toByteArray()}))});
    return true;
}

void RoomKeyExchange::welcome(Tx tx, const protocol::AccountId& colleague) {
    if (auto team = m_logs.keyRoom(tx))
        send(tx, *team, {colleague}, team->keys.roots(*team->log));
}

void RoomKeyExchange::publishInvite(Tx tx, const protocol::InviteToken& secret) {
    if (const auto team = m_logs.keyRoom(tx))
        m_drafts.add(tx, team->view,
                     {.kind = RoomEntry::Kind::Invite,
                      .people = {{protocol::inviteKeyOf(m_context.crypto, secret).bytes}},
                      .body = e2ee::invitePublicKeys(m_context.crypto, secret)});
}

} // namespace sotto::core
