#include "common/protocol/video.h"

namespace sotto::protocol {
namespace {

enum class VideoType : std::uint8_t { Piece = 1, Padding = 2, Report = 3, Views = 4, Demand = 5 };

constexpr MediaTime ReportTick(250);
constexpr std::uint16_t NeverArrived = 0xFFFF;
constexpr GradeSet AllGrades = gradeBit(VideoGrades) - 1;
constexpr unsigned ScreenFlag = 1;
constexpr unsigned KeyFlag = 2;
constexpr unsigned ExtraFlag = 4;

Writer begin(VideoType type) {
    Writer writer(type <= VideoType::Padding ? MaxVideoMessageSize : 128);
    writer.u8(static_cast<std::uint8_t>(type));
    return writer;
}

void writeTrack(Writer& writer, const VideoTrack& track, bool key, bool extra = false) {
    writer.u32(track.source)
        .u8(static_cast<std::uint8_t>((track.kind == VideoKind::Screen ? ScreenFlag : 0) |
                                      (key ? KeyFlag : 0) | (extra ? ExtraFlag : 0)));
}

/// With its flags.
std::pair<VideoTrack, unsigned> readTrack(Reader& reader) {
    const VoiceSource source = reader.u32();
    const unsigned flags = reader.u8();
    return {{source, (flags & ScreenFlag) != 0 ? VideoKind::Screen : VideoKind::Camera}, flags};
}

QByteArray encodePart(const VideoPacket& packet) {
    Writer writer = begin(packet.piece ? VideoType::Piece : VideoType::Padding);
    writer.u32(packet.sequence);
    if (packet.piece)
        packet.piece->write(writer);
    return writer.take().append(packet.padding, '\0');
}

QByteArray encodePart(const VideoReport& report) {
    Writer writer = begin(VideoType::Report);
    writer.u32(report.first).u32(static_cast<std::uint32_t>(report.time / ReportTick));
    for (const std::optional<MediaTime>& arrival : report.arrivals) {
        const qint64 age = arrival ? std::min<qint64>((report.time - *arrival) / ReportTick, NeverArrived - 1)
                                   : NeverArrived;
        writer.u16(static_cast<std::uint16_t>(age));
    }
    return writer.take();
}

QByteArray encodePart(const VideoViews& views) {
    Writer writer = begin(VideoType::Views);
    for (const VideoView& view : views) {
        writeTrack(writer, view.track, view.needsKey);
        writer.u8(static_cast<std::uint8_t>(view.grade));
    }
    return writer.take();
}

QByteArray encodePart(const VideoDemand& demand) {
    Writer writer = begin(VideoType::Demand);
    for (const VideoKind kind : VideoKinds)
        writer.u8(demand[kind].wanted).u8(demand[kind].keys);
    return writer.take();
}

std::optional<VideoMessage> readReport(Reader& reader) {
    VideoReport report{reader.u32(), reader.u32() * ReportTick};
    while (reader.remaining() > 0 && report.arrivals.size() < VideoReport::MaxSpan) {
        const std::uint16_t age = reader.u16();
        report.arrivals.push_back(age == NeverArrived ? std::nullopt
                                                      : std::optional(report.time - age * ReportTick));
    }
    return report;
}

std::optional<VideoMessage> readViews(Reader& reader) {
    VideoViews views;
    while (reader.remaining() > 0 && std::ssize(views) < MaxCallSeats * std::ssize(VideoKinds)) {
        const auto [track, flags] = readTrack(reader);
        const int grade = reader.u8();
        if (grade >= VideoGrades || std::ranges::count(views, track, &VideoView::track) > 0)
            return std::nullopt;
        views.push_back({track, grade, (flags & KeyFlag) != 0});
    }
    return views;
}

std::optional<VideoMessage> readMessage(Reader& reader) {
    const auto grades = [&reader] { return static_cast<GradeSet>(reader.u8() & AllGrades); };
    switch (static_cast<VideoType>(reader.u8())) {
    case VideoType::Piece: {
        VideoPacket packet{reader.u32(), VideoPiece::read(reader)};
        return packet.piece ? std::optional<VideoMessage>(std::move(packet)) : std::nullopt;
    }
    case VideoType::Padding: return VideoPacket{reader.u32(), std::nullopt, reader.rest().size()};
    case VideoType::Report: return readReport(reader);
    case VideoType::Views: return readViews(reader);
    case VideoType::Demand: return VideoDemand{{grades(), grades()}, {grades(), grades()}};
    }
    return std::nullopt;
}

} // namespace

void VideoPiece::write(Writer& writer) const {
    writeTrack(writer, track, isKey, isExtra);
    writer.u8(grades).u32(frame).u16(index).u16(count).raw(bytes);
}

std::optional<VideoPiece> VideoPiece::read(Reader& reader) {
    const auto [track, flags] = readTrack(reader);
    const GradeSet grades = reader.u8();
    VideoPiece piece{track,
                     reader.u32(),
                     grades,
                     (flags & KeyFlag) != 0,
                     (flags & ExtraFlag) != 0,
                     reader.u16(),
                     reader.u16(),
                     reader.rest().toByteArray()};
    if (!reader.ok() || grades > AllGrades || piece.index >= piece.count || piece.count > MaxCount ||
        piece.bytes.isEmpty() || piece.bytes.size() > MaxSize)
        return std::nullopt;
    return piece;
}

QByteArray encodeVideoMessage(const VideoMessage& message) {
    return std::visit([](const auto& part) { return encodePart(part); }, message);
}

std::optional<VideoMessage> parseVideoMessage(ByteView bytes) {
    if (bytes.size() > MaxVideoMessageSize)
        return std::nullopt;
    Reader reader(bytes);
    auto message = readMessage(reader);
    return reader.finished() ? std::move(message) : std::nullopt;
}

} // namespace sotto::protocol
