#include "client/gui/features/contact/contact_bar.h"

#include "client/core/api/contacts.h"
#include "client/core/api/directory.h"
#include "client/core/api/wording.h"

namespace sotto::gui {

using core::Contacts;
using core::ContactState;

ContactBar::ContactBar(CoreThread& core)
    : m_core(core), m_explanation(makeLabel({}, "muted", u"contactState"_s)),
      m_error(makeErrorLabel(u"contactError"_s)),
      m_note(makeField(tr("Note for the request"), u"requestNote"_s, tr("Add a note (optional)"))),
      m_request(makeButton(tr("Send request"), u"sendRequest"_s, "primary")),
      m_accept(makeDecisionButton(tr("Accept"), u"accept"_s, "primary", &Contacts::accept)),
      m_decline(makeDecisionButton(tr("Decline"), u"decline"_s, "", &Contacts::decline)),
      m_block(makeDecisionButton(tr("Block"), u"block"_s, "danger", &Contacts::block)),
      m_unblock(makeDecisionButton(tr("Unblock"), u"unblock"_s, "", &Contacts::unblock)),
      m_compare(makeButton(tr("Compare numbers"), u"compareNumbers"_s, "primary")),
      m_trust(makeDecisionButton(tr("Trust new key"), u"trust"_s, "", &Contacts::trust)) {
    m_explanation->setAlignment(Qt::AlignCenter);
    m_error->setAlignment(Qt::AlignCenter);
    m_controls = makeRow(
        {nullptr, m_note, m_request, m_accept, m_decline, m_block, m_unblock, m_compare, m_trust, nullptr});
    m_controls->setStretchFactor(m_note, 1000);
    QBoxLayout* column = makeColumn({m_explanation, m_error}, 10);
    column->addLayout(m_controls);
    column->setContentsMargins(theme::TimelineMargin, 14, theme::TimelineMargin, 14);
    setLayout(column);
    setLook(this, "bottomBar");

    connect(m_note, &QLineEdit::returnPressed, this, &ContactBar::sendRequest);
    connect(m_request, &QPushButton::clicked, this, &ContactBar::sendRequest);
    connect(m_compare, &QPushButton::clicked, this, &ContactBar::safetyNumberRequested);
}

QPushButton* ContactBar::makeDecisionButton(const QString& text, const QString& name, const char* look,
                                            Decision decision) {
    QPushButton* button = makeButton(text, name, look);
    connect(button, &QPushButton::clicked, this, [this, decision] {
        if (m_waiting)
            return;
        m_core.call<>(
            this,
            [decision, other = m_contact.name](core::Client& client) {
                return (client.contacts().*decision)(other);
            },
            startWaiting());
    });
    return button;
}

void ContactBar::setContact(const core::Contact& contact) {
    if (contact.name != m_contact.name) {
        m_note->clear();
        m_waiting = false;
    }
    m_contact = contact;
    showMessage(m_error, {});
    m_explanation->setText(explanation());
    const QList<QWidget*> offered = offeredControls();
    for (QWidget* control : std::initializer_list<QWidget*>{m_note, m_request, m_accept, m_decline, m_block,
                                                            m_unblock, m_compare, m_trust})
        control->setVisible(offered.contains(control));
    arrangeControls();
}

void ContactBar::resizeEvent(QResizeEvent* /*event*/) {
    arrangeControls();
}

void ContactBar::arrangeControls() {
    int needed = (2 * theme::TimelineMargin) - m_controls->spacing();
    for (const QWidget* control : offeredControls())
        needed += control->sizeHint().width() + m_controls->spacing();
    m_controls->setDirection(needed > width() ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
}

bool ContactBar::focusNote() {
    if (m_note->isHidden())
        return false;
    m_note->setFocus();
    return true;
}

QString ContactBar::explanation() const {
    const QString& name = m_contact.name;
    if (m_contact.role == protocol::TeamRole::Removed)
        return core::describe({ErrorCode::RemovedFromTeam, name});
    if (m_contact.keyChanged && m_contact.state != ContactState::Blocked) {
        return tr("The name %1 now has a different key. They may have set Sotto up again, or this may be "
                  "someone "
                  "else. Nothing is sent until you decide.")
            .arg(name);
    }
    switch (m_contact.state) {
    case ContactState::None: return tr("Send %1 a request. You can chat once they accept it.").arg(name);
    case ContactState::Requested: return tr("Waiting for %1 to accept your request.").arg(name);
    case ContactState::Pending: return tr("%1 wants to chat with you.").arg(name);
    case ContactState::Declined:
        return (m_contact.declinedByUs ? tr("You declined the request from %1.")
                                       : tr("%1 declined your request."))
            .arg(name);
    case ContactState::Blocked: return tr("You blocked %1. They have not been told.").arg(name);
    case ContactState::Accepted: break;
    }
    return {};
}

QList<QWidget*> ContactBar::offeredControls() const {
    if (m_contact.role == protocol::TeamRole::Removed)
        return {};
    if (m_contact.keyChanged && m_contact.state != ContactState::Blocked)
        return {m_compare, m_trust};
    switch (m_contact.state) {
    case ContactState::None: return {m_note, m_request};
    case ContactState::Pending: return {m_accept, m_decline, m_block};
    case ContactState::Declined:
        return m_contact.declinedByUs ? QList<QWidget*>{m_accept, m_block}
                                      : QList<QWidget*>{m_note, m_request};
    case ContactState::Blocked: return {m_unblock};
    case ContactState::Requested:
    case ContactState::Accepted: break;
    }
    return {};
}

void ContactBar::sendRequest() {
    if (m_waiting)
        return;
    m_core.ask<>(
        this,
        [name = m_contact.name, note = m_note->text()](core::Client& client, const core::Callback<>& done) {
            // Someone whose keys are known needs no server, and the request is safe in the outbox at once.
            if (client.contacts().find(name)) {
                done(client.contacts().request(name, note));
                return;
            }
            client.directory().lookUp(name, [&client, name, note, done](const Result<core::Contact>& found) {
                done(found ? client.contacts().request(name, note) : found.error());
            });
        },
        startWaiting());
}

core::Callback<> ContactBar::startWaiting() {
    m_waiting = true;
    return [this, name = m_contact.name](const Result<>& result) {
        if (name != m_contact.name) {
            if (!result)
                Q_EMIT m_core.problem(result.error());
            return;
        }
        m_waiting = false;
        showMessage(m_error, result ? QString() : core::describe(result.error()));
        if (result)
            m_note->clear();
    };
}

} // namespace sotto::gui
