#include "client/gui/features/call/call_bar.h"

#include "client/core/api/wording.h"
#include "client/gui/features/call/attendee_view.h"
#include "client/gui/features/call/call_buttons.h"
#include "client/gui/features/call/sound_sheet.h"

#include <QApplication>
#include <QKeyEvent>
#include <QTime>

namespace sotto::gui {
namespace {

constexpr auto CallClockInterval = 250ms;

} // namespace

CallBar::CallBar(Calls& calls)
    : m_calls(calls), m_title(makeLineLabel("strong", u"callTitle"_s)),
      m_state(makeLineLabel("caption", u"callState"_s)),
      m_warning(makeLabel({}, "warning", u"callWarning"_s)), m_attendees(new AttendeeView),
      m_talk(makeButton(tr("Hold to talk (%1)").arg(QKeySequence(TalkKey).toString(QKeySequence::NativeText)),
                        u"talk"_s)),
      m_showVideo(makeIconButton(themedIcon(u"grid"_s), tr("Show the video"), u"showVideo"_s)) {
    setObjectName(u"callBar"_s);
    setLook(this, "card");
    m_warning->hide();
    buildLayout();

    connect(m_showVideo, &QToolButton::clicked, this, [this] { videoWindow().bringForward(); });
    connect(m_talk, &QPushButton::pressed, this, [this] { m_calls.setPushed(true); });
    connect(m_talk, &QPushButton::released, this, [this] { m_calls.setPushed(false); });
    connect(&m_clock, &QTimer::timeout, this, &CallBar::refreshTexts);
    connect(&calls, &Calls::changed, this, &CallBar::refresh);
    connect(&calls, &Calls::ended, this, [this] { m_duration.invalidate(); });
    refresh();
}

CallWindow& CallBar::videoWindow() {
    if (!m_window)
        m_window = std::make_unique<CallWindow>(m_calls);
    return *m_window;
}

void CallBar::buildLayout() {
    QToolButton* sound = makeIconButton(themedIcon(u"settings"_s), tr("Sound settings"), u"soundSettings"_s);
    QPushButton* hangUp = makeButton(tr("Hang up"), u"hangUp"_s, "danger");
    connect(sound, &QToolButton::clicked, this, [this] { (new SoundSheet(m_calls, this))->open(); });
    connect(hangUp, &QPushButton::clicked, this, [this] {
        // It appears where Answer was, so the second half of a double click would land on it.
        if (m_shownFor.hasExpired(QApplication::doubleClickInterval()))
            m_calls.hangUp();
    });

    QBoxLayout* top = makeRow({makeIconView(themedIcon(u"call"_s, &theme::Colors::online), theme::IconSize),
                               m_talk, m_showVideo, CallButtons::mute(m_calls), CallButtons::camera(m_calls),
                               CallButtons::share(m_calls), sound, hangUp},
                              4);
    top->insertLayout(1, makeColumn({m_title, m_state}, 0), 1);
    QBoxLayout* column = makeColumn({m_attendees, CallButtons::videoNotice(m_calls), m_warning});
    column->insertLayout(0, top);
    column->setContentsMargins(14, 8, 10, 10);
    setLayout(column);
}

void CallBar::refresh() {
    const std::optional<voice::CallStatus>& status = m_calls.status();
    if (status.has_value() != m_clock.isActive()) {
        if (status) {
            m_shownFor.start();
            m_clock.start(CallClockInterval);
            qApp->installEventFilter(this);
        } else {
            m_clock.stop();
            qApp->removeEventFilter(this);
        }
    }
    setVisible(status.has_value());
    if (!status)
        return;
    if (status->phase == voice::CallStatus::Phase::Talking && !m_duration.isValid())
        m_duration.start();

    videoWindow();
    m_showVideo->setVisible(std::ranges::any_of(status->others, [](const voice::Attendee& other) {
        return other.offers.camera || other.offers.screen;
    }));
    m_talk->setVisible(m_calls.usesPushToTalk());
    m_talk->setEnabled(!m_calls.isMuted());
    refreshTexts();
}

void CallBar::refreshTexts() {
    const voice::CallStatus& status = *m_calls.status();
    const hardware::SoundControls& sound = m_calls.sound();
    const bool silent = sound.muted || sound.microphone == hardware::SoundControls::DeviceState::Missing;
    m_title->setText(m_calls.titleOf(status.conversation));
    m_state->setText(stateText(status));
    showMessage(m_warning, warningText(status));
    m_attendees->setAttendees(
        QList<voice::Attendee>{{tr("You"), true, status.speaking && !silent, silent, status.hasPoorLink()}} +
        status.others);
}

QString CallBar::stateText(const voice::CallStatus& status) const {
    switch (status.phase) {
    case voice::CallStatus::Phase::Connecting: return tr("Connecting…");
    case voice::CallStatus::Phase::Calling: return tr("Calling…");
    case voice::CallStatus::Phase::Alone: return tr("Waiting for the others…");
    case voice::CallStatus::Phase::Reconnecting: return tr("Reconnecting…");
    case voice::CallStatus::Phase::Talking: break;
    }
    const QTime time = QTime(0, 0).addMSecs(static_cast<int>(m_duration.elapsed()));
    return tr("%1 · End-to-end encrypted").arg(time.toString(time.hour() > 0 ? u"h:mm:ss" : u"m:ss"));
}

QString CallBar::warningText(const voice::CallStatus& status) const {
    const bool deaf = m_calls.sound().speaker == hardware::SoundControls::DeviceState::Missing;
    const bool silent = m_calls.sound().microphone == hardware::SoundControls::DeviceState::Missing;
    if (deaf && silent)
        return tr(
            "No microphone or loudspeaker could be opened. Plug in a headset, or check the sound system.");
    if (deaf)
        return tr("No loudspeaker could be opened, so you cannot hear the others. Plug one in.");
    if (silent)
        return core::describe({ErrorCode::NoMicrophone, {}});
    if (!status.hasPoorLink())
        return {};
    return status.overUdp ? tr("The connection is poor, so the sound may break up.")
                          : tr("The connection is poor, and this network blocks UDP. Try another network.");
}

bool CallBar::eventFilter(QObject* watched, QEvent* event) {
    const auto* widget = qobject_cast<QWidget*>(watched);
    if (!m_calls.usesPushToTalk() || !widget ||
        (widget->window() != window() && widget->window() != m_window.get()))
        return false;
    // The release of the key would go to another program.
    if (event->type() == QEvent::WindowDeactivate && m_calls.isPushed())
        m_calls.setPushed(false);
    if (event->type() != QEvent::KeyPress && event->type() != QEvent::KeyRelease)
        return false;
    const auto* key = static_cast<QKeyEvent*>(event);
    if (key->key() != TalkKey)
        return false;
    if (!key->isAutoRepeat())
        m_calls.setPushed(event->type() == QEvent::KeyPress);
    return true;
}

} // namespace sotto::gui
