#include "client/core/model/changes.h"

namespace sotto::core {
namespace {

constexpr qsizetype MostNotedBytes = qsizetype{4} << 20;
/// With its parsed address.
constexpr qsizetype SpanWeight = 256;

} // namespace

qsizetype weightOf(const Entry& entry) {
    const qsizetype characters =
        entry.text.size() + entry.rendered.size() + (entry.quote ? entry.quote->text.size() : 0);
    return qsizetype{sizeof(Entry)} + characters * qsizetype{sizeof(QChar)} +
           entry.reactions.size() * qsizetype{sizeof(Reaction)} + entry.spans.size() * SpanWeight;
}

Changes::Changes() {
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &Changes::announce);
}

void Changes::noteEntry(Tx tx, Entry entry) {
    if (m_load && m_notedBytes > MostNotedBytes) {
        afterCommit(tx, [this, row = entry.row, conversation = entry.conversation] {
            m_chats.insert(conversation);
            m_unloadedRows.push_back(row);
        });
        return;
    }
    m_notedBytes += weightOf(entry);
    afterCommit(tx, [this, entry = std::move(entry)] {
        m_chats.insert(entry.conversation);
        m_entries.append(entry);
    });
}

void Changes::noteUpdate(Tx tx, Entry entry) {
    afterCommit(tx, [this, entry = std::move(entry)] {
        m_chats.insert(entry.conversation);
        m_updates.append(entry);
    });
}

void Changes::noteRemoval(Tx tx, Entry entry) {
    afterCommit(tx, [this, entry = std::move(entry)] {
        m_chats.insert(entry.conversation);
        m_removals.append(entry);
    });
}

void Changes::noteErasedFile(Tx tx, const e2ee::FileId& file, bool outgoing) {
    m_fileErased(tx, file, outgoing);
}

void Changes::noteGone(Tx tx, const protocol::AccountId& account) {
    m_gone(tx, account);
}

void Changes::noteAmendment(Tx tx) {
    announceLater(tx, [this] { Q_EMIT amendmentsArrived(); });
}

void Changes::noteAccount(Tx tx) {
    announceLater(tx, [this] { Q_EMIT accountChanged(); });
}

void Changes::noteTeam(Tx tx) {
    announceLater(tx, [this] { Q_EMIT teamChanged(); });
}

void Changes::noteGroup(Tx tx, const QString& id) {
    announceLater(tx, [this, id] { Q_EMIT groupChanged(id); });
    noteChat(tx, id);
}

void Changes::announceLater(Tx tx, std::function<void()> announcement) {
    afterCommit(tx,
                [this, announcement = std::move(announcement)] { m_announcements.push_back(announcement); });
}

void Changes::noteDelivery(Tx tx, DeliveryChange change) {
    afterCommit(tx, [this, change] { m_deliveries.append(change); });
}

void Changes::noteChat(Tx tx, const QString& name) {
    afterCommit(tx, [this, name] { m_chats.insert(name); });
}

void Changes::afterCommit(Tx tx, std::function<void()> note) {
    tx.afterCommit([this, note = std::move(note)] {
        note();
        if (!m_timer.isActive())
            m_timer.start();
    });
}

void Changes::loadPage() {
    for (qsizetype bytes = 0; bytes < MostNotedBytes && !m_unloadedRows.empty(); m_unloadedRows.pop_front()) {
        if (const auto entry = m_load(m_unloadedRows.front()); entry && *entry)
            bytes += weightOf(m_entries.emplace_back(**entry));
    }
}

void Changes::announce() {
    if (m_entries.isEmpty())
        loadPage();
    if (m_unloadedRows.empty())
        m_notedBytes = 0;
    else
        m_timer.start();
    if (!m_entries.isEmpty())
        Q_EMIT entriesAdded(std::exchange(m_entries, {}));
    if (!m_updates.isEmpty())
        Q_EMIT entriesUpdated(std::exchange(m_updates, {}));
    if (!m_removals.isEmpty())
        Q_EMIT entriesRemoved(std::exchange(m_removals, {}));
    for (const auto& announcement : std::exchange(m_announcements, {}))
        announcement();
    if (!m_deliveries.isEmpty())
        Q_EMIT deliveriesChanged(std::exchange(m_deliveries, {}));
    for (const QString& name : std::exchange(m_chats, {}))
        Q_EMIT chatChanged(name);
}

} // namespace sotto::core
