#pragma once

#include "client/core/outbound/channels.h"
#include "client/core/timeline/timeline.h"

namespace sotto::core {

/// How a message that is no row is kept.
struct Handling {
    store::Keeping keeping = store::Keeping::UntilConfirmed;
    /// The message that it acts on, with which it is erased.
    std::optional<store::Tag> subject;
};

/// Turns messages into envelopes, one for each recipient device, in the transaction that stores the message.
class Outbox : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<store::ConversationStore, store::DeliveryStore, store::MessageStore,
                                  store::PeerStore, store::SettingStore>;
    using SealingHook = std::function<void(store::Transaction<>)>;

    Outbox(const Context& context, Channels& channels, Timeline& timeline);

    /// Runs in each transaction that makes envelopes.
    void onSealing(SealingHook hook) { m_sealing = std::move(hook); }

    /// A new message that is no row.
    e2ee::Message compose(e2ee::MessageBody body) const;
    /// Such a message's delivery, with no recipient yet.
    store::Delivery parcel(Tx tx, const e2ee::Message& message, const Handling& handling = {}) const;

    /// Sends each parcel to every device of every account in `to`, except this device.
    void send(Tx tx, const store::Deliveries& parcels, const std::vector<store::Peer>& to);
    void send(Tx tx, const store::Peer& to, e2ee::MessageBody body, const Handling& handling = {});
    /// To one device, if it is still listed.
    void tell(Tx tx, const store::PeerDevice& to, store::Delivery parcel);
    void tell(Tx tx, const store::PeerDevice& to, e2ee::MessageBody body) {
        tell(tx, to, parcel(tx, compose(std::move(body))));
    }

    /// Tells these in the place of its last answer to the same `question`, so that asking piles nothing up.
    void answer(Tx tx, const store::PeerDevice& to, ByteView question, const store::Deliveries& parcels);

    /// Makes envelopes of all that waits for `to`, if there is a channel to it.
    void seal(Tx tx, const store::PeerDevice& to);
    /// Marks a delivery's message as sent if no copy of it is left to leave.
    void settle(Tx tx, const store::Delivery& delivery);

    /// This copy will never be shown. Unless another device of its reader has it, the user is told.
    void giveUp(Tx tx, const store::Delivery& delivery);
    /// Marks the user's own row as never reaching `reader`. Returns whether that is news.
    bool markFailed(Tx tx, const store::StoredMessage& row, const store::Peer& reader);
    /// Keeps what waits for an account that the server does not know, and settles it as if it had left.
    void postpone(Tx tx, const store::Peer& peer);
    /// Gives up on all that `peer` has not confirmed, and forgets the rest, so that none of it is sent again.
    /// If only the server's word says that they are gone, what is for groups is kept until resume().
    void abandon(Tx tx, const store::Peer& peer);
    /// The same for one conversation.
    void abandon(Tx tx, const store::Peer& peer, qint64 conversation);
    /// The mailbox is empty. What someone who is gone was asked to send again, and has not, shows as a gap.
    void closeQuestions(Tx tx);

    /// The server knows an account again that it had called removed.
    void resume(Tx tx, const store::Peer& peer);

    /// Those of the account's devices that can be written to. Device 0 stands for a list that is not known.
    std::vector<store::PeerDevice> devicesOf(const store::Peer& peer) const;

Q_SIGNALS:
    /// After the commit: there is something to send to `to`, or to open a channel for.
    void filled(const sotto::store::PeerDevice& to);
    /// After the commit: closeQuestions() has work.
    void leftQuestions();

private:
    static bool isOfGroup(Tx tx, const store::Delivery& delivery);
    /// Whether any device of its reader has.
    static bool hasConfirmed(Tx tx, const store::Delivery& delivery);
    /// Marks its row as not having reached `member`, and keeps one copy that holds up nothing.
    void keepFor(Tx tx, const store::Peer& member, store::Delivery delivery);
    QByteArray jsonOf(Tx tx, const store::Delivery& delivery, bool forOwnDevice);

    const Context& m_context;
    Channels& m_channels;
    Timeline& m_timeline;
    SealingHook m_sealing;
};

/// A key that has taken over a known name gets nothing of a conversation until the user trusts it.
inline bool awaitsTrust(const store::Peer& peer) {
    return peer.standing == store::Standing::Candidate;
}

/// Whether it is such a message, and meant for one device alone.
template <typename Body>
bool tellsDevice(const store::Delivery& delivery) {
    const auto message = delivery.forAllDevices ? std::nullopt : e2ee::Message::fromJson(delivery.json);
    return message && std::holds_alternative<Body>(message->body);
}

} // namespace sotto::core
