#pragma once

#include "common/base/result.h"
#include "common/protocol/server_address.h"

#include <QNetworkProxy>
#include <QSslConfiguration>
#include <QSslSocket>
#include <QTimer>

#include <functional>

namespace sotto::core {

/// WrongServer, ProxyFailed or Unreachable.
Error connectionError(const QSslSocket& socket, const protocol::ServerAddress& address);

/// Tries a name's addresses staggered, as RFC 8305 does. The first that completes a handshake wins, so one
/// that is silent, or belongs to someone else, costs a quarter of a second. A proxy is given the name, and
/// then nothing is looked up here.
class TlsRace : public QObject {
public:
    /// One of the last two is called once, from the event loop, and must not destroy the race.
    struct Judge {
        std::function<bool(const QSslSocket&)> accepts;
        std::function<void(std::unique_ptr<QSslSocket>)> won;
        std::function<void(const Error&)> lost;
    };

    TlsRace(protocol::ServerAddress address, const QString& proxyChoice,
            const QSslConfiguration& configuration, Judge judge);

    /// Nothing is called afterwards.
    void cancel();

private:
    void line(const QStringList& hosts);
    void startNext();
    void handleSecured(QSslSocket& socket);
    void handleFailure(QSslSocket& socket, const Error& cause);
    void giveUpIfNoneIsLeft();

    protocol::ServerAddress m_address;
    QSslConfiguration m_configuration;
    Judge m_judge;
    QNetworkProxy m_proxy;
    QStringList m_waiting;
    std::vector<std::unique_ptr<QSslSocket>> m_started;
    QSet<const QSslSocket*> m_running;
    QTimer m_stagger;
    Error m_cause;
    bool m_isOver = false;
};

} // namespace sotto::core
