#pragma once

#include "client/core/model/context.h"
#include "client/core/net/connection.h"

namespace sotto::protocol {
struct LoginReply;
} // namespace sotto::protocol

namespace sotto::core {

/// Keeps this device logged in: connects, logs in, and after any failure tries again with back-off.
class Session : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<store::SettingStore>;

    explicit Session(const Context& context);

    void start();
    /// Skips the rest of the wait before the next attempt.
    void retryNow();
    const ConnectionStatus& status() const { return m_status; }
    bool isOnline() const { return m_status.state == ConnectionStatus::State::Online; }

    protocol::ServerAddress serverAddress() const { return m_context.account.server; }
    /// Where the connection went. Null while offline, and behind a proxy.
    QHostAddress peerAddress() const { return isOnline() ? m_connection->peerAddress() : QHostAddress(); }
    /// Stores a new address, as typed, or the address and the CA in a link from `rotate-ca`, once this
    /// profile's own server has answered there.
    void moveTo(const QString& address, std::chrono::milliseconds timeout, const Callback<>& done);
    /// While there is one, the session stays offline, and that is the cause.
    void setBar(const std::optional<Error>& bar);

    /// Answers once the server has made durable all that was sent before.
    void sync(Callback<> done);

    /// Fails with Disconnected if the session is not online, or stops being so.
    void request(QLatin1StringView op, const QJsonObject& fields, Callback<QJsonObject> done);
    void send(const QByteArray& frame);
    /// Drops the connection and all that was under way on it. This is how a manager retries what it could
    /// not store: nothing was acknowledged, so it all comes again.
    void fail(const Error& cause);

    using LoginHook = std::function<void(store::Transaction<>, const protocol::LoginReply&)>;
    /// `hook` runs at each login, in the transaction that records it, before the session is online.
    void onLogin(LoginHook hook);
    void saveMark(Tx tx, const protocol::Mark& mark);

Q_SIGNALS:
    void statusChanged(const sotto::core::ConnectionStatus& status);
    void wentOnline();
    void wentOffline();
    /// Bytes came from the server.
    void heard();
    /// A frame that is not JSON. Its body is valid during the call.
    void frameReceived(const sotto::protocol::Frame& frame);
    void eventReceived(const QString& event, const QJsonObject& fields);

private:
    void connectToServer();
    void logIn(bool mayRegister);
    void registerAgain();
    void completeLogin(const QJsonObject& fields);
    void dispatch(const protocol::Frame& frame);
    void handleClosed(const Error& cause);
    void goOffline(const Error& cause);
    void findAuthority(const protocol::ServerAddress& address, std::chrono::milliseconds timeout,
                       const Callback<QByteArray>& done);
    void moveByLink(const QString& pasted, std::chrono::milliseconds timeout, const Callback<>& done);
    Result<> storeServer(const protocol::ServerAddress& address, const QByteArray& authority,
                         bool isUsersWord = false);
    void renewCertificate();
    void setState(ConnectionStatus::State state);

    const Context& m_context;
    ConnectionStatus m_status;
    std::optional<Error> m_bar;
    Connection::Pointer m_connection;
    QTimer m_retry;
    int m_failures = 0;
    QTimer m_steady;
    std::vector<LoginHook> m_loginHooks;
};

} // namespace sotto::core
