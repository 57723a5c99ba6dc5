#include "client/gui/state/player.h"

#include "client/core/api/files.h"

namespace sotto::gui {
namespace {

constexpr QSize LargestPlayedFrame(720, 720);

} // namespace

Player::Player(CoreThread& core) : m_core(core) {
    connect(&core, &CoreThread::entriesRemoved, this, &Player::forgetIfGone);
    connect(&core, &CoreThread::entriesUpdated, this, &Player::forgetIfGone);
}

Player::State Player::stateOf(const core::Entry& entry) const {
    State state = entry.row == m_row ? m_state : State();
    if (state.length == WallTime())
        state.length = WallTime(entry.fileDetails().milliseconds);
    return state;
}

void Player::toggle(const core::Entry& entry) {
    if (const State state = stateOf(entry); state.isPlaying)
        pause();
    else
        play(entry, state.position);
}

void Player::seek(const core::Entry& entry, double part) {
    play(entry, std::chrono::duration_cast<WallTime>(stateOf(entry).length * std::clamp(part, 0.0, 0.99)));
}

void Player::pause() {
    ++m_generation;
    m_playback.reset();
    m_state.isPlaying = false;
    Q_EMIT changed();
}

void Player::play(const core::Entry& entry, WallTime from) {
    pause();
    m_state = stateOf(entry);
    m_row = entry.row;
    m_state.isPlaying = true;
    m_state.position = from;
    m_core.ask<QByteArray>(
        this,
        [id = entry.id](core::Client& client, const core::Callback<QByteArray>& answer) {
            client.files().fetch(id, answer);
        },
        [this, generation = m_generation](const Result<QByteArray>& file) {
            if (generation != m_generation)
                return;
            if (file) {
                begin(*file);
            } else {
                pause();
                Q_EMIT m_core.problem(file.error());
            }
        });
}

void Player::begin(const QByteArray& file) {
    m_playback = std::make_unique<Playback>(Decoder::Kind::Stream, file, LargestPlayedFrame, m_state.position,
                                            chosenDevice(hardware::SoundWay::Output));
    connect(m_playback.get(), &Playback::advanced, this, [this] {
        m_state = {true, std::min(m_playback->position(), m_playback->length()), m_playback->length(),
                   m_playback->frame().isNull() ? m_state.frame : m_playback->frame()};
        Q_EMIT changed();
    });
    connect(
        m_playback.get(), &Playback::ended, this,
        [this, generation = m_generation](bool hasPlayed) {
            if (generation != m_generation)
                return;
            if (!hasPlayed && m_state.position == WallTime())
                Q_EMIT m_core.problem({ErrorCode::Unplayable, {}});
            m_state = {.length = m_state.length};
            pause();
        },
        Qt::QueuedConnection);
}

void Player::forgetIfGone(const QList<core::Entry>& entries) {
    if (std::ranges::any_of(entries,
                            [this](const core::Entry& entry) { return entry.row == m_row && !entry.file; })) {
        m_state = {};
        pause();
    }
}

} // namespace sotto::gui
