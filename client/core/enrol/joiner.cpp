#include "client/core/enrol/joiner.h"

#include "client/core/model/team_log.h"
#include "client/core/timeline/room_logs.h"
#include "client/text/names.h"

namespace sotto::core {

void Joiner::start(const QString& link, const QString& name, SecretBytes passphrase,
                   std::chrono::milliseconds timeout, Callback<QString> done) {
    const auto invite = protocol::InviteLink::parse(link);
    const auto normal = text::newUserName(invite && name.isEmpty() ? invite->name : name);
    if (!begin(std::move(passphrase), timeout, std::move(done)) || !check(invite) || !check(normal))
        return;
    if (!check(invite->name.isEmpty() || invite->name == *normal
                   ? Result<>()
                   : Error{ErrorCode::InviteForAnother, invite->name}))
        return;
    m_account.name = *normal;
    findServer(invite->server, invite->authority, [this, link = *invite] {
        m_keepKeys = resumeEarlierJoin();
        if (!m_keepKeys && !check(makeAccount()))
            return;
        connectToServer([this, link] {
            m_keepKeys = true;
            if (link.kind != protocol::InviteLink::Kind::Team)
                join(link.token, [this] { complete(); });
            else if (const auto record = enterTeam(link); check(record))
                join(std::nullopt, [this] { complete(); }, *record);
        });
    });
}

bool Joiner::resumeEarlierJoin() {
    auto profile = store::Profile::open(m_environment.crypto, m_folder->joiningFile(), m_passphrase);
    if (!profile)
        return false;
    auto earlier = (*profile)->read([&](Tx tx) -> Result<Account> { return Account::load(tx); });
    if (!earlier || earlier->name != m_account.name || earlier->authority != m_account.authority ||
        earlier->address.device != 1)
        return false;
    earlier->server = m_account.server;
    m_account = std::move(*earlier);
    m_profile = std::move(*profile);
    return true;
}

Result<QByteArray> Joiner::enterTeam(const protocol::InviteLink& link) {
    return m_profile->write([&](store::Transaction<store::SettingStore> tx) -> Result<QByteArray> {
        protocol::TeamRecord record{.kind = protocol::TeamRecord::Kind::Join,
                                    .subject = m_account.address.account,
                                    .name = m_account.name,
                                    .team = {link.team.bytes},
                                    .author = m_account.address};
        record.prove(m_environment.crypto, link.token);
        record.sign(m_environment.crypto, context().self(tx).devices,
                    *m_account.signer(m_environment.crypto));
        TeamStatus{.id = record.team, .isAdopted = true, .joinedByLink = true}.save(tx);
        tx.settings().set(InviteSecretSetting, link.token);
        return record.encoded;
    });
}

Result<> Joiner::makeAccount() {
    const auto identity = makeKey();
    protocol::DeviceList devices;
    devices.devices = {m_account.adoptKeys(m_environment.crypto, *makeKey())};
    devices.devices.front().id = devices.primary;
    devices.sign(*identity);
    m_account.identityKey = identity->privateDer();
    m_account.address = {devices.account(m_environment.crypto), devices.primary};

    const auto transportKey = makeKey();
    const auto created = createProfile();
    return created ? storeAccount(devices, *transportKey) : created;
}

} // namespace sotto::core
