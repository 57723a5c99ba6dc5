#pragma once

#include "server/routing/request.h"

namespace sotto::server {

/// What routing sees of calls. Every session that it passes in has logged in, except to closed().
class CallService {
public:
    virtual ~CallService() = default;

    virtual void join(const Request& request, const QJsonObject& fields) = 0;
    virtual void leave(const Request& request, const QJsonObject& fields) = 0;
    virtual void peek(const Request& request, const QJsonObject& fields) = 0;
    /// A Voice or a Video frame.
    virtual void receive(const Session& session, const protocol::Frame& frame) = 0;
    virtual void closed(const Session& session) = 0;
};

} // namespace sotto::server
