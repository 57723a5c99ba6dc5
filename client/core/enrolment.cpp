#include "client/core/enrolment.h"

#include "client/core/delivery/prekey_ring.h"

namespace sotto::core {

Enrolment::Enrolment(const Environment& environment, std::shared_ptr<store::ProfileFolder> folder)
    : m_environment(environment), m_folder(std::move(folder)) {
    m_patience.setSingleShot(true);
    connect(&m_patience, &QTimer::timeout, this,
            [this] { finish(Error{ErrorCode::Unreachable, m_account.server.toString()}); });
}

Enrolment::~Enrolment() = default;

bool Enrolment::begin(SecretBytes passphrase, std::chrono::milliseconds timeout, Callback<QString> done) {
    m_passphrase = std::move(passphrase);
    m_timeout = timeout;
    m_done = std::move(done);
    if (m_folder->hasProfile())
        finish(Error{ErrorCode::ProfileExists, m_folder->path()});
    else if (m_passphrase.size() == 0)
        finish(ErrorCode::EmptyPassphrase);
    return !isFinished();
}

void Enrolment::findServer(const protocol::ServerAddress& server, const crypto::Digest& authorityHash,
                           const std::function<void()>& found) {
    m_account.server = server;
    Q_EMIT progressed(Step::FindingServer, 0);
    m_environment.network.fetchAuthority(*this, m_environment.crypto, server, authorityHash, m_timeout,
                                         [this, found](const Result<QByteArray>& authority) {
                                             if (!check(authority))
                                                 return;
                                             m_account.authority = *authority;
                                             found();
                                         });
}

std::unique_ptr<crypto::RsaPrivateKey> Enrolment::makeKey() {
    Q_EMIT progressed(Step::MakingKeys, std::exchange(m_percent, m_percent + 25));
    return m_environment.crypto.generateRsa(protocol::RsaBits);
}

Result<> Enrolment::createProfile() {
    m_folder->abandonJoin();
    auto profile = store::Profile::create(m_environment.crypto, m_folder->joiningFile(), m_passphrase);
    if (!profile) {
        m_folder->abandonJoin();
        return profile.error();
    }
    m_profile = std::move(*profile);
    return {};
}

Result<> Enrolment::storeAccount(const protocol::DeviceList& devices,
                                 const crypto::RsaPrivateKey& transportKey) {
    return m_profile->write([&]() -> Result<> {
        const protocol::AccountId& account = m_account.address.account;
        store::Peer self = m_profile->peers().find(account).value_or(
            store::Peer{.account = account, .name = m_account.name, .standing = store::Standing::Self});
        self.devices = devices;
        m_profile->peers().save(self);
        m_account.save(*m_profile);
        const Context own = context();
        PrekeyRing(own).addSigned(transportKey);
        return {};
    });
}

void Enrolment::connectToServer(const std::function<void()>& opened) {
    Q_EMIT progressed(Step::Registering, 90);
    m_connection = Connection::open(*this, m_environment.network, m_account.server,
                                    {m_account.authority, {}, {}}, m_timeout);
    connect(m_connection.get(), &Connection::closed, this, [this](const Error& cause) { finish(cause); });
    connect(m_connection.get(), &Connection::opened, this, opened);
}

void Enrolment::request(QLatin1StringView op, const QJsonObject& fields,
                        const std::function<void(const QJsonObject&)>& then) {
    if (isFinished())
        return;
    m_patience.start(m_timeout);
    m_connection->request(op, fields, [this, then](const Result<QJsonObject>& reply) {
        if (isFinished())
            return;
        m_patience.stop();
        if (reply) {
            then(*reply);
            return;
        }
        // Only these two refusals leave open whether an earlier attempt went through.
        m_keepKeys = m_keepKeys && (reply.is(ErrorCode::RateLimited) || reply.is(ErrorCode::ServerStorage));
        const bool isAboutName = reply.is(ErrorCode::NameTaken) || reply.is(ErrorCode::UnknownUser);
        finish(isAboutName ? Error{reply.error().code, m_account.name} : reply.error());
    });
}

void Enrolment::join(const std::optional<protocol::InviteToken>& token, const std::function<void()>& joined) {
    const Context own = context();
    const auto fields =
        m_profile->read([&]() -> Result<QJsonObject> { return PrekeyRing(own).joinRequest(token).toJson(); });
    if (!check(fields))
        return;
    request(protocol::op::Join, *fields, [this, joined](const QJsonObject& reply) {
        m_account.certificate = protocol::fromBase64(reply["certificate"_L1]);
        if (check(m_account.certificate.isEmpty() ? ErrorCode::Malformed : Result<>()))
            joined();
    });
}

void Enrolment::complete() {
    const auto saved = m_profile->write([this]() -> Result<> {
        m_account.save(*m_profile);
        return {};
    });
    // The rename takes the database file alone, so all must be in it.
    if (!check(saved) || !check(m_profile->database().checkpoint()))
        return;
    m_profile.reset();
    finish(m_folder->completeJoin());
}

void Enrolment::finish(const Result<>& outcome) {
    if (isFinished())
        return;
    m_patience.stop();
    m_connection.reset();
    const bool discard = m_profile && !m_keepKeys;
    m_profile.reset();
    if (discard)
        m_folder->abandonJoin();
    const Result<QString> result = outcome ? Result<QString>(m_account.name) : outcome.error();
    QTimer::singleShot(0, this, [done = std::exchange(m_done, nullptr), result] { done(result); });
}

} // namespace sotto::core
