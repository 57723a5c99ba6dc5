#include "client/core/devices/snapshot.h"

#include "client/core/chat/amendments.h"
#include "client/core/chat/cards.h"
#include "client/core/devices/archived_files.h"
#include "client/core/limits.h"
#include "client/core/sync/catch_up.h"
#include "client/core/sync/device_names.h"
#include "client/e2ee/limits.h"

#include <QHash>

#include <set>

namespace sotto::core {
namespace {

enum class SnapshotRecord : std::uint8_t {
    Setting = 1,
    Peer,
    Conversation,
    GroupView,
    GroupChange,
    Message,
    Amendment,
    Parked,
    Unconfirmed,
    KeptFile = KeptFileRecord,
};

constexpr std::array SharedSettings{Cards::PrivacySetting, DeviceNames::Setting};

SecretWriter beginRecord(SnapshotRecord kind) {
    SecretWriter writer;
    writer.u8(static_cast<std::uint8_t>(kind));
    return writer;
}

void writeConversation(store::Profile& profile, const store::Conversation& conversation,
                       ArchiveWriter& archive) {
    archive.add(beginRecord(SnapshotRecord::Conversation)
                    .u64(conversation.id)
                    .u64(conversation.lamport)
                    .bytes(conversation.encode())
                    .take()
                    .view());
    if (const auto view = profile.groups().view(conversation.id))
        archive.add(
            beginRecord(SnapshotRecord::GroupView).u64(conversation.id).bytes(view->view()).take().view());
    for (const SecretBytes& change : profile.groups().changes(conversation.id))
        archive.add(
            beginRecord(SnapshotRecord::GroupChange).u64(conversation.id).bytes(change.view()).take().view());
}

void writeMessage(const store::StoredMessage& message, ArchiveWriter& archive) {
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
std::set<store::Tag> writeMessages(store::Profile& profile, ArchiveWriter& archive, SnapshotUse use) {
    std::set<store::Tag> leftOut;
    for (auto page = profile.messages().afterRow(0, MaxBatch); !page.empty();
         page = profile.messages().afterRow(page.back().row, MaxBatch)) {
        for (const store::StoredMessage& message : page) {
            if (use == SnapshotUse::Link || message.lifetime == 0s) {
                writeMessage(message, archive);
                continue;
            }
            leftOut.insert(message.tag);
            if (const auto gap = standInFor(message))
                writeMessage(*gap, archive);
        }
    }
    return leftOut;
}

/// What each other account has yet to confirm of the user's, so that the reader can stand by for it.
void writeUnconfirmed(const Context& context, ArchiveWriter& archive, const std::set<store::Tag>& leftOut) {
    store::DeliveryStore deliveries = context.profile.deliveries();
    const store::PeerId self = context.self().id;
    for (auto page = deliveries.unconfirmedAfter(0, MaxPage); !page.empty();
         page = deliveries.unconfirmedAfter(page.back().id, MaxPage)) {
        for (const store::Delivery& delivery : page) {
            const bool isOnStandby = delivery.stage == store::Stage::Standby;
            if ((!isOnStandby && !delivery.forAllDevices) || delivery.to.peer == self ||
                delivery.keeping == store::Keeping::Erased ||
                leftOut.contains(delivery.subject.value_or(delivery.tag)))
                continue;
            const auto row =
                delivery.message != 0 ? context.profile.messages().find(delivery.tag) : std::nullopt;
            SecretWriter writer = beginRecord(SnapshotRecord::Unconfirmed);
            writer.u64(delivery.conversation).u64(delivery.to.peer);
            writer.u32(isOnStandby ? delivery.to.device : context.account.address.device);
            archive.add(writer.bytes(row ? row->id : QByteArray()).bytes(delivery.json).take().view());
        }
    }
}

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
    SnapshotImport(const Context& context, SnapshotUse use)
        : m_context(context), m_profile(context.profile), m_use(use), m_files(context) {}

    Result<> take(ByteView record) {
        Reader reader(record);
        bool sound = true;
        switch (static_cast<SnapshotRecord>(reader.u8())) {
        case SnapshotRecord::Setting: {
            const QString name = reader.text();
            sound = std::ranges::count(SharedSettings, name) > 0;
            m_profile.settings().set(name, reader.bytes());
            break;
        }
        case SnapshotRecord::Peer: sound = takePeer(reader); break;
        case SnapshotRecord::Conversation: sound = takeConversation(reader); break;
        case SnapshotRecord::GroupView: {
            const qint64 conversation = conversationOf(reader);
            m_profile.groups().saveView(conversation, reader.bytes());
            break;
        }
        case SnapshotRecord::GroupChange: {
            const qint64 conversation = conversationOf(reader);
            const ByteView change = reader.bytes();
            m_profile.groups().addChange(conversation, decodeChange(m_context, change).id, change);
            break;
        }
        case SnapshotRecord::Message: sound = takeMessage(reader); break;
        case SnapshotRecord::Amendment: sound = takeAmendment(reader); break;
        case SnapshotRecord::Parked: sound = takeParked(reader); break;
        case SnapshotRecord::Unconfirmed: takeUnconfirmed(reader); break;
        case SnapshotRecord::KeptFile: {
            const auto taken = m_files.take(reader);
            return taken.is(ErrorCode::DiskFull) && m_use == SnapshotUse::Link ? Result<>() : taken;
        }
        default: sound = false;
        }
        // It is authentic, so what cannot be read was written by a later version.
        return sound && reader.ok() ? Result<>() : ErrorCode::NewerFormat;
    }

    void finish() {
        if (m_use != SnapshotUse::Restore)
            return;
        // Their envelopes were in the outbox of a device that is gone, and nothing says whom they were for.
        for (const auto& [row, tag] : m_unsent) {
            if (m_profile.deliveries().of(tag).empty())
                m_profile.messages().raiseProgress(row, store::Progress::Failed, m_context.clock.now());
        }
        CatchUp::noteRestore(m_context);
    }

private:
    qint64 conversationOf(Reader& reader) const {
        return m_conversations.value(static_cast<qint64>(reader.u64()));
    }

    bool takePeer(Reader& reader) {
        const auto id = static_cast<qint64>(reader.u64());
        auto peer = store::Peer::decode(reader.bytes());
        if (!peer)
            return false;
        if (const auto self = m_profile.peers().find(peer->account)) {
            peer->id = self->id;
            peer->devices = self->devices;
        }
        m_profile.peers().save(*peer);
        m_peers.insert(id, peer->id);
        if (const ByteView avatar = reader.bytes(); !avatar.isEmpty())
            m_profile.peers().setAvatar(peer->id, avatar);
        return true;
    }

    bool takeConversation(Reader& reader) {
        const auto id = static_cast<qint64>(reader.u64());
        const auto lamport = static_cast<qint64>(reader.u64());
        auto conversation = store::Conversation::decode(reader.bytes());
        if (!conversation || !isModest(lamport) || !isLifetime(conversation->timer))
            return false;
        conversation->id = m_profile.conversations().findOrAdd(conversation->name).id;
        m_profile.conversations().update(*conversation);
        m_profile.conversations().advance(
            conversation->id, lamport + (m_use == SnapshotUse::Restore ? RestoreLamportLeap : 0), 0);
        m_conversations.insert(id, conversation->id);
        return true;
    }

    bool takeMessage(Reader& reader) {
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
        m_profile.messages().add(message, false);
        if (message.origin == store::Origin::Sent && message.progress == store::Progress::Sending)
            m_unsent.emplace_back(message.row, message.tag);
        if (message.heldFor == 0)
            m_profile.conversations().advance(message.conversation, message.lamport, message.row);
        return true;
    }

    bool takeAmendment(Reader& reader) {
        const qint64 conversation = conversationOf(reader);
        auto amendment = store::StoredAmendment::decode(reader.bytes());
        if (!amendment)
            return false;
        amendment->conversation = conversation;
        const bool isDeletion = amendment->kind == store::AmendmentKind::Delete;
        m_profile.amendments().save(*amendment, isDeletion ? store::LastDay : m_context.today());
        return true;
    }

    bool takeParked(Reader& reader) {
        const store::ParkedMessage parked{{m_peers.value(static_cast<qint64>(reader.u64())), reader.u32()},
                                          reader.bytes().toByteArray()};
        const auto message = e2ee::Message::fromJson(parked.json);
        // A change that waits for its parent comes again with the answer.
        if (!message || !message->group)
            return message.has_value();
        // A question to a device that was unlinked would wait for a channel forever.
        const bool listed =
            m_profile.peers().get(parked.from.peer).devices.find(parked.from.device) != nullptr;
        if (listed && !m_profile.groups().hasParked(message->group->id, parked.from.peer)) {
            const e2ee::Message question{m_context.crypto.randomId<e2ee::MessageId>(), 0,
                                         m_context.clock.now(), e2ee::GroupQuestionBody{message->group->id}};
            m_profile.deliveries().add(
                {.tag = m_profile.messages().tagOf(m_context.account.address.account, question.id),
                 .to = parked.from,
                 .json = question.toJson()});
        }
        m_profile.groups().park(message->group->id, parked, m_context.today());
        return true;
    }

    void takeUnconfirmed(Reader& reader) {
        store::MessageStore messages = m_profile.messages();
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
        if (message && Amendments::isAmendment(message->body)) {
            const Handling handling = Amendments::handlingOf(m_context, *message);
            parcel.keeping = handling.keeping;
            parcel.subject = handling.subject;
        }
        const bool isWhole = parcel.to.peer != 0 && (parcel.message != 0 || message) &&
                             (!parcel.subject || messages.find(*parcel.subject));
        if (isWhole && m_profile.deliveries().of(parcel.tag, parcel.to.peer).empty())
            m_profile.deliveries().add(parcel, store::Stage::Standby);
    }

    const Context& m_context;
    store::Profile& m_profile;
    SnapshotUse m_use;
    KeptFileImport m_files;
    QHash<qint64, qint64> m_peers;
    QHash<qint64, qint64> m_conversations;
    std::vector<std::pair<qint64, store::Tag>> m_unsent;
};

} // namespace

qint64 writeSnapshot(const Context& context, ArchiveWriter& archive, SnapshotUse use, qint64 budget) {
    store::Profile& profile = context.profile;
    for (const QLatin1StringView setting : SharedSettings)
        archive.add(beginRecord(SnapshotRecord::Setting)
                        .text(setting)
                        .bytes(profile.settings().get(setting).view())
                        .take()
                        .view());
    for (const store::Peer& peer : profile.peers().all())
        archive.add(beginRecord(SnapshotRecord::Peer)
                        .u64(peer.id)
                        .bytes(peer.encode())
                        .bytes(profile.peers().avatar(peer.id))
                        .take()
                        .view());
    for (const store::Conversation& conversation : profile.conversations().all())
        writeConversation(profile, conversation, archive);

    const std::set<store::Tag> leftOut = writeMessages(profile, archive, use);
    for (auto page = profile.amendments().after(0, MaxBatch); !page.empty();
         page = profile.amendments().after(page.back().row, MaxBatch)) {
        for (const store::StoredAmendment& amendment : page) {
            if (leftOut.contains(profile.messages().tagOf(amendment.targetAuthor, amendment.targetId)))
                continue;
            archive.add(beginRecord(SnapshotRecord::Amendment)
                            .u64(amendment.conversation)
                            .bytes(amendment.encode())
                            .take()
                            .view());
        }
    }
    for (const store::ParkedMessage& parked : profile.groups().allParked()) {
        if (use == SnapshotUse::Restore &&
            store::soundValue(e2ee::Message::fromJson(parked.json)).lifetime > 0s)
            continue;
        archive.add(beginRecord(SnapshotRecord::Parked)
                        .u64(parked.from.peer)
                        .u32(parked.from.device)
                        .bytes(parked.json)
                        .take()
                        .view());
    }
    writeUnconfirmed(context, archive, leftOut);
    return writeKeptFiles(context, archive, budget, leftOut);
}

Result<> readSnapshot(const Context& context, ArchiveReader& archive, SnapshotUse use) {
    SnapshotImport importer(context, use);
    for (;;) {
        const auto record = archive.next();
        if (!record)
            return record.error();
        if (record->size() == 0) {
            importer.finish();
            return {};
        }
        if (auto taken = importer.take(record->view()); !taken)
            return taken;
    }
}

} // namespace sotto::core
