#include "client/core/enrol/snapshot.h"

#include "client/core/chat/amendments.h"
#include "client/core/enrol/archived_files.h"
#include "client/core/enrol/snapshot_records.h"
#include "client/core/model/limits.h"
#include "client/core/model/message_kinds.h"
#include "client/core/model/recovery_keys.h"
#include "client/core/model/team_log.h"
#include "client/core/outbound/room_drafts.h"
#include "client/core/timeline/entries.h"
#include "client/core/timeline/room_logs.h"

#include <set>

namespace sotto::core {
namespace {

SecretWriter beginRecord(SnapshotRecord kind) {
    SecretWriter writer;
    writer.u8(static_cast<std::uint8_t>(kind));
    return writer;
}

void writeConversation(store::Transaction<store::GroupStore> tx, const store::Conversation& conversation,
                       RecordSink& archive) {
    archive.add(beginRecord(SnapshotRecord::Conversation)
                    .u64(conversation.id)
                    .u64(conversation.lamport)
                    .bytes(conversation.encode())
                    .take()
                    .view());
    if (const auto view = tx.groups().view(conversation.id))
        archive.add(
            beginRecord(SnapshotRecord::GroupView).u64(conversation.id).bytes(view->view()).take().view());
    for (const SecretBytes& change : tx.groups().changes(conversation.id))
        archive.add(
            beginRecord(SnapshotRecord::GroupChange).u64(conversation.id).bytes(change.view()).take().view());
}

/// Its other entries are on the server, and the rows hold what they say.
void writeRoom(store::Transaction<store::RoomStore, store::SettingStore> tx, qint64 conversation,
               RecordSink& archive) {
    store::SettingStore settings = tx.settings();
    archive.add(beginRecord(SnapshotRecord::Room)
                    .u64(conversation)
                    .bytes(settings.get(RoomLogs::cursorSetting(conversation)).view())
                    .bytes(settings.get(RoomLogs::keysSetting(conversation)).view())
                    .take()
                    .view());
    for (const auto kind : {store::RoomRecord::Kind::Signer, store::RoomRecord::Kind::Change}) {
        for (const store::RoomRecord& record : tx.rooms().all(conversation, kind))
            archive.add(beginRecord(SnapshotRecord::RoomRecord)
                            .u64(conversation)
                            .flag(kind == store::RoomRecord::Kind::Change)
                            .u64(record.place)
                            .bytes(record.value)
                            .bytes(record.body)
                            .take()
                            .view());
    }
}

void writeMessage(const store::StoredMessage& message, RecordSink& archive) {
    SecretWriter writer = beginRecord(SnapshotRecord::Message);
    writer.u64(message.conversation).u64(message.lamport).u8(static_cast<std::uint8_t>(message.progress));
    writer.flag(message.unread).flag(message.amended).u64(message.heldFor);
    writer.u64(message.lifetime.count()).u64(message.expiresAt.count());
    archive.add(writer.bytes(message.encodeContent().view()).take().view());
}

/// What a backup holds in the place of a disappearing message: a gap row if the user has yet to see it.
std::optional<store::StoredMessage> standInFor(store::StoredMessage message) {
    if (message.origin != store::Origin::Received || message.heldFor != 0 ||
        message.expiresAt != WallTime::zero())
        return std::nullopt;
    message.origin = store::Origin::LostNotice;
    message.json.clear();
    message.lifetime = 0s;
    message.amended = false;
    return message;
}

/// Returns the tags of those that were left out.
std::set<store::Tag> writeMessages(store::Transaction<store::ConversationStore, store::MessageStore> tx,
                                   RecordSink& archive, SnapshotUse use) {
    std::set<store::Tag> leftOut;
    for (auto page = tx.messages().afterRow(0, MaxBatch); !page.empty();
         page = tx.messages().afterRow(page.back().row, MaxBatch)) {
        for (const store::StoredMessage& message : page) {
            if (use == SnapshotUse::Link || message.lifetime == 0s) {
                writeMessage(message, archive);
                continue;
            }
            leftOut.insert(message.tag);
            // A room's is fetched again.
            if (const auto gap = isRoomId(tx.conversations().get(message.conversation).name)
                                     ? std::nullopt
                                     : standInFor(message))
                writeMessage(*gap, archive);
        }
    }
    return leftOut;
}

/// What each other account has yet to confirm of the user's, so that the reader can stand by for it.
void writeUnconfirmed(store::Transaction<store::DeliveryStore, store::MessageStore> tx,
                      const Context& context, RecordSink& archive, const std::set<store::Tag>& leftOut) {
    store::DeliveryStore deliveries = tx.deliveries();
    const store::PeerId self = context.self(tx).id;
    for (auto page = deliveries.unconfirmedAfter(0, MaxPage); !page.empty();
         page = deliveries.unconfirmedAfter(page.back().id, MaxPage)) {
        for (const store::Delivery& delivery : page) {
            if (!delivery.isOwedToAccount() || delivery.to.peer == self ||
                delivery.keeping == store::Keeping::Erased ||
                leftOut.contains(delivery.subject.value_or(delivery.tag)))
                continue;
            const auto row = delivery.message != 0 ? tx.messages().find(delivery.tag) : std::nullopt;
            SecretWriter writer = beginRecord(SnapshotRecord::Unconfirmed);
            writer.u64(delivery.conversation).u64(delivery.to.peer);
            writer.u32(delivery.stage == store::Stage::Standby ? delivery.to.device
                                                               : context.account.address.device);
            archive.add(writer.bytes(row ? row->id : QByteArray()).bytes(delivery.json).take().view());
        }
    }
}

/// The rows show these as done, so a restored device has to send them.
void writeUnsentAmendments(store::Transaction<store::MessageStore, store::RoomStore> tx, qint64 room,
                           RecordSink& archive, const std::set<store::Tag>& leftOut) {
    for (const store::RoomRecord& record : tx.rooms().all(room, store::RoomRecord::Kind::Draft)) {
        const RoomDraft draft = RoomDraft::decode(record.value);
        const auto target = record.subject ? tx.messages().find(*record.subject) : std::nullopt;
        const auto message = target ? e2ee::Message::fromJson(draft.body) : std::nullopt;
        const bool amendsKeptRow = message && has(message->body, Amends) && !leftOut.contains(target->tag) &&
                                   target->progress != store::Progress::Sending;
        if (amendsKeptRow || draft.kind == RoomEntry::Kind::Erase)
            archive.add(
                beginRecord(SnapshotRecord::RoomAmendment).u64(room).bytes(record.value).take().view());
    }
}

} // namespace

qint64 writeSnapshot(store::Transaction<store::AmendmentStore, store::ConversationStore, store::GroupStore,
                                        store::MessageStore, store::PeerStore, store::SettingStore>
                         tx,
                     const Context& context, RecordSink& archive, SnapshotUse use, qint64 budget) {
    QStringList settings = TeamStatus::load(tx).settings();
    settings.append(QStringList(SharedSettings.begin(), SharedSettings.end()));
    if (use == SnapshotUse::Restore)
        settings.append(RecoveryKeys::Setting);
    for (const QString& setting : std::as_const(settings))
        archive.add(beginRecord(SnapshotRecord::Setting)
                        .text(setting)
                        .bytes(tx.settings().get(setting).view())
                        .take()
                        .view());
    // Or the server could call the new device a guest's, and so hide the team from it.
    const LogView view = LogView::load(tx);
    archive.add(beginRecord(SnapshotRecord::Setting)
                    .text(LogView::Setting)
                    .bytes(LogView{.authority = view.authority, .colleagueIn = view.colleagueIn}.encode())
                    .take()
                    .view());
    for (const store::Peer& peer : tx.peers().all())
        archive.add(beginRecord(SnapshotRecord::Peer)
                        .u64(peer.id)
                        .bytes(peer.encode())
                        .bytes(tx.peers().avatar(peer.id))
                        .take()
                        .view());
    for (const store::Conversation& conversation : tx.conversations().all()) {
        writeConversation(tx, conversation, archive);
        if (isRoomId(conversation.name))
            writeRoom(tx, conversation.id, archive);
    }

    const std::set<store::Tag> leftOut = writeMessages(tx, archive, use);
    for (auto page = tx.amendments().after(0, MaxBatch); !page.empty();
         page = tx.amendments().after(page.back().row, MaxBatch)) {
        for (const store::StoredAmendment& amendment : page) {
            if (leftOut.contains(tx.messages().tagOf(amendment.targetAuthor, amendment.targetId)))
                continue;
            archive.add(beginRecord(SnapshotRecord::Amendment)
                            .u64(amendment.conversation)
                            .bytes(amendment.encode())
                            .take()
                            .view());
        }
    }
    for (const store::ParkedMessage& parked : tx.groups().allParked()) {
        if (use != SnapshotUse::Link && store::soundValue(e2ee::Message::fromJson(parked.json)).lifetime > 0s)
            continue;
        archive.add(beginRecord(SnapshotRecord::Parked)
                        .u64(parked.from.peer)
                        .u32(parked.from.device)
                        .bytes(parked.json)
                        .take()
                        .view());
    }
    writeUnconfirmed(tx, context, archive, leftOut);
    for (const store::Conversation& conversation : tx.conversations().all()) {
        if (use != SnapshotUse::Link && isRoomId(conversation.name))
            writeUnsentAmendments(tx, conversation.id, archive, leftOut);
    }
    return writeKeptFiles(tx, context, archive, budget, leftOut, use == SnapshotUse::Recovery);
}

} // namespace sotto::core
