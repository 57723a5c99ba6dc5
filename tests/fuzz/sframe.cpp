#include "client/e2ee/sframe.h"

#include "common/protocol/voice_hop.h"
#include "tests/fuzz/target.h"

namespace sotto::fuzz {
namespace {

using namespace protocol;

e2ee::SFrameKey voiceKey() {
    return {provider(), voiceKeyId(0x01020304, 1), QByteArray(32, 'k'), "a call"};
}

void rereadHeader(ByteView input) {
    Reader reader(input);
    const auto header = SFrameHeader::read(reader);
    if (!header)
        return;
    Writer writer;
    header->write(writer);
    const QByteArray written = writer.take();
    Reader again(written);
    expect(SFrameHeader::read(again) == header && again.finished(), "a header reads as it was written");
}

} // namespace

Target sframeTarget() {
    QByteArrayList frames;
    e2ee::SFrameKey sender = voiceKey();
    for (const std::uint64_t counter : {0ULL, 8ULL, 1ULL << 40U})
        frames << sender.seal(counter, "twenty milliseconds").value();
    const QByteArray datagram =
        Hop(provider(), {7, {}}, Hop::End::Client).seal(DatagramKind::Frame, frames[0]).toByteArray();

    return {frames + QByteArrayList{datagram}, [frames, datagram](ByteView input) {
                rereadHeader(input);
                e2ee::SFrameKey listener = voiceKey();
                expect(listener.open(input).has_value() == frames.contains(input.toByteArray()),
                       "a frame that was sent opens, and no other");
                expect(!listener.open(input), "no frame opens twice");
                Hop server(provider(), {7, {}}, Hop::End::Server);
                expect(server.open(input).has_value() == (input == datagram),
                       "a datagram that was sent opens, and no other");
                expect(!server.open(input), "no datagram opens twice");
            }};
}

} // namespace sotto::fuzz
