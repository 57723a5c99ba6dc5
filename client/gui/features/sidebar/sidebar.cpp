#include "client/gui/features/sidebar/sidebar.h"

#include "client/core/api/wording.h"
#include "client/gui/features/chat/chat_menu.h"
#include "client/gui/features/groups/pick_people_sheet.h"
#include "client/text/folding.h"

#include <QKeyEvent>
#include <QMenu>

namespace sotto::gui {

Sidebar::Sidebar(Workspace& workspace, QWidget* footer)
    : m_workspace(workspace), m_matchingChats(new QSortFilterProxyModel(this)),
      m_people(new PeopleModel(workspace, this)), m_delegate(new RowDelegate(workspace, this)),
      m_search(makeField(tr("Search"), u"search"_s)),
      m_chatsTab(makeChoice(tr("Chats"), u"chatsTab"_s, true)),
      m_peopleTab(makeChoice(tr("People"), u"peopleTab"_s, false)),
      m_archiveTab(makeChoice(tr("Archived"), u"archiveTab"_s, false)),
      m_chatsPane(new ListPane(*m_matchingChats, *m_delegate, u"chatList"_s, tr("Chats"), u"search"_s)),
      m_peoplePane(new ListPane(*m_people, *m_delegate, u"peopleList"_s, tr("People"), u"people"_s)),
      m_panes(new QStackedLayout) {
    m_matchingChats->setSourceModel(&workspace.chats);
    buildLayout(footer);
    m_refreshPeople.setInterval(20s);

    for (QPushButton* tab : {m_chatsTab, m_archiveTab})
        connect(tab, &QPushButton::clicked, this, [this, tab] { showTab(tab); });
    connect(&workspace.core, &CoreThread::chatChanged, this, [this] {
        m_archiveTab->setVisible(m_workspace.chats.hasArchive());
        if (m_archiveTab->isChecked() && m_archiveTab->isHidden())
            showTab(m_chatsTab);
    });
    connect(&workspace.core, &CoreThread::chatChanged, this, &Sidebar::followOwnEntry);
    connect(m_chatsPane, &ListPane::menuRequested, this, [this](const QString& name, QPoint position) {
        ChatMenu::make(m_workspace, name, this)->popup(position);
    });
    connect(m_peopleTab, &QPushButton::clicked, this, &Sidebar::searchPeople);
    connect(m_search, &QLineEdit::textChanged, this, &Sidebar::applyQuery);
    connect(m_search, &QLineEdit::returnPressed, this, &Sidebar::chooseFirst);
    connect(m_chatsPane, &ListPane::chosen, this, &Sidebar::choose);
    connect(m_peoplePane, &ListPane::chosen, this, &Sidebar::choose);
    connect(&m_chatsPane->emptyState(), &EmptyState::actionChosen, this, &Sidebar::searchPeople);
    connect(&m_refreshPeople, &QTimer::timeout, this, &Sidebar::applyQuery);
    connect(&workspace.core, &CoreThread::statusChanged, this, &Sidebar::applyQuery);
    connect(&workspace, &Workspace::teamChanged, this, &Sidebar::applyQuery);
    connect(&workspace, &Workspace::peopleChanged, this, qOverload<>(&QWidget::update));
    connect(m_people, &PeopleModel::searchFinished, this, [this] {
        explainNoPeople();
        if (std::exchange(m_chooseWhenFound, false))
            m_peoplePane->chooseFirst();
    });
    m_peoplePane->emptyState().setContent(tr("Looking for people…"), {});
    showTab(m_chatsTab);
}

void Sidebar::buildLayout(QWidget* footer) {
    setLook(this, "sidebar");
    setMinimumWidth(theme::SidebarMinWidth);
    setMaximumWidth(theme::SidebarMaxWidth);
    setLook(m_search, "search");
    m_search->addAction(themedIcon(u"search"_s), QLineEdit::LeadingPosition)->setText(tr("Search"));
    m_search->setMaxLength(protocol::MaxNameLength);
    m_search->installEventFilter(this);
    QToolButton* group = makeIconButton(themedIcon(u"plus"_s), tr("New group (Ctrl+G)"), u"newGroup"_s);
    group->setShortcut(Qt::CTRL | Qt::Key_G);
    connect(group, &QToolButton::clicked, this, &Sidebar::newGroup);

    QToolButton* rooms = makeIconButton(themedIcon(u"room"_s), tr("Rooms (Ctrl+Shift+R)"), u"rooms"_s);
    QToolButton* activity =
        makeIconButton(themedIcon(u"mention"_s), tr("Mentions and threads (Ctrl+T)"), u"activity"_s);
    rooms->setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_R);
    activity->setShortcut(Qt::CTRL | Qt::Key_T);
    connect(rooms, &QToolButton::clicked, this, &Sidebar::roomsRequested);
    connect(activity, &QToolButton::clicked, this, &Sidebar::activityRequested);
    QBoxLayout* head = makeColumn({});
    head->addLayout(makeRow({m_search, activity, rooms, group}, 0));
    head->addLayout(makeRow({m_chatsTab, m_peopleTab, m_archiveTab}, 4));
    head->setContentsMargins(10, 9, 10, 6);
    QBoxLayout* column = makeColumn({}, 0);
    setLayout(column);
    column->addLayout(head);
    column->addLayout(m_panes, 1);
    column->addWidget(footer);
    // Only now: a stack shows its first widget at once, as a window of its own if it has no parent yet.
    m_panes->addWidget(m_chatsPane);
    m_panes->addWidget(m_peoplePane);
    m_archiveTab->setVisible(m_workspace.chats.hasArchive());
}

void Sidebar::setOpenName(const QString& name) {
    m_openName = name;
    m_delegate->setOpenName(name);
    m_chatsPane->reveal(name);
    m_peoplePane->reveal(name);
}

/// The user's own message moves the open chat to the top, and the list goes with it.
void Sidebar::followOwnEntry(const core::Chat& chat) {
    if (chat.contact.name == m_openName && chat.last && chat.last->from == m_workspace.ownName &&
        std::exchange(m_followed, chat.last->row) != chat.last->row)
        m_chatsPane->reveal(m_openName);
}

void Sidebar::searchChats() {
    showTab(m_chatsTab);
    search();
}

void Sidebar::searchPeople() {
    showTab(m_peopleTab);
    search();
}

void Sidebar::search() {
    m_search->setFocus();
    m_search->selectAll();
}

void Sidebar::newGroup() {
    auto* sheet = new PickPeopleSheet(m_workspace, std::nullopt, this);
    connect(sheet, &PickPeopleSheet::groupReady, this, &Sidebar::choose);
    sheet->open();
}

void Sidebar::showTab(QPushButton* tab) {
    const bool isPeople = tab == m_peopleTab;
    tab->setChecked(true);
    m_panes->setCurrentWidget(currentPane());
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
    const QString typed = m_search->text().trimmed().toLower();
    return typed.startsWith(u'@') ? typed.sliced(1) : typed;
}

void Sidebar::applyQuery() {
    m_chooseWhenFound = false;
    if (currentPane() == m_peoplePane)
        m_people->search(query());
    else
        filterChats();
}

void Sidebar::filterChats() {
    // A search also finds what is in the archive.
    m_matchingChats->setFilterRole(query().isEmpty() ? ChatListModel::ArchivedRole
                                                     : ChatListModel::SearchRole);
    m_matchingChats->setFilterFixedString(query().isEmpty()
                                              ? QString::number(m_archiveTab->isChecked() ? 1 : 0)
                                              : text::Folding().needle(query()));
    if (query().isEmpty())
        m_chatsPane->emptyState().setContent(tr("No chats yet"), tr("Start by finding a colleague."),
                                             tr("Find people"));
    else
        m_chatsPane->emptyState().setContent(tr("No chats found"), tr("Look for this name on the server."),
                                             tr("Search people"));
}

void Sidebar::explainNoPeople() {
    EmptyState& empty = m_peoplePane->emptyState();
    if (!m_workspace.core.isOnline())
        empty.setContent(tr("Not connected"),
                         tr("The people on your server appear here once you are online."));
    else if (const std::optional<Error>& failure = m_people->failure())
        empty.setContent(tr("No list of people"), core::describe(*failure));
    else if (m_workspace.team.role == protocol::TeamRole::Guest)
        empty.setContent(query().isEmpty() ? tr("Who are you looking for?") : tr("Nobody found"),
                         tr("As a guest, you find someone by their whole user name."));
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
    showTab(m_workspace.chats.chatWith(name).options.archived ? m_archiveTab : m_chatsTab);
    Q_EMIT chosen(name);
}

bool Sidebar::eventFilter(QObject* /*watched*/, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key == Qt::Key_Down) {
        currentPane()->focusFirst();
    } else if (key == Qt::Key_Escape) {
        m_search->clear();
        showTab(m_chatsTab);
        Q_EMIT dismissed();
    }
    return key == Qt::Key_Down || key == Qt::Key_Escape;
}

} // namespace sotto::gui
