#include "client/cli/commands.h"
#include "client/cli/terminal.h"
#include "client/core/api/connectivity.h"
#include "client/core/api/conversations.h"
#include "client/core/api/rooms.h"
#include "client/core/api/slack_import.h"

namespace sotto::cli {
namespace {

using core::Rooms;

constexpr int HistoryPerRequest = 1000;

constexpr std::array RoomSettings{std::pair("announcements"_L1, Rooms::Setting::OnlyAdminsPost),
                                  std::pair("archived"_L1, Rooms::Setting::Archived),
                                  std::pair("default"_L1, Rooms::Setting::Default),
                                  std::pair("all-for-admins"_L1, Rooms::Setting::OnlyAdminsCallAll)};

void changeNamedRoom(Job& job, const std::function<Result<>(Rooms&, const QString&)>& change) {
    changeRoom(job, {}, [&job, change] {
        const QString id = job.argument(0).trimmed().toLower();
        const auto changed = change(job.client().rooms(), id);
        return changed ? Result<QString>(id) : changed.error();
    });
}

void browseRooms(Job& job, const std::function<void(const QList<core::Group>&)>& found) {
    job.ask<QList<core::Group>>([&job](const auto& done) { job.client().rooms().browse(done); },
                                [&job, found](const Result<QList<core::Group>>& rooms) {
                                    if (job.check(rooms))
                                        found(*rooms);
                                });
}

void printRooms(Job& job, const QList<core::Group>& rooms) {
    for (const core::Group& room : rooms)
        printGroup(job, room);
    job.finishWhenSettled();
}

/// Those whose id or title that is.
QStringList roomsCalled(const QString& name, const QList<core::Group>& rooms) {
    QStringList ids;
    for (const core::Group& room : rooms) {
        if (room.id == name.toLower() || room.title.compare(name, Qt::CaseInsensitive) == 0 ||
            (u'#' + room.title).compare(name, Qt::CaseInsensitive) == 0)
            ids.append(room.id);
    }
    return ids;
}

void fetchHistory(Job& job, const QString& name, std::optional<int> count, const Job::Step& then) {
    const auto held =
        count ? job.client().conversations().pageBefore(name, std::nullopt, *count) : QList<core::Entry>();
    if (count && held && held->size() >= *count) {
        then();
        return;
    }
    job.ask<bool>(
        [&job, name, count](const auto& done) {
            job.client().rooms().fetchOlder(
                name, std::min(count.value_or(HistoryPerRequest), HistoryPerRequest), done);
        },
        [&job, name, count, then](const Result<bool>& hasMore) {
            if (hasMore && *hasMore)
                fetchHistory(job, name, count, then);
            else
                then();
        });
}

QString inWords(const core::LeftOutOfImport& leftOut) {
    QStringList parts;
    for (const auto& [cause, count] : leftOut.asKeyValueRange())
        parts.append(u"%1 %2"_s.arg(count).arg(QString(cause).replace(u'_', u' ')));
    return parts.join(", "_L1);
}

void printImportedRoom(Job& job, const core::ImportedRoom& room) {
    QJsonObject leftOut;
    for (const auto& [cause, count] : room.leftOut.asKeyValueRange())
        leftOut[cause] = count;
    job.print({{u"id"_s, room.id},
               {u"title"_s, room.title},
               {u"imported"_s, room.imported},
               {u"skipped"_s, room.skipped},
               {u"left_out"_s, leftOut}},
              u"%1 %2\n    imported: %3; skipped: %4%5"_s.arg(
                  room.id, room.title, QString::number(room.imported), QString::number(room.skipped),
                  leftOut.isEmpty() ? QString() : "; left out: "_L1 + inWords(room.leftOut)));
    std::ignore = job.flush();
}

} // namespace

void withHistory(Job& job, const QString& name, std::optional<int> count, const Job::Step& then) {
    if (!core::isRoomId(name)) {
        then();
        return;
    }
    const Job::Step once = [&job, then, hasRun = std::make_shared<bool>()] {
        if (!job.isOver() && !std::exchange(*hasRun, true))
            then();
    };
    const Job::Step offline = [&job, once] {
        if (!job.isOver())
            printNotice(u"The server cannot be reached, so this is only what this device has of the room."_s);
        once();
    };
    QObject::connect(&job.client().connectivity(), &core::Connectivity::statusChanged, &job,
                     [offline](const core::ConnectionStatus& status) {
                         if (status.cause && status.state == core::ConnectionStatus::State::Offline)
                             offline();
                     });
    job.onSilence(offline);
    job.whenSettled([&job, name, count, once] { fetchHistory(job, name, count, once); });
}

void runRoomCreate(Job& job) {
    const Rooms::Plan plan{job.argument(0), job.invocation().arguments.sliced(1), job.invocation().open};
    changeRoom(job, plan.names, [&job, plan] {
        const auto room = job.client().rooms().create(plan);
        return room ? Result<QString>(room->id) : room.error();
    });
}

void runRoomList(Job& job) {
    if (!job.openProfile())
        return;
    job.whenSettled([&job] {
        if (job.invocation().open)
            browseRooms(job, [&job](const QList<core::Group>& rooms) { printRooms(job, rooms); });
        else if (const auto rooms = job.client().rooms().list(); job.check(rooms))
            printRooms(job, *rooms);
    });
}

void runRoomJoin(Job& job) {
    if (!job.openProfile())
        return;
    browseRooms(job, [&job](const QList<core::Group>& open) {
        const QString name = job.argument(0).trimmed();
        const auto joined = job.client().rooms().list();
        QStringList ids = roomsCalled(name, open);
        if (ids.isEmpty() && joined)
            ids = roomsCalled(name, *joined);
        if (ids.size() > 1) {
            job.finish(ExitCode::Failed,
                       u"Several rooms have that title. Give the id of one. (sotto-cli room list --open)"_s);
            return;
        }
        changeRoom(
            job, {},
            [&job, id = ids.value(0), isOpen = !roomsCalled(name, open).isEmpty()]() -> Result<QString> {
                const Result<> asked = id.isEmpty() ? ErrorCode::RoomNotOpen
                                       : isOpen     ? job.client().rooms().join(id)
                                                    : Result<>();
                return asked ? Result<QString>(id) : asked.error();
            });
    });
}

void runRoomTopic(Job& job) {
    changeNamedRoom(job,
                    [&job](Rooms& rooms, const QString& id) { return rooms.setTopic(id, job.argument(1)); });
}

void runRoomPicture(Job& job) {
    if (const auto image = readPicture(job, 1))
        changeNamedRoom(job,
                        [image](Rooms& rooms, const QString& id) { return rooms.setPicture(id, *image); });
}

void runRoomSet(Job& job) {
    const auto* setting =
        std::ranges::find_if(RoomSettings, [&](const auto& one) { return one.first == job.argument(1); });
    const bool on = job.argument(2) == "on"_L1;
    if (setting == RoomSettings.end() || (!on && job.argument(2) != "off"_L1))
        job.finish(ExitCode::Usage,
                   u"room set takes announcements, archived, default or all-for-admins, then on or off."_s);
    else
        changeNamedRoom(job, [setting, on](Rooms& rooms, const QString& id) {
            return rooms.set(id, setting->second, on);
        });
}

void runImportSlack(Job& job) {
    if (!job.openProfile())
        return;
    core::SlackImport& importer = job.client().slackImport();
    QObject::connect(&importer, &core::SlackImport::roomImported, &job,
                     [&job](const core::ImportedRoom& room) { printImportedRoom(job, room); });
    QObject::connect(&importer, &core::SlackImport::progressed, &job, [shown = -1](int percent) mutable {
        if (std::exchange(shown, percent / 5) != percent / 5)
            printProgress(u"Importing: %1%"_s.arg(percent));
    });
    job.ask<core::LeftOutOfImport>(
        [&job, &importer](const auto& done) { importer.start(job.argument(0), done); },
        [&job](const Result<core::LeftOutOfImport>& leftOut) {
            if (!job.check(leftOut))
                return;
            if (!leftOut->isEmpty())
                printNotice(u"Left out: %1."_s.arg(inWords(*leftOut)));
            job.finishWhenSettled();
        });
}

} // namespace sotto::cli
