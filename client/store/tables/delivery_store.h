#pragma once

#include "client/store/tables/table.h"

namespace sotto::store {

/// Dates what is never to be swept away.
inline constexpr Day LastDay = Day{1} << 40;

enum class Stage : std::uint8_t {
    /// It has no envelope, for want of a channel.
    Waiting = 0,
    /// Its envelope is in the outbox.
    Queued = 1,
    Stored = 2,
    Confirmed = 3,
    /// It has no recipient until this device has learnt who is in its group.
    Deferred = 4,
    /// Another of the user's devices wrote it, and its reader has not confirmed it. `to` is that reader's
    /// account and the device that wrote it.
    Standby = 5,
};

/// What becomes of a delivery once the server has it.
enum class Keeping : std::uint8_t {
    /// It may be sent again, and is, if the server goes back in time before a receipt has come.
    UntilConfirmed,
    /// No receipt will come. It is sent again only if asked for.
    OnRecord,
    Erased,
    /// As UntilConfirmed, and then for as long as its subject, for a device that is restored from a backup.
    Lasting,
};

/// One message on its way to one device.
struct Delivery {
    qint64 id = 0;
    /// The message's tag.
    Tag tag;
    /// The message that this one acts on, and must not outlive. For a `moved`, the channel that it names.
    std::optional<Tag> subject;
    /// The conversation that it belongs to, or 0.
    qint64 conversation = 0;
    /// Device 0 stands for the devices of an account whose list is not known yet.
    PeerDevice to;
    int resends = 0;

    /// Its row, or 0 for a message that is in no timeline; `json` then holds it.
    qint64 message = 0;
    QByteArray json;
    Keeping keeping = Keeping::UntilConfirmed;
    /// It is meant for the account, and so for a device that the account gains before it has left.
    bool forAllDevices = false;
    /// In a conversation of two, the other one.
    std::optional<protocol::AccountId> counterpart;
    /// The account's next device id when its copies were made.
    protocol::DeviceId reach = 0;
    Stage stage = Stage::Waiting;
    /// The QueuedEnvelope::id of its latest envelope.
    qint64 envelope = 0;

    /// On standby for an account of which only a linked device has confirmed it.
    bool isHeard() const { return stage == Stage::Standby && resends > 0; }
    bool isOwedToAccount() const {
        return stage != Stage::Confirmed && (forAllDevices || stage == Stage::Standby) && !isHeard();
    }
};

using Deliveries = std::vector<Delivery>;

struct QueuedEnvelope {
    /// Rises in the order of sending, and is never reused.
    qint64 id = 0;
    QByteArray bytes;
};

/// The outbox, and the record of what was sent where, from which it can be sent again. Lists are oldest
/// first. Those by stage or position, which may be long, leave `json` empty: unstored(), unconfirmed(),
/// unconfirmedIn(), overtaken(), sentAt() and confirmedWithoutPosition().
class DeliveryStore : public Table {
public:
    using Table::Table;

    Tag channelTag(ByteView channel) const { return vault().tag("channel", channel); }

    void add(const Delivery& delivery, Stage stage = Stage::Waiting);
    /// Saves what it is to send from now on. An envelope that it has already stays.
    void replaceContent(const Delivery& delivery);
    void clearSubject(qint64 id);

    std::vector<PeerDevice> devicesAt(Stage stage);
    /// Without `ofConversations`, only those that belong to none.
    Deliveries waiting(const PeerDevice& to, int limit, bool ofConversations);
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
    /// Those that are not confirmed, although they were stored before `envelope`.
    Deliveries overtaken(const PeerDevice& to, qint64 envelope);
    /// A page of those in a conversation that are not confirmed, from above the id `after`.
    Deliveries unconfirmedAfter(qint64 after, int limit);
    /// A page of one account's, at any stage.
    Deliveries after(qint64 after, PeerId peer, int limit);
    Deliveries deferred(qint64 conversation);
    /// Those that are on their way to some account other than `self`, and that no such account has confirmed.
    std::vector<qint64> rowsThatNobodyConfirmed(qint64 conversation, PeerId self);
    /// The devices that wrote what is on standby.
    std::vector<protocol::DeviceId> standbyWriters();
    Deliveries standbyOf(protocol::DeviceId writer, qint64 after, int limit);
    /// Every copy of a message.
    Deliveries of(const Tag& message);
    Deliveries of(const Tag& message, PeerId peer);
    Deliveries withSubject(const Tag& message);
    /// Some account besides these two has a copy of it, or is to get one.
    bool hasOtherReader(const Tag& message, PeerId one, PeerId other);
    /// Those that are on their way, or on standby.
    Deliveries unconfirmedIn(qint64 conversation, PeerId peer);
    /// Those whose latest envelope has a position from `from` up to, but not including, `until`.
    Deliveries sentAt(const PeerDevice& to, ByteView channel, std::uint64_t from, std::uint64_t until);
    /// Their receipt came while they waited to be sealed again, as after the upgrade from 0.1.
    Deliveries confirmedWithoutPosition(const PeerDevice& to);

    /// The devices that something of this conversation has yet to leave for.
    std::vector<PeerDevice> awaited(qint64 conversation);

    void remove(qint64 id);
    /// False if there was none, or it was heard before.
    bool markStandbyHeard(const Tag& message, PeerId peer);
    void removeStandby(const Tag& message, PeerId peer);
    /// All but those on standby.
    void removeAll(const PeerDevice& to);
    void removeAll(PeerId peer);
    void removeAll(PeerId peer, qint64 conversation);
    /// The message's, and those of all that acts on it.
    void removeAbout(const Tag& message);
    void removeWithSubject(const Tag& message);
    /// Each device's last few rows of a conversation stay, by which a restored one is told what it lacks.
    /// So does each `moved` that leads back to them.
    void removeConfirmedBefore(Day day);

private:
    enum class Content : std::uint8_t { Whole, WithoutJson };

    Deliveries readAll(sql::Rows rows, Content content = Content::Whole);
    QByteArray seal(const Delivery& delivery);
    static std::vector<PeerDevice> readDevices(sql::Rows rows);
    void advance(const Delivery& delivery, Stage stage, Day day);
};

} // namespace sotto::store
