#include "client/cli/commands.h"
#include "client/core/api/backups.h"
#include "client/core/api/conversations.h"
#include "client/core/api/devices.h"
#include "client/core/api/editing.h"
#include "client/core/api/entry_text.h"
#include "client/core/api/integrity.h"
#include "client/core/api/types.h"

#include <QDateTime>

namespace sotto::cli {
namespace {

using core::Entry;

constexpr int EntriesPerPage = 1000;
/// Enough of a group's id to tell a user's groups apart.
constexpr qsizetype ShortGroupId = 8;

/// Indented, so that no line of a message can pass for another person's.
QString indented(QString text) {
    return text.isEmpty() ? text : ": "_L1 + text.replace("\r\n"_L1, "\n"_L1).replace(u'\n', "\n    "_L1);
}

QString speaker(const QString& from, const QString& conversation) {
    return core::isGroupId(conversation) ? u"[%1] %2"_s.arg(conversation.left(ShortGroupId), from).trimmed()
                                         : from;
}

void printAmendment(Job& job, const core::Amendment& amendment) {
    constexpr std::array Words{
        std::pair("edit"_L1, " edited "_L1),         std::pair("delete"_L1, " deleted "_L1),
        std::pair("reaction"_L1, " reacted to "_L1), std::pair("pin"_L1, " pinned "_L1),
        std::pair("unpin"_L1, " unpinned "_L1),      std::pair("vote"_L1, " voted in "_L1)};
    const auto [type, action] = Words.at(static_cast<std::size_t>(amendment.kind));
    job.print({{u"type"_s, type},
               {u"id"_s, amendment.id},
               {u"target"_s, amendment.target},
               {u"from"_s, amendment.from},
               {u"conversation"_s, amendment.conversation},
               {u"text"_s, amendment.text}},
              speaker(amendment.from, amendment.conversation) + action + amendment.target +
                  indented(amendment.text));
}

/// Prints, and only then marks, all that `source` has not reported.
template <typename Source, typename Print>
void drain(Job& job, Source& source, const Print& print) {
    while (!job.isOver()) {
        const auto items = source.unreported(EntriesPerPage);
        if (!job.check(items) || items->isEmpty())
            break;
        for (const auto& item : *items)
            print(job, item);
        if (!job.flush() || !job.check(source.markReported(*items)))
            break;
    }
}

void printNewDevices(Job& job) {
    const auto devices = job.isOver() ? QList<core::Device>() : job.client().devices().unreported();
    if (!job.check(devices) || devices->isEmpty())
        return;
    const QString user = job.client().name();
    for (const core::Device& device : *devices) {
        job.print({{u"type"_s, u"device"_s},
                   {u"id"_s, QString::number(device.id)},
                   {u"from"_s, user},
                   {u"conversation"_s, user},
                   {u"text"_s, device.name}},
                  u"Device %1 is new on your account, and can read all your chats"_s.arg(device.id) +
                      indented(device.name));
    }
    std::ignore = job.flush() && job.check(job.client().devices().markReported(*devices));
}

bool printUnreported(Job& job) {
    drain(job, job.client().conversations(), printEntry);
    drain(job, job.client().editing(), printAmendment);
    printNewDevices(job);
    return !job.isOver();
}

/// Offline, the server cannot be asked whether such a person exists.
template <typename T>
bool checkConversation(Job& job, const Result<T>& result) {
    if (result.is(ErrorCode::UnknownUser))
        job.finish(ExitCode::Failed,
                   u"Unknown user: this profile has no conversation with %1. Check the name."_s.arg(
                       result.error().detail));
    return job.check(result);
}

void printHistory(Job& job) {
    const auto target = targetOf(job);
    if (!job.check(target))
        return;
    const std::optional<int> limit = job.invocation().limit;
    qint64 damaged = 0;
    const auto printed =
        job.client().conversations().forEachPage(*target, limit, [&](const QList<Entry>& page) {
            for (const Entry& entry : page)
                printEntry(job, entry);
            damaged += std::ranges::count(page, core::EntryKind::Damaged, &Entry::kind);
            return job.flush();
        });
    if (!checkConversation(job, printed))
        return;
    job.noteSkipped(damaged);
    if (!limit)
        job.noteSkipped(job.client().integrity().skipped(job.argument(0)));
    job.finish(ExitCode::Done);
}

void writeExport(Job& job) {
    const QString path = job.argument(1);
    const auto format =
        path.endsWith(".json"_L1, Qt::CaseInsensitive) ? core::ExportFormat::Json : core::ExportFormat::Html;
    if (!checkConversation(job, job.client().backups().exportConversation(job.argument(0), path, format)))
        return;
    job.print({{u"path"_s, path}}, u"Wrote %1. It is not encrypted."_s.arg(path));
    job.noteSkipped(job.client().integrity().skipped(job.argument(0)));
    job.finish(ExitCode::Done);
}

} // namespace

void printEntry(Job& job, const Entry& entry) {
    if (job.invocation().json) {
        job.print(toJsonWithFileStatus(job, entry), {});
        return;
    }
    QStringList words{QDateTime::fromMSecsSinceEpoch(entry.time.count()).toString(u"yyyy-MM-dd HH:mm"),
                      speaker(core::authorOf(entry), entry.conversation), core::actionOf(entry)};
    if (entry.forwarded)
        words.append(u"(forwarded)"_s);
    if (entry.file || entry.kind == core::EntryKind::Poll)
        words.append(u"(%1)"_s.arg(entry.id));
    if (entry.quote)
        words.append(u"(in reply to %1)"_s.arg(entry.quote->row != 0 ? entry.quote->from
                                                                     : u"a message that is gone"_s));
    if (!entry.thread.isEmpty())
        words.append(u"(in the thread %1)"_s.arg(entry.thread));
    if (entry.replies > 0)
        words.append(u"(replies: %1, in the thread %2)"_s.arg(entry.replies).arg(entry.id));
    if (entry.pinned)
        words.append(u"(pinned)"_s);
    if (entry.edited)
        words.append(u"(edited)"_s);
    if (entry.outgoing && entry.delivery == core::DeliveryState::Sending)
        words.append(u"(sending)"_s);
    if (entry.outgoing && entry.delivery == core::DeliveryState::Failed)
        words.append(u"(failed)"_s);
    if (entry.reach.read > 0)
        words.append(u"(read by %1 of %2)"_s.arg(entry.reach.read).arg(entry.reach.audience));
    for (const core::Reaction& reaction : entry.reactions)
        words.append(u"(%1 %2)"_s.arg(reaction.emoji, reaction.from));
    words.removeAll(QString());
    job.print({}, words.join(u' ') + indented(core::fullText(entry)));
}

bool reportEvents(Job& job) {
    core::Changes& changes = job.client().changes();
    QObject::connect(&changes, &core::Changes::entriesAdded, &job, [&job] { printUnreported(job); });
    QObject::connect(&changes, &core::Changes::amendmentsArrived, &job, [&job] { printUnreported(job); });
    QObject::connect(&changes, &core::Changes::accountChanged, &job, [&job] { printUnreported(job); });
    QObject::connect(&changes, &core::Changes::problem, &job, &Job::reportDamage);
    return printUnreported(job);
}

void runReceive(Job& job) {
    if (!job.openProfile() || !reportEvents(job))
        return;
    job.whenCaughtUp([&job] {
        if (job.invocation().follow) {
            // From here on it outlasts any outage.
            job.setWaiting(false);
            return;
        }
        const auto finish = [&job] {
            if (printUnreported(job))
                job.finish(ExitCode::Done);
        };
        job.onSilence(finish);
        job.whenSettled(finish);
    });
}

void runHistory(Job& job) {
    // A thread may stand anywhere in it.
    if (job.openProfile())
        withHistory(job, job.argument(0),
                    job.invocation().thread.isNull() ? job.invocation().limit : std::nullopt,
                    [&job] { printHistory(job); });
}

void runExport(Job& job) {
    if (job.openProfile())
        withHistory(job, job.argument(0), std::nullopt, [&job] { writeExport(job); });
}

} // namespace sotto::cli
