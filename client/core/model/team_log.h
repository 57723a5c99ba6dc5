#pragma once

#include "client/core/model/context.h"
#include "common/protocol/team_book.h"

#include <QHash>
#include <QSet>

namespace sotto::core {

/// How this profile stands to the server's team.
struct TeamStatus {
    using Tx = store::Transaction<store::SettingStore>;

    /// From a link, or else the first that the server showed.
    std::optional<protocol::TeamId> id;
    bool isAdopted = false;
    bool joinedByLink = false;
    /// By the server's word.
    bool isGuest = false;
    /// How many records are stored here.
    qint64 size = 0;
    /// The server's records up to this place include all of those. Zero if that is not known.
    qint64 place = 0;
    /// Their protocol::teamDigest().
    crypto::Digest digest;

    static TeamStatus load(Tx tx);
    void save(Tx tx) const;
    /// The settings that hold this and the records, for an archive.
    QStringList settings() const;
    static bool isItsSetting(const QString& name);
};

/// The team's records that this device holds, in the order in which it took them, and what they come to.
class TeamLog final : public protocol::TeamBook {
public:
    using Tx = store::Transaction<store::SettingStore>;

    static TeamLog load(Tx tx, const crypto::Provider& crypto);
    /// Stores a verified record, which counts if its author had the right. Returns false, and stores nothing,
    /// if it is here already, is of another team, or follows one that is missing.
    bool take(Tx tx, const protocol::TeamRecord& record);

    std::optional<protocol::TeamId> id() override;
    bool holds(const protocol::TeamRecordId& record) override { return m_ids.contains(record); }
    protocol::TeamMembership membership(const protocol::AccountId& account) override {
        return m_people.value(account, {account});
    }
    std::vector<protocol::TeamMembership> admins() override;
    std::optional<protocol::AccountId> colleagueNamed(const QString& name) override;
    /// Even if they have come back.
    bool hasBeenOut(const protocol::AccountId& account) const { return m_putOut.contains(account); }
    /// How often anyone has been put out.
    qint64 removalCount() const { return m_removalCount; }
    std::optional<protocol::TeamInvite> invite(const protocol::InviteKey& key) override;

    const std::vector<protocol::TeamRecord>& records() const { return m_records; }
    /// The latest of those that no other follows.
    std::vector<protocol::TeamRecordId> heads() const;
    const QHash<protocol::AccountId, protocol::TeamMembership>& people() const { return m_people; }
    const QHash<protocol::InviteKey, protocol::TeamInvite>& invites() const { return m_invites; }
    /// The owner and the admins who have signed anything.
    QList<protocol::AccountId> signers() const;
    /// That account has signed that it came by this team's link.
    bool holdsJoinOf(const protocol::AccountId& account) const;

    TeamStatus status;

private:
    void keep(const protocol::TeamRecord& record);
    void setMembership(const protocol::TeamMembership& membership) override;
    void setInvite(const protocol::InviteKey& key, const protocol::TeamInvite& invite) override {
        m_invites.insert(key, invite);
    }
    void revokeInvitesOf(const protocol::AccountId& inviter) override;

    std::vector<protocol::TeamRecord> m_records;
    QSet<protocol::TeamRecordId> m_ids;
    QSet<protocol::TeamRecordId> m_followed;
    QSet<protocol::AccountId> m_authors;
    QHash<protocol::AccountId, protocol::TeamMembership> m_people;
    QHash<QString, protocol::AccountId> m_names;
    QSet<protocol::AccountId> m_putOut;
    qint64 m_removalCount = 0;
    QHash<protocol::InviteKey, protocol::TeamInvite> m_invites;
};

/// The one copy in memory, since each record would otherwise be read again at each change of the team.
class TeamCache {
public:
    explicit TeamCache(const crypto::Provider& crypto) : m_crypto(crypto) {}

    TeamLog& log(TeamLog::Tx tx) { return m_log ? *m_log : m_log.emplace(TeamLog::load(tx, m_crypto)); }
    /// Null until log() has been called.
    TeamLog* loaded() { return m_log ? &*m_log : nullptr; }
    /// After a transaction that changed it has failed.
    void forget() { m_log.reset(); }

private:
    const crypto::Provider& m_crypto;
    std::optional<TeamLog> m_log;
};

/// The hash of a CA that the user has chosen by its link. If they own the team, it has yet to be told.
inline constexpr QLatin1StringView ChosenAuthoritySetting("chosen authority");

/// Whether `record` is the word of the owner of the user's team that the server has this CA now.
bool namesAuthority(store::Transaction<store::PeerStore> tx, const crypto::Provider& crypto,
                    const QByteArray& record, const crypto::Digest& authority);

} // namespace sotto::core
