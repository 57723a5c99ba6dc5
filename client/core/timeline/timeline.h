#pragma once

#include "client/core/model/changes.h"
#include "client/core/timeline/audience.h"
#include "client/core/timeline/readers.h"

namespace sotto::core {

/// A gap row or a damaged one. The message that it stands for takes its place, if that comes.
bool isPlaceholder(const store::StoredMessage& row);
bool isDeleted(const store::StoredMessage& row);
/// Zero is for ever.
std::chrono::seconds shorterLifetime(std::chrono::seconds one, std::chrono::seconds other);

/// Puts rows into conversations, in their order, takes them out again, and announces both.
class Timeline {
public:
    using Tx = store::Transaction<store::AmendmentStore, store::ConversationStore, store::DeliveryStore,
                                  store::MessageStore, store::RoomStore, store::ThreadStore>;

    Timeline(const Context& context, Changes& changes) : m_context(context), m_changes(changes) {}

    struct Added {
        store::StoredMessage row;
        Entry entry;
    };

    /// Gives the message its lamport, unless it has one.
    Added addSent(Tx tx, const Audience& audience, e2ee::Message message);

    /// A placeholder does not count.
    bool hasSeen(Tx tx, const store::Peer& author, const e2ee::MessageId& id);
    /// It has been seen, and is neither held, refused nor expired.
    bool shows(Tx tx, const store::Peer& author, const e2ee::MessageId& id);
    /// Keeps a message from ever showing, even if it is sent again.
    void refuse(Tx tx, const store::Peer& author, const e2ee::MessageId& id);
    /// A message that is not stored has no timer here for its file to wait for.
    void releaseFileOf(Tx tx, const e2ee::Message& message);
    /// With `heldFor`, it stays out of sight until release(). Returns its row.
    qint64 addIncoming(Tx tx, const Audience& audience, const Incoming& incoming, store::Holder heldFor = 0);
    /// Adds a row that has not been seen, with the state that another of the user's devices has for it.
    void addCopy(Tx tx, store::StoredMessage row, const QString& conversation);
    /// Adds a row of a room that has not been seen. Unless it `isNews`, it leaves the room where it is in the
    /// list.
    /// `fresh` is the message of a row that has no placeholder.
    void addFromRoom(Tx tx, store::StoredMessage row, const QString& conversation, bool isNews,
                     const e2ee::Message* fresh = nullptr);
    void release(Tx tx, store::Holder holder, const QString& conversation);
    void dropHeld(Tx tx, store::Holder holder);
    /// `hook` is told of the messages that either of these has decided on.
    using DecisionHook = std::function<void(store::Transaction<>,
                                            const std::vector<e2ee::MessageRef>& messages, bool areShown)>;
    void onDecision(DecisionHook hook) { m_decided = std::move(hook); }

    /// Takes a timer whose row this device has missed, unless a later one is here. A change shows as a row by
    /// nobody. `lamport` is as on the wire.
    void learnTimer(Tx tx, const Audience& audience, std::chrono::seconds timer, qint64 lamport);
    void addKeyChange(Tx tx, const store::Peer& candidate);
    /// Their recovery link has replaced their identity key. In their chat, and in each group with them.
    void addKeyRenewal(Tx tx, const store::Peer& peer);
    /// Adds a gap row, and returns its lamport, unless that message or its gap has been seen.
    std::optional<qint64> addLost(Tx tx, const Audience& audience, const store::Peer& author,
                                  const e2ee::LostBody::Lost& lost, store::Holder heldFor = 0);
    /// A gap row for whatever a device that is gone did not get across. Each device leaves one at most.
    void addLostOfDevice(Tx tx, const store::Peer& author, protocol::DeviceId device);
    /// The user's own row will never reach `reader` or, without `failed`, has reached them after all.
    /// Returns whether that is news.
    bool setFailedFor(Tx tx, const store::StoredMessage& row, const store::Peer& reader, bool failed);
    void addGroupNotice(Tx tx, const Audience& audience, const e2ee::GroupChange& change);

    /// Leaves a row that says only that it was deleted.
    void blank(Tx tx, store::StoredMessage row);
    /// Leaves nothing but a tag, by which a late copy is known.
    void expire(Tx tx, const store::StoredMessage& row);
    /// The same, on this device alone.
    void forget(Tx tx, const store::StoredMessage& row);
    /// Leaves nothing.
    void remove(Tx tx, const store::StoredMessage& row);

    /// Announces that a row reads differently now.
    void refresh(Tx tx, qint64 row);
    /// The same for the message that a thread stands under.
    void refreshThread(Tx tx, const store::Conversation& conversation, const QString& root);
    /// Does nothing for row 0.
    void raiseProgress(Tx tx, qint64 row, store::Progress progress);
    /// `reader` has the user's own row or, with `hasRead`, has read it.
    void noteReader(Tx tx, const store::StoredMessage& row, const QString& reader, bool hasRead);
    /// The same for a row in a group, and any number of them.
    void noteReaders(Tx tx, const store::StoredMessage& row, const Readers& news);

private:
    /// Not stored yet. `lamport` is as on the wire, or zero for the end of the conversation.
    store::StoredMessage newRow(Tx tx, const Audience& audience, const e2ee::GroupPerson& author, ByteView id,
                                qint64 lamport, store::Origin origin);
    /// Tells the hook, and erases the traces of those that are not shown.
    void decideOn(Tx tx, store::Holder holder, bool areShown);
    /// Returns the names of those who have read it already.
    QStringList applyEarlyAmendments(Tx tx, store::StoredMessage& row);
    /// Stores a row that came from elsewhere, in the place of its placeholder if it has one.
    qint64 admit(Tx tx, store::StoredMessage& row, const QString& conversation, bool isNews = true,
                 const e2ee::Message* fresh = nullptr);
    Entry show(Tx tx, store::StoredMessage& row, const QString& conversation, bool isNews = true,
               const e2ee::Message* parsed = nullptr);
    /// Follows each row that has begun to show.
    void file(Tx tx, const store::StoredMessage& row, Entry& entry);
    void setRooted(Tx tx, const store::StoredMessage& root, bool isRooted);
    void bringBack(Tx tx, qint64 conversation);
    void applyTimer(Tx tx, const store::StoredMessage& row, const Entry& entry);
    static QByteArray deletedJson(const store::StoredMessage& row);
    /// Erases all that repeats or refers to a row's content, but for its own deliveries.
    void eraseTraces(Tx tx, const store::StoredMessage& row, bool forEveryone);
    void spareQueuedEdits(Tx tx, const store::StoredMessage& row);
    void withdrawExpired(Tx tx, const store::StoredMessage& row);

    const Context& m_context;
    Changes& m_changes;
    DecisionHook m_decided;
};

} // namespace sotto::core
