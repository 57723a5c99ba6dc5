#include "client/gui/state/entry_wording.h"

#include "client/gui/media/media_kind.h"
#include "client/gui/state/chat_naming.h"
#include "client/gui/widgets/bidi.h"
#include "client/text/graphemes.h"
#include "client/text/markup.h"

#include <QLocale>

namespace sotto::gui {
namespace {

constexpr qsizetype MostNames = 10;

} // namespace

using core::DeliveryState;
using core::EntryKind;

bool isMessage(const core::Entry& entry) {
    return has(entry.kind, core::Post);
}

bool disappears(const core::Entry& entry) {
    return entry.lifetime > 0s && entry.kind != EntryKind::TimerSet;
}

QString EntryWording::body(const core::Entry& entry) {
    if (entry.file && entry.words().isEmpty())
        return fileName(entry);
    return has(entry.kind, core::Searchable) ? entry.words() : QString();
}

QString EntryWording::discreetBody(const core::Entry& entry) {
    return text::withoutSpoilers(body(entry), entry.spans);
}

QString EntryWording::fileName(const core::Entry& entry) {
    if (mediaKindOf(entry) == MediaKind::VoiceNote)
        return tr("Voice note");
    // A direction mark could disguise the file's type.
    const QString name = isolated(entry.text);
    return name.isEmpty() ? tr("File") : name;
}

QString EntryWording::event(const core::Entry& entry) {
    const QString& name = entry.from.isEmpty() ? entry.conversation : entry.from;
    switch (entry.kind) {

    case EntryKind::Request:
        return entry.outgoing ? tr("You sent a request") : tr("%1 sent you a request").arg(name);
    case EntryKind::Accepted:
        return entry.outgoing ? tr("You accepted the request") : tr("%1 accepted your request").arg(name);
    case EntryKind::Declined:
        return entry.outgoing ? tr("You declined the request") : tr("%1 declined your request").arg(name);
    case EntryKind::KeyChanged: return tr("Your safety number with %1 has changed").arg(name);
    case EntryKind::KeyRenewed:
        return tr("%1 replaced their key with their recovery link. Your safety number stays.").arg(name);
    case EntryKind::Lost:
        if (entry.from.isEmpty() && core::isRoomId(entry.conversation))
            return tr("The server has not delivered a message here. If this stays, tell your admin.");
        return tr("One or more messages from %1 did not arrive. Ask them to send those again.").arg(name);
    case EntryKind::Damaged: return tr("A message is damaged on this computer and cannot be read");
    case EntryKind::Unsupported: return tr("%1 sent something that needs a newer version of Sotto").arg(name);
    case EntryKind::Deleted:
        if (!entry.deletedBy.isEmpty())
            return tr("%1 deleted a message of %2, as an admin").arg(entry.deletedBy, name);
        return entry.outgoing ? tr("You deleted a message") : tr("%1 deleted a message").arg(name);
    case EntryKind::TimerSet: return timerEvent(entry);
    case EntryKind::Call: return callEvent(entry);
    default: return groupEvent(entry);
    }
}

QString EntryWording::timerEvent(const core::Entry& entry) {
    // A restored device may learn the setting without learning who chose it.
    if (entry.from.isEmpty())
        return entry.lifetime == 0s ? tr("Messages no longer disappear")
                                    : tr("Messages disappear after %1").arg(duration(entry.lifetime));
    return entry.lifetime == 0s
               ? tr("%1 turned disappearing messages off").arg(author(entry))
               : tr("%1 set messages to disappear after %2").arg(author(entry), duration(entry.lifetime));
}

QString EntryWording::groupEvent(const core::Entry& entry) {
    const QString name = author(entry);
    const QString people = entry.subjects.size() > MostNames
                               ? tr("%n people", nullptr, static_cast<int>(entry.subjects.size()))
                               : QLocale().createSeparatedList(entry.subjects);
    if (QString event = core::isRoomId(entry.conversation) ? roomEvent(entry, name, people) : QString();
        !event.isEmpty())
        return event;
    if (entry.from.isEmpty())
        return groupOutcome(entry, people);
    switch (entry.kind) {
    case EntryKind::GroupCreated:
        return entry.text.isEmpty() ? tr("%1 created the group").arg(name)
                                    : tr("%1 created the group “%2”").arg(name, isolated(entry.text));
    case EntryKind::GroupRenamed: return tr("%1 renamed the group to “%2”").arg(name, isolated(entry.text));
    case EntryKind::MembersAdded: return tr("%1 added %2").arg(name, people);
    case EntryKind::MemberRemoved: return tr("%1 removed %2").arg(name, people);
    case EntryKind::MemberLeft: return tr("%1 left the group").arg(name);
    case EntryKind::AdminAdded: return tr("%1 made %2 an admin").arg(name, people);
    case EntryKind::AdminRemoved: return tr("%1 dismissed %2 as admin").arg(name, people);
    case EntryKind::OwnerChanged: return tr("%1 handed the group to %2").arg(name, people);
    case EntryKind::TimerRestricted: return tr("%1 kept the timer to admins").arg(name);
    case EntryKind::TimerShared: return tr("%1 let every member set the timer").arg(name);
    default: return {};
    }
}

QString EntryWording::roomEvent(const core::Entry& entry, const QString& name, const QString& people) {
    switch (entry.kind) {
    case EntryKind::GroupCreated: return tr("%1 created the room “%2”").arg(name, isolated(entry.text));
    case EntryKind::GroupRenamed: return tr("%1 renamed the room to “%2”").arg(name, isolated(entry.text));
    case EntryKind::MemberJoined: return tr("%1 joined the room").arg(name);
    case EntryKind::MemberLeft: return tr("%1 left the room").arg(name);
    case EntryKind::MemberRemoved:
        return entry.from.isEmpty() ? tr("%1 is no longer in the room").arg(people) : QString();
    case EntryKind::OwnerChanged: return tr("%1 handed the room to %2").arg(name, people);
    case EntryKind::TopicChanged:
        return entry.text.isEmpty() ? tr("%1 removed the topic").arg(name)
                                    : tr("%1 set the topic to “%2”").arg(name, isolated(entry.text));
    case EntryKind::RoomArchived: return tr("%1 archived the room").arg(name);
    case EntryKind::RoomReopened: return tr("%1 reopened the room").arg(name);
    case EntryKind::RoomConfigured: return tr("%1 changed the room's settings").arg(name);
    default: return {};
    }
}

QString EntryWording::threadLink(const core::Entry& entry) {
    if (entry.replies == 0)
        return entry.thread.isEmpty() ? QString() : tr("View the thread");
    const QString replies = entry.replies == 1 ? tr("1 reply") : tr("%n replies", nullptr, entry.replies);
    return entry.unreadReplies > 0 ? tr("%1 · %2 new").arg(replies, QLocale().toString(entry.unreadReplies))
                                   : replies;
}

QString EntryWording::groupOutcome(const core::Entry& entry, const QString& person) {
    switch (entry.kind) {
    case EntryKind::GroupRenamed: return tr("The group is now called “%1”").arg(isolated(entry.text));
    case EntryKind::MembersAdded: return tr("%1 is in the group").arg(person);
    case EntryKind::MemberRemoved: return tr("%1 is no longer in the group").arg(person);
    case EntryKind::AdminAdded: return tr("%1 is an admin").arg(person);
    case EntryKind::AdminRemoved: return tr("%1 is no longer an admin").arg(person);
    case EntryKind::OwnerChanged: return tr("%1 owns the group now").arg(person);
    case EntryKind::TimerRestricted: return tr("Only admins set the timer");
    case EntryKind::TimerShared: return tr("Every member can set the timer");
    default: return {};
    }
}

QString EntryWording::callEvent(const core::Entry& entry) {
    switch (entry.call) {
    case core::CallOutcome::Missed:
        return entry.outgoing ? tr("Your call was not answered") : tr("Missed call from %1").arg(entry.from);
    case core::CallOutcome::Declined:
        return entry.outgoing ? tr("Your call was declined")
                              : tr("You declined a call from %1").arg(entry.from);
    case core::CallOutcome::Answered:
        if (entry.callLength > 0s)
            return entry.outgoing
                       ? tr("Your call lasted %1").arg(playingTime(entry.callLength))
                       : tr("The call from %1 lasted %2").arg(entry.from, playingTime(entry.callLength));
        return entry.outgoing ? tr("Your call was answered")
                              : tr("You answered a call from %1").arg(entry.from);
    case core::CallOutcome::Unknown: break;
    }
    return entry.outgoing ? tr("You started a call") : tr("%1 started a call").arg(entry.from);
}

QString EntryWording::preview(const core::Entry& entry) {
    const QString text = discreetBody(entry);
    return text.isEmpty() ? event(entry) : oneLine(text);
}

QString EntryWording::oneLine(const QString& text) {
    constexpr qsizetype Longest = 200;
    QString line = text.simplified();
    if (line.size() <= Longest)
        return line;
    return text::startOf(line, Longest).toString() + u'…';
}

QString EntryWording::spoken(const core::Entry& entry, bool tellsSpoilers) {
    QStringList parts;
    if (!isMessage(entry))
        parts << event(entry);
    if (const QString text = tellsSpoilers ? body(entry) : discreetBody(entry); !text.isEmpty())
        parts << (entry.outgoing ? tr("You: %1").arg(text) : tr("%1: %2").arg(author(entry), text));
    if (entry.file)
        parts << (entry.words().isEmpty() ? tr("File") : fileName(entry)) << fileSize(entry.file->size);
    for (const core::PollOption& option : entry.options)
        parts << tr("%1: %2").arg(option.text, tr("votes: %1").arg(option.voters.size()));
    if (entry.forwarded)
        parts << tr("forwarded");
    if (entry.quote)
        parts << tr("in reply to %1: %2").arg(entry.quote->from, oneLine(entry.quote->text));
    if (entry.edited)
        parts << tr("edited");
    if (entry.pinned)
        parts << tr("pinned");
    if (entry.replies > 0)
        parts << threadLink(entry);
    for (const core::Reaction& reaction : entry.reactions)
        parts << tr("%1: %2").arg(reaction.from, reaction.emoji);
    parts << clock(localTime(entry).time());
    if (entry.outgoing && entry.delivery != DeliveryState::Failed)
        parts << progress(entry);
    if (const QString failed = failure(entry); !failed.isEmpty())
        parts << failed;
    return parts.join(u", "_s);
}

QString EntryWording::delivery(DeliveryState state) {
    switch (state) {
    case DeliveryState::Sending: return tr("Sending");
    case DeliveryState::Sent: return tr("Sent");
    case DeliveryState::Delivered: return tr("Delivered");
    case DeliveryState::Read: return tr("Read");
    case DeliveryState::Failed: break;
    }
    return tr("Not delivered");
}

QString EntryWording::progress(const core::Entry& entry) {
    const auto [audience, delivered, read] = entry.reach;
    QStringList parts;
    if (read > 0)
        parts << tr("Read by %1 of %2").arg(read).arg(audience);
    if (delivered > read)
        parts << tr("Delivered to %1 of %2").arg(delivered).arg(audience);
    return parts.isEmpty() ? delivery(entry.delivery) : parts.join(u" · "_s);
}

QString EntryWording::author(const core::Entry& entry) {
    if (!entry.importedAuthor.isEmpty())
        return tr("Imported by %1 · %2").arg(entry.from, isolated(entry.importedAuthor));
    return labelOf(entry.from, {}, entry.namesake);
}

QString EntryWording::deliveryIcon(DeliveryState state) {
    switch (state) {
    case DeliveryState::Sending: return u"sending"_s;
    case DeliveryState::Sent: return u"sent"_s;
    case DeliveryState::Delivered: return u"delivered"_s;
    case DeliveryState::Read: return u"read"_s;
    case DeliveryState::Failed: break;
    }
    return u"failed"_s;
}

QString EntryWording::failure(const core::Entry& entry) {
    if (entry.failedFor.isEmpty())
        return entry.outgoing && entry.delivery == DeliveryState::Failed ? delivery(entry.delivery)
                                                                         : QString();
    QStringList names = entry.failedFor;
    names.sort();
    if (const auto others = static_cast<int>(names.size() - MostNames); others > 1)
        names = names.first(MostNames) << tr("%n others", nullptr, others);
    return tr("Not delivered to %1").arg(QLocale().createSeparatedList(names));
}

QString EntryWording::whereabouts(const core::FileStatus& status) {
    if (status.gone)
        return status.kept ? tr("Kept on this computer.\nNo longer on the server.")
                           : tr("No longer on the server.");
    if (status.leavesAt == WallTime::zero())
        return {};
    const QDateTime time = QDateTime::fromMSecsSinceEpoch(status.leavesAt.count());
    const QString when = tr("%1, %2").arg(shortDate(time.date()), clock(time.time()));
    return status.kept ? tr("Kept on this computer.\nLeaves the server on %1.").arg(when)
                       : tr("Leaves the server on %1.\nSave it before then.").arg(when);
}

QString EntryWording::fileSize(qint64 bytes) {
    return QLocale().formattedDataSize(bytes, 1);
}

QString EntryWording::duration(std::chrono::seconds time) {
    // English has no catalogue to take its singulars from.
    if (const auto weeks = static_cast<int>(time / (7 * 24h)); time % (7 * 24h) == 0s)
        return weeks == 1 ? tr("1 week") : tr("%n weeks", nullptr, weeks);
    if (const auto days = static_cast<int>(time / 24h); time % 24h == 0s)
        return days == 1 ? tr("1 day") : tr("%n days", nullptr, days);
    if (const auto hours = static_cast<int>(time / 1h); time % 1h == 0s)
        return hours == 1 ? tr("1 hour") : tr("%n hours", nullptr, hours);
    if (const auto minutes = static_cast<int>(time / 1min); time % 1min == 0s)
        return minutes == 1 ? tr("1 minute") : tr("%n minutes", nullptr, minutes);
    return time == 1s ? tr("1 second") : tr("%n seconds", nullptr, static_cast<int>(time.count()));
}

QDateTime EntryWording::localTime(const core::Entry& entry) {
    return QDateTime::fromMSecsSinceEpoch(entry.time.count());
}

QString EntryWording::clock(QTime time) {
    // The C locale's short format has seconds.
    const QLocale locale;
    return locale.toString(time, locale.timeFormat(QLocale::ShortFormat).remove(":ss"_L1));
}

QString EntryWording::day(QDate date) {
    const qint64 daysAgo = date.daysTo(QDate::currentDate());
    if (daysAgo == 0)
        return tr("Today");
    return daysAgo == 1 ? tr("Yesterday") : QLocale().toString(date, QLocale::LongFormat);
}

QString EntryWording::shortDate(QDate date) {
    //: A date with the month's short name, in the notation of QDate::toString().
    return QLocale().toString(date, tr("d MMM yyyy"));
}

QString EntryWording::age(const core::Entry& entry) {
    const QDateTime time = localTime(entry);
    const qint64 daysAgo = time.date().daysTo(QDate::currentDate());
    if (daysAgo == 0)
        return clock(time.time());
    if (daysAgo > 0 && daysAgo < 7)
        return QLocale().dayName(time.date().dayOfWeek(), QLocale::ShortFormat);
    return QLocale().toString(time.date(), QLocale::ShortFormat);
}

} // namespace sotto::gui
