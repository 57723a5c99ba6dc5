#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace sotto::server {

/// A hash index into a vector, by linear probing. It holds no keys, only their hashes, so an entry costs
/// eight bytes and neither growing the index nor moving an element hashes anything again.
class PositionIndex {
public:
    using Hash = std::uint32_t;
    using Position = std::uint32_t;

    /// The first position under `hash` for which `matches(position)` holds.
    template <typename Predicate>
    std::optional<Position> find(Hash hash, const Predicate& matches) const {
        for (std::size_t slot = home(hash); m_slots[slot].position != Vacant; slot = after(slot)) {
            if (m_slots[slot].hash == hash && matches(m_slots[slot].position))
                return m_slots[slot].position;
        }
        return std::nullopt;
    }

    void insert(Hash hash, Position position);
    /// The entry must be there, for erase() too.
    void move(Hash hash, Position from, Position to) { m_slots[slotOf(hash, from)].position = to; }
    void erase(Hash hash, Position position);

private:
    static constexpr Position Vacant = UINT32_MAX;

    struct Slot {
        Hash hash = 0;
        Position position = Vacant;
    };

    std::size_t home(std::size_t hash) const { return hash & (m_slots.size() - 1); }
    std::size_t after(std::size_t slot) const { return home(slot + 1); }
    std::size_t slotOf(Hash hash, Position position) const;
    void place(Slot entry);

    /// A power of two, and at most a quarter full, which keeps probes equally short at every size.
    std::vector<Slot> m_slots = std::vector<Slot>(64);
    std::size_t m_used = 0;
};

} // namespace sotto::server
