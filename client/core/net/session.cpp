#include "client/core/net/session.h"

#include "client/core/model/back_off.h"
#include "client/core/model/prekey_ring.h"
#include "client/core/model/team_log.h"
#include "client/core/net/next_authority.h"
#include "common/crypto/certificates.h"
#include "common/protocol/invite_link.h"

namespace sotto::core {
namespace {

using State = ConnectionStatus::State;

constexpr QLatin1StringView MarkSetting("mark");
constexpr auto ConnectPatience = 15s;
constexpr auto FirstReconnectWait = 250ms;
constexpr auto LongestReconnectWait = 15s;
/// A connection that ends sooner does not reset the back-off.
constexpr auto SteadyConnection = 3s;

} // namespace

Session::Session(const Context& context) : m_context(context) {
    m_retry.setSingleShot(true);
    connect(&m_retry, &QTimer::timeout, this, &Session::connectToServer);
    m_steady.setSingleShot(true);
    connect(&m_steady, &QTimer::timeout, this, [this] { m_failures = 0; });
}

void Session::start() {
    if (!m_connection)
        connectToServer();
}

void Session::retryNow() {
    m_failures = 0;
    start();
}

void Session::connectToServer() {
    m_retry.stop();
    if (m_bar) {
        QTimer::singleShot(0, this, [this] {
            if (m_bar)
                goOffline(*m_bar);
        });
        return;
    }
    const Account& account = m_context.account;
    m_connection = Connection::open(*this, m_context.network, account.server,
                                    {account.authority, account.certificate, account.signingKey.view()},
                                    ConnectPatience);
    connect(m_connection.get(), &Connection::opened, this, [this] { logIn(true); });
    connect(m_connection.get(), &Connection::received, this, &Session::dispatch);
    connect(m_connection.get(), &Connection::heard, this, &Session::heard);
    connect(m_connection.get(), &Connection::closed, this, &Session::handleClosed);
    setState(State::Connecting);
}

void Session::logIn(bool mayRegister) {
    const auto fields = m_context.profile.read([](Tx tx) -> Result<QJsonObject> {
        // A mark of 0.1 is the first half of today's.
        const QByteArray mark = tx.settings().get(MarkSetting).view().toByteArray();
        const QString hex = QString::fromLatin1(mark.leftJustified(protocol::Mark::Size, '\0', true).toHex());
        return mark.isEmpty() ? QJsonObject() : QJsonObject{{u"mark"_s, hex}};
    });
    if (!fields) {
        fail(fields.error());
        return;
    }
    m_connection->request(protocol::op::Login, *fields,
                          [this, mayRegister](const Result<QJsonObject>& reply) {
                              if (reply)
                                  completeLogin(*reply);
                              else if (mayRegister && reply.is(ErrorCode::UnknownDevice))
                                  registerAgain();
                              else
                                  fail(reply.error());
                          });
}

void Session::registerAgain() {
    const auto join = m_context.profile.read([this](Tx tx) -> Result<protocol::JoinRequest> {
        return PrekeyRing(m_context).joinRequest(tx, std::nullopt);
    });
    if (!join) {
        fail(join.error());
        return;
    }
    m_connection->request(protocol::op::Join, join->toJson(), [this](const Result<QJsonObject>& reply) {
        if (reply)
            logIn(false);
        else
            fail(reply.is(ErrorCode::NameTaken) ? Error{ErrorCode::UnknownDevice, {}} : reply.error());
    });
}

void Session::completeLogin(const QJsonObject& fields) {
    const auto login = protocol::LoginReply::fromJson(fields);
    if (!login || login->address != m_context.account.address) {
        fail({ErrorCode::Malformed, {}});
        return;
    }
    protocol::DeviceList devices;
    const auto recorded = m_context.profile.write([&](Tx tx) -> Result<> {
        devices = m_context.self(tx).devices;
        for (const auto& hook : m_loginHooks)
            hook(tx, *login);
        saveMark(tx, login->mark);
        return {};
    });
    if (!recorded) {
        fail(recorded.error());
        return;
    }

    if (login->listNumber < devices.number) {
        m_connection->request(protocol::op::PublishDevices,
                              {{u"device_list"_s, protocol::toBase64(devices.encoded)}},
                              [this](const Result<QJsonObject>& reply) {
                                  if (!reply)
                                      fail(reply.error());
                              });
    }
    if (!crypto::hasIssued(m_context.account.authority, m_context.account.certificate))
        renewCertificate();
    m_status.cause.reset();
    m_steady.start(SteadyConnection);
    setState(State::Online);
    Q_EMIT wentOnline();
}

void Session::dispatch(const protocol::Frame& frame) {
    if (!isOnline())
        return;
    if (frame.type != protocol::FrameType::Event)
        Q_EMIT frameReceived(frame);
    else if (const auto fields = protocol::parseJsonObject(frame.body))
        Q_EMIT eventReceived(fields->value("event"_L1).toString(), *fields);
}

/// A restored server takes back only the devices that its present CA has certified.
void Session::renewCertificate() {
    m_connection->request(protocol::op::Certificate, {}, [this](const Result<QJsonObject>& reply) {
        const QByteArray issued = reply ? protocol::fromBase64(reply->value("certificate"_L1)) : QByteArray();
        // If this fails, the next login asks again.
        if (crypto::hasIssued(m_context.account.authority, issued))
            std::ignore = m_context.profile.write([&](Tx tx) -> Result<> {
                m_context.account.change(tx, [issued](Account& account) { account.certificate = issued; });
                return {};
            });
    });
}

void Session::handleClosed(const Error& cause) {
    m_steady.stop();
    m_connection.reset();
    if (cause.code != ErrorCode::WrongServer) {
        goOffline(cause);
        return;
    }
    const protocol::ServerAddress server = m_context.account.server;
    findAuthority(server, ConnectPatience, [this, server](const Result<QByteArray>& next) {
        // The user may have moved on meanwhile.
        if (m_connection || server != m_context.account.server)
            return;
        if (const Result<> stored = next ? storeServer(server, *next) : next.error())
            start();
        else
            goOffline(stored.error());
    });
}

void Session::goOffline(const Error& cause) {
    const bool wasOnline = isOnline();
    if (!m_bar)
        m_retry.start(backOff(m_context.crypto, m_failures++, FirstReconnectWait, LongestReconnectWait));
    m_status.cause = cause;
    setState(State::Offline);
    if (wasOnline)
        Q_EMIT wentOffline();
}

void Session::setBar(const std::optional<Error>& bar) {
    m_bar = bar;
    if (bar)
        fail(*bar);
}

void Session::findAuthority(const protocol::ServerAddress& address, std::chrono::milliseconds timeout,
                            const Callback<QByteArray>& done) {
    const auto teamVouches = [this](const QByteArray& record, const crypto::Digest& authority) {
        const auto named = m_context.profile.read(
            [&](Tx tx) -> Result<bool> { return namesAuthority(tx, m_context.crypto, record, authority); });
        return named && *named;
    };
    findNextAuthority(*this, m_context, address, m_context.crypto.sha256({m_context.account.authority}),
                      timeout, teamVouches, done);
}

void Session::setState(State state) {
    m_status.state = state;
    Q_EMIT statusChanged(m_status);
}

void Session::moveTo(const QString& address, std::chrono::milliseconds timeout, const Callback<>& done) {
    if (protocol::InviteLink::isOfKind(address, protocol::InviteLink::Kind::Server)) {
        moveByLink(address, timeout, done);
        return;
    }
    const auto parsed = protocol::ServerAddress::parse(address);
    if (!parsed) {
        QTimer::singleShot(0, this, [done, error = parsed.error()] { done(error); });
        return;
    }
    const auto store = [this, done, server = *parsed](const Result<QByteArray>& authority) {
        done(authority ? storeServer(server, *authority) : authority.error());
    };
    askOnce(*this, m_context.network, *parsed, {m_context.account.authority, {}, {}}, timeout,
            protocol::op::Authorities,
            [this, store, timeout, server = *parsed](const Result<QJsonObject>& reply) {
                if (reply.is(ErrorCode::WrongServer))
                    findAuthority(server, timeout, store);
                else
                    store(reply ? Result<QByteArray>(m_context.account.authority) : reply.error());
            });
}

void Session::moveByLink(const QString& pasted, std::chrono::milliseconds timeout, const Callback<>& done) {
    const auto link = protocol::InviteLink::parse(pasted, protocol::InviteLink::Kind::Server);
    if (!link) {
        QTimer::singleShot(0, this, [done, error = link.error()] { done(error); });
        return;
    }
    const protocol::ServerAddress server = link->server;
    m_context.network.fetchAuthority(
        *this, m_context.crypto, server, link->authority, timeout,
        [=, this](const Result<QByteArray>& authority) {
            if (!authority) {
                done(authority.error());
                return;
            }
            // A server that does not know this device is another one.
            const Account& account = m_context.account;
            askOnce(*this, m_context.network, server,
                    {*authority, account.certificate, account.signingKey.view()}, timeout,
                    protocol::op::Login, [=, this](const Result<QJsonObject>& login) {
                        if (login.is(ErrorCode::UnknownDevice))
                            done(Error{ErrorCode::WrongServer, server.toString()});
                        else
                            done(login ? storeServer(server, *authority, true) : login.error());
                    });
        });
}

Result<> Session::storeServer(const protocol::ServerAddress& address, const QByteArray& authority,
                              bool isUsersWord) {
    auto saved = m_context.profile.write([&](Tx tx) -> Result<> {
        m_context.account.change(tx, [address, authority](Account& account) {
            account.server = address;
            account.authority = authority;
        });
        if (isUsersWord)
            tx.settings().set(ChosenAuthoritySetting, m_context.crypto.sha256({authority}));
        return {};
    });
    if (saved && (m_connection || m_status.cause)) {
        fail({ErrorCode::Disconnected, {}});
        retryNow();
    }
    return saved;
}

void Session::sync(Callback<> done) {
    request(protocol::op::Sync, {}, [done = std::move(done)](const Result<QJsonObject>& reply) {
        done(reply ? Result<>() : reply.error());
    });
}

void Session::request(QLatin1StringView op, const QJsonObject& fields, Callback<QJsonObject> done) {
    if (isOnline())
        m_connection->request(op, fields, std::move(done));
    else
        QTimer::singleShot(0, this, [done = std::move(done)] { done(ErrorCode::Disconnected); });
}

void Session::send(const QByteArray& frame) {
    if (isOnline())
        m_connection->send(frame);
}

void Session::fail(const Error& cause) {
    if (m_connection)
        m_connection->close(cause);
}

void Session::onLogin(LoginHook hook) {
    m_loginHooks.push_back(std::move(hook));
}

void Session::saveMark(Tx tx, const protocol::Mark& mark) {
    tx.settings().set(MarkSetting, mark);
}

} // namespace sotto::core
