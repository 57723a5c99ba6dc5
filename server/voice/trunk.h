#pragma once

#include "common/protocol/voice_hop.h"

#include <set>

namespace sotto::server {

/// What a switchboard sees of those of the other nodes.
class Trunk {
public:
    virtual ~Trunk() = default;

    virtual std::set<protocol::DeviceAddress> seatedElsewhere(const protocol::CallId& call) const = 0;
    virtual void setSeatedHere(const protocol::CallId& call,
                               std::vector<protocol::DeviceAddress> devices) = 0;
    /// Sound or video from `source`, or a demand on it, to each other node that has a seat in that call.
    virtual void forward(const protocol::CallId& call, protocol::VoiceSource source,
                         protocol::DatagramKind kind, ByteView body) = 0;
};

} // namespace sotto::server
