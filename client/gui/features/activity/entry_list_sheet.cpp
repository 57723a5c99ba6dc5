#include "client/gui/features/activity/entry_list_sheet.h"

#include "client/core/api/conversations.h"
#include "client/gui/state/entry_wording.h"
#include "client/gui/widgets/prompts.h"
#include "client/gui/widgets/two_line_delegate.h"

namespace sotto::gui {

EntryListSheet* EntryListSheet::ofPins(Workspace& workspace, const QString& chat, QWidget* opener) {
    return new EntryListSheet(
        workspace, tr("Pinned messages"),
        {{{},
          {},
          tr("Nothing is pinned."),
          [chat](core::Client& client) { return client.conversations().pinned(chat); }}},
        opener);
}

EntryListSheet* EntryListSheet::ofActivity(Workspace& workspace, QWidget* opener) {
    return new EntryListSheet(
        workspace, tr("Mentions and threads"),
        {{tr("Mentions"), u"mentionsTab"_s, tr("Messages that mention you or reply to you gather here."),
          [](core::Client& client) { return client.conversations().mentions(); }},
         {tr("Threads"), u"threadsTab"_s, tr("Threads that you take part in or follow gather here."),
          [](core::Client& client) { return client.conversations().followedThreads(); }, true}},
        opener);
}

EntryListSheet::EntryListSheet(Workspace& workspace, const QString& title, const QList<Source>& sources,
                               QWidget* opener)
    : Sheet(title, u"entryListSheet"_s, opener, Place::Side), m_workspace(workspace),
      m_source(sources.first()), m_list(makeList(title, u"entryList"_s, 180)),
      m_empty(makeLabel({}, "muted", u"noEntries"_s)) {
    QBoxLayout* tabs = makeRow({}, 4);
    for (const Source& source : sources.size() > 1 ? sources : QList<Source>()) {
        QPushButton* tab = makeChoice(source.tab, source.name, source.name == m_source.name);
        tabs->addWidget(tab);
        connect(tab, &QPushButton::clicked, this, [this, source] {
            m_source = source;
            load();
        });
    }
    m_list->setItemDelegate(new TwoLineDelegate(m_list));
    body().addLayout(tabs);
    m_list->setMaximumHeight(QWIDGETSIZE_MAX);
    body().addWidget(m_list, 1);
    body().addWidget(m_empty);
    m_list->setFocus();

    const auto choose = [this](const QListWidgetItem* item) {
        const core::Entry entry = m_entries.value(m_list->row(item));
        if (!isVisible())
            return;
        accept();
        if (m_source.leadsToThreads)
            Q_EMIT threadChosen(entry);
        else
            Q_EMIT chosen(entry);
    };
    connect(m_list, &QListWidget::itemClicked, this, choose);
    connect(m_list, &QListWidget::itemActivated, this, choose);
    // What is deleted or has disappeared must not stay here.
    m_reload.setSingleShot(true);
    m_reload.callOnTimeout(this, &EntryListSheet::load);
    connect(&workspace.core, &CoreThread::chatChanged, this, [this] {
        if (!m_reload.isActive())
            m_reload.start(200ms);
    });
    load();
}

void EntryListSheet::load() {
    m_workspace.core.call<QList<core::Entry>>(this, m_source.read,
                                              [this](const Result<QList<core::Entry>>& entries) {
                                                  showEntries(entries ? *entries : QList<core::Entry>());
                                                  if (!entries)
                                                      showOutcome(m_empty, entries);
                                              });
}

void EntryListSheet::showEntries(const QList<core::Entry>& entries) {
    const int current = m_list->currentRow();
    m_entries = entries;
    m_list->clear();
    for (const core::Entry& entry : entries) {
        QStringList facts{EntryWording::author(entry)};
        if (core::isGroupId(entry.conversation))
            facts << m_workspace.chats.titleOf(entry.conversation);
        facts << (entry.replies > 0 ? EntryWording::threadLink(entry) : EntryWording::age(entry));
        if (entry.unread)
            facts.prepend(tr("New"));
        // Its timer starts only when it is read in its chat.
        auto* item = new QListWidgetItem(entry.unread && disappears(entry) ? tr("A disappearing message")
                                                                           : EntryWording::preview(entry),
                                         m_list);
        item->setData(TwoLineDelegate::DetailRole, facts.join(u" · "_s));
    }
    m_list->setCurrentRow(std::min(std::max(current, 0), m_list->count() - 1));
    m_empty->setText(m_source.ifEmpty);
    m_empty->setVisible(entries.isEmpty());
}

} // namespace sotto::gui
