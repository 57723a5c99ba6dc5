#pragma once

#include "client/core/types.h"

#include <QObject>
#include <QSet>
#include <QTimer>

namespace sotto::sql {
class Database;
} // namespace sotto::sql

namespace sotto::core {

/// Tells a user interface what has been committed to the profile, in batches, from the event loop. A page
/// that was read in between may already hold an entry that is then announced.
class Changes : public QObject {
    Q_OBJECT

public:
    explicit Changes(sql::Database& database);

    // For the managers, inside a transaction. A rollback announces nothing.
    void noteEntry(Entry entry);
    void noteDelivery(DeliveryChange change);
    void noteChat(const QString& name);

Q_SIGNALS:
    /// Incoming and outgoing, of any conversations.
    void entriesAdded(const QList<sotto::core::Entry>& entries);
    void deliveriesChanged(const QList<sotto::core::DeliveryChange>& changes);
    /// The contact, the last entry, the unread count or the draft of this chat changed. There may be no chat
    /// yet.
    void chatChanged(const QString& name);
    /// Work in the background is held up, as by a full disk or mailbox. It goes on by itself when it can.
    void problem(const sotto::Error& error);

private:
    void afterCommit(std::function<void()> note);
    void announce();

    sql::Database& m_database;
    QTimer m_timer;
    QList<Entry> m_entries;
    QList<DeliveryChange> m_deliveries;
    QSet<QString> m_chats;
};

} // namespace sotto::core
