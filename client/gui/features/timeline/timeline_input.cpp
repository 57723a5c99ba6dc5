#include "client/gui/features/timeline/timeline_input.h"

#include "client/gui/state/entry_wording.h"
#include "client/gui/widgets/controls.h"
#include "client/gui/widgets/prompts.h"

#include <QApplication>
#include <QClipboard>
#include <QDesktopServices>
#include <QKeyEvent>
#include <QMenu>
#include <QScrollBar>
#include <QTextBoundaryFinder>
#include <QToolTip>

namespace sotto::gui {

namespace {

// The encoded form shows where a link with look-alike letters really leads.

QString addressOf(const QUrl& link) {
    return link.toString(QUrl::FullyEncoded | QUrl::RemoveUserInfo).left(120);
}

QString placeOf(const QUrl& link) {
    return link.host().isEmpty() ? link.path(QUrl::FullyEncoded) : link.host(QUrl::FullyEncoded);
}

} // namespace

TimelineInput::TimelineInput(TimelineView& view)
    : QObject(&view), m_view(view), m_hoverBar(new HoverBar(view)) {
    connect(m_hoverBar, &HoverBar::menuRequested, this,
            [this](int index, QPoint position) { showMenu(index, {}, position); });
    view.viewport()->setMouseTracking(true);
    view.viewport()->installEventFilter(this);
    view.installEventFilter(this);
}

bool TimelineInput::eventFilter(QObject* watched, QEvent* event) {
    if (watched != parent())
        return filterViewport(event);
    if (event->type() == QEvent::ContextMenu) {
        showMenuForCurrentRow();
        return true;
    }
    return event->type() == QEvent::KeyPress && pressKey(*static_cast<QKeyEvent*>(event));
}

bool TimelineInput::filterViewport(QEvent* event) {
    switch (event->type()) {
    case QEvent::MouseMove: move(*static_cast<QMouseEvent*>(event)); return true;
    case QEvent::Leave: m_hoverBar->hide(); return false;
    case QEvent::MouseButtonPress: return withLeftButton(*event, &TimelineInput::press);
    case QEvent::MouseButtonRelease: return withLeftButton(*event, &TimelineInput::release);
    case QEvent::MouseButtonDblClick: return withLeftButton(*event, &TimelineInput::doubleClick);
    case QEvent::ContextMenu: showMenuAt(*static_cast<QContextMenuEvent*>(event)); return true;
    case QEvent::ToolTip: showToolTip(*static_cast<QHelpEvent*>(event)); return true;
    default: return false;
    }
}

bool TimelineInput::withLeftButton(const QEvent& event, void (TimelineInput::*handler)(QPoint)) {
    const auto& mouse = static_cast<const QMouseEvent&>(event);
    if (mouse.button() != Qt::LeftButton)
        return false;
    m_isPicking = mouse.modifiers().testFlag(Qt::ControlModifier) || !m_view.picked().isEmpty();
    (this->*handler)(mouse.pos());
    return true;
}

TimelineInput::Hit TimelineInput::hitAt(QPoint point) const {
    const int index = m_view.rowAt(point);
    if (index < 0)
        return {};
    const TimelineRow& row = m_view.row(index);
    const QPoint inRow = point - m_view.rowRect(index).topLeft();
    Hit hit{.index = index,
            .onButton = row.buttonRect().contains(inRow),
            .onFailure = row.failureRect().contains(inRow)};
    if (row.threadRect().contains(inRow))
        hit.part = Bubble::Part::Thread;
    if (!row.bubbleRect().contains(inRow))
        return hit;
    const QPoint inBubble = inRow - row.bubbleRect().topLeft();
    hit.part = row.bubble()->partAt(inBubble);
    if (const MessageText* text = row.text();
        text != nullptr && row.rectOf(Bubble::Part::Text).contains(inRow)) {
        hit.link = text->linkAt(inRow - row.textOrigin());
        hit.onSpoiler = text->isSpoilerAt(inRow - row.textOrigin());
        hit.code = text->codeAt(inRow - row.textOrigin());
    }
    const QList<QRect>& options = row.bubble()->options();
    hit.option = static_cast<int>(
        std::ranges::find_if(options, [&](const QRect& each) { return each.contains(inBubble); }) -
        options.begin());
    for (const Bubble::Chip& chip : row.bubble()->chips()) {
        if (chip.rect.contains(inBubble))
            hit.chip = chip;
    }
    return hit;
}

int TimelineInput::positionAt(int index, QPoint point) const {
    const TimelineRow& row = m_view.row(index);
    return row.text() ? row.text()->positionAt(point - m_view.rowRect(index).topLeft() - row.textOrigin())
                      : 0;
}

void TimelineInput::press(QPoint point) {
    const Hit hit = hitAt(point);
    m_pressPoint = point;
    m_pressPosition = hit.onBubble() ? positionAt(hit.index, point) : 0;
    m_view.select(hit.onBubble() ? hit.index : -1, {});
}

void TimelineInput::move(const QMouseEvent& event) {
    const QPoint point = event.pos();
    if (!event.buttons().testFlag(Qt::LeftButton)) {
        const Hit hit = hitAt(point);
        const bool isInert = !hit.onButton && (!hit.onBubble() || hit.part == Bubble::Part::Status);
        const bool isText =
            hit.part == Bubble::Part::Text && hit.link.link.isEmpty() && !hit.onSpoiler && hit.code.isNull();
        m_hoverBar->showAt(hit.index);
        const Qt::CursorShape active = isText ? Qt::IBeamCursor : Qt::PointingHandCursor;
        m_view.viewport()->setCursor(isInert ? Qt::ArrowCursor : active);
    } else if (const int index = m_view.currentRow(); index >= 0) {
        const int position = positionAt(index, point);
        m_view.select(index, {std::min(position, m_pressPosition), std::max(position, m_pressPosition)});
        const int beyondEdge = point.y() - std::clamp(point.y(), 0, m_view.viewport()->height());
        m_view.verticalScrollBar()->setValue(m_view.verticalScrollBar()->value() + beyondEdge);
    }
}

void TimelineInput::release(QPoint point) {
    if (!m_view.selection().isEmpty() && QGuiApplication::clipboard()->supportsSelection())
        QGuiApplication::clipboard()->setText(textToCopy(), QClipboard::Selection);
    if (!m_pressPoint || (point - *m_pressPoint).manhattanLength() >= QApplication::startDragDistance())
        return;
    const Hit hit = hitAt(point);
    if (!m_isPicking)
        click(hit, point);
    else if (hit.index >= 0 && isMessage(m_view.row(hit.index).entry()))
        m_view.togglePicked(m_view.row(hit.index).entry());
}

void TimelineInput::open(const text::Span& link) {
    const auto go = [address = link.link] { QDesktopServices::openUrl(address); };
    if (link.label.isEmpty())
        go();
    else
        confirm(&m_view, tr("Open this link?"),
                tr("It leads to %1:\n\n%2").arg(placeOf(link.link), addressOf(link.link)), tr("Open"), go);
}

void TimelineInput::click(const Hit& hit, QPoint point) {
    if (hit.onButton) {
        m_view.activate(hit.index);
    } else if (hit.onSpoiler) {
        m_view.row(hit.index).text()->revealSpoilers();
    } else if (!hit.code.isNull()) {
        QGuiApplication::clipboard()->setText(hit.code);
        QToolTip::showText(m_view.viewport()->mapToGlobal(point), tr("Copied"), m_view.viewport());
    } else if (hit.part == Bubble::Part::Track) {
        const QRect track = m_view.row(hit.index).rectOf(hit.part);
        Q_EMIT m_view.seekRequested(m_view.row(hit.index).entry(),
                                    static_cast<double>(point.x() - track.left()) / track.width());
    } else if (hit.part == Bubble::Part::Option) {
        Q_EMIT m_view.optionChosen(m_view.row(hit.index).entry(), hit.option);
    } else if (!hit.link.link.isEmpty() && m_view.selection().isEmpty()) {
        open(hit.link);
    } else if (hit.part == Bubble::Part::Reaction) {
        Q_EMIT m_view.reactionChosen(m_view.row(hit.index).entry(), hit.chip.emoji);
    } else if (hit.onBubble()) {
        Q_EMIT m_view.partActivated(m_view.row(hit.index).entry(), hit.part);
    }
}

void TimelineInput::doubleClick(QPoint point) {
    const Hit hit = hitAt(point);
    // The first click has acted already.
    m_pressPoint.reset();
    if (hit.index >= 0 && !hit.onBubble() && !hit.onButton)
        Q_EMIT m_view.replyRequested(m_view.row(hit.index).entry());
    if (hit.part != Bubble::Part::Text)
        return;
    const QString text = EntryWording::body(m_view.row(hit.index).entry());
    QTextBoundaryFinder words(QTextBoundaryFinder::Word, text);
    words.setPosition(std::min<qsizetype>(positionAt(hit.index, point), text.size() - 1));
    const auto to = static_cast<int>(words.toNextBoundary());
    m_pressPosition = static_cast<int>(words.toPreviousBoundary());
    m_view.select(hit.index, {m_pressPosition, to});
}

void TimelineInput::showToolTip(const QHelpEvent& event) {
    const Hit hit = hitAt(event.pos());
    QString tip = addressOf(hit.link.link);
    if (hit.part == Bubble::Part::Option)
        tip = QLocale().createSeparatedList(
            m_view.row(hit.index).entry().options.at(hit.option).voters.mid(0, 20));
    if (hit.part == Bubble::Part::Reaction)
        tip = QLocale().createSeparatedList(hit.chip.people.mid(0, 20));
    if (hit.part == Bubble::Part::Status) {
        const core::Entry& entry = m_view.row(hit.index).entry();
        const QDateTime time = EntryWording::localTime(entry);
        tip = tr("%1, %2").arg(EntryWording::day(time.date()), EntryWording::clock(time.time()));
        if (entry.outgoing)
            tip += u'\n' + EntryWording::progress(entry);
    }
    if (hit.onFailure) {
        constexpr qsizetype NamesInLine = 6;
        const QStringList& names = m_view.row(hit.index).entry().failedFor;
        QStringList lines;
        for (qsizetype first = 0; first < names.size(); first += NamesInLine)
            lines << names.mid(first, NamesInLine).join(u", "_s);
        tip = lines.join(u'\n');
    }
    QToolTip::showText(event.globalPos(), tip.isEmpty() ? tip : plainToolTip(tip), m_view.viewport());
}

void TimelineInput::showMenu(int index, const QList<text::Span>& links, QPoint globalPosition) {
    if (index != m_view.currentRow())
        m_view.select(index, {});
    QMenu* menu = makeMenu(&m_view, u"messageMenu"_s);
    menu->addAction(m_view.selection().isEmpty() ? tr("Copy text") : tr("Copy selected text"),
                    [text = textToCopy()] { QGuiApplication::clipboard()->setText(text); });
    const MessageText* words = m_view.row(index).text();
    if (const QStringList blocks = words != nullptr ? words->codeBlocks() : QStringList(); !blocks.isEmpty())
        menu->addAction(tr("Copy the code"),
                        [code = blocks.join(u'\n')] { QGuiApplication::clipboard()->setText(code); });
    Q_EMIT m_view.menuOpening(menu, m_view.row(index).entry());
    for (const text::Span& span : links) {
        const QUrl& link = span.link;
        QString place = placeOf(link);
        menu->addSeparator();
        menu->addAction(tr("Open %1").arg(place.replace(u'&', "&&"_L1)),
                        [link] { QDesktopServices::openUrl(link); });
        menu->addAction(tr("Copy link"), [link] { QGuiApplication::clipboard()->setText(link.toString()); });
    }
    menu->popup(globalPosition);
}

void TimelineInput::showMenuAt(const QContextMenuEvent& event) {
    if (const Hit hit = hitAt(event.pos()); hit.index >= 0 && m_view.row(hit.index).bubble())
        showMenu(hit.index, hit.link.link.isEmpty() ? QList<text::Span>() : QList{hit.link},
                 event.globalPos());
}

void TimelineInput::showMenuForCurrentRow() {
    constexpr qsizetype MostLinksInMenu = 8;
    const int index = m_view.currentRow();
    if (index < 0 || !m_view.row(index).bubble())
        return;
    const TimelineRow& row = m_view.row(index);
    const QRect bubble =
        row.bubbleRect().translated(m_view.rowRect(index).topLeft()) & m_view.viewport()->rect();
    showMenu(index, row.text() != nullptr ? row.text()->links().mid(0, MostLinksInMenu) : QList<text::Span>(),
             m_view.viewport()->mapToGlobal(bubble.center()));
}

bool TimelineInput::pressKey(const QKeyEvent& event) {
    const int current = m_view.currentRow();
    const int last = m_view.rowCount() - 1;
    const int key = event.key();
    if (last < 0)
        return false;
    if (key == Qt::Key_Up || key == Qt::Key_Down)
        m_view.focusRow(current < 0 ? last : std::clamp(current + (key == Qt::Key_Up ? -1 : 1), 0, last));
    else if (key == Qt::Key_End)
        m_view.jumpToLatest();
    else if (current >= 0 && event.matches(QKeySequence::Copy))
        QGuiApplication::clipboard()->setText(textToCopy());
    else if (current >= 0 && event.matches(QKeySequence::SelectAll))
        m_view.select(current, {0, static_cast<int>(m_view.row(current).entry().words().size())});
    else if (current >= 0 && (key == Qt::Key_Return || key == Qt::Key_Enter))
        m_view.activate(current) ? void() : showMenuForCurrentRow();
    else if (current >= 0 && key == Qt::Key_Space && isMessage(m_view.row(current).entry()))
        m_view.togglePicked(m_view.row(current).entry());
    else if (key == Qt::Key_Escape && !m_view.picked().isEmpty())
        m_view.clearPicked();
    else if (current >= 0 && event.keyCombination() == (Qt::CTRL | Qt::Key_R))
        Q_EMIT m_view.replyRequested(m_view.row(current).entry());
    else
        return false;
    return true;
}

QString TimelineInput::textToCopy() const {
    const int index = m_view.currentRow();
    if (index < 0)
        return {};
    const QString text = EntryWording::body(m_view.row(index).entry());
    const TextRange selection = m_view.selection();
    return selection.isEmpty() ? text : text.mid(selection.from, selection.to - selection.from);
}

} // namespace sotto::gui
