#include "common/protocol/file_requests.h"
#include "common/protocol/json.h"
#include "common/protocol/relay.h"
#include "common/protocol/requests.h"
#include "common/protocol/voice.h"
#include "tests/fuzz/target.h"

#include <QJsonDocument>

namespace sotto::fuzz {
namespace {

using namespace protocol;

template <typename Binary>
void rereadFrame(ByteView body) {
    const auto parsed = Binary::parse(body);
    if (!parsed)
        return;
    const QByteArray written = parsed->encode();
    const auto again = Binary::parse(ByteView(written).sliced(FrameHeaderSize));
    expect(again && again->encode() == written, "a frame that was read is written so that it reads the same");
}

template <typename Fields>
void rereadFields(const QJsonObject& json) {
    const std::optional<Fields> parsed = Fields::fromJson(json);
    if (!parsed)
        return;
    const std::optional<Fields> again = Fields::fromJson(parsed->toJson());
    expect(again && again->toJson() == parsed->toJson(),
           "fields that were read are written to read the same");
}

template <typename... Fields>
void readJsonFrame(ByteView body) {
    if (const auto json = parseJsonObject(body)) {
        (rereadFields<Fields>(*json), ...);
        std::ignore = replyResult(*json);
        std::ignore = callIn(*json);
    }
}

void readFrameBody(const Frame& frame) {
    switch (frame.type) {
    case FrameType::Send: return rereadFrame<SendFrame>(frame.body);
    case FrameType::Stored: return rereadFrame<StoredFrame>(frame.body);
    case FrameType::Deliver: return rereadFrame<DeliverFrame>(frame.body);
    case FrameType::Ack: return rereadFrame<AckFrame>(frame.body);
    case FrameType::Chunk: return rereadFrame<ChunkFrame>(frame.body);
    default:
        return readJsonFrame<JoinRequest, PrekeyStock, LoginReply, ClientInfo, PublishPrekeysRequest,
                             FetchPrekeysRequest, PrekeyBundle, SeatGrant, CallRoster>(frame.body);
    }
}

void readFrames(ByteView stream) {
    // Most changes to a body break its length, so the input is also read as one type and one body.
    if (!stream.isEmpty())
        readFrameBody({static_cast<FrameType>(stream.front()), stream.sliced(1)});
    for (;;) {
        const auto frame = peekFrame(stream, MaxFrameSizeBeforeLogin);
        if (!frame || !*frame)
            return;
        expect((*frame)->body.size() < MaxFrameSizeBeforeLogin, "no frame is over the limit");
        readFrameBody(**frame);
        stream = stream.sliced((*frame)->wireSize());
    }
}

} // namespace

Target framesTarget() {
    QByteArrayList seeds;
    for (const auto& step : QJsonDocument::fromJson(sample(u"wire.json"_s)).array()) {
        const QJsonObject frames = step.toObject();
        for (const auto& frame : frames["answers"_L1].toArray() + frames["frame"_L1])
            seeds << fromBase64(frame) << fromBase64(frame).sliced(FrameHeaderSize - 1);
    }
    return {seeds, readFrames};
}

} // namespace sotto::fuzz
