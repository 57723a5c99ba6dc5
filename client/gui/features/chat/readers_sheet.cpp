#include "client/gui/features/chat/readers_sheet.h"

#include "client/core/api/conversations.h"
#include "client/gui/state/entry_wording.h"

namespace sotto::gui {

ReadersSheet::ReadersSheet(CoreThread& core, qint64 row, QWidget* opener)
    : Sheet(tr("Who has this message"), u"readersSheet"_s, opener), m_core(core), m_row(row),
      m_summary(makeLabel({}, "strong", u"readersSummary"_s)),
      m_list(makeList(tr("Readers"), u"readers"_s, 176)) {
    body().addLayout(makeColumn(
        {m_summary, m_list, makeLabel(tr("Someone who has turned receipts off is not listed."), "caption")}));
    connect(&core, &CoreThread::deliveriesChanged, this, [this](const QList<core::DeliveryChange>& changes) {
        if (std::ranges::count(changes, m_row, &core::DeliveryChange::row) > 0)
            load();
    });
    load();
}

void ReadersSheet::load() {
    m_core.call<std::optional<core::Entry>>(
        this, [row = m_row](core::Client& client) { return client.conversations().entryAt(row); },
        [this](const Result<std::optional<core::Entry>>& entry) {
            if (const auto found = entry ? *entry : std::nullopt)
                showReaders(*found);
            else
                reject();
        });
}

void ReadersSheet::showReaders(const core::Entry& entry) {
    m_summary->setText(EntryWording::progress(entry));
    m_list->clear();
    const auto add = [this](const QString& name, core::DeliveryState state) {
        m_list->addItem(new QListWidgetItem(themedIcon(EntryWording::deliveryIcon(state)),
                                            tr("%1 · %2").arg(name, EntryWording::delivery(state))));
    };
    for (const QString& name : entry.readBy)
        add(name, core::DeliveryState::Read);
    for (const QString& name : entry.deliveredTo) {
        if (!entry.readBy.contains(name))
            add(name, core::DeliveryState::Delivered);
    }
    for (const QString& name : entry.failedFor)
        add(name, core::DeliveryState::Failed);
}

} // namespace sotto::gui
