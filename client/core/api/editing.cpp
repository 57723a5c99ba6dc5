#include "client/core/api/editing.h"

#include "client/core/api/rooms.h"
#include "client/core/chat/amendments.h"
#include "client/core/chat/composer.h"
#include "client/core/timeline/entries.h"
#include "client/e2ee/labels.h"
#include "client/e2ee/limits.h"

namespace sotto::core {
namespace {

store::AmendmentKind storedKindOf(Amendment::Kind kind) {
    switch (kind) {
    case Amendment::Kind::Edit: return store::AmendmentKind::Edit;
    case Amendment::Kind::Delete: return store::AmendmentKind::Delete;
    case Amendment::Kind::Reaction: return store::AmendmentKind::Reaction;
    default: return store::AmendmentKind::Pin;
    }
}

Amendment::Kind kindOfAmendment(const store::StoredAmendment& stored) {
    switch (stored.kind) {
    case store::AmendmentKind::Edit: return Amendment::Kind::Edit;
    case store::AmendmentKind::Delete: return Amendment::Kind::Delete;
    case store::AmendmentKind::Reaction: return Amendment::Kind::Reaction;
    default: return stored.value.isEmpty() ? Amendment::Kind::Unpin : Amendment::Kind::Pin;
    }
}

e2ee::MessageBody amendmentBody(Amendment::Kind kind, const e2ee::MessageRef& target, qint64 revision,
                                const QString& value) {
    switch (kind) {
    case Amendment::Kind::Edit: return e2ee::EditBody{target.id, revision, value};
    case Amendment::Kind::Delete: return e2ee::DeleteBody{target.id};
    case Amendment::Kind::Reaction: return e2ee::ReactionBody{target, revision, value};
    default: return e2ee::PinBody{target, revision, kind == Amendment::Kind::Pin};
    }
}

} // namespace

Editing::Editing(const Context& context, Composer& composer, Amendments& amendments, Rooms& rooms)
    : m_context(context), m_composer(composer), m_amendments(amendments), m_rooms(rooms) {}

Result<> Editing::edit(qint64 row, const QString& text) {
    const auto checked = checkText(text);
    return checked ? amend(row, Amendment::Kind::Edit, text) : checked;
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

Result<> Editing::amend(qint64 row, Amendment::Kind kind, const QString& value) {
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
            tx, *audience, amendmentBody(kind, reference, m_context.nextRevision(revision), value));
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
                               stored.kind == store::AmendmentKind::Pin ? QString() : stored.value});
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
