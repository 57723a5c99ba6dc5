#include "client/core/outbound/prekey_publisher.h"

#include "client/core/model/limits.h"

namespace sotto::core {
namespace {

/// Not empty while the server's one-time prekeys have yet to be replaced.
constexpr QLatin1StringView ReplacePrekeysSetting("replace prekeys");
constexpr auto RotationCheckInterval = 6h;
constexpr auto RestockRetryWait = 1min;

} // namespace

PrekeyPublisher::PrekeyPublisher(const Context& context, Session& session)
    : m_context(context), m_session(session), m_ring(context) {
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &PrekeyPublisher::restock);
    session.onLogin([this](Tx tx, const protocol::LoginReply& login) { noteLogin(tx, login); });
    connect(&session, &Session::wentOnline, this, &PrekeyPublisher::restock);
    connect(&session, &Session::eventReceived, this, &PrekeyPublisher::handleEvent);
}

void PrekeyPublisher::distrustStock(Tx tx) {
    tx.settings().set(ReplacePrekeysSetting, "yes");
    tx.afterCommit([this] { m_timer.start(0ms); });
}

void PrekeyPublisher::noteLogin(Tx tx, const protocol::LoginReply& login) {
    const auto stock = std::ranges::find(login.prekeys, protocol::Suite, &protocol::PrekeyStock::suite);
    m_stock = stock == login.prekeys.end() ? protocol::PrekeyStock() : *stock;
    // Another signed prekey there means that this profile or the server has gone back in time.
    if (login.wentBack || m_stock.signedHash != m_context.crypto.sha256({m_ring.signedRecord(tx)}))
        distrustStock(tx);
}

void PrekeyPublisher::handleEvent(const QString& event, const QJsonObject& fields) {
    const auto stock =
        event == protocol::event::PrekeysLow ? protocol::PrekeyStock::fromJson(fields) : std::nullopt;
    if (stock && stock->suite == protocol::Suite) {
        m_stock = *stock;
        restock();
    }
}

void PrekeyPublisher::restock() {
    if (m_publishing || !m_session.isOnline())
        return;
    m_timer.start(RotationCheckInterval);
    using Prepared = Result<std::optional<protocol::PublishPrekeysRequest>>;
    const Prepared prepared = m_context.profile.write([this](Tx tx) -> Prepared { return prepare(tx); });
    if (!prepared) {
        m_timer.start(RestockRetryWait);
        return;
    }
    if (const auto& request = *prepared) {
        m_publishing = true;
        m_session.request(
            protocol::op::PublishPrekeys, request->toJson(),
            [this, replaced = request->replace](const auto& reply) { handlePublished(reply, replaced); });
    }
}

std::optional<protocol::PublishPrekeysRequest> PrekeyPublisher::prepare(Tx tx) {
    if (m_ring.signedIsOld(tx)) {
        m_ring.addSigned(tx, *m_context.crypto.generateRsa(protocol::RsaBits));
        // Senders pass over one-time prekeys that have lain on the server for long.
        tx.settings().set(ReplacePrekeysSetting, "yes");
    }

    protocol::PublishPrekeysRequest request;
    request.signedPrekey = m_ring.signedRecord(tx);
    request.replace = tx.settings().get(ReplacePrekeysSetting).size() > 0;
    const int left = request.replace ? 0 : m_stock.oneTime;
    if (left < OneTimePrekeyLow)
        request.oneTime = m_ring.addOneTime(tx, m_context.prekeyStock - left);
    else if (m_stock.signedHash == m_context.crypto.sha256({request.signedPrekey}))
        return std::nullopt;
    return request;
}

void PrekeyPublisher::handlePublished(const Result<QJsonObject>& reply, bool replaced) {
    m_publishing = false;
    const auto stock = reply ? protocol::PrekeyStock::fromJson(*reply) : std::nullopt;
    const auto recorded = m_context.profile.write([&](Tx tx) -> Result<> {
        if (!stock)
            return ErrorCode::Malformed;
        m_stock = *stock;
        if (replaced)
            tx.settings().set(ReplacePrekeysSetting, {});
        else if (tx.settings().get(ReplacePrekeysSetting).size() > 0)
            distrustStock(tx);
        return {};
    });
    if (!recorded)
        m_timer.start(RestockRetryWait);
}

} // namespace sotto::core
