#pragma once

#include "common/base/clock.h"
#include "common/crypto/certificates.h"
#include "common/crypto/provider.h"
#include "common/protocol/server_address.h"
#include "common/sql/database.h"

#include <QMap>

namespace sotto::server {

/// What the server knows of itself.
class SettingTable {
public:
    explicit SettingTable(sql::Database& database) : m_database(database) {}

    QByteArray authorityCertificate() { return get(u"ca_certificate"_s); }
    bool hasAuthority() { return !authorityCertificate().isEmpty(); }
    /// No server has run on this store, as far as anything in it shows.
    bool isBlank();
    /// Fails with Damaged.
    Result<crypto::CertificateAuthority> authority();
    void setAuthority(const crypto::CertificateAuthority& authority);

    /// Keeps the present one's word that `next` takes its place. Fails with Damaged or TooLarge.
    Result<> replaceAuthority(const crypto::Provider& crypto, const crypto::CertificateAuthority& next);
    /// Each is a protocol::AuthorityChange, the oldest first.
    QByteArrayList authorityChanges();
    /// The team's latest record that names a CA, if any.
    QByteArray teamAuthority() { return get(u"team_authority"_s); }
    void setTeamAuthority(ByteView record) { set(u"team_authority"_s, record); }

    /// For LogTable.
    QByteArray logTip() { return get(u"log_tip"_s); }
    void setLogTip(ByteView tip) { set(u"log_tip"_s, tip); }

    /// The address that the latest run put into invites.
    std::optional<protocol::ServerAddress> publicAddress();
    void setPublicAddress(const protocol::ServerAddress& address);

    /// When this data was last seen to have been restored or put back. Zero if it never was.
    WallTime wentBackAt();
    void setWentBackAt(WallTime time);

    /// Who may found the team: an account, or whoever joins with the invite whose token has this hash.
    bool isFounder(ByteView accountOrInvite) { return get(u"founder"_s) == accountOrInvite; }
    void setFounder(ByteView accountOrInvite) { set(u"founder"_s, accountOrInvite); }

    /// The lines of server.conf that hold for all nodes of a cluster, by key.
    QMap<QString, QString> clusterWide();
    void setClusterWide(const QMap<QString, QString>& settings);

private:
    QByteArray get(const QString& name);
    void set(const QString& name, ByteView value);

    sql::Database& m_database;
};

} // namespace sotto::server
