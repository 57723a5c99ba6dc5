#include "client/gui/features/chat/selection_bar.h"

#include "client/gui/state/entry_wording.h"

#include <QClipboard>
#include <QGuiApplication>

namespace sotto::gui {

SelectionBar::SelectionBar(TimelineView& timeline, MessageActions& actions) {
    QLabel* count = makeLineLabel("strong", u"selectionCount"_s);
    QToolButton* cancel = makeIconButton(themedIcon(u"close"_s), tr("Cancel (Esc)"), u"cancelSelection"_s);
    QToolButton* copy = makeIconButton(themedIcon(u"copy"_s), tr("Copy"), u"copySelection"_s);
    QPushButton* forward = makeButton(tr("Forward"), u"forwardSelection"_s);
    QPushButton* remove = makeButton(tr("Delete"), u"deleteSelection"_s, "danger");
    setLayout(makeRow({cancel, count, nullptr, copy, forward, remove}, 4));
    layout()->setContentsMargins(8, 6, theme::TimelineMargin, 6);
    setLook(this, "bottomBar");
    hide();

    connect(&timeline, &TimelineView::pickedChanged, this, [this, &timeline, count] {
        count->setText(tr("%n selected", nullptr, static_cast<int>(timeline.picked().size())));
        if (timeline.picked().isEmpty() && isAncestorOf(window()->focusWidget()))
            timeline.setFocus();
        setHidden(timeline.picked().isEmpty());
    });
    connect(cancel, &QToolButton::clicked, &timeline, &TimelineView::clearPicked);
    connect(forward, &QPushButton::clicked, this,
            [&timeline, &actions] { actions.forward(timeline.picked()); });
    connect(remove, &QPushButton::clicked, this,
            [&timeline, &actions] { actions.forget(timeline.picked()); });
    connect(copy, &QToolButton::clicked, this, [&timeline] {
        QStringList lines;
        for (const core::Entry& entry : timeline.picked())
            lines.append(tr("%1: %2").arg(EntryWording::author(entry), EntryWording::body(entry)));
        QGuiApplication::clipboard()->setText(lines.join(u'\n'));
        timeline.clearPicked();
    });
}

} // namespace sotto::gui
