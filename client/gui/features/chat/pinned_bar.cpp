#include "client/gui/features/chat/pinned_bar.h"

#include "client/core/api/conversations.h"
#include "client/gui/features/activity/entry_list_sheet.h"
#include "client/gui/state/entry_wording.h"
#include "client/gui/theme/icons.h"

#include <QMouseEvent>

namespace sotto::gui {

PinnedBar::PinnedBar(Workspace& workspace)
    : m_workspace(workspace), m_text(makeLineLabel("", u"pinnedText"_s)),
      m_all(makeButton({}, u"allPinned"_s, "quiet")) {
    QBoxLayout* row =
        makeRow({makeIconView(themedIcon(u"pin"_s, &theme::Colors::accentText), 16), m_text, m_all});
    row->setStretchFactor(m_text, 1);
    row->setContentsMargins(theme::TimelineMargin, 2, 8, 3);
    setLayout(row);
    setLook(this, "topBar");
    setObjectName(u"pinnedBar"_s);
    setCursor(Qt::PointingHandCursor);
    hide();
    for (const auto signal :
         {&CoreThread::entriesAdded, &CoreThread::entriesUpdated, &CoreThread::entriesRemoved})
        connect(&workspace.core, signal, this, &PinnedBar::noteChanges);
    connect(m_all, &QPushButton::clicked, this, [this] {
        EntryListSheet* sheet = EntryListSheet::ofPins(m_workspace, m_name, this);
        connect(sheet, &EntryListSheet::chosen, this, &PinnedBar::chosen);
        sheet->open();
    });
}

void PinnedBar::open(const QString& name) {
    m_name = name;
    showPins({});
    load();
}

void PinnedBar::noteChanges(const QList<core::Entry>& entries) {
    if (std::ranges::any_of(entries, [this](const core::Entry& entry) {
            return entry.conversation == m_name &&
                   (entry.pinned || std::ranges::count(m_pins, entry.row, &core::Entry::row) > 0);
        }))
        load();
}

void PinnedBar::load() {
    m_workspace.core.call<QList<core::Entry>>(
        this, [name = m_name](core::Client& client) { return client.conversations().pinned(name); },
        [this, name = m_name](const Result<QList<core::Entry>>& pins) {
            if (name == m_name)
                showPins(pins ? *pins : QList<core::Entry>());
        });
}

void PinnedBar::showPins(const QList<core::Entry>& pins) {
    m_pins = pins;
    m_text->setText(pins.isEmpty() ? QString() : EntryWording::preview(pins.first()));
    m_all->setText(tr("%1 pinned").arg(QLocale().toString(pins.size())));
    setHidden(pins.isEmpty());
}

void PinnedBar::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && rect().contains(event->pos()) && !m_pins.isEmpty())
        Q_EMIT chosen(m_pins.first());
}

} // namespace sotto::gui
