#include "client/cli/commands.h"
#include "client/core/api/conversations.h"
#include "client/core/api/durations.h"
#include "client/core/api/entry_text.h"
#include "client/core/api/files.h"

#include <QDateTime>
#include <QRegularExpression>

namespace sotto::cli {
namespace {

using core::ListedFile;
using core::sizeInWords;

QString utcTime(WallTime time) {
    return QDateTime::fromMSecsSinceEpoch(time.count()).toUTC().toString(Qt::ISODateWithMs);
}

QString localMinute(WallTime time) {
    return QDateTime::fromMSecsSinceEpoch(time.count()).toString(u"yyyy-MM-dd HH:mm");
}

void addDeparture(QJsonObject& object, const core::FileStatus& status) {
    if (status.leavesAt != WallTime::zero())
        object["expires"_L1] = utcTime(status.leavesAt);
}

QString whereabouts(const ListedFile& file) {
    if (!file.complete)
        return u"unfinished"_s;
    if (file.status.gone)
        return u"no longer on the server"_s;
    return file.status.leavesAt == WallTime::zero()
               ? QString()
               : "on the server until "_L1 + localMinute(file.status.leavesAt);
}

void printListedFile(Job& job, QLatin1StringView type, const ListedFile& file, const QString& remark = {}) {
    QJsonObject object{{u"type"_s, type},
                       {u"file"_s, file.file},
                       {u"size"_s, file.size},
                       {u"time"_s, utcTime(file.time)},
                       {u"kept"_s, file.status.kept},
                       {u"gone"_s, file.status.gone}};
    if (type == "upload"_L1)
        object["complete"_L1] = file.complete;
    if (!file.message.isEmpty())
        object["id"_L1] = file.message;
    if (!file.conversation.isEmpty()) {
        object["conversation"_L1] = file.conversation;
        object["name"_L1] = file.name;
    }
    addDeparture(object, file.status);
    QStringList words{file.message.isEmpty() ? file.file : file.message,
                      sizeInWords(file.size),
                      localMinute(file.time),
                      file.conversation.isEmpty() ? u"(no message on this device)"_s : file.conversation,
                      file.name.simplified(),
                      remark,
                      whereabouts(file)};
    words.removeAll(QString());
    job.print(object, words.join(u'\t'));
}

void printServerUsage(Job& job, const core::ServerUsage& usage) {
    job.print(
        {{u"type"_s, u"server"_s},
         {u"used"_s, usage.used},
         {u"quota"_s, usage.quota},
         {u"retention"_s, qint64{usage.retention.count()}}},
        u"On the server: %1 of %2. A file stays for %3."_s.arg(
            sizeInWords(usage.used), sizeInWords(usage.quota),
            usage.retention > 0s ? core::formatDuration(usage.retention) : u"as long as its message"_s));
}

void finishWithLocalUsage(Job& job) {
    const auto usage = job.client().files().localUsage();
    if (!job.check(usage))
        return;
    job.print({{u"type"_s, u"device"_s}, {u"used"_s, usage->used}, {u"fetch_limit"_s, usage->fetchLimit}},
              u"On this device: %1."_s.arg(sizeInWords(usage->used)));
    for (const core::ChatUsage& chat : usage->chats) {
        job.print({{u"type"_s, u"chat"_s}, {u"conversation"_s, chat.conversation}, {u"size"_s, chat.size}},
                  u"%1: %2"_s.arg(chat.conversation, sizeInWords(chat.size)));
        for (const ListedFile& file : chat.files)
            printListedFile(job, "copy"_L1, file, file.status.kept ? QString() : u"partly fetched"_s);
    }
    if (job.invocation().local)
        job.finish(ExitCode::Done);
    else if (job.flush())
        job.finishWhenSettled();
}

void withServerUsage(Job& job, const std::function<void(const core::ServerUsage&)>& then) {
    job.ask<core::ServerUsage>([&job](const auto& done) { job.client().files().serverUsage(done); },
                               [&job, then](const Result<core::ServerUsage>& usage) {
                                   if (job.check(usage))
                                       then(*usage);
                               });
}

/// The copies that `typed` stands for: that of a message, or all of a chat.
Result<QList<ListedFile>> copiesNamed(Job& job, const core::LocalUsage& usage, const QString& typed) {
    const QString name = typed.trimmed().toLower();
    for (const core::ChatUsage& chat : usage.chats) {
        if (chat.conversation == name)
            return chat.files;
    }
    const auto status = job.client().files().status(name);
    if (status)
        return QList<ListedFile>{{.message = name, .status = *status}};
    const bool isChat = static_cast<bool>(job.client().conversations().pageBefore(name, std::nullopt, 1));
    return isChat ? Result<QList<ListedFile>>(QList<ListedFile>()) : status.error();
}

std::optional<qint64> parseFetchLimit(const QString& text) {
    static const QRegularExpression shape(u"^(?:off|([0-9]{1,9}) *(?:([kmg])(?:i?b)?)?)$"_s);
    const QRegularExpressionMatch match = shape.match(text.trimmed().toLower());
    if (!match.hasMatch())
        return std::nullopt;
    const qsizetype power = match.hasCaptured(2) ? u"kmg"_s.indexOf(match.capturedView(2)) + 1 : 0;
    return match.capturedView(1).toLongLong() * (qint64{1} << (10 * power));
}

} // namespace

QJsonObject toJsonWithFileStatus(Job& job, const core::Entry& entry) {
    QJsonObject object = core::toJson(entry);
    addDeparture(object, job.client().files().status(entry));
    return object;
}

void runStorage(Job& job) {
    if (!job.openProfile())
        return;
    if (job.invocation().local) {
        finishWithLocalUsage(job);
        return;
    }
    withServerUsage(job, [&job](const core::ServerUsage& usage) {
        printServerUsage(job, usage);
        for (const ListedFile& upload : usage.uploads)
            printListedFile(job, "upload"_L1, upload);
        finishWithLocalUsage(job);
    });
}

void runFileInfo(Job& job) {
    if (!job.openProfile())
        return;
    const auto entry = job.client().conversations().find(job.argument(0));
    if (!job.check(entry) || !job.check(entry->file ? Result<>() : ErrorCode::NotAFile))
        return;
    const e2ee::FileBody& body = entry->file.value();
    const core::FileStatus status = job.client().files().status(*entry);
    printListedFile(
        job, "file"_L1,
        {body.file.toHex(), entry->id, entry->conversation, body.name, body.size, entry->time, true, status},
        status.kept ? u"kept here"_s : u"not kept here"_s);
    job.finish(ExitCode::Done);
}

void runFree(Job& job) {
    if (!job.openProfile())
        return;
    withServerUsage(job, [&job](const core::ServerUsage& usage) {
        QStringList files;
        for (const QString& typed : job.invocation().arguments) {
            const QString id = typed.trimmed().toLower();
            const auto upload = std::ranges::find_if(usage.uploads, [&id](const ListedFile& one) {
                return !id.isEmpty() && (one.message == id || one.file == id);
            });
            if (upload == usage.uploads.end()) {
                job.finish(ExitCode::Failed,
                           u"The server holds no file of yours for %1, so nothing was freed. Look up its id "
                           "(sotto-cli storage)."_s.arg(typed.simplified()));
                return;
            }
            files.append(upload->file);
        }
        if (!job.check(job.client().files().freeUploads(files)))
            return;
        withServerUsage(job, [&job, files](const core::ServerUsage& left) {
            if (std::ranges::any_of(left.uploads,
                                    [&](const ListedFile& one) { return files.contains(one.file); })) {
                job.leaveInOutbox({ErrorCode::ServerStorage, {}});
                return;
            }
            printServerUsage(job, left);
            job.finishWhenSettled();
        });
    });
}

void runDrop(Job& job) {
    if (!job.openProfile())
        return;
    core::Files& files = job.client().files();
    const auto usage = files.localUsage();
    if (!job.check(usage))
        return;
    QStringList messages;
    for (const QString& typed : job.invocation().arguments) {
        const auto copies = copiesNamed(job, *usage, typed);
        if (!job.check(copies))
            return;
        for (const ListedFile& copy : *copies) {
            if (copy.status.kept && copy.status.gone && !job.invocation().force) {
                job.finish(
                    ExitCode::Failed,
                    u"The server no longer has the file of %1, so nothing was dropped. Save it first, and "
                    "add --force."_s.arg(copy.message));
                return;
            }
            messages.append(copy.message);
        }
    }
    if (job.check(files.dropCopies(messages)))
        job.finish(ExitCode::Done);
}

void runFetchLimit(Job& job) {
    const bool isGiven = !job.invocation().arguments.isEmpty();
    const std::optional<qint64> given = parseFetchLimit(job.argument(0));
    if (isGiven && !given) {
        job.finish(ExitCode::Usage,
                   u"That is no size. Give a whole number, as in 500K, 100M or 2G, or off."_s);
        return;
    }
    if (!job.openProfile() || (given && !job.check(job.client().files().setFetchLimit(*given))))
        return;
    const qint64 limit = job.client().files().fetchLimit();
    job.print({{u"fetch_limit"_s, limit}}, limit > 0 ? sizeInWords(limit) : u"off"_s);
    job.finish(ExitCode::Done);
}

} // namespace sotto::cli
