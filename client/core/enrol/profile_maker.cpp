#include "client/core/enrol/profile_maker.h"

#include "client/core/model/peers.h"
#include "client/core/model/prekey_ring.h"
#include "client/core/net/next_authority.h"

namespace sotto::core {

ProfileMaker::ProfileMaker(const Environment& environment, std::shared_ptr<store::ProfileFolder> folder)
    : m_environment(environment), m_folder(std::move(folder)) {
    m_patience.setSingleShot(true);
    connect(&m_patience, &QTimer::timeout, this,
            [this] { finish(Error{ErrorCode::Unreachable, m_account.server.toString()}); });
}

ProfileMaker::~ProfileMaker() = default;

bool ProfileMaker::begin(SecretBytes passphrase, std::chrono::milliseconds timeout, Callback<QString> done) {
    m_passphrase = std::move(passphrase);
    m_timeout = timeout;
    m_done = std::move(done);
    if (m_folder->hasProfile())
        finish(Error{ErrorCode::ProfileExists, m_folder->path()});
    else if (m_passphrase.size() == 0)
        finish(ErrorCode::EmptyPassphrase);
    return !isFinished();
}

void ProfileMaker::findServer(const protocol::ServerAddress& server, const crypto::Digest& authorityHash,
                              const std::function<void()>& found) {
    m_account.server = server;
    Q_EMIT progressed(EnrolmentStep::FindingServer, 0);
    const auto take = [this, found](const Result<QByteArray>& authority) {
        if (!check(authority))
            return;
        m_account.authority = *authority;
        found();
    };
    m_environment.network.fetchAuthority(*this, m_environment.crypto, server, authorityHash, m_timeout,
                                         [=, this](const Result<QByteArray>& authority) {
                                             if (authority.is(ErrorCode::WrongServer))
                                                 findNextAuthority(*this, m_environment, server,
                                                                   authorityHash, m_timeout, {}, take);
                                             else
                                                 take(authority);
                                         });
}

std::unique_ptr<crypto::RsaPrivateKey> ProfileMaker::makeKey() {
    Q_EMIT progressed(EnrolmentStep::MakingKeys, std::exchange(m_percent, m_percent + 25));
    return m_environment.crypto.generateRsa(protocol::RsaBits);
}

Result<> ProfileMaker::createProfile() {
    m_folder->abandonJoin();
    auto profile = store::Profile::create(m_environment.crypto, m_folder->joiningFile(), m_passphrase);
    if (!profile) {
        m_folder->abandonJoin();
        return profile.error();
    }
    m_profile = std::move(*profile);
    return {};
}

Result<> ProfileMaker::storeAccount(const protocol::DeviceList& devices,
                                    const crypto::RsaPrivateKey& transportKey) {
    return m_profile->write([&](Tx tx) -> Result<> {
        const Context own = context();
        store::Peer self = peers::self(tx, own);
        peers::setDevices(tx, self, devices);
        m_account.save(tx);
        PrekeyRing(own).addSigned(tx, transportKey);
        return {};
    });
}

void ProfileMaker::connectToServer(const std::function<void()>& opened) {
    Q_EMIT progressed(EnrolmentStep::Registering, 90);
    m_connection = Connection::open(*this, m_environment.network, m_account.server,
                                    {m_account.authority, {}, {}}, m_timeout);
    connect(m_connection.get(), &Connection::closed, this, [this](const Error& cause) { finish(cause); });
    connect(m_connection.get(), &Connection::opened, this, opened);
}

void ProfileMaker::request(QLatin1StringView op, const QJsonObject& fields,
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

void ProfileMaker::join(const std::optional<protocol::InviteToken>& token,
                        const std::function<void()>& joined, const std::optional<QByteArray>& teamRecord) {
    const Context own = context();
    const auto fields = m_profile->read([&](Tx tx) -> Result<QJsonObject> {
        protocol::JoinRequest request = PrekeyRing(own).joinRequest(tx, token);
        request.teamRecord = teamRecord;
        return request.toJson();
    });
    if (!check(fields))
        return;
    request(protocol::op::Join, *fields, [this, joined](const QJsonObject& reply) {
        m_account.certificate = protocol::fromBase64(reply["certificate"_L1]);
        if (check(m_account.certificate.isEmpty() ? ErrorCode::Malformed : Result<>()))
            joined();
    });
}

void ProfileMaker::complete() {
    const auto saved = m_profile->write([this](Tx tx) -> Result<> {
        m_account.save(tx);
        return {};
    });
    // The rename takes the database file alone, so all must be in it.
    if (!check(saved) || !check(m_profile->checkpoint()))
        return;
    m_profile.reset();
    finish(m_folder->completeJoin());
}

void ProfileMaker::finish(const Result<>& outcome) {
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
