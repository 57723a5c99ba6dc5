#pragma once

#include "client/gui/media/playback.h"
#include "client/gui/state/core_thread.h"

namespace sotto::gui {

/// Plays the sound or video of one message at a time, and stops if that message goes.
class Player : public QObject {
    Q_OBJECT

public:
    struct State {
        bool isPlaying = false;
        WallTime position{};
        /// Zero until it has played.
        WallTime length{};
        QImage frame;
    };

    explicit Player(CoreThread& core);

    /// Plays it from where it was paused, or pauses it.
    void toggle(const core::Entry& entry);
    /// Plays it from this part of its length, if that is known.
    void seek(const core::Entry& entry, double part);
    void pause();
    State stateOf(const core::Entry& entry) const;

    /// The id of the user's choice, or none.
    std::function<QByteArray(hardware::SoundWay)> chosenDevice = [](hardware::SoundWay) {
        return QByteArray();
    };

Q_SIGNALS:
    void changed();

private:
    void play(const core::Entry& entry, WallTime from);
    void begin(const QByteArray& file);
    void forgetIfGone(const QList<core::Entry>& entries);

    CoreThread& m_core;
    qint64 m_row = 0;
    /// Counts requests, so that the answer to one that was superseded is dropped.
    int m_generation = 0;
    State m_state;
    std::unique_ptr<Playback> m_playback;
};

} // namespace sotto::gui
