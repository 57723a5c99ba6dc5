#include "client/core/net/next_authority.h"

#include "client/core/net/connection.h"
#include "common/protocol/authority_change.h"
#include "common/protocol/requests.h"

namespace sotto::core {

void askOnce(QObject& owner, const Network& network, const protocol::ServerAddress& server,
             const Credentials& credentials, std::chrono::milliseconds timeout, QLatin1StringView op,
             const Callback<QJsonObject>& done) {
    // A child of `owner` until it has answered.
    Connection* probe = Connection::open(owner, network, server, credentials, timeout).release();
    const auto finish =
        [probe, once = std::make_shared<Callback<QJsonObject>>(done)](const Result<QJsonObject>& reply) {
            if (const Callback<QJsonObject> answer = std::exchange(*once, nullptr)) {
                Connection::Release()(probe);
                answer(reply);
            }
        };
    QObject::connect(probe, &Connection::closed, &owner, [finish](const Error& cause) { finish(cause); });
    QObject::connect(probe, &Connection::opened, &owner, [probe, op, finish, timeout, server] {
        probe->request(op, {}, finish);
        QTimer::singleShot(timeout, probe,
                           [finish, server] { finish(Error{ErrorCode::Unreachable, server.toString()}); });
    });
}

void findNextAuthority(QObject& owner, const Environment& environment, const protocol::ServerAddress& server,
                       const crypto::Digest& trusted, std::chrono::milliseconds timeout,
                       const TeamVouches& teamVouches, const Callback<QByteArray>& done) {
    const Error wrong{ErrorCode::WrongServer, server.toString()};
    const auto judge = [=, &crypto = environment.crypto](const QByteArray& present,
                                                         const Result<QJsonObject>& reply) {
        const QJsonObject fields = reply ? *reply : QJsonObject();
        QByteArrayList changes;
        for (const auto& change : fields["changes"_L1].toArray())
            changes.append(protocol::fromBase64(change));
        const crypto::Digest hash = crypto.sha256({present});
        const bool isNamed =
            hash != trusted &&
            (protocol::leadsTo(crypto, changes, trusted, hash) ||
             (teamVouches && teamVouches(protocol::fromBase64(fields["team_record"_L1]), hash)));
        done(isNamed ? Result<QByteArray>(present) : wrong);
    };
    environment.network.fetchAuthority(
        owner, environment.crypto, server, {}, timeout,
        [=, &owner, &network = environment.network](const Result<QByteArray>& present) {
            if (present)
                askOnce(owner, network, server, {*present, {}, {}}, timeout, protocol::op::Authorities,
                        std::bind_front(judge, *present));
            else
                done(wrong);
        });
}

} // namespace sotto::core
