#pragma once

#include "client/core/api/types.h"
#include "client/store/transaction.h"

namespace sotto::core {

class Amendments;
class Composer;
class Forgetting;
class Rooms;
struct Context;

/// Acting on messages, each named by its Entry::row. All of it works offline.
class Editing {
public:
    using Tx = store::Transaction<store::AmendmentStore, store::ConversationStore, store::MessageStore>;

    Editing(const Context& context, Composer& composer, Amendments& amendments, Forgetting& forgetting,
            Rooms& rooms);

    /// For the user's own texts. Fails with NotYourMessage or UnknownMessage.
    Result<> edit(qint64 row, const QString& text, Markup markup = Markup::Plain);
    /// Deletes one of the user's own texts or files for everyone or, as a room's admin, anyone's.
    Result<> remove(qint64 row);
    /// Replaces the user's earlier reaction. An empty emoji takes it back.
    Result<> react(qint64 row, const QString& emoji);
    /// For everyone in its chat.
    Result<> setPinned(qint64 row, bool pinned);
    /// Replaces the user's earlier vote. Options count from 0, and none takes it back. Fails with NotAPoll or
    /// BadVote.
    Result<> vote(qint64 row, const QList<int>& options);

    /// Deletes any rows on the user's own devices. Fails with StillSending.
    Result<> forget(const QList<qint64>& rows);
    /// The same for all of a chat, but for what has yet to leave. With `leavesList`, the chat goes too, until
    /// it has something new.
    Result<> clear(const QString& conversation, bool leavesList = false);

    /// Makes later messages of everyone in the conversation disappear, from 1 second to a year after they
    /// were sent or read. Zero turns that off.
    Result<> setTimer(const QString& conversation, std::chrono::seconds lifetime);

    /// What others did to messages and no script has been given yet, in order of arrival.
    Result<QList<Amendment>> unreported(int limit);
    Result<> markReported(const QList<Amendment>& amendments);

private:
    Result<> amend(qint64 row, Amendment::Kind kind, const QString& value, Markup markup = Markup::Plain);

    Result<> eraseFromLog(Result<> written);

    const Context& m_context;
    Composer& m_composer;
    Amendments& m_amendments;
    Forgetting& m_forgetting;
    Rooms& m_rooms;
};

} // namespace sotto::core
