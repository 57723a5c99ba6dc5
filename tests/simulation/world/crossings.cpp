#include "tests/simulation/world/crossings.h"

#include "common/protocol/limits.h"

#include <QTest>

namespace sotto::simulation {

void Crossings::isolate(const char* label, Duration span) {
    for (Cable& cable : m_world->exchange.cables) {
        if (&cable.owner == &(*m_world)[label])
            cable.up.stall(span);
    }
    keepWaiting(label, span);
}

void Crossings::keepWaiting(const char* label, Duration span) {
    for (Cable& cable : m_world->exchange.cables) {
        if (&cable.owner == &(*m_world)[label])
            cable.down.stall(span);
    }
}

void Crossings::withhold(const char* label, bool (*isWithheld)(const QByteArray&)) {
    for (Cable& cable : m_world->exchange.cables) {
        if (&cable.owner == &(*m_world)[label] && cable.up.receiver)
            cable.up.receiver = [isWithheld, pass = cable.up.receiver](const QByteArray& frame) {
                if (!isWithheld(frame))
                    pass(frame);
            };
    }
}

void Crossings::deafen(const char* label, Duration span) {
    const Duration end = m_world->scene.elapsed() + span;
    for (Cable& cable : m_world->exchange.cables) {
        if (&cable.owner == &(*m_world)[label] && cable.down.receiver)
            cable.down.receiver = [this, end, pass = cable.down.receiver](const QByteArray& frame) {
                if (typeOf(frame) != protocol::FrameType::Deliver || m_world->scene.elapsed() > end)
                    pass(frame);
            };
    }
}

std::optional<protocol::FrameType> Crossings::typeOf(const QByteArray& frame) {
    const auto parsed = *protocol::peekFrame(frame, protocol::MaxFrameSize);
    return parsed ? std::optional(parsed->type) : std::nullopt;
}

void Crossings::begin(const Beginning& beginning) {
    QFETCH_GLOBAL(const quint64, seed);
    cleanup();
    m_world.emplace(seed, beginning).scene.isLoud = qEnvironmentVariableIsSet("SOTTO_TELL");
    if (m_world->scene.isLoud)
        m_narrator.emplace(*m_world);
}

QString Crossings::upgrade(std::initializer_list<const char*> labels) {
    begin(Beginning::beforeUpgrade());
    m_world->server.start();
    for (const char* label : labels)
        (*m_world)[label].start();
    return on(*labels.begin()).list()->first().id;
}

void Crossings::initTestCase_data() {
    QTest::addColumn<quint64>("seed");
    for (quint64 seed = 1; seed <= 6; ++seed)
        QTest::addRow("seed %llu", seed) << seed;
}

void Crossings::init() {
    begin(Beginning::usual());
    m_world->start();
    QVERIFY(m_world->settle());
}

void Crossings::cleanup() {
    m_narrator.reset();
    m_world.reset();
}

} // namespace sotto::simulation
