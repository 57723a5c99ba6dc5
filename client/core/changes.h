#pragma once

#include "client/core/types.h"

#include <QObject>
#include <QSet>
#include <QTimer>

#include <deque>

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

    /// Of a great many new entries it keeps only the rows, and reads them again through `load`, a page at a
    /// time.
    void loadEntriesWith(std::function<Result<std::optional<Entry>>(qint64 row)> load) {
        m_load = std::move(load);
    }

    // For the managers, inside a transaction. A rollback announces nothing.
    void noteEntry(Entry entry);
    void noteUpdate(Entry entry);
    void noteRemoval(Entry entry);
    void noteErasedFile(const e2ee::FileId& file, bool outgoing);
    void noteAmendment();
    void noteAccount();
    void noteGroup(const QString& id);
    void noteDelivery(DeliveryChange change);
    void noteChat(const QString& name);

Q_SIGNALS:
    /// Incoming and outgoing, of any conversations.
    void entriesAdded(const QList<sotto::core::Entry>& entries);
    /// Edited, deleted, reacted to or read elsewhere. Quotes of these, by Quote::row, are out of date.
    void entriesUpdated(const QList<sotto::core::Entry>& entries);
    /// Gone without a trace, as when a timer runs out. Only row, id, conversation and lamport are set.
    void entriesRemoved(const QList<sotto::core::Entry>& entries);
    void fileErased(const sotto::e2ee::FileId& file, bool outgoing); ///< at once, inside the transaction
    /// Editing::unreported() has more.
    void amendmentsArrived();
    /// The user's own devices, display name, avatar or privacy settings changed.
    void accountChanged();
    /// Its members, admins or title. chatChanged() follows.
    void groupChanged(const QString& id);
    void deliveriesChanged(const QList<sotto::core::DeliveryChange>& changes);
    /// The contact, the last entry, the unread count or the draft of this chat changed. There may be no chat
    /// yet.
    void chatChanged(const QString& name);
    /// Work in the background is held up, as by a full disk or mailbox. It goes on by itself when it can.
    void problem(const sotto::Error& error);

private:
    void afterCommit(std::function<void()> note);
    void announceLater(std::function<void()> announcement);
    void loadPage();
    void announce();

    sql::Database& m_database;
    QTimer m_timer;
    QList<Entry> m_entries;
    /// The weight of the entries that were noted since all were last announced.
    qsizetype m_notedBytes = 0;
    /// They follow `m_entries`.
    std::deque<qint64> m_unloadedRows;
    std::function<Result<std::optional<Entry>>(qint64)> m_load;
    QList<Entry> m_updates;
    QList<Entry> m_removals;
    QList<DeliveryChange> m_deliveries;
    /// The rarer signals, in order.
    std::vector<std::function<void()>> m_announcements;
    QSet<QString> m_chats;
};

/// Roughly the bytes that it takes in memory.
qsizetype weightOf(const Entry& entry);

} // namespace sotto::core
