#pragma once

#include "client/gui/state/workspace.h"

#include <QAbstractListModel>

namespace sotto::gui {

/// The other people on the server whose names contain a query.
class PeopleModel : public QAbstractListModel {
    Q_OBJECT

public:
    PeopleModel(Workspace& workspace, QObject* parent);

    /// Asks the server. The rows stay as they are until it answers.
    void search(const QString& query);
    bool isSearching() const { return m_searching; }
    /// Why the last search failed.
    const std::optional<Error>& failure() const { return m_failure; }

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

Q_SIGNALS:
    void searchFinished();

private:
    void show(const QList<core::User>& users);

    Workspace& m_workspace;
    QStringList m_names;
    int m_generation = 0;
    bool m_searching = false;
    std::optional<Error> m_failure;
};

} // namespace sotto::gui
