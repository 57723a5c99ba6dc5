#include "client/gui/features/search/search_sheet.h"

#include "client/core/api/integrity.h"
#include "client/gui/features/search/typed_query.h"
#include "client/gui/widgets/prompts.h"

#include <QKeyEvent>

namespace sotto::gui {

SearchSheet::SearchSheet(Workspace& workspace, const QString& conversation, bool everywhere, QWidget* opener)
    : Sheet(tr("Search messages"), u"searchSheet"_s, opener, Place::Side),
      m_model(new SearchModel(workspace, this)), m_query(makeField(tr("Search messages"), u"query"_s)),
      m_hits(
          new ListPane(*m_model, *new RowDelegate(workspace, this), u"hits"_s, tr("Results"), u"search"_s)),
      m_progress(makeProgressBar(u"searchProgress"_s)) {
    const bool all = everywhere || conversation.isEmpty();
    QPushButton* here = makeChoice(tr("This chat"), u"searchHere"_s, !all);
    QPushButton* allChats = makeChoice(tr("All chats"), u"searchEverywhere"_s, all);
    QLabel* skipped = makeErrorLabel(u"searchSkipped"_s);
    here->setEnabled(!conversation.isEmpty());
    QSizePolicy keepsItsRoom = m_progress->sizePolicy();
    keepsItsRoom.setRetainSizeWhenHidden(true);
    m_progress->setSizePolicy(keepsItsRoom);
    QToolButton* filters = makeIconButton(themedIcon(u"filter"_s), tr("Filters"), u"searchFilters"_s);
    connect(filters, &QToolButton::clicked, this,
            [this, &workspace, filters] { showFilters(workspace, filters); });
    body().setSpacing(6);
    body().addLayout(makeRow({m_query, filters}, 2));
    body().addLayout(makeRow({here, allChats}, 4));
    body().addWidget(m_progress);
    body().addWidget(m_hits, 1);
    body().addWidget(skipped);
    m_query->setFocus();
    showProgress();

    const auto search = [this, here, conversation] {
        core::SearchQuery query = parseTypedQuery(m_query->text()).value_or(core::SearchQuery());
        query.conversation = here->isChecked() ? conversation : QString();
        m_model->search(query);
        Q_EMIT wordsChanged(query.text);
    };
    connect(m_query, &QLineEdit::textChanged, this, search);
    connect(here, &QPushButton::toggled, this, search);
    for (const QPushButton* scope : {here, allChats})
        connect(scope, &QPushButton::clicked, m_query, qOverload<>(&QWidget::setFocus));
    connect(m_query, &QLineEdit::returnPressed, m_hits, &ListPane::chooseFirst);
    connect(m_model, &SearchModel::progressed, this, &SearchSheet::showProgress);
    connect(m_model, &SearchModel::progressed, this, [this, &workspace, here, conversation, skipped] {
        if (m_model->isSearching())
            return;
        workspace.core.call<qint64>(
            this,
            [scope = here->isChecked() ? conversation : QString()](core::Client& client) {
                return client.integrity().skipped(scope);
            },
            [skipped](const Result<qint64>& rows) { showSkipped(skipped, rows ? *rows : 0); });
    });
    connect(m_hits, &ListPane::rowChosen, this,
            [this](int row) { Q_EMIT chosen(core::Entry(m_model->hit(row))); });
}

void SearchSheet::showFilters(const Workspace& workspace, QWidget* anchor) {
    constexpr qsizetype MostSenders = 25;
    const auto add = [this](QMenu* menu, const QString& text, const QString& filter) {
        menu->addAction(text, this, [this, filter] {
            m_query->setText((m_query->text().trimmed() + u' ' + filter).trimmed() + u' ');
            m_query->setFocus();
        });
    };
    QMenu* menu = makeMenu(this, u"filterMenu"_s);
    QStringList names = QStringList{workspace.ownName} + workspace.chats.names();
    for (const core::TeamMember& colleague : workspace.team.members)
        names.append(colleague.contact.name);
    names.removeDuplicates();
    QMenu* senders = menu->addMenu(tr("From"));
    for (const QString& name : names.mid(0, MostSenders))
        add(senders, name, "from:"_L1 + name);
    const QDate today = QDate::currentDate();
    add(menu, tr("In the last week"), "after:"_L1 + today.addDays(-7).toString(Qt::ISODate));
    add(menu, tr("In the last month"), "after:"_L1 + today.addMonths(-1).toString(Qt::ISODate));
    add(menu, tr("Over a year ago"), "before:"_L1 + today.addYears(-1).toString(Qt::ISODate));
    add(menu, tr("With a file"), u"has:file"_s);
    add(menu, tr("With a link"), u"has:link"_s);
    menu->popup(anchor->mapToGlobal(anchor->rect().bottomRight() - QPoint(menu->sizeHint().width(), 0)));
}

void SearchSheet::showProgress() {
    m_progress->setVisible(m_model->isSearching());
    m_progress->setValue(m_model->percent());
    if (m_query->text().trimmed().isEmpty())
        m_hits->emptyState().setContent(tr("Type any part of a message"),
                                        tr("Words count in any order, and a phrase goes in quotation marks. "
                                           "Case and accents do not matter."));
    else if (!parseTypedQuery(m_query->text()))
        m_hits->emptyState().setContent(tr("A filter is unfinished"),
                                        tr("Write it like after:2026-01-31 or has:file."));
    else if (m_model->isSearching())
        m_hits->emptyState().setContent(tr("Searching…"), {});
    else
        m_hits->emptyState().setContent(tr("Nothing found"), tr("Try fewer words, or a part of a word."));
}

void SearchSheet::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Down && m_query->hasFocus())
        m_hits->focusFirst();
    else
        Sheet::keyPressEvent(event);
}

} // namespace sotto::gui
