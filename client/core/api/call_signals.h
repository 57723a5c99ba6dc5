#pragma once

#include "client/core/api/types.h"
#include "client/core/model/call_signal.h"
#include "client/store/transaction.h"
#include "common/protocol/ids.h"

#include <QJsonObject>
#include <QObject>

namespace sotto::core {

class Changes;
class Composer;
class RoomLogs;
class Timeline;
struct Context;

struct Participant {
    protocol::AccountId account;
    QString name;
};

/// Carries a call's signalling through the channels. `conversation` is a user name or a group's id.
class CallSignals : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<store::AmendmentStore, store::ConversationStore, store::MessageStore,
                                  store::PeerStore>;

    CallSignals(const Context& context, Composer& composer, Timeline& timeline, RoomLogs& rooms,
                Changes& changes);

    protocol::DeviceAddress self() const;
    /// The user included. Fails unless the user may write there.
    Result<QList<Participant>> members(const QString& conversation);
    /// Its account has dropped it, so it may be a thief's. Also true if the profile cannot be read.
    bool isUnlinked(const protocol::DeviceAddress& device);

    /// Each conversation's newest ring, if it is under a day old and among its last 200 rows. Its device is
    /// 0, and its row is 0 if it is the user's own or has an outcome.
    Result<QList<CallSignal>> latestRings();

    /// Adds a row of the kind Call, and sends it to every device of every member, the user's others included.
    /// Gives that row.
    Result<qint64> ring(const QString& conversation, const QJsonObject& fields);
    /// To the same devices, without a row. It is erased once the server has it, and never sent again.
    Result<> broadcast(const QString& conversation, const QJsonObject& fields);
    /// The same, to one device of a member.
    Result<> tell(const QString& conversation, const protocol::DeviceAddress& to, const QJsonObject& fields);
    Result<> setOutcome(qint64 row, CallOutcome outcome, std::chrono::seconds length = {});
    /// Adds to how long the user was in that conversation's latest call.
    Result<> addLength(const QString& conversation, std::chrono::seconds length);

    /// For the dispatcher.
    void note(Tx tx, CallSignal signal);

Q_SIGNALS:
    /// Only from an accepted contact, a current member or another device of the user.
    void received(const sotto::core::CallSignal& signal);
    void membersChanged(const QString& conversation);

private:
    const Context& m_context;
    Composer& m_composer;
    Timeline& m_timeline;
    RoomLogs& m_rooms;
};

} // namespace sotto::core
