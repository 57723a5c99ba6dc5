#pragma once

#include "client/core/api/client.h"
#include "client/core/api/types.h"
#include "client/voice/media/engine.h"

namespace sotto::voice {

/// Asks the server how many seats of a call are taken: zero if it is over. `done` runs only while `receiver`
/// exists.
void peekAt(core::Client& client, const protocol::CallId& call, QObject* receiver, core::Callback<int> done);

/// Holds a seat in one call, on every connection to the server, and carries the engine's frames over TLS.
class Seat : public QObject {
    Q_OBJECT

public:
    /// `client` and `engine` outlive the seat.
    Seat(core::Client& client, Engine& engine, const protocol::CallId& call);
    ~Seat() override;

    bool isTaken() const { return m_taken; }

Q_SIGNALS:
    void taken();
    void refused(const sotto::Error& cause);
    /// With this device. Empty while the connection is lost.
    void rosterChanged(const std::vector<sotto::protocol::DeviceAddress>& devices);

private:
    void claim();
    void lose();

    core::Client& m_client;
    Engine& m_engine;
    protocol::CallId m_call;
    bool m_taken = false;
};

} // namespace sotto::voice
