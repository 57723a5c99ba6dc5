#include "client/core/timeline/group_view.h"

#include "client/e2ee/group_log.h"
#include "client/e2ee/limits.h"

namespace sotto::core {

std::optional<GroupView> GroupView::find(Tx tx, const e2ee::GroupId& id) {
    const auto conversation = tx.conversations().find(id.toHex());
    const auto record = conversation ? tx.groups().view(conversation->id) : std::nullopt;
    if (!conversation || !record)
        return std::nullopt;

    Reader reader(record->view());
    GroupView view{id, conversation->id};
    if (reader.flag())
        view.membership = static_cast<Membership>(reader.u8());
    view.title = reader.text();
    for (qsizetype left = reader.count(reader.remaining()); left > 0; --left)
        view.heads.push_back(reader.fixed<e2ee::ChangeId>());
    for (qsizetype left = reader.count(protocol::MaxRoomMembers); left > 0; --left)
        view.seats.push_back({{reader.fixed<protocol::AccountId>(), reader.text()}, reader.flag()});
    // A view of 0.1 ends here, and is made anew when its profile is opened.
    if (reader.remaining() > 0) {
        const auto number = [&] { return static_cast<qint64>(reader.u64()); };
        for (Seat& seat : view.seats)
            seat.since = number();
        view.owner = reader.fixed<protocol::AccountId>();
        view.epoch = {number(), number()};
        view.stamp = number();
        view.timerForAdmins = reader.flag();
        view.needsUpdate = reader.flag();
        if (reader.flag())
            view.closedAt = view.epoch;
        view.revision = reader.fixed<e2ee::MessageId>();
    }
    if (reader.remaining() > 0)
        view.room = {
            reader.text(), reader.u8(),  static_cast<int>(reader.u32()), static_cast<qint64>(reader.u64()),
            reader.flag(), reader.flag()};
    store::requireSound(reader.ok());
    return view;
}

Result<GroupView> GroupView::named(Tx tx, const QString& id) {
    const auto parsed = e2ee::GroupId::fromHex(id.trimmed());
    auto view = parsed ? find(tx, *parsed) : std::nullopt;
    if (!view || !view->membership)
        return Error{ErrorCode::UnknownGroup, id};
    return std::move(*view);
}

void GroupView::save(Tx tx) const {
    Writer writer;
    writer.flag(membership.has_value());
    if (membership)
        writer.u8(static_cast<std::uint8_t>(*membership));
    writer.text(title).count(heads.size());
    for (const e2ee::ChangeId& head : heads)
        writer.raw(head);
    writer.count(seats.size());
    for (const Seat& seat : seats)
        writer.raw(seat.person.account).text(seat.person.name).flag(seat.admin);
    for (const Seat& seat : seats)
        writer.u64(seat.since);
    writer.raw(owner).u64(epoch.term).u64(epoch.stamp).u64(stamp).flag(timerForAdmins).flag(needsUpdate);
    writer.flag(closedAt == epoch).raw(revision);
    if (room)
        writer.text(room->topic)
            .u8(room->flags)
            .count(room->memberCount)
            .u64(room->pictureRevision)
            .flag(room->hasOlder)
            .flag(room->awaitsKey);
    tx.groups().saveView(conversation, writer.take());
}

std::vector<e2ee::GroupPerson> GroupView::people() const {
    std::vector<e2ee::GroupPerson> found;
    std::ranges::transform(seats, std::back_inserter(found), &Seat::person);
    return found;
}

const GroupView::Seat* GroupView::seatOf(const protocol::AccountId& account) const {
    const auto found =
        std::ranges::find_if(seats, [&](const Seat& seat) { return seat.person.account == account; });
    return found == seats.end() ? nullptr : &*found;
}

bool GroupView::isAdmin(const protocol::AccountId& account) const {
    const Seat* seat = seatOf(account);
    return seat != nullptr && seat->admin;
}

bool GroupView::isCatchingUp(Tx tx) const {
    return tx.outdated().since(conversation).has_value();
}

e2ee::GroupRef GroupView::reference() const {
    return {id,
            {heads.begin(), heads.begin() + std::min<qsizetype>(std::ssize(heads), e2ee::MaxGroupHeads)},
            epoch,
            stamp};
}

void GroupView::follow(e2ee::GroupLog& log, const protocol::AccountId& user) {
    const e2ee::Roster& roster = log.state().roster();
    heads = log.state().heads();
    if (const QString known = log.title(); !known.isEmpty())
        title = known;
    epoch = log.state().start().epoch;
    seats.clear();
    for (const e2ee::Seat& seat : roster.seats) {
        if (closedAt != epoch || seat.person.account != user)
            seats.push_back({seat.person, seat.isAdmin(), seat.since});
    }
    owner = roster.owner;
    stamp = log.latestStamp();
    timerForAdmins = roster.timerForAdmins;
    needsUpdate = roster.needsUpdate;
}

void GroupView::narrowTo(e2ee::Stamp earlier) {
    std::erase_if(seats, [earlier](const Seat& seat) { return seat.since > earlier; });
}

bool GroupView::hasLostOwner(Tx tx) const {
    const auto peer = isOpen() && epoch.term > 0 ? tx.peers().find(owner) : std::nullopt;
    return peer && peer->role == protocol::TeamRole::Removed;
}

std::optional<e2ee::GroupPerson> GroupView::successor(Tx tx) const {
    const Seat* chosen = nullptr;
    for (const Seat& seat : seats) {
        if (seat.person.account == owner || (chosen != nullptr && (chosen->admin || !seat.admin)))
            continue;
        if (const store::Peer peer = store::soundValue(tx.peers().find(seat.person.account));
            isReachable(peer) && peer.standing != store::Standing::Candidate)
            chosen = &seat;
    }
    return chosen != nullptr ? std::optional(chosen->person) : std::nullopt;
}

Group GroupView::describe(Tx tx, const Context& context) const {
    const protocol::AccountId& self = context.account.address.account;
    Group group{id.toHex(), title, {}, membership.value_or(Membership::Out), isAdmin(self)};
    group.catchingUp = isOpen() && isCatchingUp(tx);
    group.userIsOwner = group.userIsAdmin && owner == self;
    group.timerForAdmins = timerForAdmins;
    if (room)
        group.room = {room->topic,
                      room->memberCount,
                      isRoomWith(protocol::OpenRoom),
                      isRoomWith(protocol::OnlyAdminsPost),
                      isRoomWith(protocol::ArchivedRoom),
                      isRoomWith(protocol::DefaultRoom),
                      isRoomWith(protocol::OnlyAdminsCallAll),
                      room->hasOlder,
                      room->awaitsKey};
    if (const auto next = group.userIsOwner ? successor(tx) : std::nullopt)
        group.successor = nameOf(tx, *next);
    for (const Seat& seat : seats) {
        const store::Peer peer = store::soundValue(tx.peers().find(seat.person.account));
        const Member member{peer.name, peer.displayName, seat.admin, namesakeOf(tx, peer),
                            peer.account == owner};
        if (!peer.isDismissed())
            (peer.gone ? group.gone : group.members).append(member);
        if (member.owner && isReachable(peer))
            group.owner = peer.name;
    }
    return group;
}

QString nameOf(store::Transaction<store::PeerStore> tx, const e2ee::GroupPerson& person) {
    const auto peer = tx.peers().find(person.account);
    return peer ? peer->name : person.name;
}

Namesake namesakeOf(store::Transaction<store::PeerStore> tx, const store::Peer& peer) {
    if (peer.standing == store::Standing::Candidate)
        return Namesake::Untrusted;
    const bool isSuperseded =
        peer.standing == store::Standing::Retired || (peer.gone && tx.peers().countNamed(peer.name) > 1);
    return isSuperseded ? Namesake::Former : Namesake::Present;
}

bool isReachable(const store::Peer& peer) {
    return !peer.gone && peer.standing != store::Standing::Retired;
}

QString placeholderName(const protocol::AccountId& account) {
    return "unknown "_L1 + account.toHex().left(8);
}

QByteArray encodeChange(const e2ee::GroupChange& change) {
    const e2ee::GroupChangesBody::Item& item = change.encoded;
    Writer writer;
    writer.bytes(item.record).bytes(item.title);
    if (change.isCheckpoint())
        writer.bytes(item.roster.value_or(QByteArray())).bytes(item.claim.value_or(QByteArray()));
    return writer.take();
}

e2ee::GroupChange decodeChange(const Context& context, ByteView stored) {
    Reader reader(stored);
    const auto next = [&] { return reader.bytes().toByteArray(); };
    return store::soundValue(e2ee::GroupChange::parse(context.crypto, {next(), next(), next(), next()}));
}

} // namespace sotto::core
