#include "client/gui/app/messenger.h"

#include "client/gui/connection/connection_banner.h"
#include "client/gui/connection/problem_banner.h"
#include "client/gui/settings/settings_sheet.h"
#include "client/gui/sidebar/account_bar.h"

#include <QShortcut>
#include <QSplitter>

namespace sotto::gui {

Messenger::Messenger(CoreThread& core, Preferences& preferences, const QString& ownName,
                     const QList<core::Chat>& chats)
    : m_core(core), m_preferences(preferences), m_presence(core), m_chats(chats, this),
      m_noChat(new EmptyState(u"chat"_s, u"noChat"_s)), m_page(new ChatPage(core, m_presence)) {
    setObjectName(u"messenger"_s);
    auto* account = new AccountBar(core, ownName);
    m_sidebar = new Sidebar(core, m_presence, m_chats, ownName, account);
    m_noChat->setContent(tr("Welcome, %1").arg(ownName), tr("Pick a chat, or start a new one."),
                         tr("Start a chat"));
    buildLayout();
    addShortcuts();

    const auto watchChats = [this] { m_presence.watch(Presence::Audience::ChatList, m_chats.names()); };
    watchChats();
    connect(&m_chats, &ChatListModel::rowsInserted, this, watchChats);
    connect(&core, &CoreThread::chatChanged, this, [this](const core::Chat& chat) {
        m_chats.update(chat);
        Q_EMIT unreadChanged(unread());
    });
    connect(&core, &CoreThread::deliveriesChanged, &m_chats, &ChatListModel::updateDeliveries);
    connect(m_sidebar, &Sidebar::chosen, this, &Messenger::openChat);
    connect(m_sidebar, &Sidebar::dismissed, m_page, &ChatPage::focusInput);
    connect(m_noChat, &EmptyState::actionChosen, m_sidebar, &Sidebar::searchPeople);
    connect(account, &AccountBar::settingsRequested, this, &Messenger::showSettings);
    connect(account, &AccountBar::lockRequested, this, &Messenger::lockRequested);
}

Messenger::~Messenger() {
    // Before the members that they refer to.
    delete m_sidebar;
    delete m_page;
}

void Messenger::buildLayout() {
    auto* main = new QWidget;
    main->setMinimumWidth(theme::ChatMinWidth);
    main->setLayout(makeColumn({m_noChat, m_page}));
    m_page->hide();

    auto* splitter = new QSplitter;
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(m_sidebar);
    splitter->addWidget(main);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({theme::SidebarWidth, theme::ChatMinWidth});

    QBoxLayout* column = makeColumn({new ConnectionBanner(m_core), new ProblemBanner(m_core)}, 0);
    column->addWidget(splitter, 1);
    setLayout(column);
}

void Messenger::addShortcuts() {
    const auto add = [this](QKeyCombination keys, const std::function<void()>& action) {
        new QShortcut(keys, this, this, action);
    };
    const auto resizeText = [this](int size) { m_preferences.set(&Preferences::Values::textSize, size); };
    const auto growText = [this, resizeText] { resizeText(m_preferences.values().textSize + 1); };
    add(Qt::CTRL | Qt::Key_K, [this] { m_sidebar->searchChats(); });
    add(Qt::CTRL | Qt::Key_N, [this] { m_sidebar->searchPeople(); });
    add(Qt::CTRL | Qt::Key_F, [this] { m_sidebar->search(); });
    add(Qt::ALT | Qt::Key_Up, [this] { openNeighbour(-1); });
    add(Qt::ALT | Qt::Key_Down, [this] { openNeighbour(1); });
    add(Qt::CTRL | Qt::Key_I, [this] { m_page->showContactInfo(); });
    add(LockKeys, [this] { Q_EMIT lockRequested(); });
    add(Qt::CTRL | Qt::Key_Comma, [this] { showSettings(); });
    add(Qt::CTRL | Qt::Key_Plus, growText);
    add(Qt::CTRL | Qt::Key_Equal, growText);
    add(Qt::CTRL | Qt::Key_Minus, [this, resizeText] { resizeText(m_preferences.values().textSize - 1); });
    add(Qt::CTRL | Qt::Key_0, [resizeText] { resizeText(theme::DefaultTextSize); });
}

void Messenger::openChat(const QString& name) {
    // A notification can open a chat while a dialog covers it.
    for (Sheet* sheet : findChildren<Sheet*>())
        sheet->reject();
    if (name != m_page->name())
        m_page->open(m_chats.chatWith(name));
    m_page->show();
    m_page->focusInput();
    m_noChat->hide();
    m_sidebar->setOpenName(name);
}

void Messenger::openMostRecentChat() {
    openNeighbour(1);
}

void Messenger::openNeighbour(int step) {
    const int current = m_chats.rowOf(m_page->name());
    const int row = current < 0 ? 0 : current + step;
    if (row >= 0 && row < m_chats.rowCount())
        openChat(m_chats.chats().at(row).contact.name);
}

void Messenger::showSettings() {
    (new SettingsSheet(m_core, m_preferences, this))->open();
}

} // namespace sotto::gui
