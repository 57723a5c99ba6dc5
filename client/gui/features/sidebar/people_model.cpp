#include "client/gui/features/sidebar/people_model.h"

#include "client/core/api/directory.h"
#include "client/gui/state/list_row.h"

namespace sotto::gui {

PeopleModel::PeopleModel(CoreThread& core, Presence& presence, QString ownName, QObject* parent)
    : QAbstractListModel(parent), m_core(core), m_presence(presence), m_ownName(std::move(ownName)) {
    connect(&presence, &Presence::changed, this, [this] {
        if (!m_names.isEmpty())
            Q_EMIT dataChanged(index(0), index(rowCount() - 1));
    });
}

void PeopleModel::search(const QString& query) {
    using Users = QList<core::User>;
    m_searching = true;
    m_core.ask<Users>(
        this,
        [query](core::Client& client, const core::Callback<Users>& done) {
            client.directory().users(query, done);
        },
        [this, generation = ++m_generation](const Result<Users>& users) {
            if (generation != m_generation)
                return;
            m_searching = false;
            m_failure = users ? std::nullopt : std::optional(users.error());
            show(users ? *users : Users());
            Q_EMIT searchFinished();
        });
}

void PeopleModel::show(const QList<core::User>& users) {
    QStringList names;
    for (const core::User& user : users) {
        if (user.name != m_ownName)
            names << user.name;
    }
    if (names != m_names) {
        beginResetModel();
        m_names = names;
        endResetModel();
    }
    m_presence.update(users);
    m_presence.watch(Presence::Audience::PeopleList, names);
}

int PeopleModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_names.size());
}

QVariant PeopleModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const QString& name = m_names.at(index.row());
    const bool online = m_presence.isOnline(name);
    switch (role) {
    case Qt::DisplayRole: return name;
    case ListRow::Role:
        return QVariant::fromValue(online ? ListRow{.prefix = tr("online")}
                                          : ListRow{.detail = tr("offline")});
    case Qt::AccessibleTextRole: return (online ? tr("%1, online") : tr("%1, offline")).arg(name);
    default: return {};
    }
}

} // namespace sotto::gui
