#include "client/core/outbound/room_drafts.h"

namespace sotto::core {
namespace {

constexpr std::chrono::seconds CallSignalLifetime = 10min;

} // namespace

QByteArray RoomDraft::encode() const {
    Writer writer;
    writer.u8(static_cast<std::uint8_t>(kind)).raw(message).raw(target).count(people.size());
    for (const protocol::AccountId& account : people)
        writer.raw(account);
    return writer.u8(flags).u8(mask).u64(lifetime.count()).bytes(body).flag(insists).take();
}

RoomDraft RoomDraft::decode(ByteView record) {
    Reader reader(record);
    RoomDraft draft{static_cast<RoomEntry::Kind>(reader.u8()), reader.fixed<e2ee::MessageId>(),
                    reader.fixed<e2ee::MessageId>()};
    for (qsizetype left = reader.count(protocol::MaxAddedToRoom); left > 0; --left)
        draft.people.push_back(reader.fixed<protocol::AccountId>());
    draft.flags = reader.u8();
    draft.mask = reader.u8();
    draft.lifetime = std::chrono::seconds(reader.u64());
    draft.body = reader.bytes().toByteArray();
    draft.insists = reader.flag();
    store::requireSound(reader.ok());
    return draft;
}

void RoomDrafts::add(Tx tx, const GroupView& room, RoomDraft draft,
                     const std::optional<store::Tag>& subject) {
    if (draft.message == e2ee::MessageId())
        draft.message = m_context.crypto.randomId<e2ee::MessageId>();
    save(tx, m_context, room.conversation, draft, subject);
    tx.afterCommit([this, id = room.id] { Q_EMIT filled(id); });
}

void RoomDrafts::save(Tx tx, const Context& context, qint64 conversation, const RoomDraft& draft,
                      const std::optional<store::Tag>& subject) {
    constexpr auto Kind = store::RoomRecord::Kind::Draft;
    // A deletion makes room under the quota for what waits.
    const bool goesFirst = draft.kind == RoomEntry::Kind::Create || draft.kind == RoomEntry::Kind::Erase;
    tx.rooms().save({.tag = tx.rooms().tagOf(conversation, Kind, draft.message),
                     .conversation = conversation,
                     .kind = Kind,
                     .place = goesFirst ? 0 : 1,
                     .subject = subject,
                     .value = draft.encode()},
                    context.today());
}

void RoomDrafts::signal(Tx tx, const GroupView& room, const e2ee::Message& message,
                        const std::optional<store::Tag>& subject) {
    RoomDraft draft{.kind = RoomEntry::Kind::Signal,
                    .message = message.id,
                    .lifetime = CallSignalLifetime,
                    .body = message.toJson()};
    if (const auto target = subject ? tx.messages().find(*subject) : std::nullopt)
        draft.lifetime = target->lifetime;
    if (const auto* edit = std::get_if<e2ee::EditBody>(&message.body)) {
        draft.kind = RoomEntry::Kind::Edit;
        draft.target = edit->target;
    } else if (const auto* deletion = std::get_if<e2ee::DeleteBody>(&message.body)) {
        draft = {RoomEntry::Kind::Erase,
                 message.id,
                 deletion->target,
                 {deletion->author.value_or(m_context.account.address.account)}};
    }
    add(tx, room, std::move(draft), subject);
}

} // namespace sotto::core
