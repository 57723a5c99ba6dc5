#include "client/core/joiner.h"

#include "client/core/prekey_ring.h"
#include "common/protocol/user_name.h"

namespace sotto::core {

Joiner::Joiner(const Environment& environment, std::shared_ptr<store::ProfileFolder> folder)
    : m_environment(environment), m_folder(std::move(folder)) {}

Joiner::~Joiner() = default;

void Joiner::start(const QString& link, const QString& name, SecretBytes passphrase,
                   std::chrono::milliseconds timeout, Callback<QString> done) {
    m_passphrase = std::move(passphrase);
    m_timeout = timeout;
    m_done = std::move(done);
    if (const auto input = readInput(link, name); !input) {
        finish(input);
        return;
    }
    Q_EMIT progressed(Step::FindingServer, 0);
    fetchAuthority(*this, m_environment.crypto, m_link.server, m_link.authority, timeout,
                   [this](const Result<QByteArray>& authority) {
                       if (authority)
                           registerWith(*authority);
                       else
                           finish(authority.error());
                   });
}

Result<> Joiner::readInput(const QString& link, const QString& name) {
    if (m_folder->hasProfile())
        return Error{ErrorCode::ProfileExists, m_folder->path()};
    const auto invite = protocol::InviteLink::parse(link);
    if (!invite)
        return invite.error();
    const auto normal = protocol::normalizeUserName(name);
    if (!normal)
        return normal.error();
    if (m_passphrase.size() == 0)
        return ErrorCode::EmptyPassphrase;
    m_link = *invite;
    m_name = *normal;
    return {};
}

void Joiner::registerWith(const QByteArray& authority) {
    m_mayBeRegistered = resumeEarlierJoin(authority);
    if (const auto made = m_mayBeRegistered ? Result<>() : makeProfile(authority); !made) {
        finish(made);
        return;
    }
    const Context context{m_environment, *m_profile, m_account};
    const auto join = m_profile->read(
        [&]() -> Result<protocol::JoinRequest> { return PrekeyRing(context).joinRequest(m_link.token); });
    if (!join) {
        finish(join.error());
        return;
    }

    Q_EMIT progressed(Step::Registering, 90);
    m_connection = Connection::open(*this, m_link.server, {authority, {}, {}}, m_timeout);
    connect(m_connection.get(), &Connection::closed, this, [this](const Error& cause) { finish(cause); });
    connect(m_connection.get(), &Connection::opened, this, [this, fields = join->toJson()] {
        m_mayBeRegistered = true;
        m_connection->request(protocol::op::Join, fields, [this](const auto& reply) { handleReply(reply); });
        QTimer::singleShot(m_timeout, m_connection.get(),
                           [this] { finish(Error{ErrorCode::Unreachable, m_link.server.toString()}); });
    });
}

bool Joiner::resumeEarlierJoin(const QByteArray& authority) {
    auto profile = store::Profile::open(m_environment.crypto, m_folder->joiningFile(), m_passphrase);
    if (!profile)
        return false;
    auto account =
        (*profile)->read([&]() -> Result<Account> { return Account::load(m_environment.crypto, **profile); });
    if (!account || account->name != m_name || account->authority != authority)
        return false;
    m_profile = std::move(*profile);
    m_account = std::move(*account);
    return true;
}

Result<> Joiner::makeProfile(const QByteArray& authority) {
    int percent = 10;
    const auto makeKey = [&] {
        Q_EMIT progressed(Step::MakingKeys, std::exchange(percent, percent + 24));
        return m_environment.crypto.generateRsa(protocol::RsaBits);
    };
    const auto identity = makeKey();
    const auto signing = makeKey();
    const auto transport = makeKey();
    Q_EMIT progressed(Step::MakingKeys, percent);

    m_account = Account::create(m_environment.crypto, *identity, *signing);
    m_account.name = m_name;
    m_account.server = m_link.server;
    m_account.authority = authority;

    m_folder->abandonJoin();
    auto profile = store::Profile::create(m_environment.crypto, m_folder->joiningFile(), m_passphrase);
    if (!profile) {
        m_folder->abandonJoin();
        return profile.error();
    }
    m_profile = std::move(*profile);
    const Context context{m_environment, *m_profile, m_account};
    return m_profile->write([&]() -> Result<> {
        m_account.save(*m_profile);
        PrekeyRing(context).addSigned(*transport);
        return {};
    });
}

void Joiner::handleReply(const Result<QJsonObject>& reply) {
    if (!m_done)
        return;
    if (reply) {
        finish(complete(protocol::fromBase64(reply->value("certificate"_L1))));
        return;
    }
    // Only these two leave open whether an earlier attempt went through.
    m_mayBeRegistered = reply.is(ErrorCode::RateLimited) || reply.is(ErrorCode::ServerStorage);
    finish(reply.is(ErrorCode::NameTaken) ? Error{ErrorCode::NameTaken, m_name} : reply.error());
}

Result<> Joiner::complete(const QByteArray& certificate) {
    if (certificate.isEmpty())
        return ErrorCode::Malformed;
    m_account.certificate = certificate;
    m_account.server = m_link.server;
    auto saved = m_profile->write([&]() -> Result<> {
        m_account.save(*m_profile);
        return {};
    });
    // The rename takes the database file alone, so all must be in it.
    if (saved)
        saved = m_profile->database().checkpoint();
    if (!saved)
        return saved;
    m_profile.reset();
    return m_folder->completeJoin();
}

void Joiner::finish(const Result<>& outcome) {
    if (!m_done)
        return;
    m_connection.reset();
    const bool discard = m_profile && !m_mayBeRegistered;
    m_profile.reset();
    if (discard)
        m_folder->abandonJoin();
    const Result<QString> result = outcome ? Result<QString>(m_name) : outcome.error();
    QTimer::singleShot(0, this, [done = std::exchange(m_done, nullptr), result] { done(result); });
}

} // namespace sotto::core
