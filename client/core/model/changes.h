#pragma once

#include "client/core/model/types.h"
#include "client/store/transaction.h"

#include <QObject>
#include <QSet>
#include <QTimer>

#include <deque>

namespace sotto::core {

/// Tells a user interface what has been committed to the profile, in batches, from the event loop. A page
/// that was read in between may already hold an entry that is then announced.
class Changes : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<>;

    Changes();

    /// Of a great many new entries it keeps only the rows, and reads them again through `load`, a page at a
    /// time.
    void loadEntriesWith(std::function<Result<std::optional<Entry>>(qint64 row)> load) {
        m_load = std::move(load);
    }

    /// `hook` hears of noteErasedFile() at once.
    using ErasureHook = std::function<void(store::Transaction<>, const e2ee::FileId& file, bool outgoing)>;
    void onFileErased(ErasureHook hook) { m_fileErased = std::move(hook); }
    /// `hook` hears of noteGone() at once.
    using GoneHook = std::function<void(store::Transaction<>, const protocol::AccountId& account)>;
    void onGone(GoneHook hook) { m_gone = std::move(hook); }

    // For the managers. A rollback announces nothing.
    void noteEntry(Tx tx, Entry entry);
    void noteUpdate(Tx tx, Entry entry);
    void noteRemoval(Tx tx, Entry entry);
    void noteErasedFile(Tx tx, const e2ee::FileId& file, bool outgoing);
    /// The server or the team no longer has that account.
    void noteGone(Tx tx, const protocol::AccountId& account);
    void noteAmendment(Tx tx);
    void noteAccount(Tx tx);
    void noteTeam(Tx tx);
    void noteGroup(Tx tx, const QString& id);
    void noteDelivery(Tx tx, DeliveryChange change);
    void noteChat(Tx tx, const QString& name);

Q_SIGNALS:
    /// Incoming and outgoing, of any conversations.
    void entriesAdded(const QList<sotto::core::Entry>& entries);
    /// Edited, deleted, reacted to or read elsewhere. Quotes of these, by Quote::row, are out of date.
    void entriesUpdated(const QList<sotto::core::Entry>& entries);
    /// Gone without a trace, as when a timer runs out. Only row, id, conversation and lamport are set.
    void entriesRemoved(const QList<sotto::core::Entry>& entries);
    /// Editing::unreported() has more.
    void amendmentsArrived();
    /// The user's own devices, display name, avatar or privacy settings changed.
    void accountChanged();
    void teamChanged();
    /// Its members, admins or title. chatChanged() follows.
    void groupChanged(const QString& id);
    void deliveriesChanged(const QList<sotto::core::DeliveryChange>& changes);
    /// The contact, the last entry, the unread count or the draft of this chat changed. There may be no chat
    /// yet.
    void chatChanged(const QString& name);
    /// Work in the background is held up, as by a full disk or mailbox. It goes on by itself when it can.
    void problem(const sotto::Error& error);

private:
    void afterCommit(Tx tx, std::function<void()> note);
    void announceLater(Tx tx, std::function<void()> announcement);
    void loadPage();
    void announce();

    QTimer m_timer;
    QList<Entry> m_entries;
    /// The weight of the entries that were noted since all were last announced.
    qsizetype m_notedBytes = 0;
    /// They follow `m_entries`.
    std::deque<qint64> m_unloadedRows;
    std::function<Result<std::optional<Entry>>(qint64)> m_load;
    ErasureHook m_fileErased;
    GoneHook m_gone;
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
