#include "client/gui/features/groups/group_sheet.h"

#include "client/core/api/groups.h"
#include "client/gui/features/contact/contact_sheet.h"
#include "client/gui/features/groups/member_delegate.h"
#include "client/gui/features/groups/pick_people_sheet.h"
#include "client/gui/features/groups/room_settings_sheet.h"
#include "client/gui/widgets/bidi.h"
#include "client/gui/widgets/prompts.h"

namespace sotto::gui {

using core::Groups;

GroupSheet::GroupSheet(Workspace& workspace, const core::Group& group, QWidget* opener)
    : Sheet(group.room ? tr("Room info") : tr("Group info"), u"groupSheet"_s, opener, Place::Side),
      m_workspace(workspace), m_title(makeField(tr("Title"), u"title"_s)),
      m_rename(makeButton(tr("Rename"), u"renameGroup"_s)),
      m_members(makeList(tr("Members"), u"members"_s, 176)), m_info(makeButton(tr("Info"), u"memberInfo"_s)),
      m_admin(makeButton({}, u"toggleAdmin"_s)), m_handOver(makeButton(tr("Make owner"), u"handOver"_s)),
      m_remove(makeButton(tr("Remove"), u"removeMember"_s, "danger")),
      m_timer(makeSwitch(tr("Only admins set the timer"), u"timerForAdmins"_s, false)),
      m_ownerless(
          makeLabel(tr("This group's owner is gone. Any member can carry it on."), "muted", u"ownerless"_s)),
      m_carryOn(makeButton(tr("Carry on as a new group"), u"carryOn"_s)),
      m_error(makeErrorLabel(u"groupError"_s)), m_leave(makeButton(tr("Leave"), u"leaveGroup"_s, "danger")),
      m_add(makeButton(tr("Add people"), u"addPeople"_s, "primary")),
      m_about(makeLabel({}, "muted", u"roomAbout"_s)),
      m_settings(makeButton(tr("Settings…"), u"roomSettings"_s)) {
    body().addLayout(makeRow({m_title, m_rename}));
    body().addWidget(m_about);
    m_members->setMaximumHeight(QWIDGETSIZE_MAX);
    m_members->setItemDelegate(new MemberDelegate(workspace, m_members));
    m_members->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_members->setUniformItemSizes(true);
    connect(&workspace, &Workspace::peopleChanged, m_members->viewport(), qOverload<>(&QWidget::update));
    body().setSpacing(8);
    body().addWidget(m_members, 1);
    body().addLayout(makeRow({m_info, m_remove}));
    body().addLayout(makeRow({m_admin, m_handOver}));
    body().addWidget(m_timer);
    body().addWidget(m_ownerless);
    body().addWidget(m_error);
    body().addWidget(m_carryOn);
    body().addLayout(makeRow({m_leave, m_settings, nullptr, m_add}, 6));
    connectButtons();
    showAllOf(group);
    connect(m_members, &QListWidget::currentRowChanged, this, &GroupSheet::showMemberButtons);
    connect(&workspace.core, &CoreThread::chatChanged, this, [this](const core::Chat& chat) {
        if (chat.group && chat.group->id == m_group.id)
            showAllOf(*chat.group);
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
        confirm(this, tr("Remove a member"),
                !m_group.room          ? tr("%1 will get no new messages from this group.").arg(name)
                : m_group.room->isOpen ? tr("%1 will be out of this room. As it is open, a colleague can "
                                            "still read it and join again.")
                                             .arg(name)
                                       : tr("%1 will get no new messages from this room.").arg(name),
                tr("Remove"), [this, name] {
                    change([name](Groups& groups, const QString& id) { return groups.remove(id, name); });
                });
    });
    connect(m_handOver, &QPushButton::clicked, this, [this] {
        const QString name = chosenMember().name;
        confirm(this, m_group.room ? tr("Hand the room over") : tr("Hand the group over"),
                (m_group.room ? tr("%1 will own this room, and alone appoint its admins. You stay an admin, "
                                   "and cannot take it back.")
                              : tr("%1 will own this group, and alone appoint its admins. You stay an admin, "
                                   "and cannot take it back."))
                    .arg(name),
                tr("Hand over"), [this, name] {
                    change([name](Groups& groups, const QString& id) { return groups.handOver(id, name); });
                });
    });
    connect(m_timer, &QCheckBox::clicked, this, [this](bool keep) {
        change([keep](Groups& groups, const QString& id) { return groups.keepTimerToAdmins(id, keep); });
    });
    connect(m_carryOn, &QPushButton::clicked, this, [this] {
        confirm(this, tr("Carry on as a new group"),
                tr("You will own a new group with this title and these members. Earlier messages stay in "
                   "this one."),
                tr("Start the group"), [this] { carryOn(); });
    });
    connect(m_settings, &QPushButton::clicked, this,
            [this] { (new RoomSettingsSheet(m_workspace, m_group, this))->open(); });
    connect(m_leave, &QPushButton::clicked, this, &GroupSheet::askToLeave);
    connect(m_add, &QPushButton::clicked, this,
            [this] { (new PickPeopleSheet(m_workspace, m_group, this))->open(); });
}

void GroupSheet::askToLeave() {
    QString question = m_group.room && m_group.room->isOpen
                           ? tr("You keep what you have of its history.")
                           : tr("You keep the history. Only an admin can add you again.");
    if (!m_group.successor.isEmpty())
        question +=
            u' ' + (m_group.room ? tr("%1 will own the room, unless you first make someone else its owner.")
                                 : tr("%1 will own the group, unless you first make someone else its owner."))
                       .arg(m_group.successor);
    confirm(this, m_group.room ? tr("Leave the room") : tr("Leave the group"), question, tr("Leave"),
            [this] { change(&Groups::leave); });
}

void GroupSheet::carryOn() {
    m_workspace.core.call<core::Group>(
        this, [id = m_group.id](core::Client& client) { return client.groups().carryOn(id); },
        [this](const Result<core::Group>& group) {
            if (!showOutcome(m_error, group))
                return;
            if (m_workspace.chats.rowOf(group->id) < 0)
                m_workspace.chats.update({.contact = {.name = group->id}, .group = *group});
            accept();
            Q_EMIT continued(group->id);
        });
}

void GroupSheet::showAllOf(const core::Group& group) {
    if (memberCountOf(group) <= group.members.size() + group.gone.size() || m_group.id.isEmpty())
        showGroup(group);
    if (memberCountOf(group) <= group.members.size() + group.gone.size())
        return;
    m_workspace.core.call<core::Group>(
        this, [id = group.id](core::Client& client) { return client.groups().find(id); },
        [this](const Result<core::Group>& whole) {
            if (showOutcome(m_error, whole))
                showGroup(*whole);
        });
}

void GroupSheet::showGroup(const core::Group& group) {
    const QString chosen = chosenMember().name;
    if (group.title != m_group.title)
        m_title->setText(group.title);
    m_members->clear();
    m_group = group;
    m_listed = group.members + group.gone;
    for (const core::Member& member : std::as_const(m_listed)) {
        const QString label = labelOf(member.name, member.displayName, member.namesake);
        m_members->addItem(m_members->count() >= group.members.size()
                               ? tr("%1 · removed from the server").arg(label)
                           : member.owner ? tr("%1 · owner").arg(label)
                           : member.admin ? tr("%1 · admin").arg(label)
                                          : label);
        m_members->item(m_members->count() - 1)
            ->setData(MemberDelegate::NameRole,
                      member.namesake == core::Namesake::Present ? member.name : QString());
        m_members->item(m_members->count() - 1)->setData(MemberDelegate::LabelRole, label);
        if (member.name == chosen)
            m_members->setCurrentRow(m_members->count() - 1);
    }
    const bool isMember = group.membership == core::Membership::Member;
    m_title->setReadOnly(!isMember || !group.userIsAdmin);
    for (QWidget* control : std::initializer_list<QWidget*>{m_rename, m_remove, m_add, m_timer})
        control->setVisible(isMember && group.userIsAdmin);
    for (QPushButton* button : {m_admin, m_handOver})
        button->setVisible(isMember && group.userIsOwner);
    m_rename->setEnabled(!m_title->isReadOnly());
    m_timer->setChecked(group.timerForAdmins);
    m_ownerless->setVisible(isMember && group.owner.isEmpty());
    m_carryOn->setVisible(isMember && !group.userIsOwner);
    m_settings->setVisible(isMember && group.userIsAdmin && group.room);
    m_about->setVisible(group.room.has_value());
    if (group.room) {
        for (QWidget* control : std::initializer_list<QWidget*>{m_timer, m_ownerless, m_carryOn})
            control->hide();
        const QString access = group.room->isOpen
                                   ? tr("Open: every colleague can read this room, joined or not.")
                                   : tr("Private: only its members can read this room.");
        m_about->setText(group.room->topic.isEmpty() ? access : isolated(group.room->topic) + u'\n' + access);
    }
    m_leave->setVisible(isMember);
    showMemberButtons();
}

void GroupSheet::showMemberButtons() {
    const core::Member member = chosenMember();
    const bool isOther = !member.name.isEmpty() && member.name != m_workspace.ownName;
    m_admin->setText(member.admin ? tr("Dismiss as admin") : tr("Make admin"));
    m_info->setEnabled(isOther);
    for (QPushButton* button : {m_admin, m_handOver})
        button->setEnabled(isOther && m_members->currentRow() < m_group.members.size());
    m_remove->setEnabled(isOther && (!member.admin || m_group.userIsOwner));
}

core::Member GroupSheet::chosenMember() const {
    return m_listed.value(m_members->currentRow());
}

void GroupSheet::change(const std::function<Result<core::Group>(Groups&, const QString&)>& work) {
    setFocus();
    m_workspace.core.call<core::Group>(
        this, [work, id = m_group.id](core::Client& client) { return work(client.groups(), id); },
        [this](const Result<core::Group>& group) { showOutcome(m_error, group); });
}

} // namespace sotto::gui
