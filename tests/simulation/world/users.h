#pragma once

#include "tests/simulation/world/ledger.h"
#include "tests/simulation/world/world.h"

namespace sotto::simulation {

/// Does what people do, through the calls that a user interface has, and enters it in the ledger. Much of
/// what it tries is refused, as when someone who is no admin adds a member.
class Users {
public:
    Users(World& world, Ledger& ledger);

    /// One thing, on some computer that is up.
    void act();

    /// Accepts all requests and invitations, and repeats an unlinking that did not take. Returns whether
    /// there was any.
    bool tidyUp();
    /// Each device writes once to everyone whom it can write to.
    void greetEveryone();

private:
    void watch(Computer& computer);
    QString anyoneBut(const Computer& computer);
    /// Runs `then` once the device knows `user`.
    static void lookUp(Computer& computer, const QString& user, const std::function<void()>& then);
    bool tell(const Computer& computer, const QString& what, const QString& detail, const auto& outcome);

    void write(Computer& computer, const core::Chat& chat);
    void amend(Computer& computer);
    /// Changes the group. At times an admin elsewhere does so in the same instant, mostly in the same way.
    void contendFor(Computer& computer, const core::Group& group);
    void changeGroup(Computer& computer, const core::Group& group, qint64 roll);
    void createGroup(Computer& computer);
    void request(Computer& computer);
    bool acceptAll(Computer& computer);
    void changeDevices(Computer& primary);

    World& m_world;
    Ledger& m_ledger;
    Dice& m_dice;
    /// Above zero in a run that is more about groups than about texts.
    qint64 m_lowestRoll;
    int m_lastNumber = 0;
    /// An account's devices change once in a run. These are the primaries that have done so.
    QSet<const Computer*> m_changedDevices;
    std::vector<Computer*> m_unlinkers;
};

} // namespace sotto::simulation
