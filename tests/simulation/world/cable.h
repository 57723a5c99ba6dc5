#pragma once

#include "tests/simulation/world/scene.h"

#include <QTimer>

#include <deque>

namespace sotto::simulation {

class Party;

/// One direction of a connection. Like TCP, it delays frames, keeps their order, and loses only its tail.
class Pipe {
public:
    explicit Pipe(Scene& scene);

    /// Gets each frame, and an empty one at the end.
    std::function<void(const QByteArray& frame)> receiver;

    bool isOpen() const { return m_open; }
    void push(const QByteArray& frame);
    /// Ends it after what is under way.
    void close();
    /// Loses what is under way. Unless `isNoticed`, the other end is never told.
    void cut(bool isNoticed);
    void stall(Duration span);

private:
    void deliverDue();

    Scene& m_scene;
    std::deque<std::pair<Duration, QByteArray>> m_frames;
    Duration m_stalledUntil{};
    QTimer m_timer;
    bool m_open = true;
};

/// A connection between a computer and the server, as it is after the TLS handshake.
struct Cable {
    Cable(Scene& scene, const Party& dialler, QByteArray key)
        : owner(dialler), peerKey(std::move(key)), up(scene), down(scene) {}

    const Party& owner;
    /// Empty without a client certificate.
    QByteArray peerKey;
    Pipe up;
    Pipe down;
};

/// Stands in the server, and sees or changes its frames.
class Meddler {
public:
    virtual ~Meddler() = default;
    /// Returns whether the server gets the frame.
    virtual bool fromClient(Cable& /*cable*/, const QByteArray& /*frame*/) { return true; }
    virtual void toClient(Cable& cable, const QByteArray& frame) = 0;
};

/// All the connections of a run.
struct Exchange {
    std::deque<Cable> cables;
    /// Set while the server runs.
    std::function<void(Cable&)> accept;
    QByteArray authority;
    Meddler* meddler = nullptr;
    /// If set, it sees each frame that the server gets or sends.
    std::function<void(const Cable&, ByteView frame)> overhear;
    /// When the server last got anything but a ping.
    Duration lastTraffic{};
    /// The same, but for requests for prekeys.
    Duration lastProgress{};
};

} // namespace sotto::simulation
