#include "client/core/chat/amendments.h"
#include "client/core/enrol/archived_files.h"
#include "client/core/enrol/snapshot.h"
#include "client/core/enrol/snapshot_records.h"
#include "client/core/model/limits.h"
#include "client/core/model/message_kinds.h"
#include "client/core/model/peers.h"
#include "client/core/model/recovery_keys.h"
#include "client/core/model/team_log.h"
#include "client/core/outbound/room_drafts.h"
#include "client/core/sync/catch_up.h"
#include "client/core/timeline/entries.h"
#include "client/core/timeline/room_logs.h"
#include "client/core/timeline/threads.h"
#include "client/core/timeline/unknown_messages.h"
#include "client/e2ee/limits.h"

#include <QHash>

namespace sotto::core {
namespace {

/// Whether a counter, id or time leaves room to calculate with it.
bool isModest(qint64 number) {
    constexpr qint64 Limit = qint64{1} << 62;
    return number > -Limit && number < Limit;
}

bool isLifetime(std::chrono::seconds time) {
    return time >= 0s && time <= e2ee::MaxLifetime;
}

/// Stores records under new ids, and translates the ids by which later records refer to them.
class SnapshotImport {
public:
    using Tx = store::Transaction<store::AmendmentStore, store::ConversationStore, store::DeliveryStore,
                                  store::GroupStore, store::MessageStore, store::PeerStore, store::RoomStore,
                                  store::SettingStore>;

    SnapshotImport(const Context& context, SnapshotUse use)
        : m_context(context), m_use(use), m_files(context) {}

    Result<> take(Tx tx, ByteView record) {
        Reader reader(record);
        bool sound = true;
        switch (static_cast<SnapshotRecord>(reader.u8())) {
        case SnapshotRecord::Setting: {
            const QString name = reader.text();
            sound = std::ranges::count(SharedSettings, name) > 0 || TeamStatus::isItsSetting(name) ||
                    name == RecoveryKeys::Setting || name == LogView::Setting;
            tx.settings().set(name, reader.bytes());
            break;
        }
        case SnapshotRecord::Peer: sound = takePeer(tx, reader); break;
        case SnapshotRecord::Conversation: sound = takeConversation(tx, reader); break;
        case SnapshotRecord::GroupView: {
            const qint64 conversation = conversationOf(reader);
            tx.groups().saveView(conversation, reader.bytes());
            break;
        }
        case SnapshotRecord::GroupChange: {
            const qint64 conversation = conversationOf(reader);
            const ByteView change = reader.bytes();
            tx.groups().addChange(conversation, decodeChange(m_context, change).id, change);
            break;
        }
        case SnapshotRecord::Room: takeRoom(tx, reader); break;
        case SnapshotRecord::RoomRecord: takeRoomRecord(tx, reader); break;
        case SnapshotRecord::RoomAmendment: sound = takeRoomAmendment(tx, reader); break;
        case SnapshotRecord::Message: sound = takeMessage(tx, reader); break;
        case SnapshotRecord::Amendment: sound = takeAmendment(tx, reader); break;
        case SnapshotRecord::Parked: sound = takeParked(tx, reader); break;
        case SnapshotRecord::Unconfirmed: takeUnconfirmed(tx, reader); break;
        case SnapshotRecord::KeptFile: {
            const auto taken = m_files.take(tx, reader);
            return taken.is(ErrorCode::DiskFull) && m_use == SnapshotUse::Link ? Result<>() : taken;
        }
        default: sound = false;
        }
        // It is authentic, so what cannot be read was written by a later version.
        return sound && reader.ok() ? Result<>() : ErrorCode::NewerFormat;
    }

    void finish(Tx tx) {
        for (const qint64 row : m_marked) {
            const store::StoredMessage message = tx.messages().get(row);
            markRow(tx, message,
                    toEntry(tx, m_context, message, tx.conversations().get(message.conversation).name));
        }
        if (m_use != SnapshotUse::Restore)
            return;
        // Their envelopes were in the outbox of a device that is gone, and nothing says whom they were for.
        for (const auto& [row, tag] : m_unsent) {
            if (tx.deliveries().of(tag).empty())
                tx.messages().raiseProgress(row, store::Progress::Failed, m_context.clock.now());
        }
        CatchUp::noteRestore(tx, m_context);
    }

private:
    qint64 conversationOf(Reader& reader) const {
        return m_conversations.value(static_cast<qint64>(reader.u64()));
    }

    void takeRoom(Tx tx, Reader& reader) {
        const qint64 conversation = conversationOf(reader);
        RoomCursor cursor = RoomCursor::decode(reader.bytes());
        if (cursor.oldest > 0)
            cursor.forgetHistory();
        cursor.askedAt = {};
        RoomLogs::saveCursor(tx, conversation, cursor);
        tx.settings().set(RoomLogs::keysSetting(conversation), reader.bytes());
    }

    void takeRoomRecord(Tx tx, Reader& reader) {
        using Kind = store::RoomRecord::Kind;
        store::RoomRecord record{.conversation = conversationOf(reader),
                                 .kind = reader.flag() ? Kind::Change : Kind::Signer,
                                 .place = static_cast<qint64>(reader.u64()) % e2ee::MaxJsonInteger,
                                 .value = reader.bytes().toByteArray(),
                                 .body = reader.bytes().toByteArray()};
        const crypto::Digest id = record.kind == Kind::Change
                                      ? crypto::Digest{RoomLogs::entryOf(m_context.crypto, record).id.bytes}
                                      : m_context.crypto.sha256({Reader(record.value).bytes()});
        record.tag = tx.rooms().tagOf(record.conversation, record.kind, id);
        tx.rooms().save(record, m_context.today());
    }

    bool takeRoomAmendment(Tx tx, Reader& reader) {
        const qint64 conversation = conversationOf(reader);
        const RoomDraft draft = RoomDraft::decode(reader.bytes());
        const auto message = e2ee::Message::fromJson(draft.body);
        const bool amends = message && has(message->body, Amends);
        if (!amends && (draft.kind != RoomEntry::Kind::Erase || draft.people.empty()))
            return false;
        RoomDrafts::save(tx, m_context, conversation, draft,
                         amends ? Amendments::handlingOf(tx, m_context, *message).subject : std::nullopt);
        return true;
    }

    bool takePeer(Tx tx, Reader& reader) {
        const auto id = static_cast<qint64>(reader.u64());
        auto peer = store::Peer::decode(reader.bytes());
        if (!peer)
            return false;
        m_peers.insert(id, peers::restore(tx, *peer, reader.bytes()));
        return true;
    }

    bool takeConversation(Tx tx, Reader& reader) {
        const auto id = static_cast<qint64>(reader.u64());
        const auto lamport = static_cast<qint64>(reader.u64());
        auto conversation = store::Conversation::decode(reader.bytes());
        if (!conversation || !isModest(lamport) || !isLifetime(conversation->timer))
            return false;
        conversation->id = tx.conversations().findOrAdd(conversation->name).id;
        tx.conversations().update(*conversation);
        tx.conversations().advance(conversation->id,
                                   lamport + (m_use == SnapshotUse::Restore ? RestoreLamportLeap : 0), 0);
        m_conversations.insert(id, conversation->id);
        return true;
    }

    bool takeMessage(Tx tx, Reader& reader) {
        store::StoredMessage message{0,
                                     {},
                                     conversationOf(reader),
                                     static_cast<qint64>(reader.u64()),
                                     static_cast<store::Progress>(reader.u8()),
                                     reader.flag(),
                                     reader.flag(),
                                     static_cast<qint64>(reader.u64()),
                                     std::chrono::seconds(reader.u64()),
                                     WallTime(reader.u64())};
        if (!message.decodeContent(reader.bytes()) || !isLifetime(message.lifetime) ||
            !std::ranges::all_of(
                std::array{message.lamport, message.heldFor, qint64{message.expiresAt.count()}}, isModest))
            return false;
        message.heldFor =
            message.heldFor < 0 ? -m_conversations.value(-message.heldFor) : m_peers.value(message.heldFor);
        if (message.origin == store::Origin::Sent && message.lifetime > 0s &&
            message.expiresAt == WallTime::zero())
            message.expiresAt = m_context.clock.now() + message.lifetime;
        tx.messages().add(message, false);
        if (message.heldFor == 0 && mayHaveMarks(message))
            m_marked.push_back(message.row);
        if (message.origin == store::Origin::Sent && message.progress == store::Progress::Sending)
            m_unsent.emplace_back(message.row, message.tag);
        if (message.heldFor == 0)
            tx.conversations().advance(message.conversation, message.lamport, message.row);
        return true;
    }

    bool takeAmendment(Tx tx, Reader& reader) {
        const qint64 conversation = conversationOf(reader);
        auto amendment = store::StoredAmendment::decode(reader.bytes());
        if (!amendment)
            return false;
        amendment->conversation = conversation;
        const bool isForgotten = amendment->kind == store::AmendmentKind::Forgotten;
        if (isForgotten)
            tx.messages().addTombstone(tx.messages().tagOf(amendment->targetAuthor, amendment->targetId),
                                       m_context.today());
        const bool isDeletion = isForgotten || amendment->kind == store::AmendmentKind::Delete;
        tx.amendments().save(*amendment, isDeletion ? store::LastDay : m_context.today());
        return true;
    }

    static std::optional<e2ee::GroupId> groupAwaitedBy(const e2ee::Message& message) {
        if (const auto* lost = std::get_if<e2ee::LostBody>(&message.body);
            lost != nullptr && !lost->messages.empty())
            return lost->messages.front().group;
        return message.group ? std::optional(message.group->id) : std::nullopt;
    }

    bool takeParked(Tx tx, Reader& reader) {
        const store::ParkedMessage parked{{m_peers.value(static_cast<qint64>(reader.u64())), reader.u32()},
                                          reader.bytes().toByteArray()};
        const auto message = e2ee::Message::fromJson(parked.json);
        if (message && message->lamport == 0 && std::holds_alternative<e2ee::UnknownBody>(message->body)) {
            tx.groups().park(unknown::Key, parked, m_context.today());
            return true;
        }
        // A change that waits for its parent comes again with the answer.
        const auto group = message ? groupAwaitedBy(*message) : std::nullopt;
        if (!group)
            return message.has_value();
        // A question to a device that was unlinked would wait for a channel forever.
        const bool listed = tx.peers().get(parked.from.peer).devices.find(parked.from.device) != nullptr;
        if (listed && !tx.groups().hasParked(*group, parked.from.peer)) {
            const e2ee::Message question{m_context.crypto.randomId<e2ee::MessageId>(), 0,
                                         m_context.clock.now(), e2ee::GroupQuestionBody{*group}};
            tx.deliveries().add({.tag = tx.messages().tagOf(m_context.account.address.account, question.id),
                                 .to = parked.from,
                                 .json = question.toJson()});
        }
        tx.groups().park(*group, parked, m_context.today());
        return true;
    }

    void takeUnconfirmed(Tx tx, Reader& reader) {
        store::MessageStore messages = tx.messages();
        const protocol::AccountId& self = m_context.account.address.account;
        store::Delivery parcel{.conversation = conversationOf(reader),
                               .to = {m_peers.value(static_cast<qint64>(reader.u64())), reader.u32()}};
        if (const auto row = messages.find(messages.tagOf(self, reader.bytes()))) {
            parcel.tag = row->tag;
            parcel.message = row->row;
        }
        parcel.json = reader.bytes().toByteArray();
        const auto message = e2ee::Message::fromJson(parcel.json);
        if (message)
            parcel.tag = messages.tagOf(self, message->id);
        if (message && has(message->body, Amends)) {
            const Handling handling = Amendments::handlingOf(tx, m_context, *message);
            parcel.keeping = handling.keeping;
            parcel.subject = handling.subject;
        }
        const bool isWhole = parcel.to.peer != 0 && (parcel.message != 0 || message) &&
                             (!parcel.subject || messages.find(*parcel.subject));
        if (isWhole && tx.deliveries().of(parcel.tag, parcel.to.peer).empty())
            tx.deliveries().add(parcel, store::Stage::Standby);
    }

    const Context& m_context;
    SnapshotUse m_use;
    KeptFileImport m_files;
    QHash<qint64, qint64> m_peers;
    QHash<qint64, qint64> m_conversations;
    std::vector<std::pair<qint64, store::Tag>> m_unsent;
    std::vector<qint64> m_marked;
};

} // namespace

Result<> readSnapshot(store::Transaction<> tx, const Context& context, ArchiveReader& archive,
                      SnapshotUse use) {
    SnapshotImport importer(context, use);
    for (;;) {
        const auto record = archive.next();
        if (!record)
            return record.error();
        if (record->size() == 0) {
            importer.finish(tx);
            return {};
        }
        if (auto taken = importer.take(tx, record->view()); !taken)
            return taken;
    }
}

} // namespace sotto::core
