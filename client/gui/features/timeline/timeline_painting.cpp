// How a TimelineView paints its rows.

#include "client/gui/features/timeline/timeline_view.h"
#include "client/gui/theme/icons.h"

#include <QPaintEvent>
#include <QPainter>

namespace sotto::gui {

void TimelineView::paintEvent(QPaintEvent* event) {
    QPainter painter(viewport());
    painter.setRenderHint(QPainter::Antialiasing);
    const QRect dirty = event->rect();
    for (int index = std::max(rowAt({0, dirty.top()}), 0); index < rowCount(); ++index) {
        const QPoint origin = rowRect(index).topLeft();
        if (origin.y() > dirty.bottom())
            break;
        const TimelineRow& shown = row(index);
        painter.setTransform(QTransform::fromTranslate(0, origin.y()));
        const bool isPicked = std::ranges::count(m_picked, shown.entry().row, &core::Entry::row) > 0;
        if (isPicked && shown.placement().tile <= TimelineRow::Tile::Whole)
            painter.fillRect(0, shown.bubbleRect().top() - 1, viewport()->width(),
                             shown.bubbleRect().height() + 2, theme::colors().accentSoft);
        shown.paint(painter, dirty.translated(-origin), sceneOf(shown),
                    shown.entry().row == m_current && m_showFocus);
        if (isPicked) {
            const QRect mark(shown.bubbleRect().topLeft() - QPoint(5, 0), QSize(18, 18));
            painter.setPen(QPen(theme::colors().surface, 2));
            painter.setBrush(theme::colors().accent);
            painter.drawEllipse(mark);
            paintIcon(painter, mark.adjusted(2, 2, -2, -2), u"sent"_s, theme::colors().onAccent);
        }
        paintFaces(painter, shown);
    }
    m_readWatch.noteFrame();
}

Bubble::Scene TimelineView::sceneOf(const TimelineRow& row) {
    const core::Entry& entry = row.entry();
    Bubble::Scene scene{entry.row == m_current ? m_selection : TextRange()};
    for (const QString& term : std::as_const(m_terms)) {
        if (const auto match = m_folding.find(entry.words(), term))
            scene.matches.append(
                {static_cast<int>(match->start), static_cast<int>(match->start + match->length)});
    }
    // Until the status is known, this may be a picture that the user has removed.
    if (row.placement().showsPicture && m_files.of(entry))
        scene.picture = m_previews.frameOf(entry);
    if (entry.file)
        scene.playing = m_workspace.player.stateOf(entry);
    if (!scene.picture.isNull() && mediaKindOf(entry) == MediaKind::Video)
        scene.playing.length = m_previews.of(entry).length;
    return scene;
}

void TimelineView::paintFaces(QPainter& painter, const TimelineRow& row) {
    const core::Entry& entry = row.entry();
    if (const QRect avatar = row.avatarRect(); !avatar.isNull()) {
        Face sender =
            entry.namesake == core::Namesake::Present ? m_workspace.face(entry.from) : Face{{}, u"?"_s};
        if (!entry.importedAuthor.isEmpty())
            sender = {entry.importedAuthor, entry.importedAuthor};
        sender.online = false;
        paintAvatar(painter, avatar, sender);
    }
    for (int place = 0; place < entry.repliers.size() && !row.replierRect(place).isNull(); ++place) {
        Face replier = m_workspace.face(entry.repliers[place]);
        replier.online = false;
        paintAvatar(painter, row.replierRect(place), replier);
    }
}

} // namespace sotto::gui
