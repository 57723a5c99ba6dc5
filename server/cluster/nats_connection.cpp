#include "server/cluster/nats_connection.h"

#include "server/net/tls_foreign.h"

#include <nats/nats.h>

#include <future>
#include <list>

namespace sotto::server {
namespace {

/// A server that has gone silent is given up within about four seconds.
constexpr std::int64_t NatsTimeoutMs = 2000;
constexpr std::int64_t NatsPingIntervalMs = 1000;
constexpr int MaxUnansweredNatsPings = 3;

using NatsOptions = std::unique_ptr<natsOptions, decltype(&natsOptions_Destroy)>;

/// Remembers the first failure of a run of calls.
struct FirstFailure {
    natsStatus status = NATS_OK;

    void operator+=(natsStatus next) { status = status == NATS_OK ? next : status; }
};

/// The library's text ends with its own source file and line, and then the reason.
QString reasonFor(natsStatus status) {
    const char* last = nats_GetLastError(nullptr);
    const QString detail = QString::fromUtf8(last != nullptr ? last : "").section(u"): "_s, 1).simplified();
    return detail.isEmpty() ? QString::fromUtf8(natsStatus_GetText(status)) : detail;
}

natsStatus configure(natsOptions* options, const NatsAddress& server, ForeignTls& tls) {
    FirstFailure first;
    first += natsOptions_SetURL(options, qUtf8Printable(u"nats://"_s + server.toString()));
    first += natsOptions_SetName(options, "sotto");
    first += natsOptions_SetAllowReconnect(options, false);
    first += natsOptions_SetNoEcho(options, true);
    first += natsOptions_SetSendAsap(options, true);
    first += natsOptions_SetTimeout(options, NatsTimeoutMs);
    first += natsOptions_SetWriteDeadline(options, NatsTimeoutMs);
    first += natsOptions_SetPingInterval(options, NatsPingIntervalMs);
    first += natsOptions_SetMaxPingsOut(options, MaxUnansweredNatsPings);
    if (!server.password.isEmpty())
        first +=
            natsOptions_SetUserInfo(options, qUtf8Printable(server.user), qUtf8Printable(server.password));
    else if (!server.user.isEmpty())
        first += natsOptions_SetToken(options, qUtf8Printable(server.user));
    if (server.requiresTls) {
        first += natsOptions_SetSecure(options, true);
        first += natsOptions_SetExpectedHostname(options, qUtf8Printable(server.host));
    }
    if (!server.authority.isEmpty()) {
        first += tls.forgetAuthorities() ? NATS_OK : NATS_SSL_ERROR;
        first += natsOptions_LoadCATrustedCertificates(options, qUtf8Printable(server.authority));
    }
    if (!server.certificate.isEmpty())
        first += natsOptions_LoadCertificatesChain(options, qUtf8Printable(server.certificate),
                                                   qUtf8Printable(server.key));
    return first.status;
}

} // namespace

struct NatsConnection::Handles {
    struct Subscription {
        natsSubscription* handle = nullptr;
        /// Kept once its thread has made its last call.
        std::promise<void> ended;
        std::future<void> end = ended.get_future();
    };

    natsConnection* connection = nullptr;
    std::list<Subscription> subscriptions;
    Receiver receiver;
};

NatsConnection::NatsConnection() : m_handles(std::make_unique<Handles>()) {}

NatsConnection::~NatsConnection() {
    natsConnection_Close(m_handles->connection);
    for (Handles::Subscription& subscription : m_handles->subscriptions) {
        subscription.end.wait();
        natsSubscription_Destroy(subscription.handle);
    }
    natsConnection_Destroy(m_handles->connection);
}

Result<std::unique_ptr<NatsConnection>> NatsConnection::open(std::span<const NatsAddress> servers,
                                                             const QByteArrayList& subjects,
                                                             const Receiver& receiver) {
    QStringList reasons;
    for (const NatsAddress& server : servers) {
        std::unique_ptr<NatsConnection> connection(new NatsConnection);
        connection->m_handles->receiver = receiver;
        const auto connected = connection->connect(server, subjects);
        if (connected)
            return connection;
        reasons.append(server.toString() + u": "_s + connected.error().detail);
    }
    return Error{ErrorCode::Unreachable, reasons.join(u"; "_s)};
}

Result<> NatsConnection::connect(const NatsAddress& server, const QByteArrayList& subjects) {
    // The library always trusts the system's roots, and waits for a handshake without end.
    ForeignTls tls(std::chrono::milliseconds{NatsTimeoutMs});
    natsOptions* created = nullptr;
    natsStatus status = natsOptions_Create(&created);
    const NatsOptions options(created, natsOptions_Destroy);
    status = status == NATS_OK ? configure(created, server, tls) : status;
    status = status == NATS_OK ? natsConnection_Connect(&m_handles->connection, created) : status;

    const auto receive = [](natsConnection*, natsSubscription*, natsMsg* message, void* handles) {
        static_cast<Handles*>(handles)->receiver({natsMsg_GetData(message), natsMsg_GetDataLength(message)});
        natsMsg_Destroy(message);
    };
    const auto end = [](void* subscription) {
        // The destructor may go on, and free the subscription, before set_value() has returned.
        std::promise(std::move(static_cast<Handles::Subscription*>(subscription)->ended)).set_value();
    };
    for (const QByteArray& subject : subjects) {
        natsSubscription* handle = nullptr;
        if (status == NATS_OK)
            status = natsConnection_Subscribe(&handle, m_handles->connection, subject.constData(), receive,
                                              m_handles.get());
        if (status != NATS_OK)
            break;
        Handles::Subscription& subscription = m_handles->subscriptions.emplace_back(handle);
        status = natsSubscription_SetOnCompleteCB(handle, end, &subscription);
        if (status != NATS_OK)
            end(&subscription);
    }
    status = status == NATS_OK ? natsConnection_FlushTimeout(m_handles->connection, NatsTimeoutMs) : status;
    return status == NATS_OK ? Result<>() : Error{ErrorCode::Unreachable, reasonFor(status)};
}

bool NatsConnection::isOpen() const {
    return natsConnection_Status(m_handles->connection) == NATS_CONN_STATUS_CONNECTED;
}

bool NatsConnection::publish(const QByteArray& subject, ByteView message) {
    return natsConnection_Publish(m_handles->connection, subject.constData(), message.data(),
                                  static_cast<int>(message.size())) == NATS_OK;
}

} // namespace sotto::server
