#include "client/gui/features/contact/contact_sheet.h"

#include "client/core/api/contacts.h"
#include "client/core/api/directory.h"
#include "client/core/api/team.h"
#include "client/core/api/wording.h"
#include "client/gui/state/role_wording.h"
#include "client/gui/widgets/avatar.h"
#include "client/gui/widgets/prompts.h"
#include "common/protocol/ids.h"

namespace sotto::gui {
namespace {

QString inRowsOfFour(const QString& safetyNumber) {
    const QStringList groups = safetyNumber.split(u' ');
    QStringList rows;
    for (qsizetype first = 0; first < groups.size(); first += 4)
        rows << groups.mid(first, 4).join(u' ');
    return rows.join(u'\n');
}

} // namespace

using core::Contacts;

ContactSheet::ContactSheet(Workspace& workspace, const QString& name, QWidget* parent)
    : Sheet(tr("Contact info"), u"contactSheet"_s, parent, Place::Side), m_workspace(workspace),
      m_core(workspace.core), m_name(name), m_title(makeLineLabel("heading", u"contactName"_s)),
      m_trustState(makeLabel(tr("Fetching the safety number…"), "muted", u"trustState"_s)),
      m_code(new QrCode), m_digits(makeLabel({}, "digits", u"safetyNumber"_s)),
      m_theirNumber(makeField(tr("Their safety number"), u"theirNumber"_s,
                              tr("Paste their number to check it (optional)"))),
      m_error(makeErrorLabel(u"sheetError"_s)), m_block(makeButton(tr("Block"), u"blockContact"_s, "danger")),
      m_unblock(makeButton(tr("Unblock"), u"unblockContact"_s)),
      m_unverify(makeButton(tr("Clear verification"), u"unverify"_s)),
      m_verify(makeButton(tr("Mark as verified"), u"verify"_s, "primary")),
      m_teamState(makeLabel({}, "muted", u"teamState"_s)),
      m_vouch(makeButton(tr("Vouch for them"), u"vouch"_s)),
      m_remove(makeButton(tr("Remove from the server"), u"removeGuest"_s, "danger")) {
    buildLayout(workspace.face(name));
    connect(m_block, &QPushButton::clicked, this, [this] { decide(&Contacts::block); });
    connect(m_unblock, &QPushButton::clicked, this, [this] { decide(&Contacts::unblock); });
    connect(m_unverify, &QPushButton::clicked, this, [this] { decide(&Contacts::clearVerified); });
    connect(m_verify, &QPushButton::clicked, this, &ContactSheet::verify);
    connect(m_remove, &QPushButton::clicked, this, &ContactSheet::removeGuest);
    connect(m_vouch, &QPushButton::clicked, this, &ContactSheet::vouch);
    connect(m_theirNumber, &QLineEdit::returnPressed, this, [this] {
        if (!m_theirNumber->text().trimmed().isEmpty())
            verify();
    });
    connect(&m_core, &CoreThread::chatChanged, this, [this](const core::Chat& chat) {
        if (chat.contact.name == m_name)
            load();
    });
    load();
}

void ContactSheet::buildLayout(const Face& face) {
    auto* avatar = new Avatar(theme::ListAvatar);
    avatar->setFace(face);
    m_title->setText(m_name);
    QBoxLayout* person = makeRow({avatar}, 12);
    person->addLayout(makeColumn({m_title, m_trustState, m_teamState}, 2), 1);

    m_code->setObjectName(u"safetyCode"_s);
    m_code->setAccessibleName(tr("The safety number as a QR code"));
    m_digits->setWordWrap(false);
    m_digits->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    m_digits->setFocusPolicy(Qt::StrongFocus);
    m_digits->setAccessibleDescription(tr("Safety number"));
    auto* card = new QWidget;
    setLook(card, "card");
    QBoxLayout* number = makeColumn({makeLabel(tr("Safety number"), "caption"), m_code, m_digits});
    for (QWidget* part : std::initializer_list<QWidget*>{m_code, m_digits})
        number->setAlignment(part, Qt::AlignHCenter);
    number->setContentsMargins(10, 10, 10, 10);
    card->setLayout(number);

    body().addLayout(person);
    body().addWidget(card);
    body().addWidget(
        makeLabel(tr("Post-quantum encryption: %1.").arg(protocol::SuiteDescription), "caption", u"suite"_s));
    body().addWidget(
        makeLabel(tr("Compare this with the number on their screen, in person or on a call. If both "
                     "are the same, nobody else can read your chat."),
                  "caption"));
    body().addWidget(m_theirNumber);
    body().addWidget(m_error);
    body().addLayout(makeRow({m_block, m_unblock, nullptr, m_unverify, m_verify}));
    body().addWidget(m_vouch);
    body().addWidget(m_remove);
    for (QWidget* control : std::initializer_list<QWidget*>{m_theirNumber, m_block, m_unblock, m_unverify,
                                                            m_verify, m_teamState, m_vouch, m_remove})
        control->hide();
}

Result<ContactSheet::Details> ContactSheet::readDetails(Contacts& contacts, const QString& name) {
    const auto contact = contacts.find(name);
    const auto number = contact ? contacts.safetyNumber(name) : contact.error();
    if (!number)
        return number.error();
    return Details{*contact, *number};
}

void ContactSheet::load() {
    m_core.ask<Details>(
        this,
        [name = m_name](core::Client& client, const core::Callback<Details>& done) {
            if (const auto known = readDetails(client.contacts(), name); !known.is(ErrorCode::UnknownUser)) {
                done(known);
                return;
            }
            client.directory().lookUp(name, [&client, name, done](const Result<core::Contact>& found) {
                done(found ? readDetails(client.contacts(), name) : found.error());
            });
        },
        [this](const Result<Details>& details) {
            if (details) {
                showDetails(*details);
            } else {
                m_trustState->setText(tr("No safety number yet"));
                showMessage(m_error, core::describe(details.error()));
            }
        });
}

void ContactSheet::showDetails(const Details& details) {
    const core::Contact& contact = details.contact;
    const bool blocked = contact.state == core::ContactState::Blocked;
    m_title->setText(labelOf(m_name, contact.displayName));
    m_safetyNumber = details.safetyNumber;
    m_digits->setText(inRowsOfFour(m_safetyNumber));
    m_code->setText(QString(m_safetyNumber).remove(u' '));
    if (contact.keyChanged)
        m_trustState->setText(tr("The key has changed. This is the new number."));
    else
        m_trustState->setText(contact.verified ? tr("Verified") : tr("Not verified"));
    const bool isColleague = protocol::isColleague(contact.role);
    m_teamState->setText(isColleague
                             ? tr("Your team vouches for this key (%1)").arg(RoleWording::of(contact.role))
                             : tr("Not in your team (%1)").arg(RoleWording::of(contact.role)));
    m_teamState->setVisible(m_workspace.team.isAdopted);
    const bool mayDecide =
        contact.role == protocol::TeamRole::None && m_workspace.team.role >= protocol::TeamRole::Admin;
    m_vouch->setVisible(mayDecide && contact.verified);
    m_remove->setVisible(mayDecide);
    m_theirNumber->setVisible(!contact.verified);
    m_verify->setVisible(!contact.verified);
    m_unverify->setVisible(contact.verified);
    m_block->setVisible(!blocked);
    m_unblock->setVisible(blocked);
}

void ContactSheet::decide(const std::function<Result<>(Contacts&, const QString&)>& decision) {
    // The button is about to go, and must not hand the focus to its neighbour.
    setFocus();
    m_core.call<>(
        this, [decision, name = m_name](core::Client& client) { return decision(client.contacts(), name); },
        [this](const Result<>& result) {
            showMessage(m_error, result ? QString() : core::describe(result.error()));
            if (result)
                m_theirNumber->clear();
        });
}

void ContactSheet::verify() {
    // The number on the screen is what the user compared, so a key that changed meanwhile is not verified.
    const QString pasted = m_theirNumber->text().trimmed();
    decide([number = pasted.isEmpty() ? m_safetyNumber : pasted](Contacts& contacts, const QString& name) {
        return contacts.verify(name, number);
    });
}

void ContactSheet::vouch() {
    confirm(
        this, tr("Make a colleague"),
        tr("Every colleague will take this key for %1's, and can be written to at once.").arg(m_name),
        tr("Vouch"), [this] {
            setFocus();
            m_core.ask<>(
                this,
                [name = m_name, number = m_safetyNumber](core::Client& client, const core::Callback<>& done) {
                    client.team().vouch(name, number, done);
                },
                [this](const Result<>& vouched) { showOutcome(m_error, vouched); });
        });
}

void ContactSheet::confirmRemoval(QWidget* opener, const QString& title, const QString& name,
                                  const std::function<void()>& remove) {
    confirm(opener, title,
            tr("%1 will be taken off the server for good, and gets nothing more. What they sent stays.")
                .arg(name),
            tr("Remove"), remove);
}

void ContactSheet::removeGuest() {
    confirmRemoval(this, tr("Remove a guest"), m_name, [this] {
        setFocus();
        m_core.ask<>(
            this,
            [name = m_name](core::Client& client, const core::Callback<>& done) {
                client.team().remove(name, done);
            },
            [this](const Result<>& removed) { showOutcome(m_error, removed); });
    });
}

} // namespace sotto::gui
