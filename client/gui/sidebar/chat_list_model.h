#pragma once

#include "client/core/types.h"
#include "client/gui/sidebar/list_row.h"

#include <QAbstractListModel>

namespace sotto::gui {

/// Every chat that has an entry or a draft, the most recent first.
class ChatListModel : public QAbstractListModel {
    Q_OBJECT

public:
    ChatListModel(QList<core::Chat> chats, QObject* parent);

    /// Adds, moves, changes or removes the chat's row.
    void update(const core::Chat& chat);
    void updateDeliveries(const QList<core::DeliveryChange>& changes);

    const QList<core::Chat>& chats() const { return m_chats; }
    /// -1 if it is not listed.
    int rowOf(const QString& name) const;
    /// An empty chat if it is not listed.
    core::Chat chatWith(const QString& name) const;
    QStringList names() const;
    int unread() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    static ListRow listRow(const core::Chat& chat);

    QList<core::Chat> m_chats;
};

} // namespace sotto::gui
