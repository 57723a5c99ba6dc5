#include "client/gui/features/call/call_panel.h"

#include "client/core/api/wording.h"
#include "client/gui/features/call/call_bar.h"
#include "client/gui/features/call/camera_sheet.h"

#include <QApplication>
#include <QShortcut>

namespace sotto::gui {

CallPanel::CallPanel(Calls& calls)
    : m_calls(calls), m_offerTitle(makeLineLabel("strong", u"callOfferTitle"_s)),
      m_offerText(makeLineLabel("caption", u"callOfferText"_s)),
      m_answer(makeButton({}, u"answerCall"_s, "primary")),
      m_decline(makeButton(tr("Decline"), u"declineCall"_s, "danger")), m_offer(buildOffer()),
      m_cards(new QWidget), m_notice(new Banner(u"call"_s, u"callNotice"_s)) {
    setObjectName(u"callPanel"_s);
    QBoxLayout* cards = makeColumn({m_offer, new CallBar(calls)});
    cards->setContentsMargins(8, 8, 8, 8);
    m_cards->setLayout(cards);
    QPushButton* dismiss = makeButton(tr("Dismiss"), u"dismissCallNotice"_s, "inBanner");
    m_notice->addButton(dismiss);
    setLayout(makeColumn({m_notice, m_cards}, 0));

    connect(dismiss, &QPushButton::clicked, this, [this] { m_notice->setText({}); });
    connect(&calls, &Calls::changed, this, &CallPanel::refresh);
    connect(&calls, &Calls::ended, this, &CallPanel::explain);
    connect(&calls, &Calls::beganRinging, this, [this] { QApplication::alert(window()); });
    refresh();
}

QWidget* CallPanel::buildOffer() {
    auto* offer = new QWidget;
    offer->setObjectName(u"callOffer"_s);
    setLook(offer, "card");
    QToolButton* withCamera =
        makeIconButton(themedIcon(u"camera"_s), tr("Join with the camera"), u"answerWithCamera"_s);
    connect(withCamera, &QToolButton::clicked, this, [this] {
        if (m_offered)
            (new CameraSheet(m_calls, m_offered->conversation, this))->open();
    });
    QBoxLayout* row =
        makeRow({makeIconView(themedIcon(u"call"_s, &theme::Colors::accentText), theme::IconSize), m_decline,
                 withCamera, m_answer});
    row->insertLayout(1, makeColumn({m_offerTitle, m_offerText}, 0), 1);
    row->setContentsMargins(14, 8, 10, 8);
    offer->setLayout(row);
    connect(m_answer, &QPushButton::clicked, this, [this] {
        if (m_offered)
            m_calls.join(QString(m_offered->conversation));
    });
    new QShortcut(AnswerKeys, offer, m_answer, &QPushButton::click);
    connect(m_decline, &QPushButton::clicked, this, [this] {
        if (m_offered)
            m_calls.decline(m_offered->conversation);
    });
    return offer;
}

void CallPanel::setOpenConversation(const QString& conversation) {
    m_openConversation = conversation;
    refresh();
}

std::optional<voice::OpenCall> CallPanel::chooseOffer() const {
    const auto rank = [this](const voice::OpenCall& call) {
        // A second ring waits its turn, or a click meant for the first would answer it.
        if (call.ringing)
            return m_offered && m_offered->conversation == call.conversation ? 3 : 2;
        return call.conversation == m_openConversation ? 1 : 0;
    };
    const QList<voice::OpenCall>& calls = m_calls.openCalls();
    const auto best = std::ranges::max_element(calls, {}, rank);
    return best == calls.end() || rank(*best) == 0 ? std::nullopt : std::optional(*best);
}

void CallPanel::refresh() {
    const bool inCall = m_calls.status().has_value();
    m_offered = chooseOffer();
    m_offer->setVisible(m_offered.has_value());
    m_cards->setVisible(m_offered || inCall);
    if (inCall)
        m_notice->setText({});
    // The chime would go to the others through the microphone.
    if (m_offered && m_offered->ringing && !inCall)
        m_ringer.start(m_calls.sound().chosen(hardware::SoundWay::Output));
    else
        m_ringer.stop();
    if (!m_offered)
        return;

    m_offerTitle->setText(m_calls.titleOf(m_offered->conversation));
    showMessage(m_offerText, m_offered->ringing ? tr("%1 is calling").arg(m_offered->caller)
                                                : tr("Call in progress · %1 in it").arg(m_offered->seats));
    m_decline->setVisible(m_offered->ringing);
    if (inCall)
        m_answer->setText(tr("Switch to this call"));
    else
        m_answer->setText(m_offered->ringing ? tr("Answer") : tr("Join"));
}

void CallPanel::explain(const voice::CallEnd& end) {
    const QString title = m_calls.titleOf(end.conversation);
    if (end.error)
        m_notice->setText(core::describe(*end.error));
    else if (end.reason == voice::CallEnd::Reason::Declined)
        m_notice->setText(tr("%1 declined the call.").arg(title));
    else if (end.reason == voice::CallEnd::Reason::NoAnswer)
        m_notice->setText(tr("No answer from %1.").arg(title));
}

QToolButton* makeCallButton(Calls& calls, std::function<QString()> conversation) {
    QToolButton* button = makeIconButton(themedIcon(u"call"_s), CallPanel::tr("Call"), u"startCall"_s);
    QObject::connect(button, &QToolButton::clicked, &calls,
                     [&calls, conversation = std::move(conversation)] { calls.join(conversation()); });
    return button;
}

QToolButton* makeVideoCallButton(Calls& calls, std::function<QString()> conversation) {
    QToolButton* button =
        makeIconButton(themedIcon(u"camera"_s), CallPanel::tr("Video call"), u"startVideoCall"_s);
    QObject::connect(button, &QToolButton::clicked, button,
                     [&calls, button, conversation = std::move(conversation)] {
                         (new CameraSheet(calls, conversation(), button))->open();
                     });
    return button;
}

} // namespace sotto::gui
