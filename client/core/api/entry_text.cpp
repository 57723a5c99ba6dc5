#include "client/core/api/entry_text.h"

#include "client/core/api/conversations.h"
#include "client/core/api/durations.h"
#include "client/core/model/message_kinds.h"

#include <QJsonArray>

namespace sotto::core {
namespace {

struct KindWords {
    EntryKind kind;
    QLatin1StringView type;
    /// For a change of a group.
    QLatin1StringView change;
    /// %1 stands for the people concerned, or for the timer.
    QLatin1StringView action;
    /// The same where nobody is known to have done it.
    QLatin1StringView outcome;
};

constexpr std::array WordsForKinds{
    KindWords{EntryKind::Unsupported,
              "unsupported"_L1,
              {},
              "sent something that needs a newer version of Sotto"_L1},
    KindWords{EntryKind::Text, "message"_L1, {}, {}},
    KindWords{EntryKind::Request, "request"_L1, {}, "asks to chat"_L1},
    KindWords{EntryKind::Accepted, "reply"_L1, {}, "accepted the request"_L1},
    KindWords{EntryKind::Declined, "reply"_L1, {}, "declined the request"_L1},
    KindWords{EntryKind::KeyChanged, "key_changed"_L1, {}, "has a new key; compare safety numbers"_L1},
    KindWords{EntryKind::KeyRenewed, "key_renewed"_L1, {}, "replaced their key with their recovery link"_L1},
    KindWords{EntryKind::Lost,
              "lost"_L1,
              {},
              "sent one or more messages that could not be recovered"_L1,
              "(the server has not delivered a message here)"_L1},
    KindWords{EntryKind::Damaged, "damaged"_L1, {}, "(a damaged row that cannot be read)"_L1},
    KindWords{EntryKind::File, "file"_L1, {}, "sent a file"_L1},
    KindWords{EntryKind::Poll, "poll"_L1, {}, "asks"_L1},
    KindWords{EntryKind::Deleted, "deleted"_L1, {}, "deleted a message"_L1},
    KindWords{EntryKind::TimerSet,
              "timer"_L1,
              {},
              "set disappearing messages to %1"_L1,
              "(disappearing messages: %1)"_L1},
    KindWords{EntryKind::Call, "call"_L1, {}, "started a call"_L1},
    KindWords{EntryKind::GroupCreated, "group"_L1, "create"_L1, "created the group of %1"_L1},
    KindWords{EntryKind::GroupRenamed, "group"_L1, "rename"_L1, "renamed the group"_L1,
              "(the group has a new title)"_L1},
    KindWords{EntryKind::MembersAdded, "group"_L1, "add"_L1, "added %1"_L1, "(in the group: %1)"_L1},
    KindWords{EntryKind::MemberRemoved, "group"_L1, "remove"_L1, "removed %1"_L1,
              "(no longer in the group: %1)"_L1},
    KindWords{EntryKind::MemberLeft, "group"_L1, "leave"_L1, "left the group"_L1},
    KindWords{EntryKind::AdminAdded, "group"_L1, "promote"_L1, "made %1 an admin"_L1, "(an admin: %1)"_L1},
    KindWords{EntryKind::AdminRemoved, "group"_L1, "demote"_L1, "made %1 an ordinary member"_L1,
              "(no longer an admin: %1)"_L1},
    KindWords{EntryKind::OwnerChanged, "group"_L1, "owner"_L1, "handed the group to %1"_L1,
              "(the owner: %1)"_L1},
    KindWords{EntryKind::TimerRestricted, "group"_L1, "timer_admins"_L1, "kept the timer to admins"_L1,
              "(only admins set the timer)"_L1},
    KindWords{EntryKind::TimerShared, "group"_L1, "timer_all"_L1, "let every member set the timer"_L1,
              "(every member sets the timer)"_L1},
    KindWords{EntryKind::MemberJoined, "group"_L1, "join"_L1, "joined the room"_L1},
    KindWords{EntryKind::TopicChanged, "group"_L1, "topic"_L1, "set the topic"_L1},
    KindWords{EntryKind::RoomArchived, "group"_L1, "archive"_L1, "archived the room"_L1},
    KindWords{EntryKind::RoomReopened, "group"_L1, "reopen"_L1, "reopened the room"_L1},
    KindWords{EntryKind::RoomConfigured, "group"_L1, "settings"_L1, "changed the room's settings"_L1},
};

const KindWords& wordsFor(EntryKind kind) {
    const auto* found = std::ranges::find(WordsForKinds, kind, &KindWords::kind);
    return found == WordsForKinds.end() ? WordsForKinds.front() : *found;
}

QLatin1StringView deliveryName(DeliveryState state) {
    switch (state) {
    case DeliveryState::Sent: return "sent"_L1;
    case DeliveryState::Delivered: return "delivered"_L1;
    case DeliveryState::Read: return "read"_L1;
    case DeliveryState::Failed: return "failed"_L1;
    default: return "sending"_L1;
    }
}

void addMessageFields(const Entry& entry, QJsonObject& json) {
    QJsonArray links;
    for (const text::Span& span : entry.spans) {
        if (!span.link.isEmpty())
            links.append(span.label.isEmpty() ? entry.words().sliced(span.start, span.length) : span.label);
    }
    json["links"_L1] = links;
    json["mentioned"_L1] = entry.mentioned;
    if (entry.pinned)
        json["pinned"_L1] = true;
    if (entry.forwarded)
        json["forwarded"_L1] = true;
    if (entry.formatted)
        json["markdown"_L1] = true;
    QJsonArray options;
    for (const PollOption& option : entry.options)
        options.append(
            QJsonObject{{u"text"_s, option.text}, {u"voters"_s, QJsonArray::fromStringList(option.voters)}});
    if (!options.isEmpty()) {
        json["options"_L1] = options;
        json["single"_L1] = entry.takesOneVote;
    }
    if (!entry.importedAuthor.isEmpty()) {
        json["imported"_L1] = true;
        json["author"_L1] = entry.importedAuthor;
    }
    if (entry.outgoing && isGroupId(entry.conversation) && !isRoomId(entry.conversation)) {
        json["delivered_to"_L1] = QJsonArray::fromStringList(entry.deliveredTo);
        json["read_by"_L1] = QJsonArray::fromStringList(entry.readBy);
    }
}

} // namespace

QJsonObject toJson(const Entry& entry) {
    const KindWords& words = wordsFor(entry.kind);
    static const QDateTime epoch = QDateTime::fromSecsSinceEpoch(0).toUTC();
    QJsonObject json{
        {u"type"_s, words.type}, {u"id"_s, entry.id},
        {u"from"_s, entry.from}, {u"conversation"_s, entry.conversation},
        {u"text"_s, entry.text}, {u"time"_s, epoch.addMSecs(entry.time.count()).toString(Qt::ISODateWithMs)}};
    if (!words.change.isEmpty()) {
        json["change"_L1] = words.change;
        json["members"_L1] = QJsonArray::fromStringList(entry.subjects);
    } else if (entry.outgoing) {
        json["delivery"_L1] = deliveryName(entry.delivery);
    }
    if (has(entry.kind, Post))
        addMessageFields(entry, json);
    if (!entry.thread.isEmpty())
        json["thread"_L1] = entry.thread;
    if (entry.replies > 0)
        json["replies"_L1] = entry.replies;
    if (!entry.deletedBy.isEmpty())
        json["deleted_by"_L1] = entry.deletedBy;
    if (entry.namesake != Namesake::Present)
        json["account"_L1] = entry.namesake == Namesake::Former ? "former"_L1 : "untrusted"_L1;
    if (!entry.failedFor.isEmpty())
        json["failed_for"_L1] = QJsonArray::fromStringList(entry.failedFor);
    if (!entry.outgoing)
        json["unread"_L1] = entry.unread;
    if (words.type == "reply"_L1)
        json["accepted"_L1] = entry.kind == EntryKind::Accepted;
    if (entry.file) {
        if (const QString caption = entry.fileDetails().caption; !caption.isEmpty())
            json["text"_L1] = caption;
        json["name"_L1] = entry.file->name;
        json["size"_L1] = entry.file->size;
    }
    if (entry.file && entry.file->width > 0) {
        json["width"_L1] = entry.file->width;
        json["height"_L1] = entry.file->height;
    }
    if (entry.edited)
        json["edited"_L1] = true;
    if (entry.lifetime > 0s || entry.kind == EntryKind::TimerSet)
        json["lifetime"_L1] = qint64{entry.lifetime.count()};
    if (entry.quote)
        json["quote"_L1] = QJsonObject{
            {u"id"_s, entry.quote->id}, {u"from"_s, entry.quote->from}, {u"text"_s, entry.quote->text}};
    QJsonObject reactions;
    for (const Reaction& reaction : entry.reactions)
        reactions[reaction.from] = reaction.emoji;
    if (!reactions.isEmpty())
        json["reactions"_L1] = reactions;
    return json;
}

QString fullText(const Entry& entry) {
    QStringList lines{entry.text};
    if (const QString caption = entry.fileDetails().caption; !caption.isEmpty())
        lines.append(caption);
    for (const PollOption& option : entry.options)
        lines.append(u"%1. %2 [%3]"_s.arg(QString::number(lines.size()), option.text.simplified(),
                                          option.voters.join(", "_L1)));
    return lines.join(u'\n');
}

QString authorOf(const Entry& entry) {
    if (!entry.importedAuthor.isEmpty())
        return u"%1 (imported by %2)"_s.arg(entry.importedAuthor, entry.from);
    if (entry.namesake == Namesake::Present)
        return entry.from;
    return entry.from +
           (entry.namesake == Namesake::Former ? " (former account)"_L1 : " (new key, not trusted)"_L1);
}

QString actionOf(const Entry& entry) {
    const KindWords& words = wordsFor(entry.kind);
    if (!entry.deletedBy.isEmpty())
        return u"(deleted by %1)"_s.arg(entry.deletedBy);
    QString action = entry.from.isEmpty() && !words.outcome.isEmpty() ? words.outcome : words.action;
    if (isRoomId(entry.conversation))
        action.replace("the group of %1"_L1, "the room"_L1).replace("the group"_L1, "the room"_L1);
    return action.replace("%1"_L1, entry.kind == EntryKind::TimerSet ? formatDuration(entry.lifetime)
                                                                     : entry.subjects.join(", "_L1));
}

} // namespace sotto::core
