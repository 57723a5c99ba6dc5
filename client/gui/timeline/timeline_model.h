#pragma once

#include "client/gui/bridge/core_thread.h"

#include <QAbstractListModel>

namespace sotto::gui {

/// A window of about MaxRows entries that slides over one conversation, however long that is.
class TimelineModel : public QAbstractListModel {
    Q_OBJECT

public:
    static constexpr int PageSize = 50;
    static constexpr int MaxRows = 250;

    TimelineModel(CoreThread& core, QObject* parent);

    /// Loads the entries around the first unread one, or else the latest.
    void open(const QString& name);
    void loadLatest();
    /// Loads the entries around this one, which becomes targetRow().
    void loadAround(qint64 row, qint64 lamport);
    void loadOlder();
    void loadNewer();

    /// While the reader follows the end, new entries push old ones out; otherwise they wait for loadNewer().
    void setFollowing(bool following) { m_following = following; }
    void markRead(qint64 lamport);

    const QList<core::Entry>& entries() const { return m_window.entries; }
    bool hasStart() const { return m_window.hasStart; }
    bool hasEnd() const { return m_window.hasEnd; }
    /// Whether the conversation is known to have no entries.
    bool isEmpty() const { return hasStart() && hasEnd() && entries().isEmpty(); }
    /// The Entry::row that the unread marker stands above, until the user answers; otherwise 0.
    qint64 markerRow() const { return m_window.markerRow; }

    qint64 targetRow() const { return m_window.targetRow; }
    const QString& conversation() const { return m_name; }

    int rowCount(const QModelIndex& parent = {}) const override;
    /// The display role is the text; the accessible text says all that the row shows.
    QVariant data(const QModelIndex& index, int role) const override;

private:
    struct Window {
        QList<core::Entry> entries;
        bool hasStart = false;
        bool hasEnd = false;
        qint64 markerRow = 0;
        qint64 targetRow = 0;
    };
    enum class Side : std::uint8_t { Older, Newer };

    static Result<Window> readLatest(core::Client& client, const QString& name);
    static Result<Window> readAround(core::Client& client, const QString& name, qint64 lamport);
    static Result<Window> readAtFirstUnread(core::Client& client, const QString& name);

    void load(const std::function<Result<Window>(core::Client&, const QString&)>& read);
    void replace(Window window);
    void loadPage(Side side);
    qint64 edge(Side side) const;
    void addPage(Side side, const QList<core::Entry>& page);
    void trim(Side side);
    void addEntries(const QList<core::Entry>& added);
    void place(const core::Entry& entry);
    void updateEntries(const QList<core::Entry>& updated);
    void removeEntries(const QList<core::Entry>& removed);
    void updateQuotes(const core::Entry& source);
    void updateDeliveries(const QList<core::DeliveryChange>& changes);

    CoreThread& m_core;
    QString m_name;
    Window m_window;
    /// Counts loads, so that the answer to one that was superseded is dropped.
    int m_generation = 0;
    bool m_loading = false;
    bool m_following = true;
    /// No entry below this lamport is unread. Nothing if none at all is.
    std::optional<qint64> m_unreadFrom;
};

} // namespace sotto::gui
