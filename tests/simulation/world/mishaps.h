#pragma once

#include "tests/simulation/world/ledger.h"
#include "tests/simulation/world/world.h"

namespace sotto::simulation {

/// Makes things go wrong. Each run has only some of the kinds, so that mild runs are held to the strictest
/// duties, and one kind can strike several times.
class Mishaps final : QObject, Meddler {
public:
    /// Before the world starts.
    Mishaps(World& world, Ledger& ledger, const Beginning& beginning);
    ~Mishaps() override;

    /// No disk goes back to before now.
    void copyAll();
    void strike();
    /// Nothing more goes wrong, except that clocks stay as they are.
    void heal();

private:
    enum class Handling : std::uint8_t { Drop, Repeat, Delay, Garble };

    Party& anyParty() { return m_dice.oneIn(4) ? m_world.server : *m_dice.pick(m_world.parties()); }
    Cable* anyCable();

    void cutCable();
    void stallCable();
    void kill();
    void fillDisk();
    void skewClock();
    void goAway();
    void putBackProfile() { putBack(*m_dice.pick(m_world.present())); }
    void putBackServer() { putBack(m_world.server); }
    void putBack(Party& party);
    void mishandleEnvelope();

    void toClient(Cable& cable, const QByteArray& frame) override;
    void mishandle(Cable& cable, const QByteArray& frame, Handling handling);

    World& m_world;
    Ledger& m_ledger;
    Scene& m_scene;
    Dice& m_dice;
    const bool m_isUpgrade;
    std::vector<void (Mishaps::*)()> m_kinds;
    QHash<QString, DiskImage> m_copies;
    /// What befalls the next envelopes that are delivered.
    std::deque<std::optional<Handling>> m_handlings;
    Duration m_givingBackUntil{};
};

} // namespace sotto::simulation
