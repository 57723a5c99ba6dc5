#pragma once

#include "client/store/table.h"

namespace sotto::store {

struct Conversation {
    qint64 id = 0;
    /// The other person's name. It outlasts a change of their key.
    QString name;
    QString draft;
    /// The highest of its messages.
    qint64 lamport = 0;
    /// The row of the message that last showed in it.
    qint64 activity = 0;
};

class ConversationStore : public Table {
public:
    using Table::Table;

    Conversation get(qint64 id);
    std::optional<Conversation> find(const QString& name);
    Conversation findOrAdd(const QString& name);
    /// Most recently active first.
    std::vector<Conversation> all();

    void advance(qint64 id, qint64 lamport, qint64 activity);
    void setDraft(const Conversation& conversation, const QString& draft);

private:
    Tag tagOf(const QString& name) const;
    QByteArray seal(const QString& name, const QString& draft);
    Conversation read(const sql::Rows& rows);
};

} // namespace sotto::store
