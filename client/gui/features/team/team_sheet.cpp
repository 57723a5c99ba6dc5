#include "client/gui/features/team/team_sheet.h"

#include "client/core/api/directory.h"
#include "client/gui/features/contact/contact_sheet.h"
#include "client/gui/features/team/invites_sheet.h"
#include "client/gui/state/chat_naming.h"
#include "client/gui/state/role_wording.h"
#include "client/gui/widgets/prompts.h"
#include "client/gui/widgets/two_line_delegate.h"

namespace sotto::gui {

using protocol::TeamRole;

TeamSheet::TeamSheet(Workspace& workspace, QWidget* opener)
    : Sheet(tr("Team"), u"teamSheet"_s, opener), m_workspace(workspace),
      m_title(makeLineLabel("heading", u"teamTitle"_s)),
      m_explanation(makeLabel({}, "muted", u"teamExplanation"_s)),
      m_newTitle(makeField(tr("Name of your team"), u"newTeamTitle"_s, tr("Name of your team"))),
      m_found(makeButton(tr("Found the team"), u"foundTeam"_s, "primary")),
      m_verifyOwner(makeButton(tr("Verify its owner"), u"verifyOwner"_s, "primary")),
      m_list(makeList(tr("Colleagues"), u"colleagues"_s, 220)), m_admin(makeButton({}, u"toggleTeamAdmin"_s)),
      m_handOver(makeButton(tr("Make owner"), u"handOverTeam"_s)),
      m_remove(makeButton(tr("Remove"), u"removeColleague"_s, "danger")),
      m_replace(makeButton(tr("Lost everything…"), u"replaceColleague"_s)),
      m_nominate(makeButton(tr("Nominate as owner…"), u"nominateOwner"_s)),
      m_newLink(makeField(tr("Their new link"), u"replacementLink"_s)),
      m_error(makeErrorLabel(u"teamError"_s)),
      m_invite(makeButton(tr("Invite people"), u"inviteColleagues"_s, "primary")) {
    body().addWidget(m_title);
    body().addWidget(m_explanation);
    body().addLayout(makeRow({m_newTitle, m_found}));
    body().addWidget(m_list);
    body().addLayout(makeRow({m_admin, m_handOver, m_remove, nullptr}));
    body().addLayout(makeRow({m_replace, m_nominate, nullptr}));
    body().addWidget(m_newLink);
    m_newLink->setReadOnly(true);
    m_newLink->hide();
    body().addWidget(m_error);
    body().addLayout(makeRow({nullptr, m_verifyOwner, m_invite}));
    m_list->setItemDelegate(new TwoLineDelegate(m_list));
    connectButtons();
    showTeam();
    if (workspace.team.mayFound)
        m_newTitle->setFocus();
    connect(&workspace, &Workspace::teamChanged, this, &TeamSheet::showTeam);
    connect(m_list, &QListWidget::currentRowChanged, this, [this] {
        showMemberButtons();
        countDevices();
    });
    workspace.core.run(
        [](core::Client& client) { client.team().refresh([](const Result<>& /*fetched*/) {}); });
}

void TeamSheet::connectButtons() {
    using Done = const core::Callback<>&;
    connect(m_newTitle, &QLineEdit::returnPressed, m_found, &QPushButton::click);
    connect(m_found, &QPushButton::clicked, this, [this] {
        act([title = m_newTitle->text()](core::Team& team, Done done) { team.found(title, done); });
    });
    connect(m_verifyOwner, &QPushButton::clicked, this,
            [this] { (new ContactSheet(m_workspace, m_workspace.team.owner, this))->open(); });
    connect(m_invite, &QPushButton::clicked, this, [this] { (new InvitesSheet(m_workspace, this))->open(); });
    connect(m_admin, &QPushButton::clicked, this, [this] {
        act([contact = chosen().contact](core::Team& team, Done done) {
            team.setAdmin(contact.name, contact.role != TeamRole::Admin, done);
        });
    });
    connect(m_handOver, &QPushButton::clicked, this, [this] {
        const QString name = chosen().contact.name;
        confirm(this, tr("Hand the team over"),
                tr("%1 will own the team, and alone appoint its admins. You stay an admin, and cannot take "
                   "it back.")
                    .arg(name),
                tr("Hand over"),
                [this, name] { act([name](core::Team& team, Done done) { team.handOver(name, done); }); });
    });
    connect(m_replace, &QPushButton::clicked, this, [this] {
        const QString name = chosen().contact.name;
        confirm(
            this, tr("Let them start anew"),
            tr("Only if %1 has lost every device and the recovery link. Their account is taken off the "
               "server, and you get a link by which they take their name again. Everyone sees a changed key.")
                .arg(name),
            tr("Make the link"), [this, name] { replace(name); });
    });
    connect(m_nominate, &QPushButton::clicked, this, [this] {
        const QString name = chosen().contact.name;
        confirm(this, tr("Replace a lost owner"),
                tr("%1 will own the team 14 days after most admins have nominated them, unless the owner "
                   "comes online.")
                    .arg(name),
                tr("Nominate"),
                [this, name] { act([name](core::Team& team, Done done) { team.nominate(name, done); }); });
    });
    connect(m_remove, &QPushButton::clicked, this, [this] {
        const QString name = chosen().contact.name;
        ContactSheet::confirmRemoval(this, tr("Remove from the team"), name, [this, name] {
            act([name](core::Team& team, Done done) { team.remove(name, done); });
        });
    });
}

QString TeamSheet::explanation() const {
    const core::TeamInfo& team = m_workspace.team;
    if (team.mayFound)
        return tr(
            "Name your team. You will own it, and whoever you invite can write to every colleague at once.");
    if (team.title.isEmpty() && team.role == TeamRole::None)
        return core::describe({ErrorCode::NoTeam, {}});
    if (!team.title.isEmpty() && !team.isAdopted)
        return core::describe({ErrorCode::TeamNotAdopted, team.owner});
    return team.role == TeamRole::Guest ? tr("You are a guest here. An admin of the team can vouch for you.")
                                        : QString();
}

void TeamSheet::showTeam() {
    const core::TeamInfo& team = m_workspace.team;
    const QString before = chosen().contact.name;
    m_members.clear();
    m_list->clear();
    m_members = team.members;
    for (const core::TeamMember& member : std::as_const(m_members)) {
        const core::Contact& contact = member.contact;
        auto* item = new QListWidgetItem(labelOf(contact.name, contact.displayName), m_list);
        item->setData(TwoLineDelegate::DetailRole, detailOf(member));
        if (contact.name == before)
            m_list->setCurrentItem(item);
    }
    showMessage(m_title, team.title);
    showMessage(m_explanation, explanation());
    m_newTitle->setVisible(team.mayFound);
    m_found->setVisible(team.mayFound);
    m_verifyOwner->setVisible(!team.title.isEmpty() && !team.isAdopted);
    m_list->setVisible(team.isAdopted);
    m_nominate->setVisible(team.role == TeamRole::Admin);
    for (QPushButton* button : {m_remove, m_replace, m_invite})
        button->setVisible(team.role >= TeamRole::Admin);
    for (QPushButton* button : {m_admin, m_handOver})
        button->setVisible(team.role == TeamRole::Owner);
    showMemberButtons();
}

void TeamSheet::showMemberButtons() {
    const TeamRole role = chosen().contact.role;
    m_admin->setText(role == TeamRole::Admin ? tr("Dismiss as admin") : tr("Make admin"));
    m_nominate->setEnabled(role == TeamRole::Admin);
    for (QPushButton* button : {m_admin, m_handOver, m_remove, m_replace})
        button->setEnabled(protocol::isColleague(role) && role < m_workspace.team.role);
}

void TeamSheet::countDevices() {
    const QString name = chosen().contact.name;
    if (name.isEmpty())
        return;
    m_workspace.core.ask<core::TeamInfo>(
        this,
        [name](core::Client& client, const core::Callback<core::TeamInfo>& done) {
            client.directory().lookUp(name, [&client, done](const Result<core::Contact>& /*found*/) {
                done(client.team().info());
            });
        },
        [this, name](const Result<core::TeamInfo>& team) {
            for (const core::TeamMember& member : team ? team->members : QList<core::TeamMember>()) {
                if (member.contact.name == name && name == chosen().contact.name && member.devices > 0)
                    m_list->currentItem()->setData(
                        TwoLineDelegate::DetailRole,
                        tr("%1 · devices: %2").arg(detailOf(member)).arg(member.devices));
            }
        });
}

QString TeamSheet::detailOf(const core::TeamMember& member) {
    const QString role = RoleWording::of(member.contact.role);
    return member.nominee.isEmpty() ? role : tr("%1 · nominates %2").arg(role, member.nominee);
}

void TeamSheet::replace(const QString& name) {
    setFocus();
    m_workspace.core.ask<QString>(
        this,
        [name](core::Client& client, const core::Callback<QString>& done) {
            client.team().replace(name, done);
        },
        [this](const Result<QString>& link) {
            if (!showOutcome(m_error, link))
                return;
            m_newLink->setText(*link);
            m_newLink->show();
            m_newLink->setFocus();
            m_newLink->selectAll();
        });
}

void TeamSheet::act(const Act& work) {
    setFocus();
    m_workspace.core.ask<>(
        this, [work](core::Client& client, const core::Callback<>& done) { work(client.team(), done); },
        [this](const Result<>& acted) { showOutcome(m_error, acted); });
}

} // namespace sotto::gui
