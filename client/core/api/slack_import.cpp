#include "client/core/api/slack_import.h"

#include "client/core/api/rooms.h"
#include "client/core/chat/composer.h"
#include "client/core/rooms/room_sync.h"
#include "client/core/rooms/slack_export.h"

#include <QPointer>

namespace sotto::core {
namespace {

constexpr std::size_t ImportedPerCommit = 4000;
constexpr int HistoryPerImportRequest = 1000;
constexpr auto ImportPatience = 1s;

} // namespace

/// Whatever waits on its behalf ends with it.
struct SlackImport::Run : QObject {
    Run(SlackExport opened, Callback<LeftOutOfImport> whenDone)
        : source(std::move(opened)), done(std::move(whenDone)) {}

    const SlackExport::Channel& channel() const { return source.channels().at(channelIndex); }

    SlackExport source;
    Callback<LeftOutOfImport> done;
    std::size_t channelIndex = 0;
    std::size_t dayIndex = 0;
    std::size_t daysDone = 0;
    std::size_t daysInAll = 0;
    /// Read from the export, and not posted yet.
    std::vector<SlackExport::Message> pending;
    ImportedRoom room;
};

SlackImport::SlackImport(const Context& context, Rooms& rooms, Composer& composer)
    : m_context(context), m_rooms(rooms), m_composer(composer) {}

SlackImport::~SlackImport() = default;

template <typename T>
bool SlackImport::check(const Result<T>& result) {
    if (!result)
        finish(result.error());
    return static_cast<bool>(result);
}

void SlackImport::finish(const Result<LeftOutOfImport>& outcome) {
    if (!m_run)
        return;
    const Callback<LeftOutOfImport> done = std::move(m_run->done);
    m_run.reset();
    QTimer::singleShot(0, this, [done, outcome] { done(outcome); });
}

void SlackImport::cancel() {
    finish(ErrorCode::Cancelled);
}

void SlackImport::start(const QString& path, Callback<LeftOutOfImport> done) {
    cancel();
    const auto allowed = m_context.profile.read([this](Tx tx) -> Result<> {
        return m_rooms.m_logs.team(tx)->admins.contains(m_context.account.address.account)
                   ? Result<>()
                   : ErrorCode::NotATeamAdmin;
    });
    auto source = allowed ? SlackExport::open(path) : allowed.error();
    if (!source) {
        QTimer::singleShot(0, this, [done, cause = source.error()] { done(cause); });
        return;
    }
    m_run = std::make_unique<Run>(std::move(*source), std::move(done));
    for (const SlackExport::Channel& channel : m_run->source.channels())
        m_run->daysInAll += channel.days.size();
    // Another admin may have begun.
    m_rooms.browse([this, run = QPointer(m_run.get())](const Result<QList<Group>>& found) {
        if (run && check(found))
            beginRoom();
    });
}

void SlackImport::whenSent(const std::function<void()>& next) {
    auto* waiter = new QTimer(m_run.get());
    const auto look = [this, waiter, next] {
        RoomSync& sync = m_rooms.m_sync;
        const RoomId id = RoomId::fromHex(m_run->room.id).value();
        const auto waiting =
            m_context.profile.read([&](store::Transaction<store::RoomStore> tx) -> Result<bool> {
                return !tx.rooms()
                            .from(m_rooms.m_logs.findOrAdd(tx, id).conversation(),
                                  store::RoomRecord::Kind::Draft, 0, 1)
                            .empty();
            });
        std::optional<Error> cause = sync.takeRefusal(id);
        cause = cause ? cause : sync.isCaughtUp() ? sync.holdUp(id) : Error{ErrorCode::Disconnected, {}};
        if (!cause && waiting && *waiting)
            return;
        disconnect(&sync, nullptr, waiter, nullptr);
        waiter->stop();
        waiter->deleteLater();
        QTimer::singleShot(0, this, [this, run = QPointer(m_run.get()), next, cause, waiting] {
            if (run && check(cause ? Result<bool>(*cause) : waiting))
                next();
        });
    };
    waiter->callOnTimeout(look);
    waiter->start(ImportPatience);
    connect(&m_rooms.m_sync, &RoomSync::idle, waiter, look);
    m_rooms.m_sync.wake(RoomId::fromHex(m_run->room.id).value());
}

/// The one that an earlier run has made, or else an empty one of the user's with that title, or else a new
/// one.
Result<QString> SlackImport::roomFor(const QString& source, const QString& title) {
    const auto found =
        m_context.profile.read([&](store::Transaction<store::ConversationStore, store::MessageStore> tx)
                                   -> Result<std::pair<QString, bool>> {
            QString empty;
            for (const store::Conversation& conversation : tx.conversations().all()) {
                auto room =
                    isRoomId(conversation.name) ? m_rooms.named(tx, conversation.name) : ErrorCode::NotARoom;
                // Any colleague could claim to have made it.
                if (!room || !room->view.isRoomWith(protocol::OpenRoom) ||
                    !room->log->team().admins.contains(room->view.owner))
                    continue;
                const RoomDescription description = room->description();
                if (description.source == source)
                    return std::pair(conversation.name, true);
                if (description.source.isEmpty() && description.title == title &&
                    room->view.isAdmin(m_context.account.address.account) &&
                    room->cursor.place == room->cursor.changeCount)
                    empty = conversation.name;
            }
            return std::pair(empty, false);
        });
    if (!found)
        return found.error();
    const auto& [id, isMarked] = *found;
    if (id.isEmpty()) {
        const auto room = m_rooms.create({.title = title, .isOpen = true, .source = source});
        return room ? Result<QString>(room->id) : room.error();
    }
    const Result<> ready = isMarked ? m_rooms.join(id) : m_rooms.describe(id, "source"_L1, source);
    return ready ? Result<QString>(id) : ready.error();
}

void SlackImport::beginRoom() {
    if (m_run->channelIndex == m_run->source.channels().size()) {
        finish(m_run->source.leftOut());
        return;
    }
    const auto id = roomFor("slack "_L1 + m_run->channel().id.left(32), m_run->channel().name);
    if (!check(id))
        return;
    m_run->room = {*id, m_run->channel().name};
    m_run->dayIndex = 0;
    whenSent([this] { fetchHistory(); });
}

void SlackImport::fetchHistory() {
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): the timer that calls this ends with the run.
    m_rooms.fetchOlder(m_run->room.id, HistoryPerImportRequest,
                       [this, run = QPointer(m_run.get())](const Result<bool>& hasMore) {
                           if (run && check(hasMore))
                               *hasMore ? fetchHistory() : importSome();
                       });
}

void SlackImport::importSome() {
    Run& run = *m_run;
    const std::vector<std::uint64_t>& days = run.channel().days;
    while (run.pending.size() < ImportedPerCommit && run.dayIndex < days.size()) {
        std::ranges::move(run.source.readDay(days[run.dayIndex++], run.room.leftOut),
                          std::back_inserter(run.pending));
        ++run.daysDone;
    }
    Q_EMIT progressed(static_cast<int>(100 * run.daysDone / std::max<std::size_t>(run.daysInAll, 1)),
                      run.room.title);
    if (run.pending.empty())
        finishRoom();
    else if (check(m_context.profile.writeOnce([this](Tx tx) { return post(tx); })))
        whenSent([this] { importSome(); });
}

Result<> SlackImport::post(Tx tx) {
    Run& run = *m_run;
    const auto idOf = [&](const QString& stamp) {
        return Reader(m_context.crypto.sha256(
                          {"Sotto import", run.room.id.toUtf8(), run.channel().id.toUtf8(), stamp.toUtf8()}))
            .fixed<e2ee::MessageId>();
    };
    const auto end =
        run.pending.begin() + static_cast<qsizetype>(std::min(run.pending.size(), ImportedPerCommit));
    std::vector<SlackExport::Message> fresh;
    QSet<QString> stamps;
    for (SlackExport::Message& message : std::ranges::subrange(run.pending.begin(), end)) {
        const Result<> fit = checkText(message.body.text);
        if (!fit)
            ++run.room.leftOut[fit.is(ErrorCode::MessageTooLong) ? u"too_long"_s : u"empty"_s];
        if (!fit || stamps.contains(message.stamp) || !tx.messages().withId(idOf(message.stamp)).empty() ||
            tx.messages().hasSeen(
                tx.messages().tagOf(m_context.account.address.account, idOf(message.stamp)))) {
            ++run.room.skipped;
            continue;
        }
        stamps.insert(fresh.emplace_back(std::move(message)).stamp);
    }
    run.pending.erase(run.pending.begin(), end);
    if (fresh.empty())
        return {};
    const auto audience = m_composer.audienceOfPosts(tx, run.room.id);
    if (!audience || !audience->group->isAdmin(m_context.account.address.account))
        return audience ? Error{ErrorCode::NotAnAdmin, {}} : audience.error();
    std::vector<e2ee::Message> messages;
    for (SlackExport::Message& source : fresh) {
        e2ee::Message& message =
            messages.emplace_back(m_composer.compose(tx, *audience, std::move(source.body)));
        message.id = idOf(source.stamp);
        message.time = source.time;
        message.thread = source.thread.isEmpty() ? std::nullopt : std::optional(idOf(source.thread));
        message.alsoInChat = source.alsoInChat && message.thread;
    }
    run.room.imported += static_cast<int>(m_composer.post(tx, *audience, std::move(messages)).size());
    return {};
}

void SlackImport::finishRoom() {
    Run& run = *m_run;
    const auto room = m_rooms.find(run.room.id);
    if (!check(room))
        return;
    QString topic = run.channel().topic.left(RoomDescription::MaxTopicLength);
    if (!topic.isValidUtf16())
        topic.chop(1);
    const RoomInfo& info = room->room.value();
    if (room->userIsAdmin && info.topic.isEmpty() && !topic.isEmpty() && RoomDescription::isTopic(topic) &&
        !check(m_rooms.setTopic(room->id, topic)))
        return;
    if (run.channel().isArchived && run.room.imported > 0 &&
        !check(m_rooms.set(room->id, Rooms::Setting::Archived, true)))
        return;
    run.room.skipped += run.room.leftOut.value(u"notices"_s);
    whenSent([this] {
        ++m_run->channelIndex;
        const QPointer run(m_run.get());
        Q_EMIT roomImported(run->room);
        if (run)
            beginRoom();
    });
}

} // namespace sotto::core
