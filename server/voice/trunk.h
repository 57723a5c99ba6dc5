#pragma once

#include "common/protocol/voice.h"

#include <set>

namespace sotto::server {

/// What a switchboard sees of those of the other nodes.
class Trunk {
public:
    virtual ~Trunk() = default;

    virtual std::set<protocol::DeviceAddress> seatedElsewhere(const protocol::CallId& call) const = 0;
    virtual void setSeatedHere(const protocol::CallId& call,
                               std::vector<protocol::DeviceAddress> devices) = 0;
    /// To each other node that has a seat in that call.
    virtual void forward(const protocol::CallId& call, protocol::VoiceSource source, ByteView frame) = 0;
};

} // namespace sotto::server
