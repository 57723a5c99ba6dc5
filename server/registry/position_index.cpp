#include "server/registry/position_index.h"

namespace sotto::server {

void PositionIndex::insert(Hash hash, Position position) {
    if (++m_used > m_slots.size() / 4) {
        for (const Slot& entry : std::exchange(m_slots, std::vector<Slot>(2 * m_slots.size()))) {
            if (entry.position != Vacant)
                place(entry);
        }
    }
    place({hash, position});
}

void PositionIndex::erase(Hash hash, Position position) {
    // Later entries of the same run move up into the hole, unless that would put them before their home.
    std::size_t hole = slotOf(hash, position);
    for (std::size_t slot = after(hole); m_slots[slot].position != Vacant; slot = after(slot)) {
        if (home(slot - m_slots[slot].hash) >= home(slot - hole)) {
            m_slots[hole] = m_slots[slot];
            hole = slot;
        }
    }
    m_slots[hole] = {};
    --m_used;
}

std::size_t PositionIndex::slotOf(Hash hash, Position position) const {
    std::size_t slot = home(hash);
    while (m_slots[slot].position != position || m_slots[slot].hash != hash)
        slot = after(slot);
    return slot;
}

void PositionIndex::place(Slot entry) {
    std::size_t slot = home(entry.hash);
    while (m_slots[slot].position != Vacant)
        slot = after(slot);
    m_slots[slot] = entry;
}

} // namespace sotto::server
