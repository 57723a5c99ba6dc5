#include "client/gui/features/groups/group_sheet.h"

#include "client/core/api/groups.h"
#include "client/gui/features/contact/contact_sheet.h"
#include "client/gui/features/groups/pick_people_sheet.h"
#include "client/gui/widgets/prompts.h"

namespace sotto::gui {

using core::Groups;

GroupSheet::GroupSheet(Workspace& workspace, const core::Group& group, QWidget* opener)
    : Sheet(tr("Group info"), u"groupSheet"_s, opener), m_workspace(workspace),
      m_title(makeField(tr("Title"), u"title"_s)), m_rename(makeButton(tr("Rename"), u"renameGroup"_s)),
      m_members(makeList(tr("Members"), u"members"_s, 176)), m_info(makeButton(tr("Info"), u"memberInfo"_s)),
      m_admin(makeButton({}, u"toggleAdmin"_s)),
      m_remove(makeButton(tr("Remove"), u"removeMember"_s, "danger")),
      m_error(makeErrorLabel(u"groupError"_s)), m_leave(makeButton(tr("Leave"), u"leaveGroup"_s, "danger")),
      m_add(makeButton(tr("Add people"), u"addPeople"_s, "primary")) {
    body().addLayout(makeRow({m_title, m_rename}));
    body().addWidget(m_members);
    body().addLayout(makeRow({m_info, m_admin, m_remove, nullptr}));
    body().addWidget(m_error);
    body().addLayout(makeRow({m_leave, nullptr, m_add}));
    connectButtons();
    showGroup(group);
    connect(m_members, &QListWidget::currentRowChanged, this, &GroupSheet::showMemberButtons);
    connect(&workspace.core, &CoreThread::chatChanged, this, [this](const core::Chat& chat) {
        if (chat.group && chat.group->id == m_group.id)
            showGroup(*chat.group);
    });
}

void GroupSheet::connectButtons() {
    connect(m_title, &QLineEdit::returnPressed, m_rename, &QPushButton::click);
    connect(m_rename, &QPushButton::clicked, this, [this] {
        change([title = m_title->text()](Groups& groups, const QString& id) {
            return groups.rename(id, title);
        });
    });
    connect(m_info, &QPushButton::clicked, this,
            [this] { (new ContactSheet(m_workspace, chosenMember().name, this))->open(); });
    connect(m_admin, &QPushButton::clicked, this, [this] {
        change([member = chosenMember()](Groups& groups, const QString& id) {
            return groups.setAdmin(id, member.name, !member.admin);
        });
    });
    connect(m_remove, &QPushButton::clicked, this, [this] {
        const QString name = chosenMember().name;
        confirm(this, tr("Remove a member"), tr("%1 will get no new messages from this group.").arg(name),
                tr("Remove"), [this, name] {
                    change([name](Groups& groups, const QString& id) { return groups.remove(id, name); });
                });
    });
    connect(m_leave, &QPushButton::clicked, this, [this] {
        confirm(this, tr("Leave the group"), tr("You keep the history. Only an admin can add you again."),
                tr("Leave"), [this] { change(&Groups::leave); });
    });
    connect(m_add, &QPushButton::clicked, this,
            [this] { (new PickPeopleSheet(m_workspace, m_group, this))->open(); });
}

void GroupSheet::showGroup(const core::Group& group) {
    const QString chosen = chosenMember().name;
    if (group.title != m_group.title)
        m_title->setText(group.title);
    m_members->clear();
    m_group = group;
    for (const core::Member& member : group.members) {
        const QString label = labelOf(member.name, member.displayName, member.namesake);
        m_members->addItem(member.admin ? tr("%1 · admin").arg(label) : label);
        if (member.name == chosen)
            m_members->setCurrentRow(m_members->count() - 1);
    }
    const bool isMember = group.membership == core::Membership::Member;
    m_title->setReadOnly(!isMember || !group.userIsAdmin);
    for (QPushButton* button : {m_rename, m_admin, m_remove, m_add})
        button->setVisible(isMember && group.userIsAdmin);
    m_rename->setEnabled(!m_title->isReadOnly());
    m_leave->setVisible(isMember);
    showMemberButtons();
}

void GroupSheet::showMemberButtons() {
    const core::Member member = chosenMember();
    m_admin->setText(member.admin ? tr("Dismiss as admin") : tr("Make admin"));
    for (QPushButton* button : {m_info, m_admin, m_remove})
        button->setEnabled(!member.name.isEmpty() && member.name != m_workspace.ownName);
}

core::Member GroupSheet::chosenMember() const {
    return m_group.members.value(m_members->currentRow());
}

void GroupSheet::change(const std::function<Result<core::Group>(Groups&, const QString&)>& work) {
    setFocus();
    m_workspace.core.call<core::Group>(
        this, [work, id = m_group.id](core::Client& client) { return work(client.groups(), id); },
        [this](const Result<core::Group>& group) { showOutcome(m_error, group); });
}

} // namespace sotto::gui
