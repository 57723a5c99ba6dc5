#pragma once

#include "client/core/api/search.h"
#include "client/gui/state/workspace.h"

namespace sotto::gui {

/// The messages that match a query, newest first. It searches in short steps on the core's thread, until it
/// has a page, and goes on when a view asks for more.
class SearchModel : public QAbstractListModel {
    Q_OBJECT

public:
    SearchModel(Workspace& workspace, QObject* parent);

    /// Only the hits that `keeps` accepts are listed.
    void search(const core::SearchQuery& query, std::function<bool(const core::Entry&)> keeps = {});
    bool isSearching() const { return m_searching; }
    int percent() const { return m_percent; }
    const core::Entry& hit(int row) const { return m_hits.at(row).entry; }

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool canFetchMore(const QModelIndex& parent) const override;
    void fetchMore(const QModelIndex& parent) override;

Q_SIGNALS:
    void progressed();

private:
    struct Hit {
        core::Entry entry;
        QString excerpt;
    };

    void step();
    bool matches(const core::Entry& entry);
    void take(const core::SearchStep& found);
    QString excerptOf(const core::Entry& entry);
    void refresh(const QList<core::Entry>& entries);

    Workspace& m_workspace;
    mutable text::Folding m_folding;
    core::SearchQuery m_query;
    QStringList m_terms;
    std::function<bool(const core::Entry&)> m_keeps;
    QList<Hit> m_hits;
    std::optional<core::SearchCursor> m_next;
    int m_wanted = 0;
    int m_percent = 0;
    int m_generation = 0;
    bool m_searching = false;
};

} // namespace sotto::gui
