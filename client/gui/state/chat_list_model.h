#pragma once

#include "client/core/api/types.h"
#include "client/gui/state/chat_naming.h"
#include "client/gui/state/list_row.h"

#include <QAbstractListModel>

namespace sotto::gui {

/// Every chat: the pinned ones, then the others, each with the most recent first.
class ChatListModel : public QAbstractListModel {
    Q_OBJECT

public:
    /// "1" for an archived chat, else "0".
    static constexpr int ArchivedRole = ListRow::Role + 1;
    /// The title and the user name.
    static constexpr int SearchRole = ListRow::Role + 2;

    ChatListModel(QList<core::Chat> chats, QObject* parent);

    /// Adds, moves, changes or removes the chat's row.
    void update(const core::Chat& chat);
    void updateDeliveries(const QList<core::DeliveryChange>& changes);

    const QList<core::Chat>& chats() const { return m_chats; }
    /// -1 if it is not listed.
    int rowOf(const QString& name) const;
    /// A chat without rows if it is not listed. For a thread, the one that it is in.
    core::Chat chatWith(const QString& name) const;
    /// A display name that could pass for another person's name gets its user name in front.
    QString titleOf(const QString& name) const { return distinctTitle(chatWith(name)); }
    /// Of the people; groups are left out.
    QStringList names() const;
    /// Of a chat that is archived or set to mentions only those count, and of a muted one nothing.
    int unread() const;
    /// Unread, in all chats.
    int mentions() const;
    bool hasArchive() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    ListRow listRow(const core::Chat& chat) const;
    QString distinctTitle(const core::Chat& chat) const;

    QList<core::Chat> m_chats;
    /// The user names of those whose user name or display name has each look. Empty until it is needed.
    mutable QMultiHash<QString, QString> m_namesByLook;
    /// People with whom there is no chat yet, such as colleagues, and rooms that the user only looks into.
    QHash<QString, core::Chat> m_unlisted;
};

} // namespace sotto::gui
