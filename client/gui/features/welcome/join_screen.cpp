#include "client/gui/features/welcome/join_screen.h"

#include "client/core/api/enrolment.h"
#include "client/core/api/wording.h"
#include "client/gui/features/connection/proxy_sheet.h"
#include "client/gui/features/welcome/restore_sheet.h"
#include "client/gui/widgets/prompts.h"
#include "client/gui/widgets/strength_meter.h"
#include "client/passphrase/rules.h"
#include "client/text/names.h"
#include "common/protocol/invite_link.h"

namespace sotto::gui {

JoinScreen::JoinScreen(CoreThread& core, const QString& passphrase)
    : FormScreen(u"joinScreen"_s, tr("Welcome to Sotto"),
                 tr("Paste an invite, a link from your other device, or your recovery link.")),
      m_core(core), m_link(makeField(tr("Invite link"), u"link"_s, u"sotto://…"_s)),
      m_linkError(makeErrorLabel(u"linkError"_s)),
      m_name(makeField(tr("Your name"), u"name"_s, tr("Such as ana or ana.silva"))),
      m_nameError(makeErrorLabel(u"nameError"_s)), m_passphrase(makeField(tr("Passphrase"), u"passphrase"_s)),
      m_repeated(makeField(tr("Passphrase again"), u"repeatedPassphrase"_s, tr("Once more"))),
      m_passphraseError(makeErrorLabel(u"passphraseError"_s)), m_error(makeErrorLabel(u"joinError"_s)),
      m_join(makeButton(tr("Join"), u"join"_s, "primary")),
      m_restore(makeButton(tr("Restore a backup…"), u"restoreBackup"_s, "quiet")),
      m_proxy(makeButton(tr("Proxy…"), u"joinProxy"_s, "quiet")),
      m_proposal(makeButton({}, u"proposedName"_s, "quiet")), m_code(makeLabel({}, "title", u"joinCode"_s)),
      m_progress(makeProgressBar(u"joinProgress"_s)), m_step(makeLabel({}, "muted", u"joinStep"_s)),
      m_stolen(makeSwitch(tr("A device was stolen: shut all others out"), u"deviceStolen"_s, false)),
      m_older(makeSwitch(tr("Take a backup from before"), u"olderBackup"_s, false)),
      m_before(new QDateEdit(QDate::currentDate())) {
    buildForm();
    for (QLineEdit* secret : {m_passphrase, m_repeated}) {
        secret->setEchoMode(QLineEdit::Password);
        secret->setText(passphrase);
        connect(secret, &QLineEdit::textChanged, m_passphraseError, &QWidget::hide);
    }
    for (const QLineEdit* field : {m_link, m_name, m_passphrase, m_repeated})
        connect(field, &QLineEdit::returnPressed, this, &JoinScreen::submit);
    connect(m_link, &QLineEdit::textChanged, this, [this](const QString& text) {
        m_linkError->setVisible(!text.isEmpty() && !checkLink());
        m_nameCaption->setHidden(needsNoName());
        m_name->setHidden(needsNoName());
        showRecoveryChoice();
        if (const auto link = protocol::InviteLink::parse(text); link && !link->name.isEmpty())
            m_name->setText(link->name);
        m_nameError->setVisible(!m_name->text().isEmpty() && !checkName());
    });
    connect(m_name, &QLineEdit::textChanged, this,
            [this](const QString& text) { m_nameError->setVisible(!checkName() && !text.isEmpty()); });
    connect(m_stolen, &QCheckBox::toggled, this, &JoinScreen::showRecoveryChoice);
    connect(m_join, &QPushButton::clicked, this, &JoinScreen::submit);
    connect(m_restore, &QPushButton::clicked, this, [this] { (new RestoreSheet(m_core, this))->open(); });
    connect(m_proxy, &QPushButton::clicked, this, [this] { (new ProxySheet(m_core, this))->open(); });
    connect(m_proposal, &QPushButton::clicked, this, [this] {
        m_name->setText(text::newUserName(m_name->text()).error().detail);
        m_passphrase->setFocus();
    });
    connect(&core, &CoreThread::joinCodeReady, this, [this](const QString& code) {
        m_step->setText(tr("Confirm on your other device that it shows this code."));
        showMessage(m_code, code);
    });
    connect(&core, &CoreThread::joinProgressed, this, &JoinScreen::showProgress);
    connect(&core, &CoreThread::joinFailed, this, &JoinScreen::showFailure);
    setBusy(false);
    setFocusProxy(m_link);
}

void JoinScreen::buildForm() {
    const auto addCaption = [this](const QLineEdit* field) {
        form().addSpacing(2);
        QLabel* caption = makeLabel(field->accessibleName(), "strong");
        form().addWidget(caption);
        return caption;
    };
    addCaption(m_link);
    form().addLayout(makeColumn({m_link, m_linkError}, 4));
    m_before->setObjectName(u"backupBefore"_s);
    m_before->setAccessibleName(m_older->text());
    m_before->findChild<QLineEdit*>()->setAccessibleName(m_older->text());
    m_before->setButtonSymbols(QAbstractSpinBox::NoButtons);
    m_before->setDisplayFormat(u"yyyy-MM-dd"_s);
    QBoxLayout* recovery = makeColumn({m_stolen}, 4);
    recovery->addLayout(makeRow({m_older, m_before}));
    form().addLayout(recovery);
    showRecoveryChoice();
    m_nameCaption = addCaption(m_name);
    form().addLayout(makeColumn({m_name, m_nameError, m_proposal}, 4));
    m_proposal->hide();
    form().addSpacing(2);
    form().addLayout(makeRow(
        {makeLabel(m_passphrase->accessibleName(), "strong"), nullptr, new StrengthMeter(*m_passphrase)}));
    form().addLayout(makeRow({m_passphrase, m_repeated}));
    form().addWidget(m_passphraseError);
    form().addWidget(makeLabel(
        tr("It protects your messages on this computer. Keep it safe: nobody can reset it for you."),
        "caption"));
    form().addSpacing(8);
    form().addLayout(makeColumn({m_error, m_join, m_progress, m_step, m_code}));
    form().addLayout(makeRow({m_restore, m_proxy}));
    m_code->setAlignment(Qt::AlignCenter);

    m_step->setAlignment(Qt::AlignCenter);
}

void JoinScreen::setLink(const QString& link) {
    if (link.isEmpty() || !m_link->isEnabled())
        return;
    m_link->setText(link);
    m_link->setCursorPosition(0);
    if (checkLink())
        (needsNoName() ? m_passphrase : m_name)->setFocus();
}

bool JoinScreen::needsNoName() const {
    return core::Enrolment::isDeviceLink(m_link->text()) || core::Enrolment::isRecoveryLink(m_link->text());
}

void JoinScreen::showRecoveryChoice() {
    const bool recovers = core::Enrolment::isRecoveryLink(m_link->text());
    m_stolen->setVisible(recovers);
    m_older->setVisible(recovers && m_stolen->isChecked());
    m_before->setVisible(recovers && m_stolen->isChecked());
}

core::RecoveryChoice JoinScreen::recoveryChoice() const {
    core::RecoveryChoice choice{m_stolen->isChecked()};
    if (choice.newKey && m_older->isChecked())
        choice.before = WallTime(m_before->date().startOfDay().toMSecsSinceEpoch());
    return choice;
}

bool JoinScreen::checkLink() {
    // The core judges those links when they are used.
    return showOutcome(
        m_linkError, needsNoName() ? Result<>() : withoutValue(protocol::InviteLink::parse(m_link->text())));
}

bool JoinScreen::checkName() {
    const Result<> name = needsNoName() ? Result<>() : withoutValue(text::newUserName(m_name->text()));
    m_proposal->setVisible(name.is(ErrorCode::NameUnfit));
    if (name.is(ErrorCode::NameUnfit))
        m_proposal->setText(tr("Use %1").arg(name.error().detail));
    return showOutcome(m_nameError, name);
}

bool JoinScreen::checkPassphrase() {
    QString mistake = passphrase::objectionTo(m_passphrase->text());
    if (mistake.isEmpty() && m_passphrase->text() != m_repeated->text())
        mistake = tr("The passphrases differ. Type the same one in both fields.");
    showMessage(m_passphraseError, mistake);
    return mistake.isEmpty();
}

void JoinScreen::submit() {
    // Enter in a form that is right so far moves on, without scolding the user for fields not yet reached.
    QList fields{m_link, m_name, m_passphrase, m_repeated};
    fields.removeIf(std::mem_fn(&QLineEdit::isHidden));
    const auto blank =
        std::ranges::find_if(fields, [](const QLineEdit* field) { return field->text().isEmpty(); });
    if (blank != fields.end() && blank != fields.begin() && sender() == *std::prev(blank)) {
        (*blank)->setFocus();
    } else if (!checkLink()) {
        m_link->setFocus();
    } else if (!checkName()) {
        m_name->setFocus();
    } else if (!checkPassphrase()) {
        (passphrase::objectionTo(m_passphrase->text()).isEmpty() ? m_repeated : m_passphrase)->setFocus();
    } else {
        showMessage(m_error, {});
        showProgress(core::EnrolmentStep::FindingServer, 0);
        setBusy(true);
        m_core.join(m_link->text(), m_name->text(), m_passphrase->text(), recoveryChoice());
    }
}

void JoinScreen::setBusy(bool busy) {
    for (QLineEdit* field : {m_link, m_name, m_passphrase, m_repeated})
        field->setEnabled(!busy);
    m_join->setVisible(!busy);
    m_restore->setVisible(!busy);
    m_proxy->setVisible(!busy);
    m_code->hide();
    m_progress->setVisible(busy);
    m_step->setVisible(busy);
}

void JoinScreen::showProgress(core::EnrolmentStep step, int percent) {
    m_progress->setValue(percent);
    switch (step) {
    case core::EnrolmentStep::FindingServer: m_step->setText(tr("Finding your server…")); break;
    case core::EnrolmentStep::MakingKeys: m_step->setText(tr("Making your keys…")); break;
    case core::EnrolmentStep::FetchingBackup: m_step->setText(tr("Fetching your history…")); break;
    case core::EnrolmentStep::Registering: m_step->setText(tr("Registering your name…")); break;
    }
}

void JoinScreen::showFailure(const Error& error) {
    // The failure of a restore is shown by its own sheet.
    if (m_link->isEnabled())
        return;
    setBusy(false);
    const bool aboutName = error.code == ErrorCode::NameTaken || error.code == ErrorCode::InviteForAnother;
    const bool aboutLink =
        needsNoName() || QList{ErrorCode::InviteUnknown, ErrorCode::InviteUsed,  ErrorCode::InviteRevoked,
                               ErrorCode::InviteExpired, ErrorCode::WrongServer, ErrorCode::Unreachable,
                               ErrorCode::NeedsProxy}
                             .contains(error.code);
    QLabel* place = aboutLink ? m_linkError : m_error;
    showMessage(aboutName ? m_nameError : place, core::describe(error));
    QLineEdit* field = aboutLink ? m_link : m_name;
    field->setFocus();
    field->selectAll();
}

} // namespace sotto::gui
