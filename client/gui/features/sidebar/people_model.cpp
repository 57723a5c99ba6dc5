#include "client/gui/features/sidebar/people_model.h"

#include "client/core/api/directory.h"
#include "client/gui/state/chat_naming.h"
#include "client/gui/state/list_row.h"
#include "client/gui/state/role_wording.h"

namespace sotto::gui {

PeopleModel::PeopleModel(Workspace& workspace, QObject* parent)
    : QAbstractListModel(parent), m_workspace(workspace) {
    connect(&workspace, &Workspace::peopleChanged, this, [this] {
        if (!m_names.isEmpty())
            Q_EMIT dataChanged(index(0), index(rowCount() - 1));
    });
}

void PeopleModel::search(const QString& query) {
    using Users = QList<core::User>;
    m_searching = true;
    m_workspace.core.ask<Users>(
        this,
        [query](core::Client& client, const core::Callback<Users>& done) {
            client.directory().search(query, done);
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
        if (user.name != m_workspace.ownName)
            names << user.name;
    }
    if (names != m_names) {
        beginResetModel();
        m_names = names;
        endResetModel();
    }
    m_workspace.presence.update(users);
    m_workspace.presence.watch(Presence::Audience::PeopleList, names);
}

int PeopleModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_names.size());
}

QVariant PeopleModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const QString& name = m_names.at(index.row());
    const bool online = m_workspace.presence.isOnline(name);
    const core::Contact contact = m_workspace.chats.chatWith(name).contact;
    const QString title = showsCard(contact) ? labelOf(name, contact.displayName) : name;
    const QString standing = m_workspace.team.isAdopted ? RoleWording::of(contact.role) : QString();
    switch (role) {
    case Qt::DisplayRole: return name;
    case ListRow::Role:
        return QVariant::fromValue(
            ListRow{.title = title,
                    .prefix = online ? tr("online") : QString(),
                    .detail = online || !standing.isEmpty() ? standing : tr("offline")});
    case Qt::AccessibleTextRole:
        return (online ? tr("%1, online") : tr("%1, offline"))
            .arg(standing.isEmpty() ? title : title + ", "_L1 + standing);
    default: return {};
    }
}

} // namespace sotto::gui
