#pragma once

#include "client/core/api/types.h"
#include "client/gui/state/chat_list_model.h"

#include <QTimer>
#include <QTreeWidget>

namespace sotto::gui {

qint64 totalSize(const QList<core::ListedFile>& files);

/// Files to tick, largest first: each under its chat, or all in one list.
class FileList : public QTreeWidget {
    Q_OBJECT

public:
    enum Column : std::uint8_t { Name, Detail, Size };

    explicit FileList(const ChatListModel& chats);

    /// What was ticked or unfolded stays so.
    void setFiles(QList<core::ListedFile> files, bool byChat);
    QList<core::ListedFile> ticked() const;

Q_SIGNALS:
    /// Once for a click that ticks a whole chat.
    void ticksChanged();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void addChats(const QMap<QString, QList<QTreeWidgetItem*>>& files, const QHash<QString, bool>& open);
    QTreeWidgetItem* makeChatItem(const QString& conversation, const QList<QTreeWidgetItem*>& files) const;
    QTreeWidgetItem* makeFileItem(qsizetype index, bool byChat) const;
    QString chatTitle(const QString& conversation) const;

    const ChatListModel& m_chats;
    QList<core::ListedFile> m_files;
    /// One for each file.
    QList<QTreeWidgetItem*> m_items;
    QTimer m_announceSoon;
};

} // namespace sotto::gui
