#include "client/core/enrol/joiner.h"

#include "client/text/names.h"

namespace sotto::core {

void Joiner::start(const QString& link, const QString& name, SecretBytes passphrase,
                   std::chrono::milliseconds timeout, Callback<QString> done) {
    const auto invite = protocol::InviteLink::parse(link);
    const auto normal = text::newUserName(name);
    if (!begin(std::move(passphrase), timeout, std::move(done)) || !check(invite) || !check(normal))
        return;
    m_account.name = *normal;
    findServer(invite->server, invite->authority, [this, token = invite->token] {
        m_keepKeys = resumeEarlierJoin();
        if (!m_keepKeys && !check(makeAccount()))
            return;
        connectToServer([this, token] {
            m_keepKeys = true;
            join(token, [this] { complete(); });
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
