#pragma once

#include "common/protocol/team_book.h"
#include "common/sql/database.h"

namespace sotto::server {

/// The team's signed records in the order in which they came, and what they come to.
class TeamTable final : public protocol::TeamBook {
public:
    explicit TeamTable(sql::Database& database) : m_database(database) {}

    std::optional<protocol::TeamId> id() override;
    bool holds(const protocol::TeamRecordId& record) override;
    protocol::TeamMembership membership(const protocol::AccountId& account) override;
    std::vector<protocol::TeamMembership> admins() override;
    std::optional<protocol::AccountId> colleagueNamed(const QString& name) override;
    std::optional<protocol::TeamInvite> invite(const protocol::InviteKey& key) override;

    /// Places count from 1.
    qint64 size();
    /// The protocol::teamDigest() of the records up to there.
    std::optional<crypto::Digest> digestAt(qint64 place);
    /// Those after that place, until they fill `bytes`.
    QByteArrayList after(qint64 place, qsizetype bytes);

    /// Also enters it in the directory log. It counts only through apply().
    void keep(const crypto::Provider& crypto, const protocol::TeamRecord& record);
    /// From when the nomination by this admin counts.
    void setDue(const protocol::AccountId& admin, WallTime due);
    void addGuest(const protocol::AccountId& account) { setRole(account, protocol::TeamRole::Guest); }

private:
    void setMembership(const protocol::TeamMembership& membership) override;
    void setInvite(const protocol::InviteKey& key, const protocol::TeamInvite& invite) override;
    void revokeInvitesOf(const protocol::AccountId& inviter) override;

    sql::Database& m_database;
};

} // namespace sotto::server
