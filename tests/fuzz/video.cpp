#include "client/voice/media/remote_video.h"
#include "client/voice/video/y4m_file.h"
#include "common/net/video/inlet.h"
#include "server/voice/viewer.h"
#include "tests/fuzz/target.h"

namespace sotto::fuzz {
namespace {

/// Each message of the input goes to both ends of a hop, and each piece to a client.
void playVideoMessages(ByteView input) {
    net::VideoInlet inlet;
    server::Viewer viewer;
    voice::RemoteVideo video(protocol::VideoKind::Camera, 0);
    std::optional<voice::RemoteVoice> sound;
    protocol::MediaTime now = 1h;
    for (Reader reader(input); reader.remaining() > 0; now += 10ms * reader.u8()) {
        const auto message = protocol::parseVideoMessage(reader.raw(reader.u8()));
        if (!message)
            continue;
        if (const auto* packet = std::get_if<protocol::VideoPacket>(&*message)) {
            inlet.arrived(packet->sequence, now);
            if (const auto& piece = packet->piece) {
                viewer.offer(*piece, now);
                video.receive(*piece, 0);
                expect(!video.next(sound ? *sound : sound.emplace(), 0), "no frame is shown without its key");
            }
        } else if (const auto* report = std::get_if<protocol::VideoReport>(&*message)) {
            viewer.outlet.take(*report, now);
        } else if (const auto* views = std::get_if<protocol::VideoViews>(&*message)) {
            viewer.lookAt(*views, now);
        }
        server::Viewer::Demands demands;
        viewer.allot(demands);
        const auto check = [](ByteView sent) {
            expect(protocol::parseVideoMessage(sent).has_value(), "what is sent can be read");
        };
        viewer.outlet.pump(now, check);
        if (const auto report = inlet.report(now))
            check(protocol::encodeVideoMessage(*report));
        const int bitRate = viewer.outlet.bandwidth().bitRate();
        expect(bitRate >= net::Bandwidth::Lowest && bitRate <= net::Bandwidth::Highest,
               "the estimate has bounds");
    }
}

} // namespace

Target videoTarget() {
    using namespace protocol;
    const QByteArray frame = voice::VideoFrame{.isKey = true, .fullSize = {4, 2}, .vp8 = "vp8"}.encode();
    Writer session;
    for (const VideoMessage& message : std::initializer_list<VideoMessage>{
             VideoViews{{{1}, 2}}, VideoPacket{0, VideoPiece{{1}, 1, 7, true, false, 0, 2, "\x01one"}},
             VideoPacket{2, VideoPiece{{1}, 1, 7, true, false, 1, 2, "two"}}, VideoPacket{3, {}, 9},
             VideoReport{0, 90ms, {10ms, std::nullopt, 80ms}}, VideoDemand{{1, 1}}}) {
        const QByteArray bytes = encodeVideoMessage(message);
        session.u8(static_cast<std::uint8_t>(bytes.size())).raw(bytes).u8(2);
    }
    return {{session.take(), frame, "YUV4MPEG2 W3 H2 F30:1 C422 XCOLORRANGE=FULL\nFRAME\n12345612341234"},
            [](ByteView input) {
                playVideoMessages(input);
                if (const auto parsed = voice::VideoFrame::parse(input))
                    expect(parsed->encode().sliced(1) == input.sliced(1), "a frame reads as it was written");
                if (const auto file = voice::Y4mReader::open(fileWith(input)))
                    expect((*file)->read() && (*file)->read(), "a file that opens gives pictures");
            }};
}

} // namespace sotto::fuzz
