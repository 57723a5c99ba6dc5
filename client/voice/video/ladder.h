#pragma once

#include "client/voice/video/desk.h"
#include "client/voice/video/vp8_encoder.h"

#include <map>

namespace sotto::voice {

/// One encoding of a track, which serves one grade, or several that the sender cannot afford apart.
struct Rung {
    protocol::GradeSet grades = 0;
    int bitRate = 0;
    QSize size;

    bool operator==(const Rung&) const = default;
};

/// The size of the highest grade.
QSize fullSizeOf(VideoKind kind, QSize source);
/// Shares the bit rate out among the grades that are wanted, the lowest first.
std::vector<Rung> rungsFor(VideoKind kind, QSize fullSize, const FilmOrder& order);

/// Encodes one source in the grades that are looked at, and in no others. It reads no clock.
class Ladder {
public:
    explicit Ladder(VideoKind kind) : m_kind(kind) {}

    void setShot(const Shot& shot);
    /// Call it after each shot, and now and then between them: a still picture may be asked for anew.
    void encode(const FilmOrder& order, MediaTime now, const std::function<void(Take)>& deliver);

private:
    struct Coder {
        protocol::GradeSet grades = 0;
        std::unique_ptr<Vp8Encoder> encoder;
        bool owesKey = true;
        MediaTime lastKey{};
        /// When its bit rate will have carried all that it has made.
        MediaTime paidUntil{};
        bool wasCostly = false;
        /// Which shot it had last, and up to which quantizer.
        qint64 shot = 0;
        std::size_t passes = 0;
        MediaTime lastFrame{};
    };

    void follow(const std::vector<Rung>& rungs, protocol::GradeSet keys, MediaTime now);
    bool isDue(const Coder& coder, MediaTime now) const;

    VideoKind m_kind;
    Shot m_shot;
    qint64 m_shots = 0;
    /// By the lowest grade that each serves.
    std::map<int, Coder> m_coders;
};

} // namespace sotto::voice
