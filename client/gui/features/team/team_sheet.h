#pragma once

#include "client/core/api/team.h"
#include "client/gui/state/workspace.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// The team's members, and what the user may do about them; or its founding, or why there is nothing to show.
class TeamSheet : public Sheet {
    Q_OBJECT

public:
    TeamSheet(Workspace& workspace, QWidget* opener);

private:
    using Act = std::function<void(core::Team&, const core::Callback<>&)>;

    void connectButtons();
    void showTeam();
    QString explanation() const;
    void showMemberButtons();
    void countDevices();
    void replace(const QString& name);
    static QString detailOf(const core::TeamMember& member);
    core::TeamMember chosen() const { return m_members.value(m_list->currentRow()); }
    void act(const Act& work);

    Workspace& m_workspace;
    QList<core::TeamMember> m_members;
    QLabel* m_title;
    QLabel* m_explanation;
    QLineEdit* m_newTitle;
    QPushButton* m_found;
    QPushButton* m_verifyOwner;
    QListWidget* m_list;
    QPushButton* m_admin;
    QPushButton* m_handOver;
    QPushButton* m_remove;
    QPushButton* m_replace;
    QPushButton* m_nominate;
    QLineEdit* m_newLink;
    QLabel* m_error;
    QPushButton* m_invite;
};

} // namespace sotto::gui
