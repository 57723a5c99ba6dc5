#include "client/gui/features/team/invites_sheet.h"

#include "client/core/api/team.h"
#include "client/gui/state/entry_wording.h"
#include "client/gui/widgets/prompts.h"
#include "client/text/names.h"

#include <QRegularExpression>

namespace sotto::gui {
namespace {

constexpr qsizetype MostInvitesAtOnce = 500;

QTextEdit* makeLines(const QString& label, const QString& name) {
    auto* lines = new QTextEdit;
    lines->setObjectName(name);
    lines->setAccessibleName(label);
    lines->setAcceptRichText(false);
    lines->setTabChangesFocus(true);
    lines->setFixedHeight(84);
    return lines;
}

/// "Edith Müller", "edith@example.org" and "Edith Müller <edith@example.org>" each give one. Empty if none
/// fits.
QString userNameFor(const QString& person) {
    const QString written =
        person.section(u'<', 0, 0, QString::SectionSkipEmpty).section(u'@', 0, 0, QString::SectionSkipEmpty);
    const auto name = text::newUserName(written);
    return name ? *name : name.is(ErrorCode::NameUnfit) ? name.error().detail : QString();
}

} // namespace

InvitesSheet::InvitesSheet(Workspace& workspace, QWidget* opener)
    : Sheet(tr("Invite people"), u"invitesSheet"_s, opener), m_workspace(workspace),
      m_people(makeLines(tr("Names or mail addresses, one a line"), u"invitees"_s)),
      m_make(makeButton(tr("Make links"), u"makeInvites"_s, "primary")),
      m_links(makeLines(tr("Links"), u"inviteLinks"_s)), m_copy(makeButton(tr("Copy"), u"copyInvites"_s)),
      m_error(makeErrorLabel(u"invitesError"_s)), m_caption(makeLabel(tr("Not used yet"), "caption")),
      m_list(makeList(tr("Not used yet"), u"openInvites"_s, 96)),
      m_revoke(makeButton(tr("Revoke"), u"revokeInvite"_s, "danger")) {
    body().addWidget(makeLabel(tr("Each link makes one colleague, within a week. Send it by a way that you "
                                  "trust. With no name, you get one link for anyone."),
                               "muted"));
    body().addWidget(m_people);
    body().addWidget(m_links);
    body().addLayout(makeRow({m_copy, nullptr, m_make}));
    body().addWidget(m_error);
    body().addWidget(m_caption);
    body().addWidget(m_list);
    body().addLayout(makeRow({m_revoke, nullptr}));
    m_people->setPlaceholderText(m_people->accessibleName());
    m_people->setFocus();
    m_links->setReadOnly(true);
    m_links->hide();
    m_copy->hide();
    showInvites();
    connect(&workspace, &Workspace::teamChanged, this, &InvitesSheet::showInvites);
    connect(m_make, &QPushButton::clicked, this, &InvitesSheet::makeLinks);
    connect(m_revoke, &QPushButton::clicked, this, &InvitesSheet::revoke);
    connect(m_list, &QListWidget::currentRowChanged, this,
            [this](int row) { m_revoke->setEnabled(row >= 0); });
    connect(m_copy, &QPushButton::clicked, this, [this] {
        copySecret(m_links->toPlainText());
        m_wereCopied = true;
    });
}

void InvitesSheet::makeLinks() {
    static const QRegularExpression lineEnd(uR"(\s*[\n;]\s*)"_s);
    QStringList people = m_people->toPlainText().trimmed().split(lineEnd, Qt::SkipEmptyParts);
    people.removeDuplicates();
    showMessage(m_error, people.size() > MostInvitesAtOnce
                             ? tr("That is more than 500 people. Paste fewer at a time.")
                             : QString());
    if (people.size() > MostInvitesAtOnce)
        return;
    // Or the next copy would give these people the links of others.
    if (std::exchange(m_wereCopied, false))
        m_links->clear();
    setFocus();
    m_make->setEnabled(false);
    invite(people.isEmpty() ? QStringList{QString()} : people);
}

void InvitesSheet::invite(QStringList people) {
    m_people->setPlainText(people.join(u'\n'));
    m_make->setEnabled(people.isEmpty());
    if (people.isEmpty())
        return;
    const QString person = people.takeFirst();
    // Two links for one name would fail whoever comes second.
    const QString proposed = userNameFor(person);
    const bool isFree = std::ranges::count(m_invites, proposed, &core::OpenInvite::name) == 0 &&
                        !m_proposed.contains(proposed);
    m_workspace.core.ask<QString>(
        this,
        [name = isFree ? proposed : QString()](core::Client& client, const core::Callback<QString>& done) {
            client.team().invite(name, core::Team::UsualInviteLifetime, done);
        },
        [this, person, people, proposed,
         isNamed = isFree && !proposed.isEmpty()](const Result<QString>& link) {
            if (!showOutcome(m_error, link)) {
                m_make->setEnabled(true);
                return;
            }
            m_proposed.insert(proposed);
            showLink((person + u' ' + *link).trimmed());
            if (!person.isEmpty() && !isNamed)
                m_unnamed.append(person);
            if (people.isEmpty() && !m_unnamed.isEmpty())
                showMessage(
                    m_error,
                    tr("No free user name fits %1. Those links are listed for “anyone”, and ask for a name.")
                        .arg(std::exchange(m_unnamed, {}).join(", "_L1).left(200)));
            invite(people);
        });
}

void InvitesSheet::showLink(const QString& line) {
    m_links->setPlainText((m_links->toPlainText() + u'\n' + line).trimmed());
    m_links->show();
    m_links->moveCursor(QTextCursor::End);
    const int count = m_links->document()->blockCount();
    m_copy->setText(count == 1 ? tr("Copy") : tr("Copy all %1 links").arg(count));
    m_copy->show();
}

void InvitesSheet::showInvites() {
    m_list->clear();
    m_invites = m_workspace.team.invites;
    for (const core::OpenInvite& open : std::as_const(m_invites)) {
        const QString date =
            EntryWording::shortDate(QDateTime::fromMSecsSinceEpoch(open.expires.count()).date());
        m_list->addItem(tr("%1 · until %2").arg(open.name.isEmpty() ? tr("anyone") : open.name, date));
    }
    for (QWidget* part : std::initializer_list<QWidget*>{m_caption, m_list, m_revoke})
        part->setVisible(!m_invites.isEmpty());
    m_revoke->setEnabled(false);
}

void InvitesSheet::revoke() {
    setFocus();
    m_workspace.core.ask<>(
        this,
        [id = m_invites.value(m_list->currentRow()).id](core::Client& client, const core::Callback<>& done) {
            client.team().revoke(id, done);
        },
        [this](const Result<>& revoked) { showOutcome(m_error, revoked); });
}

} // namespace sotto::gui
