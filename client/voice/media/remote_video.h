#pragma once

#include "client/voice/media/remote_voice.h"
#include "client/voice/video/frame.h"

namespace sotto::voice {

/// One track of another device: from pieces in any order to the frames that can be decoded, each when the
/// sound of its moment plays.
class RemoteVideo {
public:
    RemoteVideo(VideoKind kind, Tick now) : m_kind(kind), m_lastProgress(now) {}

    void receive(const protocol::VideoPiece& piece, Tick now);
    /// The next frame, if it is due. `voice` is that of the same device.
    std::optional<VideoFrame> next(RemoteVoice& voice, Tick now);

    /// What it waits for will not come by itself.
    bool needsKey(Tick now) const;
    /// Asks for a key frame, and gives no other before it.
    void restart(Tick now);
    /// How late the sound must play for the picture to keep up with it, as in JitterBuffer::delay().
    std::optional<Tick> delayNeeded() const { return m_delayNeeded; }

private:
    struct Assembly {
        std::map<std::uint16_t, QByteArray> pieces;
        std::uint16_t count = 0;
        qsizetype size = 0;
        /// Once all pieces are there, and until its key is.
        QByteArray sealed;
        std::optional<VideoFrame> frame;
        Tick completed = 0;
    };

    using Assemblies = std::map<std::uint32_t, Assembly>;

    /// False if it will never open.
    bool open(std::uint32_t number, Assembly& assembly, KeyRing& keys);
    void noteTransit(Tick transit);
    Assemblies::iterator drop(Assemblies::iterator assembly);

    VideoKind m_kind;
    Assemblies m_assemblies;
    qsizetype m_size = 0;
    std::optional<std::uint32_t> m_played;
    /// The last frame that was given and is not extra.
    std::optional<std::uint32_t> m_base;
    /// A frame has been dropped since the last that was given.
    bool m_hasDropped = false;
    Tick m_lastProgress;
    std::deque<Tick> m_transits;
    std::optional<Tick> m_delayNeeded;
};

} // namespace sotto::voice
