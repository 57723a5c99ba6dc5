#include "server/storage/setting_table.h"

#include "common/base/encoding.h"
#include "common/protocol/authority_change.h"

namespace sotto::server {

Result<crypto::CertificateAuthority> SettingTable::authority() {
    return crypto::CertificateAuthority::load(get(u"ca_certificate"_s), get(u"ca_key"_s));
}

bool SettingTable::isBlank() {
    return !hasAuthority() && get(u"ca_key"_s).isEmpty() &&
           !m_database.integer("SELECT 1 FROM accounts UNION ALL SELECT 1 FROM runs LIMIT 1");
}

void SettingTable::setAuthority(const crypto::CertificateAuthority& authority) {
    set(u"ca_certificate"_s, authority.certificate());
    set(u"ca_key"_s, authority.privateKey().view());
}

Result<> SettingTable::replaceAuthority(const crypto::Provider& crypto,
                                        const crypto::CertificateAuthority& next) {
    const auto present = authority();
    if (!present || authorityChanges().size() >= protocol::MaxAuthorityChanges)
        return present ? ErrorCode::TooLarge : ErrorCode::Damaged;
    const QByteArray change = protocol::AuthorityChange::sign(*present, crypto.sha256({next.certificate()}));
    set(u"ca_changes"_s, Writer().raw(get(u"ca_changes"_s)).bytes(change).take());
    setAuthority(next);
    return {};
}

QByteArrayList SettingTable::authorityChanges() {
    const QByteArray stored = get(u"ca_changes"_s);
    QByteArrayList changes;
    for (Reader reader(stored); reader.remaining() > 0;)
        changes.append(reader.bytes().toByteArray());
    return changes;
}

std::optional<protocol::ServerAddress> SettingTable::publicAddress() {
    const auto address = protocol::ServerAddress::parse(QString::fromUtf8(get(u"public_address"_s)));
    return address ? std::optional(*address) : std::nullopt;
}

void SettingTable::setPublicAddress(const protocol::ServerAddress& address) {
    if (publicAddress() != address)
        set(u"public_address"_s, address.toString().toUtf8());
}

WallTime SettingTable::wentBackAt() {
    return WallTime(get(u"went_back_at"_s).toLongLong());
}

void SettingTable::setWentBackAt(WallTime time) {
    set(u"went_back_at"_s, QByteArray::number(qint64{time.count()}));
}

QMap<QString, QString> SettingTable::clusterWide() {
    QMap<QString, QString> settings;
    for (const QString& line : QString::fromUtf8(get(u"cluster_wide"_s)).split(u'\n', Qt::SkipEmptyParts))
        settings.insert(line.section(u'=', 0, 0), line.section(u'=', 1));
    return settings;
}

void SettingTable::setClusterWide(const QMap<QString, QString>& settings) {
    QString lines;
    for (const auto& [key, value] : settings.asKeyValueRange())
        lines += key + u'=' + value + u'\n';
    set(u"cluster_wide"_s, lines.toUtf8());
}

QByteArray SettingTable::get(const QString& name) {
    auto rows = m_database.query("SELECT value FROM settings WHERE name = ?", name);
    return rows.next() ? rows.blob(0) : QByteArray();
}

void SettingTable::set(const QString& name, ByteView value) {
    m_database.execute("INSERT INTO settings (name, value) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET "
                       "value = excluded.value",
                       name, value);
}

} // namespace sotto::server
