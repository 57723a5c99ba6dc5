#pragma once

// What calls show to a user interface: plain values, safe to pass between threads.

#include "common/base/error.h"
#include "common/protocol/video.h"

#include <QList>

#include <optional>

namespace sotto::voice {

class VideoDesk;

/// Another device in the call. Someone who joins on two devices is there twice.
struct Attendee {
    QString name;
    /// Its sound has begun to arrive.
    bool connected = false;
    bool speaking = false;
    bool muted = false;
    bool poorLink = false;
    /// With a kind that it offers, this names a track.
    protocol::VoiceSource source = 0;
    protocol::ByKind<bool> offers;

    bool operator==(const Attendee&) const = default;
};

struct CallStatus {
    enum class Phase : std::uint8_t {
        Connecting,
        /// Nobody else has come yet.
        Calling,
        Talking,
        /// The others have gone, or lost their connections.
        Alone,
        /// This device has lost its own.
        Reconnecting,
    };

    QString conversation;
    Phase phase = Phase::Connecting;
    /// By name.
    QList<Attendee> others;
    bool speaking = false;
    /// Otherwise over TLS, where one lost packet delays all behind it.
    bool overUdp = false;

    /// Everyone sounds poor, so the cause is likely at this end.
    bool hasPoorLink() const { return !others.isEmpty() && std::ranges::all_of(others, &Attendee::poorLink); }

    bool operator==(const CallStatus&) const = default;
};

struct CallEnd {
    enum class Reason : std::uint8_t { HungUp, Declined, NoAnswer, OthersLeft, Failed };

    QString conversation;
    Reason reason = Reason::HungUp;
    /// Why it Failed.
    std::optional<Error> error;
};

struct CallOptions {
    std::chrono::milliseconds answerWait = 45s;
    /// Once someone has come, only hanging up ends the call.
    bool outlastsOthers = false;
    /// For this call alone. Without one it has no video.
    std::shared_ptr<VideoDesk> video;
};

/// A call in progress that this device is not in.
struct OpenCall {
    QString conversation;
    /// Who rang, or else someone who is in it.
    QString caller;
    int seats = 0;
    bool ringing = false;

    bool operator==(const OpenCall&) const = default;
};

} // namespace sotto::voice
