#pragma once

#include "tests/simulation/world/computer.h"
#include "tests/simulation/world/server_host.h"

namespace sotto::simulation {

/// The disks from which a run starts.
struct Beginning {
    struct Text {
        /// A computer's label.
        QString author;
        QString conversation;
        QString id;
        qint64 row = 0;
        QString text;
    };

    /// By their parties' labels.
    QMap<QString, DiskImage> disks;
    /// The server's, before Dan joined.
    DiskImage earlyServer;
    int usedRsaKeys = 0;
    /// The id of the group.
    QString desk;
    QList<Text> texts;

    /// Ana and Ben have two devices, Cy and Dan one. The first three are one another's contacts, and are in
    /// a group whose admins are Ana and Ben. Dan knows only Cy. Ana may found a team. It is played once, on
    /// first use.
    static const Beginning& usual();
    /// The same as release 0.1 left it, with texts that had arrived, lay in mailboxes or lay in outboxes.
    /// Nobody may found a team yet.
    static const Beginning& beforeUpgrade();
};

/// A server and its users' computers.
class World {
public:
    /// No party is started yet.
    World(quint64 seed, const Beginning& beginning);
    World(const World&) = delete;
    World& operator=(const World&) = delete;

    Scene scene;
    Exchange exchange;
    ServerHost server{scene, exchange};
    std::deque<Computer> computers;

    Computer& operator[](const char* label);
    /// Those that are not gone.
    std::vector<Computer*> present();
    std::vector<Party*> parties();
    void start();

    /// Each begins to make a profile on a new computer, which is gone until that has succeeded.
    /// Without an `invite`, the server makes one.
    Computer& join(const QString& user, const QString& invite = {});
    Computer& link(Computer& primary);
    Computer& restore(const QString& user, const QString& backup, const std::function<void()>& failed);

    Computer& recover(const QString& user, const QString& link, const core::RecoveryChoice& choice,
                      const std::function<void()>& failed);

    /// The user joins the team by an invite of that admin's, and all settles.
    Computer& hire(Computer& admin, const QString& user);

    /// Runs until everyone is online and only pings have passed for longer than any client waits to retry.
    [[nodiscard]] bool settle();

    /// Starts something that answers through a callback, and settles.
    template <typename T = std::monostate>
    Result<T> outcomeOf(const std::type_identity_t<std::function<void(core::Callback<T>)>>& start) {
        Result<T> outcome = ErrorCode::Unreachable;
        start([&](const Result<T>& answer) { outcome = answer; });
        return settle() ? outcome : ErrorCode::Unreachable;
    }

private:
    Computer& addComputer(const QString& user);
    core::Callback<QString> startWhenEnrolled(Computer& computer, QObject* enrolment,
                                              const std::function<void()>& failed = {});

    /// Owns the enrolments, which must end before their computers.
    QObject m_enrolments;
    bool m_anEnrolmentFailed = false;
};

} // namespace sotto::simulation
