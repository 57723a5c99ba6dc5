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

    /// Accepts all requests and invitations, and repeats an unlinking that did not take. Returns
    /// whether there was any.
    bool tidyUp();
    /// A backup can list a device whose link was cut off, and mail for it is offered until it is unlinked.
    bool unlinkGhosts();
    /// Each device writes once to everyone whom it can write to.
    void greetEveryone();

private:
    void watch(Computer& computer);
    QString anyoneBut(const Computer& computer);
    /// Runs `then` once the device knows `user`.
    static void lookUp(Computer& computer, const QString& user, const std::function<void()>& then);
    bool tell(const Computer& computer, const QString& what, const QString& detail, const auto& outcome);

    void write(Computer& computer, const core::Chat& chat);
    void noteUploaded(const Computer& computer, const QStringList& firstReaders, const core::Entry& entry);
    QStringList readersOf(const Computer& computer, const core::Chat& chat);
    void noteWritten(const Computer& computer, const core::Chat& chat, const core::Entry& entry);
    void sendFile(Computer& computer, const core::Chat& chat);
    void setTimer(Computer& computer, const core::Chat& chat);
    void read(Computer& computer, const core::Chat& chat);
    void amend(Computer& computer);
    /// Changes the group. At times an admin elsewhere does so in the same instant, mostly in the same way.
    void contendFor(Computer& computer, const core::Group& group);
    void changeGroup(Computer& computer, const core::Group& group, qint64 roll);
    void createGroup(Computer& computer);
    void request(Computer& computer);
    bool acceptAll(Computer& computer);
    /// Founds it, adopts it, or as an admin invites, vouches, removes or changes a role.
    void tendTeam(Computer& computer);
    void dismiss(Computer& admin, const QString& user);
    bool adoptTeam(Computer& computer);
    bool mayChangeDevices(const Computer& primary);
    void changeDevices(Computer& primary);
    /// A little later the primary is lost, and the backup is restored on a new computer.
    void backUp(Computer& primary);
    /// The same with a recovery link.
    void backUpOnServer(Computer& primary);
    void loseSoon(Computer& primary, const QString& link);
    /// From the file, unless there is a link.
    void restore(const QString& user, const QString& link);
    Computer* primaryOf(const QString& user);

    World& m_world;
    QHash<QString, QString> m_placeholders;
    Ledger& m_ledger;
    Dice& m_dice;
    /// Above zero in a run that is more about groups than about texts.
    qint64 m_lowestRoll;
    bool m_hasTeam;
    bool m_isFounded = false;
    int m_lastNumber = 0;
    /// How often each user's devices have changed.
    QHash<QString, int> m_deviceChanges;
    std::vector<std::pair<QString, quint32>> m_unlinked;
    /// The files that each device has been asked to send, and has not posted, with their readers then.
    std::map<std::pair<const Computer*, QString>, QStringList> m_uploads;
    Disk m_backups;
    QStringList m_backedUp;
    /// Owns the timers of what is to happen later.
    QObject m_later;
};

} // namespace sotto::simulation
