#include "common/protocol/relay.h"

#include "common/protocol/frame.h"

namespace sotto::protocol {
namespace {

constexpr std::uint8_t ResumeFlag = 1;
constexpr std::uint8_t TransientFlag = 2;
constexpr qsizetype AnswerSize = EnvelopeId::Size + 1;

} // namespace

QByteArray SendFrame::encode() const {
    const auto flags = static_cast<std::uint8_t>((resume ? ResumeFlag : 0) | (transient ? TransientFlag : 0));
    return beginFrame(FrameType::Send, 5 + envelope.size()).u8(flags).u32(listNumber).raw(envelope).take();
}

std::optional<SendFrame> SendFrame::parse(ByteView body) {
    Reader reader(body);
    const std::uint8_t flags = reader.u8();
    const SendFrame frame{reader.u32(), reader.rest(), (flags & ResumeFlag) != 0,
                          (flags & TransientFlag) != 0};
    return reader.ok() ? std::optional(frame) : std::nullopt;
}

QByteArray StoredFrame::encode() const {
    Writer writer = beginFrame(FrameType::Stored, Mark::Size + (std::ssize(answers) * AnswerSize));
    writer.raw(mark);
    for (const Answer& answer : answers)
        writer.raw(answer.envelope).u8(static_cast<std::uint8_t>(answer.status));
    return writer.take();
}

std::optional<StoredFrame> StoredFrame::parse(ByteView body) {
    Reader reader(body);
    StoredFrame frame{reader.fixed<Mark>(), {}};
    while (reader.remaining() > 0)
        frame.answers.push_back({reader.fixed<EnvelopeId>(), static_cast<SendStatus>(reader.u8())});
    return reader.ok() ? std::optional(std::move(frame)) : std::nullopt;
}

QByteArray DeliverFrame::encode() const {
    return beginFrame(FrameType::Deliver, 8 + envelope.size()).u64(handle).raw(envelope).take();
}

std::optional<DeliverFrame> DeliverFrame::parse(ByteView body) {
    Reader reader(body);
    const DeliverFrame frame{reader.u64(), reader.rest()};
    return reader.ok() ? std::optional(frame) : std::nullopt;
}

QByteArray AckFrame::encode() const {
    Writer writer = beginFrame(FrameType::Ack, 8 * std::ssize(handles));
    for (const std::uint64_t handle : handles)
        writer.u64(handle);
    return writer.take();
}

std::optional<AckFrame> AckFrame::parse(ByteView body) {
    Reader reader(body);
    AckFrame frame;
    while (reader.remaining() > 0)
        frame.handles.push_back(reader.u64());
    return reader.ok() ? std::optional(std::move(frame)) : std::nullopt;
}

} // namespace sotto::protocol
