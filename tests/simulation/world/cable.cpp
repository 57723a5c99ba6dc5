#include "tests/simulation/world/cable.h"

namespace sotto::simulation {

Pipe::Pipe(Scene& scene) : m_scene(scene) {
    m_timer.setSingleShot(true);
    m_timer.callOnTimeout([this] { deliverDue(); });
}

void Pipe::push(const QByteArray& frame) {
    if (!m_open)
        return;
    m_scene.fingerprint = qHashMulti(m_scene.fingerprint, frame, m_scene.elapsed().count());
    const Duration delay = std::max(m_stalledUntil - m_scene.elapsed(), m_scene.dice.upTo(20ms));
    m_frames.emplace_back(m_scene.elapsed() + delay, frame);
    if (m_frames.size() == 1)
        m_timer.start(delay);
}

void Pipe::close() {
    push({});
    m_open = false;
}

void Pipe::cut(bool isNoticed) {
    m_frames.clear();
    m_open = isNoticed;
    close();
}

void Pipe::stall(Duration span) {
    m_stalledUntil = m_scene.elapsed() + span;
}

void Pipe::deliverDue() {
    while (!m_frames.empty() && m_frames.front().first <= m_scene.elapsed()) {
        const QByteArray frame = m_frames.front().second;
        m_frames.pop_front();
        if (const auto receive = receiver)
            receive(frame);
    }
    if (!m_frames.empty())
        m_timer.start(m_frames.front().first - m_scene.elapsed());
}

} // namespace sotto::simulation
