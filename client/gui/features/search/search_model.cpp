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

void SearchModel::search(const core::SearchQuery& query, std::function<bool(const core::Entry&)> keeps) {
    ++m_generation;
    beginResetModel();
    m_query = query;
    m_terms = m_folding.terms(query.text);
    m_keeps = std::move(keeps);
    m_hits.clear();
    m_next.reset();
    m_percent = 0;
    m_wanted = HitsPerPage;
    m_searching = !m_terms.isEmpty() || query.hasFilter();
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
    QList<core::Entry> hits = found.hits;
    hits.removeIf([this](const core::Entry& entry) { return m_keeps && !m_keeps(entry); });
    if (!hits.isEmpty()) {
        beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(hits.size()) - 1);
        for (const core::Entry& entry : std::as_const(hits))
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

bool SearchModel::matches(const core::Entry& entry) {
    const QString text = m_folding.fold(core::searchedText(entry)).toString();
    return !EntryWording::body(entry).isEmpty() &&
           std::ranges::all_of(m_terms, [&](const QString& term) { return text.contains(term); });
}

QString SearchModel::excerptOf(const core::Entry& entry) {
    QString text = EntryWording::discreetBody(entry);
    if (entry.file && !entry.words().isEmpty())
        text = EntryWording::fileName(entry) + u" · "_s + text;
    const auto link =
        std::ranges::find_if(entry.spans, [](const text::Span& span) { return !span.link.isEmpty(); });
    if (m_terms.isEmpty() && m_query.holding == core::SearchQuery::Holding::Link && link != entry.spans.end())
        return link->link.toString(QUrl::FullyEncoded | QUrl::RemoveUserInfo).left(200);
    const auto match = m_folding.find(text, m_terms.value(0));
    if (!match || match->start <= ContextBeforeMatch)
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
        if (matches(entry)) {
            *found = {entry, excerptOf(entry)};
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
    ListRow row{.title = m_workspace.chats.titleOf(entry.conversation),
                .prefix = entry.outgoing ? tr("You:") : tr("%1:").arg(entry.from),
                .detail = excerpt,
                .time = EntryWording::age(entry)};
    // A chat's list of files or links goes by them.
    if (m_keeps) {
        row.title = entry.file ? EntryWording::fileName(entry) : excerpt;
        row.detail = entry.file ? EntryWording::fileSize(entry.file->size)
                                : EntryWording::oneLine(EntryWording::discreetBody(entry));
    }
    for (const QString& term : m_terms) {
        if (const auto match = m_folding.find(excerpt, term))
            row.matches.append(*match);
    }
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
