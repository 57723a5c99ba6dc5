#pragma once

#include "tests/simulation/world/dishonest_server.h"

namespace sotto::simulation {

/// For tests that start from the usual beginning, settled, with its server taken over.
class WithDishonestServer : public QObject {
    Q_OBJECT

public:
    static void initMain() { VirtualTime::install(); }

protected:
    Computer& the(const char* label) { return (*m_world)[label]; }

    std::optional<World> m_world;
    std::optional<DishonestServer> m_server;

protected Q_SLOTS:
    void init();
    void cleanup();
};

} // namespace sotto::simulation
