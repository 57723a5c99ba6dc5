#include "tests/simulation/world/with_dishonest_server.h"

#include <QTest>

namespace sotto::simulation {

void WithDishonestServer::init() {
    m_server.emplace(m_world.emplace(1, Beginning::usual()));
    m_world->start();
    QVERIFY(m_world->settle());
}

void WithDishonestServer::cleanup() {
    m_server.reset();
    m_world.reset();
}

} // namespace sotto::simulation
