#include "client/core/api/editing.h"

#include "client/core/api/rooms.h"
#include "client/core/chat/amendments.h"
#include "client/core/chat/composer.h"
#include "client/core/chat/forgetting.h"
#include "client/core/timeline/entries.h"
#include "client/e2ee/labels.h"
#include "client/e2ee/limits.h"

#include <bit>

namespace sotto::core {
namespace {

store::AmendmentKind storedKindOf(Amendment::Kind kind) {
    switch (kind) {
    case Amendment::Kind::Edit: return store::AmendmentKind::Edit;
    case Amendment::Kind::Delete: return store::AmendmentKind::Delete;
    case Amendment::Kind::Reaction: return store::AmendmentKind::Reaction;
    case Amendment::Kind::Vote: return store::AmendmentKind::Vote;
    default: return store::AmendmentKind::Pin;
    }
}

Amendment::Kind kindOfAmendment(const store::StoredAmendment& stored) {
    switch (stored.kind) {
    case store::AmendmentKind::Edit: return Amendment::Kind::Edit;
    case store::AmendmentKind::Delete: return Amendment::Kind::Delete;
    case store::AmendmentKind::Reaction: return Amendment::Kind::Reaction;
    case store::AmendmentKind::Vote: return Amendment::Kind::Vote;
    default: return stored.value.isEmpty() ? Amendment::Kind::Unpin : Amendment::Kind::Pin;
    }
}

QString textOfAmendment(const store::StoredAmendment& stored) {
    if (stored.kind != store::AmendmentKind::Vote)
        return stored.kind == store::AmendmentKind::Pin ? QString() : stored.value;
    QStringList numbers;
    for (uint left = stored.value.toUInt(); left != 0; left &= left - 1)
        numbers.append(QString::number(std::countr_zero(left) + 1));
    return numbers.join(u' ');
}

e2ee::MessageBody amendmentBody(Amendment::Kind kind, const e2ee::MessageRef& target, qint64 revision,
                                const QString& value, Markup markup) {
    switch (kind) {
    case Amendment::Kind::Edit:
        return e2ee::EditBody{target.id, revision, value, formattedFlag(value, markup)};
    case Amendment::Kind::Vote: return e2ee::VoteBody{target, revision, value.toUShort()};
    case Amendment::Kind::Delete: return e2ee::DeleteBody{target.id};
    case Amendment::Kind::Reaction: return e2ee::ReactionBody{target, revision, value};
    default: return e2ee::PinBody{target, revision, kind == Amendment::Kind::Pin};
    }
}

} // namespace

Editing::Editing(const Context& context, Composer& composer, Amendments& amendments, Forgetting& forgetting,
                 Rooms& rooms)
    : m_context(context), m_composer(composer), m_amendments(amendments), m_forgetting(forgetting),
      m_rooms(rooms) {}

Result<> Editing::edit(qint64 row, const QString& text, Markup markup) {
    const auto checked = checkText(text);
    return checked ? amend(row, Amendment::Kind::Edit, text, markup) : checked;
}

Result<> Editing::remove(qint64 row) {
    return amend(row, Amendment::Kind::Delete, {});
}

Result<> Editing::react(qint64 row, const QString& emoji) {
    const QString symbol = emoji.trimmed();
    if (!symbol.isEmpty() && !e2ee::isOneSymbol(symbol))
        return ErrorCode::NotAnEmoji;
    return amend(row, Amendment::Kind::Reaction, symbol);
}

Result<> Editing::setPinned(qint64 row, bool pinned) {
    return amend(row, pinned ? Amendment::Kind::Pin : Amendment::Kind::Unpin, {});
}

Result<> Editing::vote(qint64 row, const QList<int>& options) {
    const auto poll = m_context.profile.read([&](Tx tx) -> Result<Entry> {
        const auto stored = tx.messages().findVisible(row);
        return stored ? Result<Entry>(toEntry(tx, m_context, *stored, {})) : ErrorCode::UnknownMessage;
    });
    if (!poll || poll->kind != EntryKind::Poll)
        return poll ? Error{ErrorCode::NotAPoll, {}} : poll.error();
    uint choices = 0;
    for (const int option : options) {
        if (option < 0 || option >= poll->options.size())
            return ErrorCode::BadVote;
        choices |= 1U << option;
    }
    return poll->takesOneVote && std::popcount(choices) > 1
               ? ErrorCode::BadVote
               : amend(row, Amendment::Kind::Vote, QString::number(choices));
}

Result<> Editing::forget(const QList<qint64>& rows) {
    return eraseFromLog(m_context.profile.write([&](Tx tx) { return m_forgetting.forget(tx, rows); }));
}

Result<> Editing::clear(const QString& conversation, bool leavesList) {
    return eraseFromLog(m_context.profile.write([&](Tx tx) -> Result<> {
        const auto name = conversationNamed(tx, m_context, conversation);
        if (!name)
            return name.error();
        m_forgetting.clear(tx, tx.conversations().findOrAdd(*name), leavesList);
        return {};
    }));
}

/// Until a checkpoint, the sealed rows are still in the write-ahead log. Housekeeping makes up for a failure.
Result<> Editing::eraseFromLog(Result<> written) {
    std::ignore = m_context.profile.checkpoint();
    return written;
}

Result<> Editing::amend(qint64 row, Amendment::Kind kind, const QString& value, Markup markup) {
    return m_context.profile.write([&](Tx tx) -> Result<> {
        const auto storedKind = storedKindOf(kind);
        const auto target = tx.messages().findVisible(row);
        if (!target)
            return ErrorCode::UnknownMessage;
        const store::Peer self = m_context.self(tx);
        const auto room = GroupView::named(tx, tx.conversations().get(target->conversation).name);
        const bool moderates =
            kind == Amendment::Kind::Delete && room && room->room && room->isAdmin(self.account);
        if (kind < Amendment::Kind::Reaction && target->author != self.account && !moderates)
            return ErrorCode::NotYourMessage;
        if (const Entry entry = toEntry(tx, m_context, *target, {}); !canAmend(entry.kind, storedKind))
            return Error{ErrorCode::UnknownMessage, entry.id};
        auto audience = m_composer.audience(tx, tx.conversations().get(target->conversation).name);
        if (!audience)
            return audience.error();
        // What was written under an earlier key of theirs must not reach the present one as an edit.
        if (target->lamport <= audience->lamportBase())
            return Error{ErrorCode::UnknownMessage, QString::fromLatin1(target->id.toHex())};

        qint64 revision = 0;
        for (const store::StoredAmendment& earlier : tx.amendments().of(target->tag, target->conversation)) {
            if (earlier.kind == storedKind &&
                (earlier.actor == self.account || storedKind == store::AmendmentKind::Pin))
                revision = std::max(revision, earlier.revision);
        }
        const e2ee::MessageRef reference{target->author,
                                         store::soundValue(e2ee::MessageId::from(target->id))};
        e2ee::Message message = m_composer.compose(
            tx, *audience, amendmentBody(kind, reference, m_context.nextRevision(revision), value, markup));
        if (moderates)
            std::get<e2ee::DeleteBody>(message.body).author = target->author;
        audience->narrowFor(tx, m_context, message);
        store::StoredAmendment own = Amendments::toStored(self, message);
        own.conversation = target->conversation;
        own.targetAuthor = target->author;
        m_amendments.apply(tx, own, false);
        m_composer.signal(tx, *audience, message, Amendments::handlingOf(tx, m_context, message));
        return {};
    });
}

Result<> Editing::setTimer(const QString& conversation, std::chrono::seconds lifetime) {
    if (lifetime < 0s || lifetime > e2ee::MaxLifetime)
        return ErrorCode::BadTimer;
    if (isRoomId(conversation))
        return m_rooms.setLifetime(conversation, lifetime);
    return m_context.profile.write([&](Tx tx) -> Result<> {
        if (const auto group = GroupView::named(tx, conversation);
            group && group->isOpen() && group->timerForAdmins &&
            !group->isAdmin(m_context.account.address.account))
            return ErrorCode::TimerForAdmins;
        const auto posted = m_composer.post(tx, conversation, e2ee::TimerBody{lifetime});
        return posted ? Result<>() : posted.error();
    });
}

Result<QList<Amendment>> Editing::unreported(int limit) {
    return m_context.profile.read([&](Tx tx) -> Result<QList<Amendment>> {
        QList<Amendment> amendments;
        for (const store::StoredAmendment& stored : tx.amendments().unreported(limit)) {
            amendments.append({stored.row, kindOfAmendment(stored), QString::fromLatin1(stored.id.toHex()),
                               QString::fromLatin1(stored.targetId.toHex()),
                               tx.conversations().get(stored.conversation).name, stored.actorName,
                               textOfAmendment(stored)});
        }
        return amendments;
    });
}

Result<> Editing::markReported(const QList<Amendment>& amendments) {
    return m_context.profile.write([&](Tx tx) -> Result<> {
        for (const Amendment& amendment : amendments)
            tx.amendments().markReported(amendment.row);
        return {};
    });
}

} // namespace sotto::core
