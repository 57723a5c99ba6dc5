#pragma once

#include "client/core/api/types.h"
#include "client/store/transaction.h"

#include <QObject>

namespace sotto::protocol {
struct TeamRecord;
} // namespace sotto::protocol

namespace sotto::core {

class Contacts;
class RoomKeyExchange;
class Rooms;
class TeamSync;
struct Context;

/// The server's team. All but info() fail with Disconnected while offline. Directory::lookUp() must have
/// found anyone who is no colleague.
class Team : public QObject {
public:
    using Tx = store::Transaction<store::PeerStore, store::SettingStore>;

    static constexpr std::chrono::seconds UsualInviteLifetime = std::chrono::days(7);

    Team(const Context& context, TeamSync& sync, Contacts& contacts, Rooms& rooms, RoomKeyExchange& keys);

    Result<TeamInfo> info();
    /// Nobody is told of a new or a revoked invite.
    void refresh(Callback<> done);

    /// For the member whom the server's admin has named. It also starts the room "general".
    void found(const QString& title, const Callback<>& done);

    // For admins.
    /// Answers with a link for one person. If `name` is not empty, they must take that one.
    void invite(const QString& name, std::chrono::seconds lifetime, const Callback<QString>& done);
    /// By OpenInvite::id, or by its link.
    void revoke(const QString& invite, const Callback<>& done);
    /// Makes a guest a colleague, if `number` is the safety number of the user and them.
    void vouch(const QString& name, const QString& number, const Callback<>& done);
    /// Takes a colleague or a guest off the server.
    void remove(const QString& name, const Callback<>& done);

    /// For a colleague who has lost their devices and their recovery link. Takes their account off the
    /// server, and answers with a link by which they take their name again, under a new key.
    void replace(const QString& name, const Callback<QString>& done);
    /// Votes for an admin to take the place of a lost owner.
    void nominate(const QString& name, const Callback<>& done);

    // For the owner, as is removing an admin.
    void setAdmin(const QString& name, bool admin, const Callback<>& done);
    /// The user stays an admin.
    void handOver(const QString& name, const Callback<>& done);

private:
    using Draft = std::function<Result<protocol::TeamRecord>(Tx)>;
    void submit(const Draft& draft, const Callback<>& done);
    void submitAbout(const QString& name, protocol::TeamRecord record, const Callback<>& done);
    /// `draft` gives a record for which the invite's key and its end have yet to be set.
    void submitInvite(const Draft& draft, std::chrono::seconds lifetime, const Callback<QString>& done);
    TeamInfo describe(Tx tx);

    const Context& m_context;
    TeamSync& m_sync;
    Contacts& m_contacts;
    Rooms& m_rooms;
    RoomKeyExchange& m_keys;
};

/// As sotto-cli prints it: "owner", "admin", "colleague", "removed" or "guest".
QLatin1StringView nameOfRole(protocol::TeamRole role);

} // namespace sotto::core
