#include "client/core/api/connectivity.h"
#include "client/core/api/conversations.h"
#include "client/core/api/groups.h"
#include "client/core/api/rooms.h"
#include "profiling/client/client_parts.h"
#include "profiling/client/crowd.h"
#include "profiling/client/memory_meter.h"
#include "profiling/client/metered_client.h"
#include "profiling/harness/timing.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>

namespace sotto::bench {
namespace {

constexpr qint64 SlackMessagesInADay = 500;
constexpr int RowsInAPage = 50;

void writeJson(const QString& path, const QJsonArray& array) {
    QFile file(path);
    ensure(file.open(QIODevice::WriteOnly) && file.write(QJsonDocument(array).toJson()) > 0,
           "Cannot write to the temporary folder.");
}

/// Of one channel. Every tenth message is a reply, and every twentieth has a reaction.
QString writeSlackExport(const Stage& stage, qint64 first, qint64 count) {
    const QDir folder(stage.path(u"slack%1"_s.arg(first)));
    ensure(folder.mkpath(u"archive"_s), "Cannot write to the temporary folder.");
    writeJson(folder.filePath(u"channels.json"_s),
              {QJsonObject{{u"id"_s, u"C1"_s}, {u"name"_s, u"archive"_s}}});
    const auto stampOf = [](qint64 number) { return u"%1.000100"_s.arg(1'500'000'000 + number * 60); };
    for (qint64 day = first; day < first + count; day += SlackMessagesInADay) {
        QJsonArray messages;
        for (qint64 number = day; number < std::min(day + SlackMessagesInADay, first + count); ++number) {
            QJsonObject message{
                {u"ts"_s, stampOf(number)},
                {u"username"_s, u"Author %1"_s.arg(number % 40)},
                {u"text"_s, u"Message %1 of the archive, which is about as long as most."_s.arg(number)}};
            if (number % 10 == 9)
                message["thread_ts"_L1] = stampOf(number - 5);
            if (number % 20 == 0)
                message["reactions"_L1] =
                    QJsonArray{QJsonObject{{u"name"_s, u"eyes"_s}, {u"users"_s, QJsonArray{u"U1"_s}}}};
            messages.append(message);
        }
        writeJson(folder.filePath(u"archive/%1.json"_s.arg(day, 10, 10, QChar(u'0'))), messages);
    }
    const QString zip = folder.path() + ".zip"_L1;
    ensure(QProcess::execute(u"python3"_s, {u"-m"_s, u"zipfile"_s, u"-c"_s, zip, folder.path()}) == 0,
           "python3 cannot pack the export.");
    return zip;
}

double secondsToImport(const Stage& stage, qint64 first, qint64 count) {
    const QString zip = writeSlackExport(stage, first, count);
    return secondsFor([&] {
        const auto run = stage.cli(u"ana"_s, {u"import-slack"_s, zip});
        run->process().waitForFinished(-1);
        ensure(run->objects().value(0).value("imported"_L1) == count, "The import has left messages out.");
    });
}

void joinTeam(const Stage& stage, const QString& name) {
    const QString link =
        stage.cli(u"ana"_s, {u"team"_s, u"invite"_s})->objects().value(0).value("link"_L1).toString();
    stage.cli(name, {u"join"_s, link, u"--name"_s, name})->finish();
    stage.cli(name, {u"receive"_s})->finish();
}

/// Of a new colleague, from the question for the open rooms until the room shows a page.
double millisecondsToJoin(const SuiteContext& context, const Stage& stage, const QString& name,
                          const QString& room) {
    joinTeam(stage, name);
    const SystemClock clock;
    const auto client = openClient(context, clock, stage, name);
    catchUp(*client);
    return 1000 * secondsFor([&] {
               MeteredClient::await([&](const core::Callback<>& done) {
                   client->rooms().browse(
                       [&, done](const auto& /*found*/) { done(client->rooms().join(room)); });
               });
               processEventsUntil([&] {
                   const auto page = client->conversations().pageBefore(room, std::nullopt, RowsInAPage);
                   return page && std::ranges::count(*page, core::EntryKind::Text, &core::Entry::kind) >=
                                      RowsInAPage - 2;
               });
           });
}

double mebibytesToJoin(const Stage& stage, const QString& name, const QString& room) {
    joinTeam(stage, name);
    return followMemory(*stage.cli(name, {u"room"_s, u"join"_s, room})).connected;
}

} // namespace

void measureRoomMembers(const SuiteContext& context) {
    const auto many = static_cast<int>(scaledCount(context, 5000, 4));
    const Stage stage;
    stage.join(u"ana"_s);
    const QStringList others = registerMembers(context.provider, stage, many - 1);
    const SystemClock clock;
    const auto client = openClient(context, clock, stage, u"ana"_s);
    catchUp(*client);
    lookUpAll(*client, others);
    context.report.heading(u"A private room of %L1"_s.arg(many));

    const QString small =
        valueOf(client->rooms().create({u"Small"_s, others.first(std::max(1, many / 100 - 1))})).id;
    const double few = medianSend(context, *client, small);
    const QString large = valueOf(client->rooms().create({u"Large"_s, others})).id;
    const double ms = medianSend(context, *client, large);
    context.report.figure(u"room.send_ms"_s, ms, u"ms"_s, u"until the server has stored it"_s);
    context.report.figure(u"room.send_growth"_s, ms / few, u"times"_s,
                          u"against a hundredth of the members"_s);
    context.report.figure(u"room.remove_s"_s, secondsFor([&] {
                              valueOf(client->groups().remove(large, others.first()));
                              millisecondsToSend(*client, large);
                          }),
                          u"s"_s, u"until the server has everyone's new key, and a message under it"_s);
}

void measureRoomHistory(const SuiteContext& context) {
    const qint64 first = scaledCount(context, 100'000, 1000);
    const Stage stage;
    const QByteArray link =
        ProgramRun(u"sotto-server"_s, {u"invite"_s, u"--owner"_s, u"--data"_s, stage.serverData()}).finish();
    stage.cli(u"ana"_s, {u"join"_s, QString::fromUtf8(link), u"--name"_s, u"ana"_s})->finish();
    stage.cli(u"ana"_s, {u"team"_s, u"create"_s, u"Gazette"_s})->finish();
    const QString room = stage.cli(u"ana"_s, {u"room"_s, u"create"_s, u"archive"_s, u"--open"_s})
                             ->objects()
                             .value(0)
                             .value("id"_L1)
                             .toString();
    joinTeam(stage, u"ben"_s);
    stage.cli(u"ben"_s, {u"room"_s, u"join"_s, room})->finish();

    context.report.heading(u"An open room of %L1 messages"_s.arg(first));
    context.report.figure(u"room.import_s"_s, secondsToImport(stage, 0, first), u"s"_s,
                          u"sotto-cli import-slack"_s);
    {
        MeteredClient ben(context.provider, stage.path(u"ben"_s));
        context.report.figure(u"room.catch_up_per_s"_s, static_cast<double>(first) / ben.goOnline(),
                              u"messages/s"_s);
        ensure(valueOf(ben->conversations().chat(room))
                   .value()
                   .last.value()
                   .text.contains(QString::number(first - 2)),
               "The member has not caught up.");
    }
    context.report.figure(u"room.join_small_mib"_s, mebibytesToJoin(stage, u"cy"_s, room), u"MiB"_s);

    context.report.heading(u"The same with %L1"_s.arg(first * 10));
    secondsToImport(stage, first, first * 9);
    context.report.figure(u"room.join_ms"_s, millisecondsToJoin(context, stage, u"dan"_s, room), u"ms"_s,
                          u"until its newest page shows"_s);
    context.report.figure(u"room.join_mib"_s, mebibytesToJoin(stage, u"eve"_s, room), u"MiB"_s,
                          u"sotto-cli room join, once it is unlocked"_s);
}

} // namespace sotto::bench
