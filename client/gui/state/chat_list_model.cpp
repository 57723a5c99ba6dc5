#include "client/gui/state/chat_list_model.h"

#include "client/gui/state/entry_wording.h"
#include "client/text/folding.h"
#include "client/text/names.h"

#include <numeric>

namespace sotto::gui {
namespace {

bool comesBefore(const core::Chat& one, const core::Chat& other) {
    return std::pair(one.options.pinned, one.activity) > std::pair(other.options.pinned, other.activity);
}

} // namespace

ChatListModel::ChatListModel(QList<core::Chat> chats, QObject* parent)
    : QAbstractListModel(parent), m_chats(std::move(chats)) {
    std::stable_sort(m_chats.begin(), m_chats.end(), comesBefore);
}

void ChatListModel::update(const core::Chat& chat) {
    if (!core::rootOf(chat.contact.name).isEmpty())
        return;
    const int from = rowOf(chat.contact.name);
    if (from < 0 || gui::titleOf(m_chats.at(from)) != gui::titleOf(chat))
        m_namesByLook.clear();
    if (chat.activity == 0 && chat.draft.isEmpty() &&
        (!chat.group || chat.group->membership == core::Membership::Visitor)) {
        m_unlisted.insert(chat.contact.name, chat);
        if (from >= 0) {
            beginRemoveRows({}, from, from);
            m_chats.remove(from);
            endRemoveRows();
        }
        return;
    }
    const auto to = static_cast<int>(std::ranges::count_if(chats(), [&chat](const core::Chat& other) {
        return comesBefore(other, chat) && other.contact.name != chat.contact.name;
    }));
    if (from < 0) {
        beginInsertRows({}, to, to);
        m_chats.insert(to, chat);
        endInsertRows();
        return;
    }
    if (from != to) {
        beginMoveRows({}, from, from, {}, to > from ? to + 1 : to);
        m_chats.move(from, to);
        endMoveRows();
    }
    m_chats[to] = chat;
    Q_EMIT dataChanged(index(to), index(to));
}

void ChatListModel::updateDeliveries(const QList<core::DeliveryChange>& changes) {
    for (int row = 0; row < rowCount(); ++row) {
        std::optional<core::Entry>& last = m_chats[row].last;
        for (const core::DeliveryChange& change : changes) {
            if (last && last->row == change.row) {
                last->delivery = change.state;
                Q_EMIT dataChanged(index(row), index(row));
            }
        }
    }
}

int ChatListModel::rowOf(const QString& name) const {
    const auto found =
        std::ranges::find(m_chats, name, [](const core::Chat& chat) { return chat.contact.name; });
    return found == m_chats.end() ? -1 : static_cast<int>(found - m_chats.begin());
}

core::Chat ChatListModel::chatWith(const QString& name) const {
    const QString chat = core::chatOf(name);
    return m_chats.value(rowOf(chat), m_unlisted.value(chat, {.contact = {.name = chat}}));
}

QString ChatListModel::distinctTitle(const core::Chat& chat) const {
    QString title = gui::titleOf(chat);
    if (chat.contact.isUser)
        return title;
    // Nothing else may pass for the user's own notes.
    if (text::lookOf(title) == text::lookOf(gui::titleOf({.contact = {.isUser = true}})))
        return chat.group ? tr("Group: %1").arg(title) : labelOf(chat.contact.name, title);
    if (chat.group || title == chat.contact.name)
        return title;
    if (m_namesByLook.isEmpty()) {
        for (const core::Chat& other : m_chats) {
            if (other.group)
                continue;
            for (const QString& shown : {other.contact.name, gui::titleOf(other)})
                m_namesByLook.insert(text::lookOf(shown), other.contact.name);
        }
    }
    const QStringList bearers = m_namesByLook.values(text::lookOf(title));
    return bearers.count(chat.contact.name) == bearers.size() ? title : labelOf(chat.contact.name, title);
}

QStringList ChatListModel::names() const {
    QStringList names;
    for (const core::Chat& chat : m_chats) {
        if (!chat.group)
            names << chat.contact.name;
    }
    return names;
}

int ChatListModel::unread() const {
    return std::transform_reduce(m_chats.begin(), m_chats.end(), 0, std::plus(), [](const core::Chat& chat) {
        if (chat.options.mutedUntil > wallNow())
            return 0;
        return chat.options.mentionsOnly || chat.options.archived
                   ? chat.mentions
                   : std::max({chat.unread, chat.mentions, chat.options.markedUnread ? 1 : 0});
    });
}

int ChatListModel::mentions() const {
    return std::transform_reduce(m_chats.begin(), m_chats.end(), 0, std::plus(),
                                 std::mem_fn(&core::Chat::mentions));
}

bool ChatListModel::hasArchive() const {
    return std::ranges::any_of(m_chats, [](const core::Chat& chat) { return chat.options.archived; });
}

int ChatListModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_chats.size());
}

QVariant ChatListModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const core::Chat& chat = m_chats.at(index.row());
    switch (role) {
    case Qt::DisplayRole: return chat.contact.name;
    case ArchivedRole: return QString::number(chat.options.archived ? 1 : 0);
    case SearchRole: {
        static text::Folding folding;
        return folding.needle(chat.group ? gui::titleOf(chat)
                                         : QString(gui::titleOf(chat) + u' ' + chat.contact.name));
    }
    case ListRow::Role: return QVariant::fromValue(listRow(chat));
    case Qt::AccessibleTextRole: {
        const ListRow row = listRow(chat);
        QStringList parts{row.title,
                          chat.unread > 0 ? tr("%n unread", nullptr, chat.unread) : QString(),
                          row.mentioned ? tr("mentions you") : QString(),
                          row.prefix,
                          row.detail,
                          row.time};
        parts.removeAll(QString());
        return parts.join(u", "_s);
    }
    default: return {};
    }
}

ListRow ChatListModel::listRow(const core::Chat& chat) const {
    ListRow row{.title = distinctTitle(chat),
                .draft = EntryWording::oneLine(chat.draft),
                .unread = chat.unread,
                .mentioned = chat.mentions > 0,
                .markedUnread = chat.options.markedUnread,
                .isRoom = chat.group && chat.group->room,
                .verified = chat.contact.verified,
                .pinned = chat.options.pinned,
                .muted = chat.options.isQuiet(wallNow()),
                .showsTyping = true};
    if (chat.last) {
        const core::Entry& last = *chat.last;
        row.detail = EntryWording::preview(last);
        row.time = EntryWording::age(last);
        const bool hasBody = !EntryWording::body(last).isEmpty();
        if (last.outgoing && (hasBody || !chat.group))
            row.deliveryIcon = EntryWording::deliveryIcon(
                last.failedFor.isEmpty() ? last.delivery : core::DeliveryState::Failed);
        if (hasBody && last.outgoing)
            row.prefix = tr("You:");
        else if (hasBody && chat.group)
            row.prefix = tr("%1:").arg(EntryWording::author(last));
        else if (hasBody && chat.contact.state == core::ContactState::Pending)
            row.prefix = tr("Request:");
    }
    if (chat.group && chat.group->membership == core::Membership::Invited) {
        row.prefix = tr("Invitation");
        row.detail.clear();
    }
    if (chat.contact.keyChanged || chat.contact.state == core::ContactState::Blocked) {
        row.prefix.clear();
        row.alarming = chat.contact.state != core::ContactState::Blocked;
        row.detail = row.alarming ? tr("Safety number changed") : tr("Blocked");
    }
    return row;
}

} // namespace sotto::gui
