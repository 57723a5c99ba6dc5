#include "client/core/timeline/audience.h"

#include "common/protocol/user_name.h"

namespace sotto::core {

Audience Audience::of(Tx tx, const store::Peer& peer) {
    return {tx.conversations().findOrAdd(peer.name), peer, std::nullopt};
}

Audience Audience::of(Tx tx, GroupView group) {
    return {tx.conversations().get(group.conversation), std::nullopt, std::move(group)};
}

std::vector<store::Peer> Audience::readers(Tx tx, const Context& context) const {
    std::vector<store::Peer> all = addressees(tx, context);
    if (group)
        std::erase_if(all, [](const store::Peer& member) { return member.gone; });
    return all;
}

std::vector<store::Peer> Audience::addressees(Tx tx, const Context& context) const {
    if (peer)
        return peer->standing == store::Standing::Self ? std::vector{*peer}
                                                       : std::vector{*peer, context.self(tx)};
    std::vector<store::Peer> members;
    for (const GroupView::Seat& seat : group.value().seats) {
        store::Peer member = store::soundValue(tx.peers().find(seat.person.account));
        if (!member.isDismissed())
            members.push_back(std::move(member));
    }
    return members;
}

bool Audience::hasOtherMember(Tx tx, const Context& context) const {
    return std::ranges::any_of(addressees(tx, context), [](const store::Peer& member) {
        return member.standing != store::Standing::Self &&
               (!member.gone || protocol::isColleague(member.role));
    });
}

void Audience::narrowFor(Tx tx, const Context& context, const e2ee::Message& message) {
    if (!group || !message.group)
        return;
    store::MessageStore messages = tx.messages();
    const auto* edit = std::get_if<e2ee::EditBody>(&message.body);
    if (edit == nullptr) {
        group->narrowTo(message.group->stamp);
        return;
    }
    const auto row = messages.find(messages.tagOf(context.account.address.account, edit->target));
    const auto original = row ? e2ee::Message::fromJson(row->json) : std::nullopt;
    group->narrowTo(original && original->group ? original->group->stamp : -1);
}

Result<store::Peer> peerNamed(store::Transaction<store::PeerStore> tx, const Context& context,
                              const QString& name) {
    const auto normal = protocol::normalizeUserName(name);
    if (!normal)
        return normal.error();
    if (*normal == context.account.name)
        return ErrorCode::IsYourself;
    if (auto peer = tx.peers().newest(*normal))
        return std::move(*peer);
    return Error{ErrorCode::UnknownUser, *normal};
}

Result<store::Peer> counterpartNamed(store::Transaction<> tx, const Context& context, const QString& name) {
    auto peer = peerNamed(tx, context, name);
    return peer.is(ErrorCode::IsYourself) ? context.self(tx) : peer;
}

Result<QString> conversationNamed(store::Transaction<> tx, const Context& context, const QString& name) {
    if (isGroupId(name)) {
        const auto group = GroupView::named(tx, name);
        return group ? Result<QString>(group->id.toHex()) : group.error();
    }
    const auto peer = counterpartNamed(tx, context, name);
    return peer ? Result<QString>(peer->name) : peer.error();
}

} // namespace sotto::core
