#pragma once

#include "client/core/api/types.h"
#include "client/store/transaction.h"

#include <QMap>
#include <QObject>

namespace sotto::core {

class Composer;
class Rooms;
struct Context;

/// How many of what were left out: "private_channels", "direct_chats", "files", "pins", "reactions",
/// "notices" of Slack's own, "empty" or "too_long" messages, and "unreadable" parts of the export.
using LeftOutOfImport = QMap<QString, int>;

struct ImportedRoom {
    QString id;
    QString title;
    int imported = 0;
    /// Messages that were here already, or were left out.
    int skipped = 0;
    LeftOutOfImport leftOut;
};

/// Turns the public channels of a Slack export into open rooms. A message's id follows from its channel and
/// its time, so another run goes on where one has stopped, and doubles nothing.
class SlackImport : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<store::MessageStore>;

    SlackImport(const Context& context, Rooms& rooms, Composer& composer);
    ~SlackImport() override;

    /// For a team admin, while online. Answers with what was in no public channel, once the server has all.
    /// Fails with Disconnected, FileUnreadable, NotASlackExport, NotATeamAdmin, Cancelled, or with what holds
    /// up a room.
    void start(const QString& path, Callback<LeftOutOfImport> done);
    /// What has been taken so far still leaves.
    void cancel();

Q_SIGNALS:
    void progressed(int percent, const QString& title);
    void roomImported(const sotto::core::ImportedRoom& room);

private:
    struct Run;

    /// Runs `next` once all of the present room has left.
    void whenSent(const std::function<void()>& next);
    void beginRoom();
    Result<QString> roomFor(const QString& source, const QString& title);
    void fetchHistory();
    void importSome();
    Result<> post(Tx tx);
    void finishRoom();
    void finish(const Result<LeftOutOfImport>& outcome);
    template <typename T>
    bool check(const Result<T>& result);

    const Context& m_context;
    Rooms& m_rooms;
    Composer& m_composer;
    std::unique_ptr<Run> m_run;
};

} // namespace sotto::core
