#include "client/core/timeline/group_view.h"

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
    for (qsizetype left = reader.count(e2ee::MaxGroupChanges); left > 0; --left)
        view.heads.push_back(reader.fixed<e2ee::ChangeId>());
    for (qsizetype left = reader.count(e2ee::MaxGroupMembers); left > 0; --left)
        view.seats.push_back({{reader.fixed<protocol::AccountId>(), reader.text()}, reader.flag()});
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
    tx.groups().saveView(conversation, writer.take());
}

const GroupView::Seat* GroupView::seatOf(const protocol::AccountId& account) const {
    const auto found =
        std::ranges::find_if(seats, [&](const Seat& seat) { return seat.person.account == account; });
    return found == seats.end() ? nullptr : &*found;
}

bool GroupView::isCatchingUp(Tx tx) const {
    return tx.outdated().since(conversation).has_value();
}

e2ee::GroupRef GroupView::reference() const {
    return {id, {heads.begin(), heads.begin() + std::min<qsizetype>(std::ssize(heads), e2ee::MaxGroupHeads)}};
}

e2ee::GroupLog GroupView::loadLog(Tx tx, const Context& context) const {
    e2ee::GroupLog log;
    for (const SecretBytes& stored : tx.groups().changes(conversation))
        store::soundValue(log.add(decodeChange(context, stored.view())));
    return log;
}

void GroupView::narrowTo(Tx tx, const Context& context, const std::vector<e2ee::ChangeId>& earlier) {
    if (earlier == heads)
        return;
    const e2ee::GroupLog log = loadLog(tx, context);
    std::vector<std::size_t> named;
    for (std::size_t index = 0; index < log.changes().size(); ++index) {
        if (std::ranges::count(earlier, log.changes()[index].id) > 0)
            named.push_back(index);
    }
    std::erase_if(seats, [&](const Seat& seat) {
        const e2ee::GroupState::Member* member = log.state().find(seat.person.account);
        return member == nullptr || std::ranges::none_of(named, [&](std::size_t head) {
                   return member->addedBy == head || log.precedes(member->addedBy, head);
               });
    });
}

bool GroupView::hasNamed(Tx tx, const Context& context, const protocol::AccountId& account) const {
    return std::ranges::any_of(loadLog(tx, context).changes(),
                               [&](const e2ee::GroupChange& change) { return change.concerns(account); });
}

Group GroupView::describe(Tx tx, const Context& context) const {
    const Seat* own = seatOf(context.account.address.account);
    Group group{id.toHex(), title, {}, membership.value_or(Membership::Out), own != nullptr && own->admin};
    group.catchingUp = isOpen() && isCatchingUp(tx);
    for (const Seat& seat : seats) {
        const store::Peer peer = store::soundValue(tx.peers().find(seat.person.account));
        if (isReachable(peer))
            group.members.append({peer.name, peer.displayName, seat.admin, namesakeOf(tx, peer)});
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
    return Writer().bytes(change.encoded.record).bytes(change.encoded.title).take();
}

e2ee::GroupChange decodeChange(const Context& context, ByteView stored) {
    Reader reader(stored);
    return store::soundValue(e2ee::GroupChange::parse(
        context.crypto, {reader.bytes().toByteArray(), reader.bytes().toByteArray()}));
}

} // namespace sotto::core
