#include "client/gui/timeline/timeline_model.h"

#include "client/core/conversations.h"
#include "client/gui/timeline/entry_wording.h"

namespace sotto::gui {

using core::Entry;

TimelineModel::TimelineModel(CoreThread& core, QObject* parent) : QAbstractListModel(parent), m_core(core) {
    connect(&core, &CoreThread::entriesAdded, this, &TimelineModel::addEntries);
    connect(&core, &CoreThread::entriesUpdated, this, &TimelineModel::updateEntries);
    connect(&core, &CoreThread::entriesRemoved, this, &TimelineModel::removeEntries);
    connect(&core, &CoreThread::deliveriesChanged, this, &TimelineModel::updateDeliveries);
}

void TimelineModel::open(const QString& name) {
    m_name = name;
    m_unreadFrom.reset();
    replace({});
    load(&readAtFirstUnread);
}

void TimelineModel::loadLatest() {
    load(&readLatest);
}

void TimelineModel::loadAround(qint64 row, qint64 lamport) {
    load([row, lamport](core::Client& client, const QString& name) {
        auto window = readAround(client, name, lamport);
        if (window)
            window->targetRow = row;
        return window;
    });
}

void TimelineModel::loadOlder() {
    if (!hasStart())
        loadPage(Side::Older);
}

void TimelineModel::loadNewer() {
    if (!hasEnd())
        loadPage(Side::Newer);
}

Result<TimelineModel::Window> TimelineModel::readLatest(core::Client& client, const QString& name) {
    const auto page = client.conversations().pageBefore(name, std::nullopt, PageSize);
    if (page.is(ErrorCode::UnknownUser))
        return Window{{}, true, true};
    if (!page)
        return page.error();
    return Window{*page, page->size() < PageSize, true};
}

Result<TimelineModel::Window> TimelineModel::readAround(core::Client& client, const QString& name,
                                                        qint64 lamport) {
    const auto before = client.conversations().pageBefore(name, lamport, PageSize);
    const auto after = before ? client.conversations().pageAfter(name, lamport - 1, PageSize) : before;
    if (!after)
        return after.error();
    return Window{*before + *after, before->size() < PageSize, after->size() < PageSize};
}

Result<TimelineModel::Window> TimelineModel::readAtFirstUnread(core::Client& client, const QString& name) {
    const auto unread = client.conversations().firstUnread(name);
    const qint64 first = unread ? unread->value_or(0) : 0;
    auto window = first == 0 ? readLatest(client, name) : readAround(client, name, first);
    if (window) {
        const auto marked = std::ranges::find_if(window->entries, &Entry::unread);
        window->markerRow = marked == window->entries.end() ? 0 : marked->row;
    }
    return window;
}

void TimelineModel::load(const std::function<Result<Window>(core::Client&, const QString&)>& read) {
    m_loading = true;
    m_core.call<Window>(
        this, [read, name = m_name](core::Client& client) { return read(client, name); },
        [this, generation = ++m_generation](const Result<Window>& window) {
            if (generation != m_generation)
                return;
            m_loading = false;
            if (window)
                replace(*window);
            else
                Q_EMIT m_core.problem(window.error());
        });
}

void TimelineModel::replace(Window window) {
    beginResetModel();
    m_window = std::move(window);
    if (const auto unread = std::ranges::find_if(entries(), &Entry::unread); unread != entries().end())
        m_unreadFrom = unread->lamport;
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
        if (entry.conversation != m_name)
            continue;
        if (entry.unread)
            m_unreadFrom = std::min(entry.lamport, m_unreadFrom.value_or(entry.lamport));
        if (entry.outgoing)
            m_window.markerRow = 0;
        place(entry);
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
    endInsertRows();
}

void TimelineModel::updateEntries(const QList<Entry>& updated) {
    for (const Entry& entry : updated) {
        if (entry.conversation != m_name)
            continue;
        updateQuotes(entry);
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
        if (entry.conversation != m_name)
            continue;
        updateQuotes(entry);
        const auto position =
            static_cast<int>(std::ranges::find(entries(), entry.row, &Entry::row) - entries().begin());
        if (position < rowCount()) {
            beginRemoveRows({}, position, position);
            m_window.entries.remove(position);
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
        quote->text = EntryWording::body(source);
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
        const QModelIndex changed = index(static_cast<int>(entry - m_window.entries.begin()));
        Q_EMIT dataChanged(changed, changed);
    }
}

void TimelineModel::markRead(qint64 lamport) {
    if (!m_unreadFrom || lamport < *m_unreadFrom || entries().isEmpty())
        return;
    const bool isAll = hasEnd() && lamport >= edge(Side::Newer);
    m_unreadFrom = isAll ? std::nullopt : std::optional(lamport + 1);
    m_core.attempt([name = m_name, lamport](core::Client& client) {
        return client.conversations().markRead(name, lamport);
    });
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
