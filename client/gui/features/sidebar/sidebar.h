#pragma once

#include "client/gui/features/sidebar/list_pane.h"
#include "client/gui/features/sidebar/people_model.h"
#include "client/gui/state/chat_list_model.h"

#include <QSortFilterProxyModel>
#include <QStackedLayout>

namespace sotto::gui {

/// The chats and the people on the server, under one search field.
class Sidebar : public QWidget {
    Q_OBJECT

public:
    Sidebar(Workspace& workspace, QWidget* footer);

    void setOpenName(const QString& name);
    // Each of these puts the cursor in the search field.
    void searchChats();
    void searchPeople();
    void choose(const QString& name);

Q_SIGNALS:
    void chosen(const QString& name);
    void roomsRequested();
    void activityRequested();
    /// The user gave up searching.
    void dismissed();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void buildLayout(QWidget* footer);
    void showTab(QPushButton* tab);
    void search();
    void filterChats();
    void newGroup();
    void followOwnEntry(const core::Chat& chat);
    ListPane* currentPane() const;
    QString query() const;
    void applyQuery();
    void explainNoPeople();
    void chooseFirst();

    Workspace& m_workspace;
    QSortFilterProxyModel* m_matchingChats;
    PeopleModel* m_people;
    RowDelegate* m_delegate;
    QLineEdit* m_search;
    QPushButton* m_chatsTab;
    QPushButton* m_peopleTab;
    QPushButton* m_archiveTab;
    ListPane* m_chatsPane;
    ListPane* m_peoplePane;
    QStackedLayout* m_panes;
    QString m_openName;
    /// The Entry::row that the list last scrolled for.
    qint64 m_followed = 0;
    /// Brings in people who join while the list is showing.
    QTimer m_refreshPeople;
    /// Enter was pressed before the server had answered the search.
    bool m_chooseWhenFound = false;
};

} // namespace sotto::gui
