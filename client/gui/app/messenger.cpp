#include "client/gui/app/messenger.h"

#include "client/gui/app/shortcuts_sheet.h"
#include "client/gui/features/activity/entry_list_sheet.h"
#include "client/gui/features/call/sound_sheet.h"
#include "client/gui/features/connection/connection_banner.h"
#include "client/gui/features/connection/notice_banner.h"
#include "client/gui/features/connection/problem_banner.h"
#include "client/gui/features/desktop/idle_watch.h"
#include "client/gui/features/files/storage_banner.h"
#include "client/gui/features/rooms/rooms_sheet.h"
#include "client/gui/features/search/index_banner.h"
#include "client/gui/features/search/search_sheet.h"
#include "client/gui/features/search/shared_sheet.h"
#include "client/gui/features/settings/new_device_banner.h"
#include "client/gui/features/settings/recovery_banner.h"
#include "client/gui/features/settings/recovery_sheet.h"
#include "client/gui/features/settings/settings_sheet.h"
#include "client/gui/features/sidebar/account_bar.h"
#include "client/gui/features/team/team_sheet.h"

#include <QShortcut>

namespace sotto::gui {

Messenger::Messenger(CoreThread& core, Attendance& attendance, Preferences& preferences,
                     const OpenProfile& profile)
    : m_preferences(preferences), m_workspace(core, attendance, profile.ownName, profile.chats),
      m_bookmark(core, profile.place), m_calls(core, m_workspace.chats), m_callPanel(new CallPanel(m_calls)),
      m_noChat(new EmptyState(u"chat"_s, u"noChat"_s)), m_page(new ChatPage(m_workspace)) {
    setObjectName(u"messenger"_s);
    auto* account = new AccountBar(m_workspace);
    m_sidebar = new Sidebar(m_workspace, account);
    m_noChat->setContent(tr("Welcome, %1").arg(profile.ownName), tr("Pick a chat, or start a new one."),
                         tr("Start a chat"));
    buildLayout();
    addHeaderButtons();
    addShortcuts();
    addFirstSteps();
    m_workspace.player.chosenDevice = [this](hardware::SoundWay way) { return m_calls.sound().chosen(way); };
    const auto followSpelling = [this] {
        m_workspace.speller.setEnabled(m_preferences.values().checksSpelling);
    };
    connect(&preferences, &Preferences::changed, this, followSpelling);
    followSpelling();

    connect(&core, &CoreThread::chatChanged, this, [this] { Q_EMIT unreadChanged(unread()); });
    connect(new IdleWatch(preferences, this), &IdleWatch::idle, this, [this] {
        if (!m_calls.status())
            Q_EMIT lockRequested();
    });
    connect(&m_page->timeline(), &TimelineView::placeChanged, &m_bookmark, &Bookmark::moveTo);
    connect(m_sidebar, &Sidebar::chosen, this, &Messenger::openChat);
    connect(m_page, &ChatPage::groupContinued, m_sidebar, &Sidebar::choose);
    connect(m_sidebar, &Sidebar::roomsRequested, this, &Messenger::showRooms);
    connect(m_sidebar, &Sidebar::activityRequested, this, &Messenger::showActivity);
    connect(m_sidebar, &Sidebar::dismissed, m_page, &ChatPage::focusInput);
    connect(m_noChat, &EmptyState::actionChosen, m_sidebar, &Sidebar::searchPeople);
    connect(&m_workspace, &Workspace::teamChanged, this, [this] {
        if (m_workspace.team.mayFound && !Sheet::covers(this))
            (new TeamSheet(m_workspace, this))->open();
    });
    connect(account, &AccountBar::settingsRequested, this, &Messenger::showSettings);
    connect(account, &AccountBar::notesRequested, this, [this] { openChat(m_workspace.ownName); });
    connect(account, &AccountBar::lockRequested, this, &Messenger::lockRequested);
}

Messenger::~Messenger() {
    // Before the members that they refer to.
    while (const auto* sheet = findChild<Sheet*>())
        delete sheet;
    delete m_sidebar;
    delete m_page;
    delete m_callPanel;
}

void Messenger::lockAfterCall() {
    if (m_calls.status())
        connect(&m_calls, &Calls::changed, this, &Messenger::lockAfterCall, Qt::SingleShotConnection);
    else
        Q_EMIT lockRequested();
}

void Messenger::buildLayout() {
    auto* main = new QWidget;
    main->setMinimumWidth(theme::ChatMinWidth);
    main->setLayout(makeColumn({m_noChat, m_page}));
    m_page->hide();

    m_columns = new Columns(m_sidebar, main, m_preferences);
    connect(m_columns, &Columns::listHidden, &m_page->header(), &ChatHeader::showBackButton);
    connect(&m_page->header(), &ChatHeader::backRequested, this, [this] {
        m_columns->showList();
        m_sidebar->searchChats();
    });

    QBoxLayout* column =
        makeColumn({new ConnectionBanner(m_workspace.core), new ProblemBanner(m_workspace.core),
                    new NewDeviceBanner(m_workspace.core), new NoticeBanner(m_workspace.core),
                    new RecoveryBanner(m_workspace.core), new StorageBanner(m_workspace),
                    new IndexBanner(m_workspace.core), m_callPanel},
                   0);
    column->addWidget(m_columns, 1);
    setLayout(column);
}

void Messenger::addFirstSteps() {
    const auto add = [this](const QString& text, const QString& name, const std::function<void()>& action) {
        QPushButton* link = m_noChat->addLink(text, name);
        connect(link, &QPushButton::clicked, this, action);
        return link;
    };
    QPushButton* invite = add(tr("Invite a colleague"), u"firstInvite"_s,
                              [this] { (new TeamSheet(m_workspace, this))->open(); });
    add(tr("Browse the rooms"), u"firstRooms"_s, [this] { showRooms(); });
    add(tr("Write yourself a note"), u"firstNote"_s, [this] { openChat(m_workspace.ownName); });
    add(tr("See the keyboard shortcuts"), u"firstShortcuts"_s,
        [this] { (new ShortcutsSheet(this))->open(); });
    invite->hide();
    connect(&m_workspace, &Workspace::teamChanged, invite, [this, invite] {
        invite->setVisible(protocol::isColleague(m_workspace.team.role) &&
                           m_workspace.team.role >= protocol::TeamRole::Admin);
    });
}

void Messenger::addHeaderButtons() {
    QToolButton* search =
        makeIconButton(themedIcon(u"search"_s), tr("Search messages (Ctrl+F)"), u"searchMessages"_s);
    QToolButton* call = makeCallButton(m_calls, [this] { return m_page->name(); });
    QToolButton* videoCall = makeVideoCallButton(m_calls, [this] { return m_page->name(); });
    QToolButton* shared =
        makeIconButton(themedIcon(u"picture"_s), tr("Media, files and links (Ctrl+Shift+D)"), u"shared"_s);
    shared->setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_D);
    connect(m_page, &ChatPage::sharedRequested, shared, &QToolButton::click);
    connect(shared, &QToolButton::clicked, this, [this] {
        auto* sheet = new SharedSheet(m_workspace, m_page->name(), m_page);
        connect(sheet, &SharedSheet::chosen, m_page, &ChatPage::reveal);
        sheet->open();
    });
    m_page->header().addButton(shared);
    m_page->header().addButton(search);
    m_page->header().addButton(videoCall);
    m_page->header().addButton(call);
    connect(search, &QToolButton::clicked, this, [this] { showSearch(false); });
    connect(m_page, &ChatPage::chatShown, call, [call, videoCall](const core::Chat& chat) {
        for (QToolButton* button : {call, videoCall})
            button->setVisible(canWriteTo(chat) && !chat.contact.isUser);
    });
}

void Messenger::addShortcuts() {
    const auto add = [this](QKeyCombination keys, const std::function<void()>& action) {
        new QShortcut(keys, this, this, action);
    };
    const auto resizeText = [this](int size) { m_preferences.set(&Preferences::Values::textSize, size); };
    const auto growText = [this, resizeText] { resizeText(m_preferences.values().textSize + 1); };
    add(Qt::CTRL | Qt::Key_K, [this] {
        m_columns->showList();
        m_sidebar->searchChats();
    });
    add(Qt::CTRL | Qt::Key_N, [this] {
        m_columns->showList();
        m_sidebar->searchPeople();
    });
    add(Qt::CTRL | Qt::SHIFT | Qt::Key_N, [this] { openChat(m_workspace.ownName); });
    add(Qt::CTRL | Qt::Key_Slash, [this] { (new ShortcutsSheet(this))->open(); });
    add(Qt::CTRL | Qt::Key_F, [this] { showSearch(false); });
    add(Qt::CTRL | Qt::SHIFT | Qt::Key_F, [this] { showSearch(true); });
    add(Qt::ALT | Qt::Key_Up, [this] { openNeighbour(-1); });
    add(Qt::ALT | Qt::Key_Down, [this] { openNeighbour(1); });
    add(Qt::CTRL | Qt::Key_I, [this] { m_page->showInfo(); });
    add(LockKeys, [this] { Q_EMIT lockRequested(); });
    add(Qt::CTRL | Qt::Key_Comma, [this] { showSettings(); });
    add(Qt::CTRL | Qt::Key_Plus, growText);
    add(Qt::CTRL | Qt::Key_Equal, growText);
    add(Qt::CTRL | Qt::Key_Minus, [this, resizeText] { resizeText(m_preferences.values().textSize - 1); });
    add(Qt::CTRL | Qt::Key_0, [resizeText] { resizeText(theme::DefaultTextSize); });
}

void Messenger::openChat(const QString& name) {
    // A notification can open a chat while a dialog covers it. A search stays beside it.
    for (Sheet* sheet : findChildren<Sheet*>(Qt::FindDirectChildrenOnly)) {
        if (sheet->isVisible())
            sheet->reject();
    }
    if (Sheet* pane = m_columns->sidePane();
        pane != nullptr && (m_columns->hidesChat() || !qobject_cast<SearchSheet*>(pane)))
        pane->reject();
    m_columns->showChat(true);
    if (name != m_page->name()) {
        m_page->open(m_workspace.chats.chatWith(name));
        m_bookmark.moveTo({name});
    }
    m_page->show();
    m_page->focusInput();
    m_noChat->hide();
    m_sidebar->setOpenName(name);
    m_callPanel->setOpenConversation(name);
}

void Messenger::returnTo(const Place& place) {
    if (m_workspace.chats.rowOf(place.conversation) < 0)
        return;
    openChat(place.conversation);
    m_page->returnTo(place);
    m_bookmark.moveTo(place);
}

void Messenger::openNeighbour(int step) {
    const QList<core::Chat>& chats = m_workspace.chats.chats();
    const int current = m_workspace.chats.rowOf(m_page->name());
    const bool archived = current >= 0 && chats.at(current).options.archived;
    for (int row = current + step; row >= 0 && row < chats.size(); row += step) {
        if (chats.at(row).options.archived == archived) {
            openChat(QString(chats.at(row).contact.name));
            return;
        }
    }
}

void Messenger::showSearch(bool everywhere) {
    auto* sheet = new SearchSheet(m_workspace, m_page->name(), everywhere, this);
    connect(sheet, &SearchSheet::chosen, this, &Messenger::reveal);
    connect(sheet, &SearchSheet::wordsChanged, &m_page->timeline(), &TimelineView::highlight);
    connect(sheet, &QDialog::finished, this, [this] { m_page->timeline().highlight({}); });
    sheet->open();
}

void Messenger::reveal(const core::Entry& entry) {
    openChat(entry.conversation);
    m_page->reveal(entry);
}

void Messenger::showRooms() {
    auto* sheet = new RoomsSheet(m_workspace, this);
    connect(sheet, &RoomsSheet::chosen, m_sidebar, &Sidebar::choose);
    sheet->open();
}

void Messenger::showActivity() {
    EntryListSheet* sheet = EntryListSheet::ofActivity(m_workspace, this);
    connect(sheet, &EntryListSheet::chosen, this, &Messenger::reveal);
    connect(sheet, &EntryListSheet::threadChosen, this, [this](const core::Entry& entry) {
        openChat(entry.conversation);
        m_page->openThread(entry);
    });
    sheet->open();
}

void Messenger::showSettings() {
    auto* sheet = new SettingsSheet(m_workspace, m_preferences, this);
    sheet->addSection(tr("Team"), u"teamSettings"_s, [this] { return new TeamSheet(m_workspace, this); });
    sheet->addSection(tr("Sound"), u"soundSettings"_s, [this] { return new SoundSheet(m_calls, this); });
    sheet->addSection(tr("Recovery"), u"recoverySettings"_s,
                      [this] { return new RecoverySheet(m_workspace.core, this); });
    sheet->open();
}

} // namespace sotto::gui
