#include "client/gui/features/search/search_model.h"

#include "client/gui/state/entry_wording.h"

namespace sotto::gui {
namespace {

constexpr int HitsPerPage = 100;
constexpr qsizetype ContextBeforeMatch = 16;

} // namespace

SearchModel::SearchModel(Workspace& workspace, QObject* parent)
    : QAbstractListModel(parent), m_workspace(workspace) {
    connect(&workspace.core, &CoreThread::entriesUpdated, this, &SearchModel::refresh);
    connect(&workspace.core, &CoreThread::entriesRemoved, this, &SearchModel::refresh);
}

void SearchModel::search(const core::SearchQuery& query) {
    ++m_generation;
    beginResetModel();
    m_query = query;
    m_hits.clear();
    m_next.reset();
    m_percent = 0;
    m_wanted = HitsPerPage;
    m_searching = !query.text.trimmed().isEmpty();
    endResetModel();
    if (m_searching)
        step();
    Q_EMIT progressed();
}

void SearchModel::step() {
    m_workspace.core.call<core::SearchStep>(
        this,
        [query = m_query, from = m_next, most = m_wanted - rowCount()](core::Client& client) {
            return client.search().step(query, from, most);
        },
        [this, generation = m_generation](const Result<core::SearchStep>& found) {
            if (generation != m_generation)
                return;
            if (!found && !found.is(ErrorCode::UnknownUser))
                Q_EMIT m_workspace.core.problem(found.error());
            take(found ? *found : core::SearchStep());
        });
}

void SearchModel::take(const core::SearchStep& found) {
    if (!found.hits.isEmpty()) {
        beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(found.hits.size()) - 1);
        for (const core::Entry& entry : found.hits)
            m_hits.append({entry, excerptOf(entry)});
        endInsertRows();
    }
    m_next = found.next;
    m_percent = found.percent;
    m_searching = m_next && rowCount() < m_wanted;
    if (m_searching)
        step();
    Q_EMIT progressed();
}

/// Empty if the entry does not match.
QString SearchModel::excerptOf(const core::Entry& entry) {
    const QString text = EntryWording::body(entry);
    const auto match = m_folding.find(text, m_query.text);
    if (!match)
        return {};
    if (match->start <= ContextBeforeMatch)
        return EntryWording::oneLine(text);
    const qsizetype space = text.indexOf(u' ', match->start - ContextBeforeMatch);
    return u'…' +
           EntryWording::oneLine(text.sliced(space >= 0 && space < match->start ? space : match->start));
}

void SearchModel::refresh(const QList<core::Entry>& entries) {
    for (const core::Entry& entry : entries) {
        const auto found =
            std::ranges::find(m_hits, entry.row, [](const Hit& each) { return each.entry.row; });
        if (found == m_hits.end())
            continue;
        const auto row = static_cast<int>(found - m_hits.begin());
        if (const QString excerpt = excerptOf(entry); !excerpt.isEmpty()) {
            *found = {entry, excerpt};
            Q_EMIT dataChanged(index(row), index(row));
        } else {
            beginRemoveRows({}, row, row);
            m_hits.remove(row);
            endRemoveRows();
        }
    }
    Q_EMIT progressed();
}

int SearchModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_hits.size());
}

QVariant SearchModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const auto& [entry, excerpt] = m_hits.at(index.row());
    if (role == Qt::DisplayRole)
        return entry.conversation;
    const ListRow row{.title = m_workspace.chats.titleOf(entry.conversation),
                      .prefix = entry.outgoing ? tr("You:") : tr("%1:").arg(entry.from),
                      .detail = excerpt,
                      .time = EntryWording::age(entry)};
    if (role == Qt::AccessibleTextRole)
        return QStringList{row.title, row.prefix, row.detail, row.time}.join(u", "_s);
    return role == ListRow::Role ? QVariant::fromValue(row) : QVariant();
}

bool SearchModel::canFetchMore(const QModelIndex& parent) const {
    return !parent.isValid() && m_next && !m_searching;
}

void SearchModel::fetchMore(const QModelIndex& parent) {
    if (!canFetchMore(parent))
        return;
    m_wanted = rowCount() + HitsPerPage;
    m_searching = true;
    step();
}

} // namespace sotto::gui
