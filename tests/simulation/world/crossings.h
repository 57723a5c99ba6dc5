#pragma once

#include "client/core/api/groups.h"
#include "common/protocol/frame.h"
#include "tests/simulation/world/narrator.h"

namespace sotto::simulation {

/// For tests that bring about one crossing on purpose. Each runs with several seeds, which decide in which
/// order its messages arrive.
class Crossings : public QObject {
    Q_OBJECT

public:
    static void initMain() { VirtualTime::install(); }

protected:
    core::Groups& on(const char* label) { return (*m_world)[label]->groups(); }

    /// It goes on, and neither hears nor is heard.
    void isolate(const char* label, Duration span);
    /// It is heard, and hears nothing until then.
    void keepWaiting(const char* label, Duration span);
    /// Those frames of its present connection never reach the server.
    void withhold(const char* label, bool (*isWithheld)(const QByteArray&));
    /// For that long, the envelopes that come over its present connection are lost.
    void deafen(const char* label, Duration span);
    static std::optional<protocol::FrameType> typeOf(const QByteArray& frame);

    /// Begins anew from the disks of 0.1, with the server and these devices. Returns the group's id.
    QString upgrade(std::initializer_list<const char*> labels);

    std::optional<World> m_world;

private:
    void begin(const Beginning& beginning);

    std::optional<Narrator> m_narrator;

private Q_SLOTS:
    void initTestCase_data();
    void init();
    void cleanup();
};

} // namespace sotto::simulation
