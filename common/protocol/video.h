#pragma once

// What a seat and the server tell each other about video: docs/developers/protocol/video.md.

#include "common/base/encoding.h"
#include "common/base/literals.h"
#include "common/protocol/voice.h"

#include <chrono>
#include <variant>

namespace sotto::protocol {

/// By a steady clock, from any origin.
using MediaTime = std::chrono::microseconds;

inline MediaTime mediaNow() {
    return std::chrono::duration_cast<MediaTime>(std::chrono::steady_clock::now().time_since_epoch());
}

/// What is left of a layer's rate without its extra frames.
inline constexpr unsigned PercentWithoutExtras = 60;

enum class VideoKind : std::uint8_t { Camera, Screen };
inline constexpr std::array VideoKinds{VideoKind::Camera, VideoKind::Screen};

template <typename T>
struct ByKind {
    T camera{};
    T screen{};

    T& operator[](VideoKind kind) { return kind == VideoKind::Camera ? camera : screen; }
    const T& operator[](VideoKind kind) const { return kind == VideoKind::Camera ? camera : screen; }
    bool operator==(const ByKind&) const = default;
};

/// One device's camera, or its screen.
struct VideoTrack {
    VoiceSource source = 0;
    VideoKind kind = VideoKind::Camera;

    auto operator<=>(const VideoTrack&) const = default;
};

/// A track can be had in three grades, from 0 up. A set of them has one bit for each.
inline constexpr int VideoGrades = 3;
using GradeSet = std::uint8_t;

constexpr GradeSet gradeBit(int grade) {
    return static_cast<GradeSet>(1U << grade);
}

/// The most that a sender gives a grade, and what the server reckons with, in bits a second.
constexpr int gradeBitRate(VideoKind kind, int grade) {
    return (kind == VideoKind::Camera ? std::array{150'000, 500'000, 1'500'000}
                                      : std::array{250'000, 800'000, 2'400'000})
        .at(grade);
}

/// With the hop's own bytes, a datagram has 1,200 at most, which every path carries whole.
inline constexpr qsizetype MaxVideoMessageSize = 1171;

/// A part of a sealed frame, with what the server may know of it.
struct VideoPiece {
    static constexpr qsizetype MaxSize = 1150;
    static constexpr int MaxCount = 1024;

    VideoTrack track;
    std::uint32_t frame = 0;
    GradeSet grades = 0;
    /// The frame needs no other.
    bool isKey = false;
    /// No other needs the frame.
    bool isExtra = false;
    std::uint16_t index = 0;
    std::uint16_t count = 1;
    QByteArray bytes;

    bool serves(int grade) const { return (grades & gradeBit(grade)) != 0; }
    void write(Writer& writer) const;
    static std::optional<VideoPiece> read(Reader& reader);
};

/// One transmission. Without a piece it is padding, which finds out what the path can carry or has lost.
struct VideoPacket {
    std::uint32_t sequence = 0;
    std::optional<VideoPiece> piece;
    qsizetype padding = 0;
};

/// When the packets from `first` on have arrived, if they have.
struct VideoReport {
    static constexpr std::size_t MaxSpan = 256;

    std::uint32_t first = 0;
    MediaTime time{};
    std::vector<std::optional<MediaTime>> arrivals;
};

struct VideoView {
    VideoTrack track;
    int grade = 0;
    bool needsKey = false;

    bool operator==(const VideoView&) const = default;
};

/// All that a seat looks at, the most important first.
using VideoViews = std::vector<VideoView>;

struct GradeDemand {
    GradeSet wanted = 0;
    /// Those for which someone awaits a key frame.
    GradeSet keys = 0;

    bool operator==(const GradeDemand&) const = default;
};

/// What the others look at of one sender.
using VideoDemand = ByKind<GradeDemand>;

using VideoMessage = std::variant<VideoPacket, VideoReport, VideoViews, VideoDemand>;

QByteArray encodeVideoMessage(const VideoMessage& message);
std::optional<VideoMessage> parseVideoMessage(ByteView bytes);

} // namespace sotto::protocol
