#include "client/gui/features/timeline/timeline_view.h"

#include "client/gui/features/timeline/albums.h"
#include "client/gui/features/timeline/timeline_accessible.h"
#include "client/gui/features/timeline/timeline_input.h"
#include "client/gui/state/entry_wording.h"

#include <QScopedValueRollback>
#include <QScrollBar>

namespace sotto::gui {
namespace {

constexpr int TimelineBottomPadding = 10;
constexpr int ContextAboveMarker = 60;
/// This close to the end still counts as being at the bottom.
constexpr int FollowingSlack = 8;

} // namespace

TimelineView::TimelineView(Workspace& workspace, TimelineModel& model)
    : m_workspace(workspace), m_model(model), m_previews(workspace.core), m_files(workspace.core),
      m_readWatch(workspace, model, *this, m_previews), m_jumps(*this) {
    installTimelineAccessibility();
    setObjectName(u"timeline"_s);
    setAccessibleName(tr("Messages"));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // A bar that came and went would change the width, and so the height that decides whether it is needed.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    verticalScrollBar()->setSingleStep(28);
    connect(&m_jumps, &JumpButtons::latestRequested, this, &TimelineView::jumpToLatest);
    connect(&m_jumps, &JumpButtons::firstUnreadRequested, &model, &TimelineModel::loadFirstUnread);
    connect(&model, &TimelineModel::unreadChanged, this, &TimelineView::updateJumpButtons);
    new TimelineInput(*this);

    connect(&m_previews, &Previews::loaded, viewport(), qOverload<>(&QWidget::update));
    connect(&workspace.portraits, &Portraits::changed, viewport(), qOverload<>(&QWidget::update));

    connect(&workspace.player, &Player::changed, viewport(), qOverload<>(&QWidget::update));
    connect(&workspace.core, &CoreThread::entriesUpdated, this, &TimelineView::followPicked);
    connect(&workspace.core, &CoreThread::entriesRemoved, this, &TimelineView::followPicked);

    m_layOutSoon.setSingleShot(true);
    connect(&m_layOutSoon, &QTimer::timeout, this, &TimelineView::layOut);
    const auto layOutSoon = qOverload<>(&QTimer::start);
    connect(&model, &TimelineModel::rowsInserted, &m_layOutSoon, layOutSoon);
    connect(&model, &TimelineModel::rowsRemoved, &m_layOutSoon, layOutSoon);
    connect(&model, &TimelineModel::dataChanged, &m_layOutSoon, layOutSoon);
    connect(&m_files, &FileStatuses::changed, &m_layOutSoon, layOutSoon);
    connect(&model, &TimelineModel::modelReset, this, [this] {
        m_following = m_landing = true;
        m_current = m_model.excerpt().targetRow;
        m_selection = {};
        m_showFocus = true;
        m_layOutSoon.start();
    });
}

void TimelineView::reveal(qint64 entryRow, qint64 lamport) {
    if (const int index = m_layOutSoon.isActive() ? -1 : indexOf(entryRow); index >= 0)
        focusRow(index);
    else
        m_model.loadAround(entryRow, lamport);
}

void TimelineView::jumpToLatest() {
    select(-1, {});
    if (m_model.hasEnd()) {
        m_following = true;
        layOut();
    } else {
        m_model.loadLatest();
    }
}

int TimelineView::contentOffset() const {
    // A short conversation sits at the bottom, next to the composer.
    const int content = (m_bottoms.empty() ? 0 : m_bottoms.back()) + TimelineBottomPadding;
    return std::max(viewport()->height() - content, 0) - verticalScrollBar()->value();
}

QRect TimelineView::rowRect(int index) const {
    const int height = row(index).height();
    return {0, contentOffset() + m_bottoms.at(index) - height, viewport()->width(), height};
}

QRect TimelineView::messageRect(int index) const {
    return row(index).messageRect().translated(rowRect(index).topLeft());
}

int TimelineView::rowAt(QPoint point) const {
    const int y = point.y() - contentOffset();
    const auto found = std::ranges::upper_bound(m_bottoms, y);
    if (y < 0 || found == m_bottoms.end())
        return -1;
    const auto index = static_cast<int>(found - m_bottoms.begin());
    const QRect beside =
        row(index).placement().tile == TimelineRow::Tile::FirstHalf ? row(index + 1).bubbleRect() : QRect();
    return point.x() >= beside.left() && point.x() <= beside.right() ? index + 1 : index;
}

int TimelineView::indexOf(qint64 entryRow) const {
    const auto found = std::ranges::find(m_rows, entryRow, [](const auto& row) { return row->entry().row; });
    return found == m_rows.end() ? -1 : static_cast<int>(found - m_rows.begin());
}

void TimelineView::select(int index, TextRange range) {
    m_current = index < 0 ? 0 : row(index).entry().row;
    m_selection = range;
    m_showFocus = false;
    viewport()->update();
}

void TimelineView::focusRow(int index) {
    select(index, {});
    m_showFocus = true;
    const QRect rect = rowRect(index);
    const int below = std::max(rect.bottom() + TimelineBottomPadding + 1 - viewport()->height(), 0);
    verticalScrollBar()->setValue(verticalScrollBar()->value() + std::min(rect.top(), below));

    QAccessibleEvent focus(this, QAccessible::Focus);
    focus.setChild(index);
    QAccessible::updateAccessibility(&focus);
}

void TimelineView::togglePicked(const core::Entry& entry) {
    if (m_picked.removeIf([&](const core::Entry& each) { return each.row == entry.row; }) == 0)
        m_picked.insert(std::ranges::lower_bound(m_picked, entry, &core::Entry::isBefore) - m_picked.begin(),
                        entry);
    viewport()->update();
    Q_EMIT pickedChanged();
}

void TimelineView::clearPicked() {
    m_picked.clear();
    viewport()->update();
    Q_EMIT pickedChanged();
}

void TimelineView::followPicked(const QList<core::Entry>& changed) {
    for (const core::Entry& entry : m_picked.isEmpty() ? QList<core::Entry>() : changed) {
        const auto known = std::ranges::find(m_picked, entry.row, &core::Entry::row);
        if (known != m_picked.end() && EntryWording::body(entry).isEmpty())
            togglePicked(entry);
        else if (known != m_picked.end())
            *known = entry;
    }
}

void TimelineView::highlight(const QString& query) {
    m_terms = m_folding.terms(query);
    viewport()->update();
}

bool TimelineView::activate(int index) {
    TimelineRow& chosen = *m_rows.at(index);
    if (chosen.entry().kind == core::EntryKind::KeyChanged) {
        Q_EMIT safetyNumberRequested();
    } else if (!chosen.buttonRect().isNull()) {
        // The text grows downwards from where the reader is.
        const int top = rowRect(index).top();
        chosen.showMore();
        m_following = false;
        m_anchor = {
            .row = chosen.entry().row, .lamport = chosen.entry().lamport, .bottom = top + chosen.height()};
        layOut();
    } else if (chosen.text() != nullptr && chosen.text()->hidesSpoilers()) {
        chosen.text()->revealSpoilers();
        viewport()->update();
    } else if (!chosen.threadRect().isNull()) {
        Q_EMIT partActivated(chosen.entry(), Bubble::Part::Thread);
    } else {
        const std::array parts{Bubble::Part::Picture, Bubble::Part::File, Bubble::Part::Quote};
        const auto* const part = std::ranges::find_if(
            parts, [&chosen](Bubble::Part each) { return !chosen.rectOf(each).isNull(); });
        if (part == parts.end())
            return false;
        Q_EMIT partActivated(chosen.entry(), *part);
    }
    return true;
}

void TimelineView::layOut() {
    // A hidden view does not have its size yet, and showing it comes back here.
    if (!isVisible())
        return;
    m_layOutSoon.stop();
    m_files.follow(m_model.entries());
    matchRowsToModel();
    arrangeRows();
    {
        const QScopedValueRollback guard(m_layingOut, true);
        QScrollBar* bar = verticalScrollBar();
        const int content = m_bottoms.empty() ? 0 : m_bottoms.back() + TimelineBottomPadding;
        bar->setRange(0, std::max(content - viewport()->height(), 0));
        bar->setPageStep(viewport()->height());
        bar->setEnabled(bar->maximum() > 0);
        bar->setValue(m_landing ? placeToLand() : placeToRestore());
    }
    m_landing = false;
    notePlace();
    viewport()->update();
}

void TimelineView::matchRowsToModel() {
    std::unordered_map<qint64, std::unique_ptr<TimelineRow>> known;
    if (!std::exchange(m_restyle, false)) {
        for (auto& row : m_rows) {
            const qint64 key = row->entry().row;
            known.emplace(key, std::move(row));
        }
    }
    m_rows.clear();
    for (const core::Entry& entry : m_model.entries()) {
        auto& row = known[entry.row];
        m_rows.push_back(row && row->shows(entry) ? std::move(row)
                                                  : std::make_unique<TimelineRow>(entry, font()));
    }
}

void TimelineView::arrangeRows() {
    const auto isMarked = [this](int index) {
        return index > 0 && row(index).entry().row == m_model.excerpt().markerRow;
    };
    const auto joins = [&](int upper) {
        return upper >= 0 && upper + 1 < rowCount() && row(upper).runsInto(row(upper + 1)) &&
               !isMarked(upper + 1);
    };
    const core::Chat chat = m_workspace.chats.chatWith(m_model.conversation());
    std::vector<TimelineRow::Placement> placements;
    for (int index = 0; index < rowCount(); ++index) {
        TimelineRow::Placement placement{.width = viewport()->width(),
                                         .direction = layoutDirection(),
                                         .startsDay =
                                             index == 0 || row(index - 1).date() != row(index).date(),
                                         .hasMarker = isMarked(index),
                                         .joinsPrevious = joins(index - 1),
                                         .joinsNext = joins(index),
                                         .reader = m_workspace.ownName,
                                         .linksToThread = linksToThreads()};
        describeSender(row(index).entry(), chat, placement);
        describeFile(row(index).entry(), placement);
        placements.push_back(std::move(placement));
    }
    arrangeAlbums(m_model.entries(), placements);
    m_bottoms.clear();
    int bottom = 0;
    for (int index = 0; index < rowCount(); ++index) {
        m_rows[index]->arrange(placements[index], m_model.entries().at(index));
        bottom += placements[index].tile == TimelineRow::Tile::SecondHalf ? 0 : row(index).height();
        m_bottoms.push_back(bottom);
    }
}

void TimelineView::describeSender(const core::Entry& entry, const core::Chat& chat,
                                  TimelineRow::Placement& placement) const {
    placement.indented = chat.group && !entry.outgoing;
    if (!placement.indented || placement.joinsPrevious)
        return;
    const auto member = std::ranges::find(chat.group->members, entry.from, &core::Member::name);
    placement.sender =
        !entry.importedAuthor.isEmpty()
            ? EntryWording::author(entry)
            : labelOf(entry.from, member == chat.group->members.end() ? QString() : member->displayName,
                      entry.namesake);
}

void TimelineView::describeFile(const core::Entry& entry, TimelineRow::Placement& placement) const {
    if (!entry.file)
        return;
    const core::FileStatus status = m_files.of(entry).value_or(core::FileStatus());
    placement.fileNote = EntryWording::whereabouts(status);
    placement.showsPicture = Previews::isPicture(entry, status.kept) &&
                             (status.kept || !(status.dropped || status.gone)) &&
                             m_workspace.showsPicturesOf(entry);
}

int TimelineView::placeToLand() const {
    const Excerpt& excerpt = m_model.excerpt();
    const auto topOf = [this](qint64 entryRow, int context) {
        const int index = indexOf(entryRow);
        return index < 0 ? verticalScrollBar()->maximum() : m_bottoms[index] - row(index).height() - context;
    };
    switch (excerpt.landing) {
    case Excerpt::Landing::Target: return topOf(excerpt.targetRow, viewport()->height() / 3);
    case Excerpt::Landing::Marker: return topOf(excerpt.markerRow, ContextAboveMarker);
    case Excerpt::Landing::Place: return offsetOf(excerpt.place);
    case Excerpt::Landing::End: break;
    }
    return verticalScrollBar()->maximum();
}

int TimelineView::placeToRestore() const {
    return m_following ? verticalScrollBar()->maximum() : offsetOf(m_anchor);
}

int TimelineView::offsetOf(const Place& place) const {
    if (const int index = indexOf(place.row); index >= 0)
        return m_bottoms[index] - place.bottom;
    // That row has disappeared. The next takes its place, so that none is passed over.
    const auto next = std::ranges::lower_bound(m_rows, place.lamport, {},
                                               [](const auto& row) { return row->entry().lamport; });
    return next == m_rows.end() ? verticalScrollBar()->maximum()
                                : m_bottoms[next - m_rows.begin()] - (*next)->height();
}

void TimelineView::notePlace() {
    const QScrollBar* bar = verticalScrollBar();
    const int toEnd = bar->maximum() - bar->value();
    m_following = m_rows.empty() || (toEnd <= FollowingSlack && m_model.hasEnd());
    m_model.setFollowing(m_following);
    if (!m_rows.empty()) {
        const int top = std::max(rowAt({0, 0}), 0);
        const core::Entry& entry = row(top).entry();
        m_anchor = {entry.conversation, false, entry.row, entry.lamport, m_bottoms[top] - bar->value()};
        const core::Entry& last = m_rows.back()->entry();
        Q_EMIT placeChanged(m_following ? Place{last.conversation, true, last.row, last.lamport} : m_anchor);
    }
    if (bar->value() < viewport()->height())
        m_model.loadOlder();
    if (toEnd < viewport()->height())
        m_model.loadNewer();
    updateJumpButtons();
}

void TimelineView::updateJumpButtons() {
    // Until then the rows are not the model's.
    if (m_layOutSoon.isActive() || rowCount() != m_model.rowCount())
        return;
    const int height = viewport()->height();
    int first = std::max(rowAt({0, 0}), 0);
    const int last = rowAt({0, height - 1});
    int end = last < 0 ? rowCount() : last + 1;
    // A message that is cut off is on the side of its hidden part.
    if (first < end && messageRect(end - 1).bottom() >= height)
        --end;
    if (first < end && messageRect(first).top() < 0)
        ++first;
    const auto [above, below] = m_model.unreadAround(first, end);
    m_jumps.update(m_following, above, below);
}

bool TimelineView::event(QEvent* event) {
    const bool handled = QAbstractScrollArea::event(event);
    switch (event->type()) {
    case QEvent::FontChange:
    case QEvent::StyleChange:
    case QEvent::LayoutDirectionChange:
        m_restyle = true;
        m_layOutSoon.start();
        break;
    case QEvent::FocusOut:
        m_showFocus = false;
        viewport()->update();
        break;
    case QEvent::Show: layOut(); break;
    case QEvent::WindowActivate: viewport()->update(); break;
    default: break;
    }
    return handled;
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/) {
    layOut();
}

void TimelineView::scrollContentsBy(int /*dx*/, int /*dy*/) {
    if (!m_layingOut)
        notePlace();
    viewport()->update();
}

} // namespace sotto::gui
