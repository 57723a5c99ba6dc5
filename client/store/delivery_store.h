#pragma once

#include "client/store/table.h"

namespace sotto::store {

enum class Stage : std::uint8_t {
    /// It has no envelope, for want of a channel.
    Waiting = 0,
    /// Its envelope is in the outbox.
    Queued = 1,
    Stored = 2,
    Confirmed = 3,
};

/// What becomes of a delivery once the server has it.
enum class Keeping : std::uint8_t {
    /// It may be sent again, and is, if the server goes back in time before a receipt has come.
    UntilConfirmed,
    /// No receipt will come. It is sent again only if asked for.
    OnRecord,
    Erased,
};

/// One message on its way to one device.
struct Delivery {
    qint64 id = 0;
    /// The message's tag.
    Tag tag;
    /// The message that this one acts on, and must not outlive.
    std::optional<Tag> subject;
    /// The conversation that it belongs to, or 0.
    qint64 conversation = 0;
    /// Device 0 stands for the devices of an account whose list is not known yet.
    PeerDevice to;
    int resends = 0;
    /// When the server first stored it, or 0.
    Day storedOn = 0;

    /// Its row, or 0 for a message that is in no timeline; `json` then holds it.
    qint64 message = 0;
    QByteArray json;
    Keeping keeping = Keeping::UntilConfirmed;
    /// It is meant for the account, and so for a device that the account gains before it has left.
    bool forAllDevices = false;
    /// In a conversation of two, the other one.
    std::optional<protocol::AccountId> counterpart;
};

using Deliveries = std::vector<Delivery>;

struct QueuedEnvelope {
    /// Rises in the order of sending, and is never reused.
    qint64 id = 0;
    QByteArray bytes;
};

/// The outbox, and the record of what was sent where, from which it can be sent again. Lists are oldest
/// first.
class DeliveryStore : public Table {
public:
    using Table::Table;

    /// At the stage Waiting.
    void add(const Delivery& delivery);

    std::vector<PeerDevice> devicesAt(Stage stage);
    Deliveries waiting(const PeerDevice& to, int limit);
    void queue(const Delivery& delivery, ByteView channel, std::uint64_t position, ByteView envelope);
    std::vector<QueuedEnvelope> queuedAfter(const PeerDevice& to, qint64 envelope, int limit);
    /// Returns the envelope's delivery, unless it has been withdrawn.
    std::optional<Delivery> markStored(qint64 envelope, Day today);
    std::optional<Delivery> markConfirmed(const PeerDevice& to, const Tag& message, Day today);
    /// Withdraws its envelope, if that is still here, saves its count of resends and goes back to Waiting.
    void restart(const Delivery& delivery);

    /// What waits for `peer`'s devices to be known stays, but no longer counts for hasUnstored() or
    /// awaited().
    void postpone(PeerId peer);

    /// Some device's copy of this message has never reached the server.
    bool hasUnstored(const Tag& message);
    Deliveries unstored(PeerId peer);
    /// Those that are queued or stored, but not with their latest envelope on `exceptChannel`.
    Deliveries unconfirmed(const PeerDevice& to, ByteView exceptChannel = {});
    /// Those before `delivery` that were stored on `since` or later, and neither confirmed nor sent again.
    Deliveries overtaken(const PeerDevice& to, qint64 delivery, Day since);
    /// Those whose latest envelope has a position from `from` up to, but not including, `until`.
    Deliveries sentAt(const PeerDevice& to, ByteView channel, std::uint64_t from, std::uint64_t until);

    /// The devices that something of this conversation has yet to leave for.
    std::vector<PeerDevice> awaited(qint64 conversation);

    void removeAll(const PeerDevice& to);
    void removeAll(PeerId peer, qint64 conversation);
    /// The message's, and those of all that acts on it.
    void removeAbout(const Tag& message);
    void removeStoredBefore(Day day);

private:
    Deliveries readAll(sql::Rows rows);
    static std::vector<PeerDevice> readDevices(sql::Rows rows);
    void advance(const Delivery& delivery, Stage stage, Day today);
    Tag channelTag(ByteView channel) const { return vault().tag("channel", channel); }
};

} // namespace sotto::store
