#include "client/core/rooms/key_freshness.h"

namespace sotto::core {

QByteArray closuresOf(const e2ee::TeamFacts& team, WallTime now) {
    e2ee::Tally closed = team.closedInvites;
    for (const auto& [key, invite] : team.invites.asKeyValueRange()) {
        if (invite.expires <= now)
            closed.add(key);
    }
    return Writer()
        .u64(closed.count)
        .raw(closed.digest)
        .u64(team.removals.count)
        .raw(team.removals.digest)
        .take();
}

/// Its maker may have a clock that is ahead, and so have known of more closed invites.
bool coversClosures(const RoomEntry& key, const QByteArray& closures) {
    return key.extra == closures || (key.extra.endsWith(closures.last(closures.size() / 2)) &&
                                     Reader(key.extra).u64() > Reader(closures).u64());
}

bool isOfUnlinkedDevice(RoomLogs::Tx tx, const Context& context, const RoomEntry& key, const Room& room,
                        const Room* keyRoom) {
    const auto signer =
        key.author != context.account.address ? RoomLogs::signerOf(tx, room, key.signer) : std::nullopt;
    if (!signer)
        return false;
    const auto drops = [&](const protocol::DeviceList& list) {
        return list.disowns(key.author.device, signer->deviceList);
    };
    if (const auto peer = tx.peers().find(key.author.account);
        peer && peer->devices.number > 0 && drops(peer->devices))
        return true;
    QSet<crypto::Digest> seen{key.signer};
    for (const Room* source : {&room, keyRoom != nullptr ? keyRoom : &room}) {
        for (const RoomEntry& change : source->log->changes()) {
            if (change.author.account != key.author.account || seen.contains(change.signer))
                continue;
            seen.insert(change.signer);
            const auto other = RoomLogs::signerOf(tx, *source, change.signer);
            if (const auto list =
                    other ? protocol::DeviceList::parse(other->deviceList) : ErrorCode::Malformed;
                list && drops(*list))
                return true;
        }
    }
    return false;
}

} // namespace sotto::core
