#pragma once

#include "client/core/timeline/group_view.h"

namespace sotto::core {

/// A conversation, and who it is with: one account or a group.
struct Audience {
    using Tx = store::Transaction<store::ConversationStore, store::MessageStore, store::PeerStore>;

    store::Conversation conversation;
    std::optional<store::Peer> peer;
    std::optional<GroupView> group;
    /// The message under which posts go, if any.
    std::optional<e2ee::MessageId> thread;

    static Audience of(Tx tx, const store::Peer& peer);
    static Audience of(Tx tx, GroupView group);

    bool isRoom() const { return group && group->room; }
    qint64 lamportBase() const { return peer ? peer->lamportBase : 0; }
    /// The accounts that can be written to (in a room, of those in its view), the user's own included.
    std::vector<store::Peer> readers(Tx tx, const Context& context) const;
    /// Those, and the members whom the server says it has removed. It could be lying.
    std::vector<store::Peer> addressees(Tx tx, const Context& context) const;
    /// The server's word is not enough to count a colleague out.
    bool hasOtherMember(Tx tx, const Context& context) const;
    /// Leaves out those who joined a group after the user's `message` was written or, for an edit, after its
    /// text was.
    void narrowFor(Tx tx, const Context& context, const e2ee::Message& message);
};

/// The newest account of a name as typed.
Result<store::Peer> peerNamed(store::Transaction<store::PeerStore> tx, const Context& context,
                              const QString& name);
/// The same, or the user, whose chat with themselves holds their notes.
Result<store::Peer> counterpartNamed(store::Transaction<> tx, const Context& context, const QString& name);
/// The conversation's own name, for a user name or a group's id as typed.
Result<QString> conversationNamed(store::Transaction<> tx, const Context& context, const QString& name);

/// An authenticated message, and who sent it.
struct Incoming {
    store::Peer author;
    protocol::DeviceId device = 0;
    e2ee::Message message;
    ByteView json;
    /// The channel that it came on.
    e2ee::ChannelId channel;

    store::PeerDevice sender() const { return {author.id, device}; }
    bool isOwn() const { return author.standing == store::Standing::Self; }
    /// Its account has dropped that device, or the team that account.
    bool isShutOut() const {
        return author.devices.find(device) == nullptr || author.role == protocol::TeamRole::Removed;
    }
};

} // namespace sotto::core
