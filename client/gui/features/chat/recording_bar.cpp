#include "client/gui/features/chat/recording_bar.h"

#include "client/core/api/files.h"
#include "client/gui/media/media_kind.h"
#include "client/voice/sound/voice_note.h"

#include <QKeyEvent>

namespace sotto::gui {
namespace {

constexpr auto LongestVoiceNote = 15min;
constexpr qsizetype WaveformSteps = 48;

} // namespace

RecordingBar::RecordingBar(Workspace& workspace)
    : m_workspace(workspace), m_time(makeLineLabel("strong", u"recordingTime"_s)),
      m_level(makeProgressBar(u"recordingLevel"_s)) {
    setObjectName(u"recordingBar"_s);
    QToolButton* discard = makeIconButton(themedIcon(u"close"_s), tr("Discard (Esc)"), u"discardRecording"_s);
    QToolButton* finish = makeIconButton(themedIcon(u"send"_s, &theme::Colors::onAccent),
                                         tr("Send the voice note (Enter)"), u"sendRecording"_s, "primary");
    m_level->setAccessibleName(tr("Loudness"));
    setLayout(makeRow({discard,
                       makeIconView(themedIcon(u"microphone"_s, &theme::Colors::dangerText), theme::IconSize),
                       m_time, m_level, finish},
                      10));
    setFocusProxy(finish);
    hide();
    m_ticks.callOnTimeout(this, &RecordingBar::listen);
    connect(discard, &QToolButton::clicked, this, &RecordingBar::stop);
    connect(finish, &QToolButton::clicked, this, &RecordingBar::send);
}

void RecordingBar::start(const QString& to) {
    m_workspace.player.pause();
    m_to = to;
    m_controls = std::make_shared<hardware::SoundControls>();
    m_controls->choose(hardware::SoundWay::Input, m_workspace.player.chosenDevice(hardware::SoundWay::Input));
    m_card = std::make_unique<hardware::SoundCard>(m_controls);
    m_ticks.start(voice::BlockTime);
    m_time->setText(playingTime({}));
    show();
    setFocus();
}

void RecordingBar::stop() {
    m_ticks.stop();
    m_card.reset();
    m_samples = {};
    if (m_to.isEmpty())
        return;
    m_to.clear();
    Q_EMIT stopped();
    hide();
}

WallTime RecordingBar::length() const {
    return WallTime(std::ssize(m_samples) * 1000 / voice::SampleRate);
}

void RecordingBar::listen() {
    while (const auto block = m_card->capture()) {
        m_card->play({});
        if (!block->muted)
            m_samples.insert(m_samples.end(), block->samples.begin(), block->samples.end());
        m_level->setValue(std::clamp(2 * (voice::loudnessOf(block->samples) - 45), 0, 100));
    }
    m_time->setText(playingTime(length()));
    const bool isMissing = m_controls->microphone == hardware::SoundControls::DeviceState::Missing;
    if (isMissing)
        Q_EMIT m_workspace.core.problem({ErrorCode::NoMicrophone, {}});
    // What there is can still be sent.
    if (isMissing || length() >= LongestVoiceNote) {
        m_ticks.stop();
        m_card.reset();
    }
    if (isMissing && m_samples.empty())
        stop();
}

void RecordingBar::send() {
    const core::FileRemarks remarks{
        {.milliseconds = length().count(), .waveform = voice::waveformOf(m_samples, WaveformSteps)}};
    if (!m_samples.empty())
        m_workspace.core.attempt([to = m_to, remarks, samples = std::move(m_samples)](core::Client& client) {
            const QByteArray note = voice::encodeVoiceNote(samples);
            return note.isEmpty()
                       ? ErrorCode::EmptyMessage
                       : withoutValue(client.files().sendBytes(to, u"voice-note.ogg"_s, note, remarks));
        });
    stop();
}

void RecordingBar::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape)
        stop();
    else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        focusProxy()->hasFocus() ? send() : stop();
    else
        event->ignore();
}

/// Also when the window goes to the tray, but not when it is merely minimised.
void RecordingBar::hideEvent(QHideEvent* event) {
    if (!event->spontaneous())
        stop();
}

} // namespace sotto::gui
