#pragma once

#include "client/gui/state/workspace.h"
#include "client/gui/widgets/sheet.h"

#include <QListWidget>

namespace sotto::core {
class Groups;
} // namespace sotto::core

namespace sotto::gui {

/// A group's title and members, and the changes that the user may make to them.
class GroupSheet : public Sheet {
    Q_OBJECT

public:
    GroupSheet(Workspace& workspace, const core::Group& group, QWidget* opener);

Q_SIGNALS:
    /// The user has started a new group in the place of this one.
    void continued(const QString& id);

private:
    void connectButtons();
    /// A chat lists only some of a large room's members.
    void showAllOf(const core::Group& group);
    void showGroup(const core::Group& group);
    void showMemberButtons();
    void askToLeave();
    void carryOn();
    core::Member chosenMember() const;
    void change(const std::function<Result<core::Group>(core::Groups&, const QString&)>& work);

    Workspace& m_workspace;
    core::Group m_group;
    /// As the list shows them.
    QList<core::Member> m_listed;
    QLineEdit* m_title;
    QPushButton* m_rename;
    QListWidget* m_members;
    QPushButton* m_info;
    QPushButton* m_admin;
    QPushButton* m_handOver;
    QPushButton* m_remove;
    QCheckBox* m_timer;
    QLabel* m_ownerless;
    QPushButton* m_carryOn;
    QLabel* m_error;
    QPushButton* m_leave;
    QPushButton* m_add;
    QLabel* m_about;
    QPushButton* m_settings;
};

} // namespace sotto::gui
