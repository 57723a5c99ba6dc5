#include "client/gui/features/files/file_list.h"

#include "client/gui/state/entry_wording.h"
#include "client/gui/theme/theme.h"
#include "client/gui/widgets/bidi.h"

#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>

#include <numeric>

namespace sotto::gui {
namespace {

constexpr int ItemConversationRole = Qt::UserRole;
constexpr int ItemBytesRole = Qt::UserRole + 1;

qint64 bytesOfItem(const QTreeWidgetItem* item) {
    return item->data(FileList::Name, ItemBytesRole).toLongLong();
}

QTreeWidgetItem* makeSizedItem(const QString& name, const QString& detail, qint64 bytes) {
    auto* item = new QTreeWidgetItem({name, detail, EntryWording::fileSize(bytes)});
    item->setData(FileList::Name, ItemBytesRole, bytes);
    item->setData(FileList::Name, Qt::AccessibleTextRole,
                  QStringList{name, detail, item->text(FileList::Size)}.join(u", "_s));
    item->setCheckState(FileList::Name, Qt::Unchecked);
    item->setForeground(FileList::Detail, theme::colors().muted);
    item->setTextAlignment(FileList::Size, Qt::AlignRight | Qt::AlignVCenter);
    return item;
}

} // namespace

qint64 totalSize(const QList<core::ListedFile>& files) {
    return std::transform_reduce(files.begin(), files.end(), qint64{0}, std::plus(),
                                 std::mem_fn(&core::ListedFile::size));
}

FileList::FileList(const ChatListModel& chats) : m_chats(chats) {
    setObjectName(u"storedFiles"_s);
    setAccessibleName(tr("Files"));
    setColumnCount(3);
    setHeaderHidden(true);
    setUniformRowHeights(true);
    setSelectionMode(NoSelection);
    setTextElideMode(Qt::ElideMiddle);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(Name, QHeaderView::Stretch);
    m_announceSoon.setSingleShot(true);
    connect(&m_announceSoon, &QTimer::timeout, this, &FileList::ticksChanged);
    connect(this, &QTreeWidget::itemChanged, &m_announceSoon, qOverload<>(&QTimer::start));
}

void FileList::setFiles(QList<core::ListedFile> files, bool byChat) {
    QSet<std::pair<QString, QString>> wasTicked;
    for (const core::ListedFile& file : ticked())
        wasTicked.insert({file.file, file.message});
    QHash<QString, bool> wasOpen;
    for (int top = 0; top < topLevelItemCount() && rootIsDecorated(); ++top)
        wasOpen.insert(topLevelItem(top)->data(Name, ItemConversationRole).toString(),
                       topLevelItem(top)->isExpanded());
    const int scrolled = byChat == rootIsDecorated() ? verticalScrollBar()->value() : 0;

    clear();
    m_items.clear();
    m_files = std::move(files);
    std::ranges::stable_sort(m_files, std::greater(), &core::ListedFile::size);
    QMap<QString, QList<QTreeWidgetItem*>> ofChat;
    for (const core::ListedFile& file : std::as_const(m_files)) {
        QTreeWidgetItem* item = makeFileItem(m_items.size(), byChat);
        item->setCheckState(Name,
                            wasTicked.contains({file.file, file.message}) ? Qt::Checked : Qt::Unchecked);
        m_items << item;
        ofChat[file.conversation] << item;
    }
    setRootIsDecorated(byChat);
    if (byChat)
        addChats(ofChat, wasOpen);
    else
        addTopLevelItems(m_items);
    setColumnWidth(Detail, fontMetrics().horizontalAdvance(EntryWording::shortDate({2000, 12, 28})) + 30);
    setColumnWidth(Size, fontMetrics().horizontalAdvance(EntryWording::fileSize(qint64{1000} << 20)) + 20);
    doItemsLayout();
    verticalScrollBar()->setValue(scrolled);
    Q_EMIT ticksChanged();
}

void FileList::addChats(const QMap<QString, QList<QTreeWidgetItem*>>& files,
                        const QHash<QString, bool>& open) {
    QList<QTreeWidgetItem*> chats;
    for (const auto [conversation, items] : files.asKeyValueRange())
        chats << makeChatItem(conversation, items);
    std::ranges::stable_sort(chats, std::greater(), &bytesOfItem);
    addTopLevelItems(chats);
    for (QTreeWidgetItem* chat : std::as_const(chats))
        chat->setExpanded(
            open.value(chat->data(Name, ItemConversationRole).toString(), chat == chats.front()));
}

QTreeWidgetItem* FileList::makeChatItem(const QString& conversation,
                                        const QList<QTreeWidgetItem*>& files) const {
    const auto count = static_cast<int>(files.size());
    QTreeWidgetItem* item = makeSizedItem(
        chatTitle(conversation), count == 1 ? tr("1 file") : tr("%n files", nullptr, count),
        std::transform_reduce(files.begin(), files.end(), qint64{0}, std::plus(), &bytesOfItem));
    item->setData(Name, ItemConversationRole, conversation);
    for (const Column column : {Name, Size})
        item->setFont(column, theme::strongFont(font()));
    item->addChildren(files);
    item->setFlags(item->flags() | Qt::ItemIsAutoTristate);
    return item;
}

QTreeWidgetItem* FileList::makeFileItem(qsizetype index, bool byChat) const {
    const core::ListedFile& file = m_files.at(index);
    QString name = file.name.isEmpty() ? tr("Unknown file") : isolated(file.name);
    if (!file.complete)
        name = tr("%1 (unfinished)").arg(name);
    const QDate day = QDateTime::fromMSecsSinceEpoch(file.time.count()).date();
    return makeSizedItem(name, byChat ? EntryWording::shortDate(day) : chatTitle(file.conversation),
                         file.size);
}

QString FileList::chatTitle(const QString& conversation) const {
    return conversation.isEmpty() ? tr("No chat on this device") : titleOf(m_chats.chatWith(conversation));
}

void FileList::paintEvent(QPaintEvent* event) {
    QTreeWidget::paintEvent(event);
    if (!m_files.isEmpty())
        return;
    QPainter painter(viewport());
    painter.setPen(theme::colors().muted);
    painter.drawText(viewport()->rect(), Qt::AlignCenter, tr("No files to show"));
}

QList<core::ListedFile> FileList::ticked() const {
    QList<core::ListedFile> files;
    for (qsizetype index = 0; index < m_items.size(); ++index) {
        if (m_items[index]->checkState(Name) == Qt::Checked)
            files << m_files[index];
    }
    return files;
}

} // namespace sotto::gui
