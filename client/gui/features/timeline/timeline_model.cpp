#include "client/gui/features/timeline/timeline_model.h"

#include "client/core/api/conversations.h"
#include "client/core/api/rooms.h"
#include "client/gui/state/entry_wording.h"

namespace sotto::gui {

using core::Entry;

namespace {

constexpr int HistoryPage = 500;
constexpr int BackfilledPages = 20;

} // namespace

TimelineModel::TimelineModel(Workspace& workspace, QObject* parent)
    : QAbstractListModel(parent), m_core(workspace.core), m_attendance(workspace.attendance),
      m_chats(workspace.chats) {
    connect(&m_core, &CoreThread::entriesAdded, this, &TimelineModel::addEntries);
    connect(&m_core, &CoreThread::entriesUpdated, this, &TimelineModel::updateEntries);
    connect(&m_core, &CoreThread::entriesRemoved, this, &TimelineModel::removeEntries);
    connect(&m_core, &CoreThread::deliveriesChanged, this, &TimelineModel::updateDeliveries);
    connect(&m_core, &CoreThread::chatChanged, this, &TimelineModel::updateUnread);
}

void TimelineModel::open(const core::Chat& chat) {
    m_name = chat.contact.name;
    m_unread = chat.unread;
    m_backfill = BackfilledPages;
    replace({});
    loadFirstUnread();
    fetchHistory();
}

void TimelineModel::loadLatest() {
    load(&Excerpt::latest);
}

void TimelineModel::loadFirstUnread() {
    load(&Excerpt::atFirstUnread);
}

void TimelineModel::loadPlace(const Place& place) {
    load([place](core::Client& client, const QString& /*name*/) { return Excerpt::atPlace(client, place); });
}

void TimelineModel::loadAround(qint64 row, qint64 lamport) {
    load([row, lamport](core::Client& client, const QString& name) {
        return Excerpt::atEntry(client, name, row, lamport);
    });
}

void TimelineModel::loadOlder() {
    if (hasStart())
        fetchHistory();
    else
        loadPage(Side::Older);
}

void TimelineModel::fetchHistory() {
    const core::Chat chat = m_chats.chatWith(m_name);
    if (!chat.group || !chat.group->room || !chat.group->room->hasOlder || chat.contact.name != m_name ||
        !m_core.isOnline() || std::exchange(m_fetching, true))
        return;
    m_core.ask<bool>(
        this,
        [name = m_name](core::Client& client, const core::Callback<bool>& done) {
            client.rooms().fetchOlder(name, HistoryPage, done);
        },
        [this, name = m_name](const Result<bool>& hasMore) {
            m_fetching = false;
            if (name != m_name || (hasMore && *hasMore && --m_backfill > 0))
                fetchHistory();
        });
}

void TimelineModel::loadNewer() {
    if (!hasEnd())
        loadPage(Side::Newer);
}

void TimelineModel::load(const std::function<Result<Excerpt>(core::Client&, const QString&)>& read) {
    m_loading = true;
    m_core.call<Excerpt>(
        this, [read, name = m_name](core::Client& client) { return read(client, name); },
        [this, generation = ++m_generation](const Result<Excerpt>& window) {
            if (generation != m_generation)
                return;
            m_loading = false;
            if (window)
                replace(*window);
            else
                Q_EMIT m_core.problem(window.error());
        });
}

void TimelineModel::replace(Excerpt window) {
    beginResetModel();
    m_window = std::move(window);
    endResetModel();
}

qint64 TimelineModel::edge(Side side) const {
    return (side == Side::Older ? entries().front() : entries().back()).lamport;
}

void TimelineModel::loadPage(Side side) {
    if (m_loading || entries().isEmpty())
        return;
    m_loading = true;
    const qint64 from = edge(side);
    m_core.call<QList<Entry>>(
        this,
        [side, from, name = m_name](core::Client& client) {
            return side == Side::Older ? client.conversations().pageBefore(name, from, PageSize)
                                       : client.conversations().pageAfter(name, from, PageSize);
        },
        [this, side, from, generation = m_generation](const Result<QList<Entry>>& page) {
            if (generation != m_generation)
                return;
            m_loading = false;
            if (!page)
                Q_EMIT m_core.problem(page.error());
            else if (edge(side) == from)
                addPage(side, *page);
            else
                loadPage(side);
        });
}

void TimelineModel::addPage(Side side, const QList<Entry>& page) {
    (side == Side::Older ? m_window.hasStart : m_window.hasEnd) = page.size() < PageSize;
    if (page.isEmpty()) {
        const QModelIndex outermost = index(side == Side::Older ? 0 : rowCount() - 1);
        Q_EMIT dataChanged(outermost, outermost);
        return;
    }
    const int first = side == Side::Older ? 0 : rowCount();
    beginInsertRows({}, first, first + static_cast<int>(page.size()) - 1);
    m_window.entries = side == Side::Older ? page + entries() : entries() + page;
    if (m_window.markerRow == 0)
        m_window.moveMarker();
    endInsertRows();
    trim(side == Side::Older ? Side::Newer : Side::Older);
}

void TimelineModel::trim(Side side) {
    if (rowCount() <= MaxRows)
        return;
    // Pages are asked for by lamport, so entries that share one stay or go together.
    const auto begin = entries().begin();
    const auto from = side == Side::Older ? begin
                                          : std::ranges::upper_bound(entries(), begin[MaxRows - 1].lamport,
                                                                     {}, &Entry::lamport);
    const auto to =
        side == Side::Newer
            ? entries().end()
            : std::ranges::lower_bound(entries(), begin[rowCount() - MaxRows].lamport, {}, &Entry::lamport);
    if (from == to)
        return;
    beginRemoveRows({}, static_cast<int>(from - begin), static_cast<int>(to - begin) - 1);
    m_window.entries.remove(from - begin, to - from);
    (side == Side::Older ? m_window.hasStart : m_window.hasEnd) = false;
    endRemoveRows();
}

void TimelineModel::addEntries(const QList<Entry>& added) {
    for (const Entry& entry : added) {
        if (!entry.showsIn(m_name))
            continue;
        // A room's history comes in bulk, and shows as the reader scrolls up to it.
        if (!entries().isEmpty() && entry.lamport < edge(Side::Older) && !entry.unread &&
            core::isRoomId(entry.conversation)) {
            if (std::exchange(m_window.hasStart, false))
                Q_EMIT dataChanged(index(0), index(0));
            continue;
        }
        if (entry.unread && (m_window.firstUnread == 0 || entry.lamport < m_window.firstUnread))
            m_window.firstUnread = entry.lamport;
        place(entry);
        if (entry.outgoing || (entry.unread && !m_attendance.isAttended() && !isUnread(m_window.markerRow)))
            m_window.moveMarker();
    }
    trim(m_following ? Side::Older : Side::Newer);
}

void TimelineModel::place(const Entry& entry) {
    const bool afterStart = hasStart() || (!entries().isEmpty() && entry.lamport >= edge(Side::Older));
    const bool beforeEnd = hasEnd() || (!entries().isEmpty() && entry.lamport <= edge(Side::Newer));
    if (!afterStart || !beforeEnd)
        return;
    const auto next = std::ranges::lower_bound(entries(), entry, &Entry::isBefore);
    const auto position = static_cast<int>(next - entries().begin());
    if (next != entries().end() && next->row == entry.row)
        return;
    beginInsertRows({}, position, position);
    m_window.entries.insert(position, entry);
    m_unread += entry.unread ? 1 : 0;
    endInsertRows();
}

void TimelineModel::updateEntries(const QList<Entry>& updated) {
    for (const Entry& entry : updated) {
        if (entry.conversation != core::chatOf(m_name))
            continue;
        updateQuotes(entry);
        // A reply moves between its chat and its thread as the message that it stands under comes or goes.
        if (!entry.thread.isEmpty() && entry.showsIn(m_name))
            place(entry);
        else if (!entry.showsIn(m_name) && std::ranges::count(entries(), entry.row, &Entry::row) > 0)
            removeEntries({{.row = entry.row, .conversation = entry.conversation}});
        if (const auto shown = std::ranges::find(m_window.entries, entry.row, &Entry::row);
            shown != m_window.entries.end()) {
            *shown = entry;
            const QModelIndex changed = index(static_cast<int>(shown - m_window.entries.begin()));
            Q_EMIT dataChanged(changed, changed);
        }
    }
}

void TimelineModel::removeEntries(const QList<Entry>& removed) {
    const int rowsBefore = rowCount();
    for (const Entry& entry : removed) {
        if (entry.conversation != core::chatOf(m_name))
            continue;
        updateQuotes(entry);
        const auto position =
            static_cast<int>(std::ranges::find(entries(), entry.row, &Entry::row) - entries().begin());
        if (position < rowCount()) {
            beginRemoveRows({}, position, position);
            m_window.entries.remove(position);
            if (entry.row == m_window.markerRow)
                m_window.moveMarker();
            endRemoveRows();
        }
    }
    // With no entry left, there is no edge to page from.
    if (rowsBefore > 0 && entries().isEmpty())
        loadLatest();
}

void TimelineModel::updateQuotes(const Entry& source) {
    for (int row = 0; row < rowCount(); ++row) {
        std::optional<core::Quote>& quote = m_window.entries[row].quote;
        if (!quote || quote->row != source.row)
            continue;
        quote->text = EntryWording::discreetBody(source);
        if (quote->text.isEmpty())
            quote = core::Quote();
        Q_EMIT dataChanged(index(row), index(row));
    }
}

void TimelineModel::updateDeliveries(const QList<core::DeliveryChange>& changes) {
    for (const core::DeliveryChange& change : changes) {
        const auto entry = std::ranges::find(m_window.entries, change.row, &Entry::row);
        if (entry == m_window.entries.end())
            continue;
        entry->delivery = change.state;
        entry->reach = change.reach.value_or(entry->reach);
        const QModelIndex changed = index(static_cast<int>(entry - m_window.entries.begin()));
        Q_EMIT dataChanged(changed, changed);
    }
}

void TimelineModel::updateUnread(const core::Chat& chat) {
    if (chat.contact.name != m_name)
        return;
    // A thread's first message may be unread too.
    m_unread = chat.unread + (!entries().isEmpty() && entries().front().unread &&
                                      entries().front().id == core::rootOf(m_name)
                                  ? 1
                                  : 0);
    if (m_unread > 0) {
        m_core.call<qint64>(
            this, [name = m_name](core::Client& client) { return readFirstUnread(client, name); },
            [this, name = m_name](const Result<qint64>& first) {
                if (name == m_name && std::exchange(m_window.firstUnread, *first) != *first)
                    Q_EMIT unreadChanged();
            });
    } else {
        // The core does not announce each entry of a chat that is marked as read.
        m_window.firstUnread = 0;
        for (Entry& entry : m_window.entries)
            entry.unread = false;
    }
    Q_EMIT unreadChanged();
}

void TimelineModel::markSeen(const QList<qint64>& rows) {
    for (Entry& entry : m_window.entries) {
        if (rows.contains(entry.row) && std::exchange(entry.unread, false))
            --m_unread;
    }
    m_core.attempt(
        [name = m_name, rows](core::Client& client) { return client.conversations().markSeen(name, rows); });
    Q_EMIT unreadChanged();
}

bool TimelineModel::isUnread(qint64 row) const {
    if (m_unread <= 0)
        return false;
    const auto found = std::ranges::find(entries(), row, &Entry::row);
    return found != entries().end() && found->unread;
}

std::pair<int, int> TimelineModel::unreadAround(int first, int end) const {
    if (m_unread <= 0 || entries().isEmpty())
        return {};
    const auto count = [this](int from, int to) {
        return static_cast<int>(
            std::count_if(entries().begin() + from, entries().begin() + to, std::mem_fn(&Entry::unread)));
    };
    // Those that are not loaded count for the side where they begin.
    const int elsewhere = std::max(m_unread - count(0, rowCount()), 0);
    const bool beginAbove =
        !hasStart() && m_window.firstUnread != 0 && m_window.firstUnread < edge(Side::Older);
    return {count(0, first) + (beginAbove ? elsewhere : 0),
            count(end, rowCount()) + (beginAbove || hasEnd() ? 0 : elsewhere)};
}

int TimelineModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(entries().size());
}

QVariant TimelineModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Entry& entry = entries().at(index.row());
    if (role == Qt::DisplayRole)
        return isMessage(entry) ? EntryWording::body(entry) : EntryWording::event(entry);
    return role == Qt::AccessibleTextRole ? EntryWording::spoken(entry) : QVariant();
}

} // namespace sotto::gui
