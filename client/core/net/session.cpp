#include "client/core/net/session.h"

#include "client/core/model/back_off.h"
#include "client/core/model/prekey_ring.h"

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
        const auto mark = protocol::Mark::from(tx.settings().get(MarkSetting).view());
        return mark ? QJsonObject{{u"mark"_s, mark->toHex()}} : QJsonObject();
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

void Session::handleClosed(const Error& cause) {
    const bool wasOnline = isOnline();
    m_steady.stop();
    m_connection.reset();
    m_retry.start(backOff(m_context.crypto, m_failures++, FirstReconnectWait, LongestReconnectWait));
    m_status.cause = cause;
    setState(State::Offline);
    if (wasOnline)
        Q_EMIT wentOffline();
}

void Session::setState(State state) {
    m_status.state = state;
    Q_EMIT statusChanged(m_status);
}

void Session::moveTo(const QString& address, std::chrono::milliseconds timeout, Callback<> done) {
    const auto parsed = protocol::ServerAddress::parse(address);
    if (!parsed) {
        QTimer::singleShot(0, this, [done = std::move(done), error = parsed.error()] { done(error); });
        return;
    }
    // A child of this session until it has answered.
    Connection* probe =
        Connection::open(*this, m_context.network, *parsed, {m_context.account.authority, {}, {}}, timeout)
            .release();
    connect(probe, &Connection::closed, this, [probe, done](const Error& cause) {
        Connection::Release()(probe);
        done(cause);
    });
    connect(probe, &Connection::opened, this, [this, probe, done, server = *parsed] {
        Connection::Release()(probe);
        done(storeAddress(server));
    });
}

Result<> Session::storeAddress(const protocol::ServerAddress& address) {
    Account& account = m_context.account;
    const protocol::ServerAddress before = std::exchange(account.server, address);
    auto saved = m_context.profile.write([&](Tx tx) -> Result<> {
        account.save(tx);
        return {};
    });
    if (!saved) {
        account.server = before;
    } else if (m_connection || m_retry.isActive()) {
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
