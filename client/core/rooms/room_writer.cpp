#include "client/core/rooms/room_writer.h"

#include "client/core/model/limits.h"
#include "client/core/model/message_kinds.h"
#include "client/core/rooms/room_batch.h"
#include "common/protocol/json.h"

#include <QJsonDocument>

namespace sotto::core {
namespace {

using DraftKind = RoomEntry::Kind;

bool isSealed(const RoomDraft& draft) {
    return draft.kind < DraftKind::Erase || draft.kind == DraftKind::Add || draft.kind == DraftKind::Describe;
}

bool isDraftOfChange(const RoomDraft& draft) {
    return draft.kind >= DraftKind::Create;
}

Result<> checkChangeOfRank(Room& room, const protocol::AccountId& self, const RoomDraft& draft) {
    const protocol::AccountId& owner = room.log->state().roster.owner;
    const e2ee::RoomLog::Standing subject = room.log->standingOf(draft.people.front());
    if (!subject.isIn)
        return Error{ErrorCode::NotAMember, QString::fromUtf8(draft.body)};
    if (draft.people.front() == owner)
        return Error{ErrorCode::IsTheOwner, QString::fromUtf8(draft.body)};
    return self == owner || (draft.kind == DraftKind::Remove && !subject.isAdmin) ? Result<>()
                                                                                  : ErrorCode::NotTheOwner;
}

} // namespace

Result<> checkDraft(const Context& context, Room& room, const RoomDraft& draft) {
    const protocol::AccountId& self = context.account.address.account;
    const e2ee::RoomLog::State& state = room.log->state();
    const e2ee::RoomLog::Standing own = room.log->standingOf(self);
    const auto hasRoomFor = [&](qsizetype more) {
        return std::ssize(state.roster.seats) + more <= protocol::MaxRoomMembers ? Result<>()
                                                                                 : ErrorCode::RoomFull;
    };
    if (draft.kind == DraftKind::Join)
        return (state.flags & protocol::OpenRoom) != 0 && room.log->team().colleagues.contains(self)
                   ? hasRoomFor(1)
                   : ErrorCode::RoomNotOpen;
    if (!own.isIn)
        return ErrorCode::NotInGroup;
    if (draft.kind < DraftKind::Erase && (state.flags & protocol::ArchivedRoom) != 0)
        return ErrorCode::RoomArchived;
    switch (draft.kind) {
    case DraftKind::Post:
        return own.isAdmin || (state.flags & protocol::OnlyAdminsPost) == 0 ? Result<>()
                                                                            : ErrorCode::RoomForAnnouncements;
    case DraftKind::Erase:
        return own.isAdmin || draft.people.front() == self ? Result<>() : ErrorCode::NotYourMessage;
    case DraftKind::Edit:
    case DraftKind::Signal:
    case DraftKind::Key:
    case DraftKind::Leave: return {};
    default: break;
    }
    if (!own.isAdmin)
        return draft.kind == DraftKind::Configure && draft.mask == 0 ? ErrorCode::TimerForAdmins
                                                                     : ErrorCode::NotAnAdmin;
    if (draft.kind == DraftKind::Configure && (draft.flags & protocol::DefaultRoom) != 0 &&
        !room.log->team().admins.contains(self))
        return ErrorCode::NotATeamAdmin;
    if (draft.kind == DraftKind::Add)
        return hasRoomFor(std::ssize(draft.people));
    return draft.people.empty() ? Result<>() : checkChangeOfRank(room, self, draft);
}

const crypto::RsaPrivateKey& RoomWriter::signer() {
    if (std::exchange(m_signerAddress, m_context.account.address) != m_context.account.address)
        m_signer = m_context.account.signer(m_context.crypto);
    return *m_signer;
}

bool RoomWriter::drop(Tx tx, const Room& room, const e2ee::MessageId& message, const Error& cause) {
    if (!tx.rooms().remove(tx.rooms().tagOf(room.conversation(), store::RoomRecord::Kind::Draft, message)))
        return false;
    if (const auto row = tx.messages().find(tx.messages().tagOf(m_context.account.address.account, message)))
        m_timeline.raiseProgress(tx, row->row, store::Progress::Failed);
    tx.afterCommit([this, id = room.view.id, cause] { m_refused(id, cause); });
    return true;
}

Result<std::optional<RoomSubmission>> RoomWriter::next(Tx tx, Room& room, const Duties& duties) {
    if (room.log->isKeyRoom())
        return nextInKeyRoom(tx, room, duties);
    const bool isSure = room.log->state().missing.empty() && room.cursor.missingKey == crypto::Digest();
    if (auto owed = isSure && !duties.areSuspended ? duty(tx, room, duties) : std::nullopt)
        return owed;
    for (store::RoomRecords drafts;
         !(drafts = tx.rooms().from(room.conversation(), store::RoomRecord::Kind::Draft, 0, MaxBatch))
              .empty();) {
        if (!isSure)
            return ErrorCode::CatchingUp;
        if (auto submission = write(tx, room, drafts))
            return submission;
    }
    return std::optional<RoomSubmission>();
}

bool RoomWriter::lacksKeyForDraft(Tx tx, Room& room) {
    const auto record =
        store::firstOf(tx.rooms().from(room.conversation(), store::RoomRecord::Kind::Draft, 0, 1));
    const RoomDraft draft = record ? RoomDraft::decode(record->value) : RoomDraft();
    if (!record || (!isSealed(draft) && draft.kind != DraftKind::Create))
        return false;
    const auto lacksKey = [](Room& some) {
        const RoomEntry* key = some.log->state().key;
        return key != nullptr && !some.keys.has(key->key);
    };
    auto team = ((room.log->state().flags | draft.flags) & protocol::OpenRoom) != 0 ? m_logs.keyRoom(tx)
                                                                                    : std::nullopt;
    return lacksKey(room) || (team && lacksKey(*team));
}

std::optional<RoomSubmission> RoomWriter::duty(Tx tx, Room& room, const Duties& duties) {
    const e2ee::RoomLog::State& state = room.log->state();
    const protocol::AccountId& self = m_context.account.address.account;
    if (room.view.membership != Membership::Member || !room.log->standingOf(self).isIn)
        return std::nullopt;
    std::vector<protocol::AccountId> gone = state.toDismiss;
    std::ranges::copy_if(duties.gone, std::back_inserter(gone), [&](const protocol::AccountId& account) {
        return room.log->standingOf(account).isIn && account != state.roster.owner;
    });
    if (!room.log->team().isKnown && room.log->team().exists && duties.gone.contains(state.roster.owner))
        gone.push_back(state.roster.owner);
    if (!gone.empty())
        return writeChange(tx, room, {.kind = DraftKind::Dismiss, .people = {gone.front()}});
    // A guest can neither put a key where colleagues find it, nor tell when the team has outdated one.
    const bool servesGuests = (state.flags & protocol::OpenRoom) != 0 && state.key != nullptr &&
                              (state.hasGuest || state.key->extra.isEmpty()) &&
                              room.keys.has(state.key->key) && room.log->team().colleagues.contains(self);
    return servesGuests ? freshenKey(tx, room, nullptr) : std::nullopt;
}

/// Either drops the first of them, or gives what has to leave for it.
std::optional<RoomSubmission> RoomWriter::write(Tx tx, Room& room, const store::RoomRecords& drafts) {
    const RoomDraft draft = RoomDraft::decode(drafts.front().value);
    const e2ee::RoomLog::Standing own = room.log->standingOf(m_context.account.address.account);
    const bool isCreated = room.log->state().description != nullptr;
    if (draft.kind == DraftKind::Create
            ? isCreated
            : draft.kind == DraftKind::Join && (own.isIn || (own.origin != nullptr && !draft.insists))) {
        tx.rooms().remove(drafts.front().tag);
        return std::nullopt;
    }
    if (draft.kind == DraftKind::Create) {
        auto team = (draft.flags & protocol::OpenRoom) != 0 ? m_logs.keyRoom(tx) : std::nullopt;
        auto first = team ? freshenTeamKey(tx, *team, nullptr) : std::nullopt;
        return first ? first : writeChange(tx, room, draft);
    }
    if (const auto allowed = checkDraft(m_context, room, draft); !allowed) {
        if (draft.kind == DraftKind::Key)
            tx.rooms().remove(drafts.front().tag);
        else
            drop(tx, room, draft.message, allowed.error());
        return std::nullopt;
    }
    // Even if the server has refused it before: the present key is also theirs.
    if (const auto& out = room.log->state().toDismiss; isSealed(draft) && !out.empty())
        return writeChange(tx, room, {.kind = DraftKind::Dismiss, .people = {out.front()}});
    if (auto first = isSealed(draft) || draft.kind == DraftKind::Key
                         ? freshenKey(tx, room, draft.insists ? &draft : nullptr)
                         : std::nullopt)
        return first;
    if (draft.kind == DraftKind::Key) {
        tx.rooms().remove(drafts.front().tag);
        return std::nullopt;
    }
    return isDraftOfChange(draft) ? writeChange(tx, room, draft) : writeContent(tx, room, drafts);
}

RoomSubmission RoomWriter::writeChange(Tx tx, Room& room, const RoomDraft& draft) {
    const e2ee::RoomLog::State& state = room.log->state();
    Batch batch(tx, *this, room);
    RoomEntry change = batch.begin(draft.kind, draft.message);
    change.people = draft.people;
    QByteArray body = draft.body;
    if (draft.kind == DraftKind::Create) {
        // Rows that were written before it could leave must follow it.
        change.lamport = 1;
        change.flags = draft.flags;
        // The user may have ceased to be an admin while it waited.
        if (!room.log->team().admins.contains(m_context.account.address.account))
            change.flags &= static_cast<std::uint8_t>(~protocol::DefaultRoom);
        makeKey(tx, room, change);
    } else if (draft.kind == DraftKind::Configure) {
        change.flags = static_cast<std::uint8_t>((state.flags & ~draft.mask) | draft.flags);
        change.lifetime = draft.mask == 0 ? draft.lifetime : state.configuration->lifetime;
        change.extra = Writer().u8(draft.mask).take();
    } else if (draft.kind == DraftKind::Describe) {
        QJsonObject description = room.description().toJson();
        description["title"_L1] = room.view.title;
        const QJsonObject patch = protocol::parseJsonObject(draft.body).value_or(QJsonObject());
        for (const QString& key : patch.keys()) {
            description[key] = patch[key];
            description["changed"_L1] = key;
        }
        body = QJsonDocument(description).toJson(QJsonDocument::Compact);
    }
    if (draft.kind == DraftKind::Add || draft.kind == DraftKind::Describe)
        change.key = state.key->key;
    if (change.key != crypto::Digest())
        room.keys.seal(change, body);
    batch.add(std::move(change));
    return batch.finish().value();
}

std::optional<RoomEntry> RoomWriter::sealed(Tx tx, Room& room, const store::RoomRecord& record,
                                            Batch& batch) {
    RoomDraft draft = RoomDraft::decode(record.value);
    RoomEntry entry = batch.begin(draft.kind, draft.message);
    entry.target = draft.target;
    entry.people = draft.people;
    entry.lifetime = draft.lifetime;
    if (draft.kind == DraftKind::Post) {
        auto row = record.subject ? tx.messages().find(*record.subject) : std::nullopt;
        if (!row || isPlaceholder(*row))
            return std::nullopt;
        // The room may have got a shorter timer since it was written.
        const std::chrono::seconds lifetime =
            shorterLifetime(row->lifetime, room.log->state().configuration->lifetime);
        if (auto message = lifetime != row->lifetime ? e2ee::Message::fromJson(row->json) : std::nullopt;
            message && has(message->body, Expires)) {
            row->lifetime = message->lifetime = lifetime;
            row->json = message->toJson();
            tx.messages().replaceContent(*row);
            tx.messages().setLifetime(row->row, lifetime, {});
        }
        entry.lamport = row->lamport;
        entry.lifetime = row->lifetime;
        draft.body = row->json;
    }
    if (draft.kind != DraftKind::Erase) {
        entry.key = room.log->state().key->key;
        room.keys.seal(entry, draft.body);
    }
    return entry;
}

std::optional<RoomSubmission> RoomWriter::writeContent(Tx tx, Room& room, const store::RoomRecords& drafts) {
    Batch batch(tx, *this, room);
    const bool areDeletions = RoomDraft::decode(drafts.front().value).kind == DraftKind::Erase;
    for (const store::RoomRecord& record : drafts) {
        const RoomDraft draft = RoomDraft::decode(record.value);
        if (isDraftOfChange(draft) || (draft.kind == DraftKind::Erase) != areDeletions ||
            !checkDraft(m_context, room, draft))
            break;
        auto entry = sealed(tx, room, record, batch);
        if (!entry || entry->body.size() > protocol::MaxRoomBodySize)
            drop(tx, room, draft.message,
                 {entry ? ErrorCode::MessageTooLong : ErrorCode::RowsDamaged, u"1"_s});
        else if (batch.hasRoomFor(entry->body.size()))
            batch.add(std::move(*entry));
        else
            break;
    }
    return batch.finish();
}

RoomSubmission RoomWriter::repeat(Tx tx, const Room& room, const protocol::EntryId& change) {
    const RoomEntry* entry = room.log->find(change);
    const auto signer = entry != nullptr ? RoomLogs::signerOf(tx, room, entry->signer) : std::nullopt;
    return signer ? RoomSubmission{{{*entry}, {*signer}}} : RoomSubmission();
}

std::optional<RoomSubmission> RoomWriter::nextLost(Tx tx, Room& room) {
    const store::RoomRecords records = tx.rooms().displaced(room.conversation(), MaxBatch / 2);
    if (records.empty())
        return std::nullopt;
    protocol::RoomEntries entries;
    std::size_t whole = 0;
    qsizetype size = 0;
    for (const store::RoomRecord& record : records) {
        RoomEntry entry = m_logs.entryOf(record);
        if (!entries.empty() &&
            (entry.isChange() || entries.front().isChange() || entry.author != entries.front().author ||
             entry.signer != entries.front().signer ||
             (whole == entries.size() && size >= protocol::RoomPageSize)))
            break;
        size += entry.size();
        if (!entries.emplace_back(std::move(entry)).signature.isEmpty())
            whole = entries.size();
    }
    entries.resize(whole > 0 ? whole : entries.size());

    RoomSubmission submission;
    protocol::RoomSigners signers(m_context.crypto);
    if (const auto signer = RoomLogs::signerOf(tx, room, entries.front().signer)) {
        submission.page.signers.push_back(*signer);
        signers.add(signer->deviceList);
    }
    const std::vector<bool> authentic = signers.authenticate(entries);
    for (std::size_t index = 0; index < entries.size(); ++index) {
        submission.returned.push_back(records[index].tag);
        if (authentic[index])
            submission.page.entries.push_back(std::move(entries[index]));
    }
    return submission;
}

} // namespace sotto::core
