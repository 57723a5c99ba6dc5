#pragma once

#include "client/gui/features/call/calls.h"
#include "client/gui/features/call/video_tile.h"

namespace sotto::gui {

/// Everyone in the call as a tile. It asks for the video of those that show, in the size that they have.
class VideoStage : public QWidget {
    Q_OBJECT

public:
    enum class Arrangement : std::uint8_t {
        Grid,
        /// One is large: the one that was clicked, or else a shared screen, or else who spoke last.
        Speaker,
        /// That one alone, and the user's own camera.
        Small,
    };

    explicit VideoStage(Calls& calls);

    Arrangement arrangement() const { return m_arrangement; }
    void setArrangement(Arrangement arrangement);

Q_SIGNALS:
    void arrangementChanged();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    using Subjects = QList<VideoTile::Subject>;

    void followCall();
    Subjects subjects() const;
    /// With the large one first.
    Subjects forSpeaker(Subjects all) const;
    void arrange();
    VideoTile& tileOf(const VideoTile::Subject& subject);
    void pin(const VideoTile::Subject& subject);

    Calls& m_calls;
    Arrangement m_arrangement = Arrangement::Speaker;
    VideoTile* m_own;
    std::map<voice::VideoTrack, VideoTile*> m_tiles;
    std::optional<voice::VideoTrack> m_pinned;
    protocol::VoiceSource m_speaker = 0;
    /// Until then, the speaker stays.
    QDeadlineTimer m_speakerHold;
    qsizetype m_screens = 0;
    bool m_isSeen = false;
};

} // namespace sotto::gui
