#pragma once

#include "client/gui/features/timeline/excerpt.h"
#include "client/gui/state/workspace.h"

#include <QAbstractListModel>

namespace sotto::gui {

/// A window of about MaxRows entries that slides over one chat or thread, however long that is.
class TimelineModel : public QAbstractListModel {
    Q_OBJECT

public:
    static constexpr int PageSize = Excerpt::PageSize;
    static constexpr int MaxRows = 250;

    TimelineModel(Workspace& workspace, QObject* parent);

    /// Loads the entries around the first unread one, or else the latest.
    void open(const core::Chat& chat);
    void loadLatest();
    void loadFirstUnread();
    void loadPlace(const Place& place);
    /// Loads the entries around this one, which becomes the target.
    void loadAround(qint64 row, qint64 lamport);
    void loadOlder();
    void loadNewer();

    /// While the reader follows the end, new entries push old ones out; otherwise they wait for loadNewer().
    void setFollowing(bool following) { m_following = following; }
    /// By Entry::row. Nothing else counts as read.
    void markSeen(const QList<qint64>& rows);
    /// False for an entry that is not loaded.
    bool isUnread(qint64 row) const;
    /// How many unread entries come before the one at `first`, and from the one at `end` on, loaded or not.
    std::pair<int, int> unreadAround(int first, int end) const;

    const QList<core::Entry>& entries() const { return m_window.entries; }
    bool hasStart() const { return m_window.hasStart; }
    bool hasEnd() const { return m_window.hasEnd; }
    /// Whether the conversation is known to have no entries.
    bool isEmpty() const { return hasStart() && hasEnd() && entries().isEmpty(); }
    /// Its marker stays where it is while the user reads, and moves on when they answer or are away.
    const Excerpt& excerpt() const { return m_window; }
    const QString& conversation() const { return m_name; }

    int rowCount(const QModelIndex& parent = {}) const override;
    /// The display role is the text; the accessible text says all that the row shows.
    QVariant data(const QModelIndex& index, int role) const override;

Q_SIGNALS:
    void unreadChanged();

private:
    enum class Side : std::uint8_t { Older, Newer };

    void load(const std::function<Result<Excerpt>(core::Client&, const QString&)>& read);
    void replace(Excerpt window);
    void loadPage(Side side);
    /// Asks the server for more of a room's history.
    void fetchHistory();
    qint64 edge(Side side) const;
    void addPage(Side side, const QList<core::Entry>& page);
    void trim(Side side);
    void addEntries(const QList<core::Entry>& added);
    void place(const core::Entry& entry);
    void updateEntries(const QList<core::Entry>& updated);
    void removeEntries(const QList<core::Entry>& removed);
    void updateQuotes(const core::Entry& source);
    void updateDeliveries(const QList<core::DeliveryChange>& changes);
    void updateUnread(const core::Chat& chat);

    CoreThread& m_core;
    const Attendance& m_attendance;
    const ChatListModel& m_chats;
    QString m_name;
    Excerpt m_window;
    /// Counts loads, so that the answer to one that was superseded is dropped.
    int m_generation = 0;
    bool m_loading = false;
    bool m_fetching = false;
    /// Pages of history that are still to be fetched unasked, so that search and pins reach back.
    int m_backfill = 0;
    bool m_following = true;
    /// In the whole conversation.
    int m_unread = 0;
};

} // namespace sotto::gui
