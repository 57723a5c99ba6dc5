#pragma once

// The four binary frames that carry envelopes. encode() gives a whole frame; parse() takes a frame's body,
// and views in its result point into that body.

#include "common/protocol/envelope.h"

#include <vector>

namespace sotto::protocol {

struct SendFrame {
    /// The number of the recipient's device list that the sender used.
    std::uint32_t listNumber = 0;
    ByteView envelope;
    /// Ends the run of Skipped answers that follows a refusal for this recipient device.
    bool resume = false;
    /// Goes only to a device that is listening now, is never stored and gets no answer.
    bool transient = false;

    QByteArray encode() const;
    static std::optional<SendFrame> parse(ByteView body);
};

/// A client treats a value that it has no name for as ServerStorage.
enum class SendStatus : std::uint8_t {
    Stored = 0,
    /// An earlier envelope for this device was refused on this connection; storing this one would reorder.
    Skipped = 1,
    /// A device_list event with the newer list comes first.
    StaleDeviceList = 2,
    MailboxFull = 3,
    /// The account or device may still return, as after a restore of the server.
    UnknownRecipient = 4,
    RecipientRemoved = 5,
    ServerStorage = 6,
};

/// Answers Send frames, in the order in which they came.
struct StoredFrame {
    struct Answer {
        EnvelopeId envelope;
        SendStatus status;
    };

    Mark mark;
    std::vector<Answer> answers;

    QByteArray encode() const;
    static std::optional<StoredFrame> parse(ByteView body);
};

struct DeliverFrame {
    /// Names the envelope in an Ack on this connection. Zero for a transient one, which needs none.
    std::uint64_t handle = 0;
    ByteView envelope;

    QByteArray encode() const;
    static std::optional<DeliverFrame> parse(ByteView body);
};

struct AckFrame {
    std::vector<std::uint64_t> handles;

    QByteArray encode() const;
    static std::optional<AckFrame> parse(ByteView body);
};

} // namespace sotto::protocol
