#include "client/core/api/call_signals.h"

#include "client/core/chat/composer.h"
#include "client/core/rooms/room_calls.h"
#include "client/core/timeline/entries.h"

#include <limits>

namespace sotto::core {
namespace {

/// How far back latestRings() looks.
constexpr auto RingMemory = 24h;
constexpr int RowsSearchedForARing = 200;

template <typename Body>
Result<> writeTo(const Context& context, Composer& composer, const QString& conversation, const Body& body) {
    return context.profile.write([&](store::Transaction<> tx) -> Result<> {
        const auto audience = composer.presentAudience(tx, conversation);
        return audience ? body(tx, *audience) : audience.error();
    });
}

std::optional<CallSignal> latestRingIn(store::Transaction<store::MessageStore> tx, const Context& context,
                                       const store::Conversation& conversation) {
    store::MessageStore messages = tx.messages();
    const WallTime oldest = context.clock.now() - RingMemory;
    const store::StoredMessages last =
        messages.before(conversation.id, std::numeric_limits<qint64>::max(), 1);
    if (last.empty() || last.back().storedAt < oldest)
        return std::nullopt;

    std::optional<CallSignal> latest;
    for (const store::StoredMessage& row :
         messages.before(conversation.id, std::numeric_limits<qint64>::max(), RowsSearchedForARing)) {
        const Entry entry = toEntry(tx, context, row, conversation.name);
        if (entry.kind != EntryKind::Call || row.storedAt < oldest)
            continue;
        const e2ee::Message message = store::soundValue(e2ee::Message::fromJson(row.json));
        const bool isOpen = !entry.outgoing && entry.call == CallOutcome::Unknown;
        latest = {conversation.name,    {row.author, 0},
                  row.authorName,       std::get<e2ee::CallBody>(message.body).fields,
                  isOpen ? row.row : 0, message.time};
    }
    return latest;
}

} // namespace

CallSignals::CallSignals(const Context& context, Composer& composer, Timeline& timeline, RoomLogs& rooms,
                         Changes& changes)
    : m_context(context), m_composer(composer), m_timeline(timeline), m_rooms(rooms) {
    connect(&changes, &Changes::groupChanged, this, &CallSignals::membersChanged);
}

protocol::DeviceAddress CallSignals::self() const {
    return m_context.account.address;
}

bool CallSignals::isUnlinked(const protocol::DeviceAddress& device) {
    const auto dropped = m_context.profile.read([&](Tx tx) -> Result<bool> {
        const auto peer = tx.peers().find(device.account);
        return peer && peer->devices.hasDropped(device.device);
    });
    return !dropped || *dropped;
}

Result<QList<Participant>> CallSignals::members(const QString& conversation) {
    return m_context.profile.read([&](Tx tx) -> Result<QList<Participant>> {
        const auto audience = m_composer.presentAudience(tx, conversation);
        if (!audience)
            return audience.error();
        QList<Participant> participants;
        if (auto room = audience->isRoom() ? m_rooms.find(tx, audience->group->id) : std::nullopt) {
            for (const e2ee::Seat& seat : room->log->state().roster.seats) {
                if (room->log->mayRead(seat.person.account))
                    participants.append(
                        {seat.person.account, RoomLogs::nameIn(tx, *room, seat.person.account)});
            }
            return participants;
        }
        for (const store::Peer& reader : audience->readers(tx, m_context))
            participants.append({reader.account, reader.name});
        return participants;
    });
}

Result<QList<CallSignal>> CallSignals::latestRings() {
    return m_context.profile.read([this](Tx tx) -> Result<QList<CallSignal>> {
        QList<CallSignal> rings;
        for (const store::Conversation& conversation : tx.conversations().all()) {
            if (const auto ring = latestRingIn(tx, m_context, conversation);
                ring && m_composer.audience(tx, conversation.name))
                rings.append(*ring);
        }
        return rings;
    });
}

Result<qint64> CallSignals::ring(const QString& conversation, const QJsonObject& fields) {
    return m_context.profile.write([&](Tx tx) -> Result<qint64> {
        const auto audience = m_composer.presentAudience(tx, conversation);
        if (!audience)
            return audience.error();
        return m_composer.post(tx, *audience, {m_composer.compose(tx, *audience, e2ee::CallBody{fields})})
            .first()
            .row;
    });
}

Result<> CallSignals::broadcast(const QString& conversation, const QJsonObject& fields) {
    return writeTo(m_context, m_composer, conversation, [&](Tx tx, const Audience& audience) -> Result<> {
        m_composer.signal(tx, audience, m_composer.compose(tx, audience, e2ee::CallBody{fields}),
                          {store::Keeping::Erased});
        return {};
    });
}

Result<> CallSignals::tell(const QString& conversation, const protocol::DeviceAddress& to,
                           const QJsonObject& fields) {
    return writeTo(m_context, m_composer, conversation, [&](Tx tx, const Audience& audience) -> Result<> {
        auto room = audience.isRoom() ? m_rooms.find(tx, audience.group->id) : std::nullopt;
        const auto member =
            room && room->log->standingOf(to.account).isIn ? tx.peers().find(to.account) : std::nullopt;
        for (const store::Peer& reader : member ? std::vector{*member} : audience.readers(tx, m_context)) {
            if (reader.account != to.account || to == self() || reader.devices.find(to.device) == nullptr)
                continue;
            e2ee::Message message = m_composer.compose(tx, audience, e2ee::CallBody{fields});
            if (room) {
                const auto sealed = sealCallSignal(*room, self().account, message.id, fields);
                if (!sealed)
                    return ErrorCode::CatchingUp;
                message.body = *sealed;
            }
            m_composer.signal(tx, audience, {reader.id, to.device}, message, {store::Keeping::Erased});
            return {};
        }
        return ErrorCode::NotAMember;
    });
}

Result<> CallSignals::addLength(const QString& conversation, std::chrono::seconds length) {
    const auto ring = m_context.profile.read([&](Tx tx) -> Result<Entry> {
        const auto audience = m_composer.audience(tx, conversation);
        if (!audience)
            return audience.error();
        Entry latest;
        for (const store::StoredMessage& row : tx.messages().before(
                 audience->conversation.id, std::numeric_limits<qint64>::max(), RowsSearchedForARing)) {
            if (Entry entry = toEntry(tx, m_context, row, {});
                entry.kind == EntryKind::Call && latest.isBefore(entry))
                latest = std::move(entry);
        }
        return latest;
    });
    return ring ? setOutcome(ring->row, CallOutcome::Answered, ring->callLength + length) : ring.error();
}

Result<> CallSignals::setOutcome(qint64 row, CallOutcome outcome, std::chrono::seconds length) {
    return m_context.profile.write([&](Tx tx) -> Result<> {
        const auto ring = tx.messages().findVisible(row);
        if (!ring)
            return ErrorCode::UnknownMessage;
        tx.amendments().save({.conversation = ring->conversation,
                              .targetAuthor = ring->author,
                              .targetId = ring->id,
                              .kind = store::AmendmentKind::CallOutcome,
                              .actor = self().account,
                              .revision = static_cast<qint64>(outcome),
                              .value = QString::number(length.count())},
                             m_context.today());
        tx.messages().markAmended(row);
        m_timeline.refresh(tx, row);
        return {};
    });
}

void CallSignals::note(Tx tx, CallSignal signal) {
    tx.afterCommit([this, signal = std::move(signal)] {
        QTimer::singleShot(0, this, [this, signal] { Q_EMIT received(signal); });
    });
}

} // namespace sotto::core
