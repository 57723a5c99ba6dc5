#include "client/core/chat/audience.h"

#include "client/core/conversations.h"
#include "common/protocol/user_name.h"

namespace sotto::core {

Audience Audience::of(const Context& context, const store::Peer& peer) {
    return {context.profile.conversations().findOrAdd(peer.name), peer, std::nullopt};
}

Audience Audience::of(const Context& context, GroupView group) {
    return {context.profile.conversations().get(group.conversation), std::nullopt, std::move(group)};
}

std::vector<store::Peer> Audience::readers(const Context& context) const {
    if (peer)
        return {*peer, context.self()};
    std::vector<store::Peer> members;
    for (const GroupView::Seat& seat : group.value().seats) {
        store::Peer member = store::soundValue(context.profile.peers().find(seat.person.account));
        if (isReachable(member))
            members.push_back(std::move(member));
    }
    return members;
}

void Audience::narrowFor(const Context& context, const e2ee::Message& message) {
    if (!group || !message.group)
        return;
    store::MessageStore messages = context.profile.messages();
    const auto* edit = std::get_if<e2ee::EditBody>(&message.body);
    if (edit == nullptr) {
        group->narrowTo(context, message.group->heads);
        return;
    }
    const auto row = messages.find(messages.tagOf(context.account.address.account, edit->target));
    const auto original = row ? e2ee::Message::fromJson(row->json) : std::nullopt;
    group->narrowTo(context,
                    original && original->group ? original->group->heads : std::vector<e2ee::ChangeId>());
}

Result<store::Peer> peerNamed(const Context& context, const QString& name) {
    const auto normal = protocol::normalizeUserName(name);
    if (!normal)
        return normal.error();
    if (*normal == context.account.name)
        return ErrorCode::IsYourself;
    if (auto peer = context.profile.peers().newest(*normal))
        return std::move(*peer);
    return Error{ErrorCode::UnknownUser, *normal};
}

Result<QString> conversationNamed(const Context& context, const QString& name) {
    if (isGroupId(name)) {
        const auto group = GroupView::named(context, name);
        return group ? Result<QString>(group->id.toHex()) : group.error();
    }
    const auto peer = peerNamed(context, name);
    return peer ? Result<QString>(peer->name) : peer.error();
}

} // namespace sotto::core
