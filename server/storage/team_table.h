#pragma once

#include "common/protocol/team_book.h"
#include "common/sql/database.h"

namespace sotto::server {

/// The team's signed records in the order in which they came, and what they come to.
class TeamTable final : public protocol::TeamBook {
public:
    explicit TeamTable(sql::Database& database) : m_database(database) {}

    std::optional<protocol::TeamId> id() override { return idAt(1); }
    bool holds(const protocol::TeamRecordId& record) override;
    protocol::TeamRole roleOf(const protocol::AccountId& account) override;
    std::optional<protocol::TeamInvite> invite(const protocol::InviteKey& key) override;

    /// Places count from 1.
    qint64 size();
    std::optional<protocol::TeamRecordId> idAt(qint64 place);
    /// Those after that place, until they fill `bytes`.
    QByteArrayList after(qint64 place, qsizetype bytes);

    /// For one that has passed check().
    void add(const protocol::TeamRecord& record);
    /// For one that others may follow, though it does not count.
    void keep(const protocol::TeamRecord& record);
    void addGuest(const protocol::AccountId& account) { setRole(account, protocol::TeamRole::Guest, {}); }

private:
    bool hasColleagueNamed(const QString& name) override;
    void setRole(const protocol::AccountId& account, protocol::TeamRole role, const QString& name) override;
    void setInvite(const protocol::InviteKey& key, const protocol::TeamInvite& invite) override;
    void revokeInvitesOf(const protocol::AccountId& inviter) override;

    sql::Database& m_database;
};

} // namespace sotto::server
