#include "client/gui/features/timeline/read_watch.h"

#include "client/gui/features/timeline/timeline_view.h"
#include "client/gui/state/entry_wording.h"
#include "client/gui/widgets/sheet.h"

#include <limits>

namespace sotto::gui {

ReadWatch::ReadWatch(Workspace& workspace, TimelineModel& model, TimelineView& view, const Previews& previews)
    : m_workspace(workspace), m_model(model), m_view(view), m_previews(previews) {
    m_dwell.setSingleShot(true);
    m_dwell.setInterval(Dwell);
    connect(&m_dwell, &QTimer::timeout, this, &ReadWatch::endDwell);
    connect(&workspace.core, &CoreThread::entriesAdded, this, &ReadWatch::noteArrivals);
    connect(&workspace.attendance, &Attendance::acted, this, &ReadWatch::noteAction);
    connect(&model, &TimelineModel::modelReset, this, [this] {
        m_dwell.stop();
        m_seen.clear();
    });
}

void ReadWatch::noteArrivals(const QList<core::Entry>& entries) {
    for (const core::Entry& entry : entries) {
        if (entry.unread && disappears(entry) && entry.conversation == m_model.conversation())
            m_unnoticed.insert(entry.row);
    }
}

void ReadWatch::noteAction() {
    m_unnoticed.clear();
    if (m_waiting && isWatched())
        m_view.viewport()->update();
}

bool ReadWatch::isWatched() const {
    return m_workspace.attendance.isAttended() && m_view.isVisible() && !Sheet::covers(&m_view);
}

void ReadWatch::noteFrame() {
    m_shown = unreadInView();
    const bool watched = !m_shown.isEmpty() && isWatched();
    m_waiting = m_shown.removeIf([&](QHash<qint64, Glimpse>::iterator shown) {
        return !watched || m_unnoticed.contains(shown.key());
    }) > 0;
    if (!m_dwell.isActive()) {
        beginDwell();
        return;
    }
    for (auto [row, part] : m_steady.asKeyValueRange())
        part &= m_shown.value(row).part;
}

QHash<qint64, ReadWatch::Glimpse> ReadWatch::unreadInView() const {
    QHash<qint64, Glimpse> glimpses;
    const int bottom = m_view.viewport()->height();
    for (int index = std::max(m_view.rowAt({0, 0}), 0);
         index < m_view.rowCount() && m_view.rowRect(index).top() < bottom; ++index) {
        if (const qint64 row = m_view.row(index).entry().row; m_model.isUnread(row))
            glimpses.insert(row, glimpseOf(index));
    }
    return glimpses;
}

ReadWatch::Glimpse ReadWatch::glimpseOf(int index) const {
    const TimelineRow& row = m_view.row(index);
    const QRect message = m_view.messageRect(index);
    const int height = m_view.viewport()->height();
    const QRect part = QRect(0, 0, 1, message.height()) & QRect(0, -message.top(), 1, height);
    if (!disappears(row.entry()))
        return {part, std::min(message.height(), height / 2)};
    const bool isWhole = !(row.text() && row.text()->isCut()) &&
                         (!row.placement().showsPicture || m_previews.isSettled(row.entry()));
    return {part, isWhole ? message.height() : std::numeric_limits<int>::max()};
}

bool ReadWatch::isSeen(qint64 row) const {
    int height = 0;
    for (const QRect& part : m_seen.value(row))
        height += part.height();
    return height >= m_shown.value(row).needed;
}

/// Only if there is something new to see, so that a window at rest does not wake.
void ReadWatch::beginDwell() {
    m_steady.clear();
    for (const auto [row, glimpse] : std::as_const(m_shown).asKeyValueRange()) {
        const bool isNew = !QRegion(glimpse.part).subtracted(m_seen.value(row)).isEmpty();
        if (isNew || (!glimpse.part.isEmpty() && isSeen(row)))
            m_steady.insert(row, glimpse.part);
    }
    if (!m_steady.isEmpty())
        m_dwell.start();
}

void ReadWatch::endDwell() {
    if (!isWatched()) {
        m_waiting = true;
        return;
    }
    QList<qint64> read;
    for (const auto [row, part] : std::as_const(m_steady).asKeyValueRange()) {
        if (part.isEmpty())
            continue;
        m_seen[row] += part;
        if (isSeen(row)) {
            read << row;
            m_seen.remove(row);
            m_shown.remove(row);
        }
    }
    if (!read.isEmpty()) {
        m_model.markSeen(read);
        Q_EMIT m_workspace.entriesSeen(read);
    }
    beginDwell();
}

} // namespace sotto::gui
