#include "client/gui/sidebar/sidebar.h"

#include "client/core/wording.h"

#include <QKeyEvent>

namespace sotto::gui {

Sidebar::Sidebar(CoreThread& core, Presence& presence, ChatListModel& chats, const QString& ownName,
                 QWidget* footer)
    : m_core(core), m_matchingChats(new QSortFilterProxyModel(this)),
      m_people(new PeopleModel(core, presence, ownName, this)), m_delegate(new RowDelegate(presence, this)),
      m_search(makeField(tr("Search"), u"search"_s)),
      m_chatsTab(makeButton(tr("Chats"), u"chatsTab"_s, "segment")),
      m_peopleTab(makeButton(tr("People"), u"peopleTab"_s, "segment")),
      m_chatsPane(new ListPane(*m_matchingChats, *m_delegate, u"chatList"_s, tr("Chats"), u"search"_s)),
      m_peoplePane(new ListPane(*m_people, *m_delegate, u"peopleList"_s, tr("People"), u"people"_s)),
      m_panes(new QStackedLayout) {
    m_matchingChats->setSourceModel(&chats);
    buildLayout(footer);
    m_refreshPeople.setInterval(20s);

    connect(m_chatsTab, &QPushButton::clicked, this, [this] { showPane(m_chatsPane); });
    connect(m_peopleTab, &QPushButton::clicked, this, &Sidebar::searchPeople);
    connect(m_search, &QLineEdit::textChanged, this, &Sidebar::applyQuery);
    connect(m_search, &QLineEdit::returnPressed, this, &Sidebar::chooseFirst);
    connect(m_chatsPane, &ListPane::chosen, this, &Sidebar::choose);
    connect(m_peoplePane, &ListPane::chosen, this, &Sidebar::choose);
    connect(&m_chatsPane->emptyState(), &EmptyState::actionChosen, this, &Sidebar::searchPeople);
    connect(&m_refreshPeople, &QTimer::timeout, this, &Sidebar::applyQuery);
    connect(&core, &CoreThread::statusChanged, this, &Sidebar::applyQuery);
    connect(&presence, &Presence::changed, this, qOverload<>(&QWidget::update));
    connect(m_people, &PeopleModel::searchFinished, this, [this] {
        explainNoPeople();
        if (std::exchange(m_chooseWhenFound, false))
            m_peoplePane->chooseFirst();
    });
    m_peoplePane->emptyState().setContent(tr("Looking for people…"), {});
    showPane(m_chatsPane);
}

void Sidebar::buildLayout(QWidget* footer) {
    setLook(this, "sidebar");
    setMinimumWidth(theme::SidebarMinWidth);
    setMaximumWidth(theme::SidebarMaxWidth);
    setLook(m_search, "search");
    m_search->addAction(themedIcon(u"search"_s), QLineEdit::LeadingPosition)->setText(tr("Search"));
    m_search->setMaxLength(protocol::MaxNameLength);
    m_search->installEventFilter(this);
    m_chatsTab->setCheckable(true);
    m_peopleTab->setCheckable(true);

    QBoxLayout* head = makeColumn({m_search});
    head->addLayout(makeRow({m_chatsTab, m_peopleTab}, 4));
    head->setContentsMargins(10, 9, 10, 6);
    QBoxLayout* column = makeColumn({}, 0);
    setLayout(column);
    column->addLayout(head);
    column->addLayout(m_panes, 1);
    column->addWidget(footer);
    // Only now: a stack shows its first widget at once, as a window of its own if it has no parent yet.
    m_panes->addWidget(m_chatsPane);
    m_panes->addWidget(m_peoplePane);
}

void Sidebar::setOpenName(const QString& name) {
    m_delegate->setOpenName(name);
    m_chatsPane->reveal(name);
    m_peoplePane->reveal(name);
}

void Sidebar::searchChats() {
    showPane(m_chatsPane);
    search();
}

void Sidebar::searchPeople() {
    showPane(m_peoplePane);
    search();
}

void Sidebar::search() {
    m_search->setFocus();
    m_search->selectAll();
}

void Sidebar::showPane(ListPane* pane) {
    const bool isPeople = pane == m_peoplePane;
    m_panes->setCurrentWidget(pane);
    m_chatsTab->setChecked(!isPeople);
    m_peopleTab->setChecked(isPeople);
    m_search->setPlaceholderText(isPeople ? tr("Search people") : tr("Search chats"));
    if (isPeople)
        m_refreshPeople.start();
    else
        m_refreshPeople.stop();
    applyQuery();
}

ListPane* Sidebar::currentPane() const {
    return m_peopleTab->isChecked() ? m_peoplePane : m_chatsPane;
}

QString Sidebar::query() const {
    return m_search->text().trimmed().toLower();
}

void Sidebar::applyQuery() {
    m_chooseWhenFound = false;
    if (currentPane() == m_peoplePane) {
        m_people->search(query());
        return;
    }
    m_matchingChats->setFilterFixedString(query());
    if (query().isEmpty())
        m_chatsPane->emptyState().setContent(tr("No chats yet"), tr("Start by finding a colleague."),
                                             tr("Find people"));
    else
        m_chatsPane->emptyState().setContent(tr("No chats found"), tr("Look for this name on the server."),
                                             tr("Search people"));
}

void Sidebar::explainNoPeople() {
    EmptyState& empty = m_peoplePane->emptyState();
    if (!m_core.isOnline())
        empty.setContent(tr("Not connected"),
                         tr("The people on your server appear here once you are online."));
    else if (const std::optional<Error>& failure = m_people->failure())
        empty.setContent(tr("No list of people"), core::describe(*failure));
    else if (query().isEmpty())
        empty.setContent(tr("You are the first here"), tr("Ask your admin to invite your colleagues."));
    else
        empty.setContent(tr("Nobody found"), tr("Check the spelling, or try a part of the name."));
}

void Sidebar::chooseFirst() {
    m_chooseWhenFound = currentPane() == m_peoplePane && m_people->isSearching();
    if (!m_chooseWhenFound)
        currentPane()->chooseFirst();
}

void Sidebar::choose(const QString& name) {
    m_search->clear();
    showPane(m_chatsPane);
    Q_EMIT chosen(name);
}

bool Sidebar::eventFilter(QObject* /*watched*/, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key == Qt::Key_Down) {
        currentPane()->focusFirst();
    } else if (key == Qt::Key_Escape) {
        m_search->clear();
        showPane(m_chatsPane);
        Q_EMIT dismissed();
    }
    return key == Qt::Key_Down || key == Qt::Key_Escape;
}

} // namespace sotto::gui
