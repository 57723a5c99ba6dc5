#pragma once

#include "client/core/model/prekey_ring.h"
#include "client/core/net/session.h"

namespace sotto::core {

/// Keeps the server stocked with prekeys whose private halves this device really has, and rotates the signed
/// one.
class PrekeyPublisher : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<store::SettingStore>;

    PrekeyPublisher(const Context& context, Session& session);

    /// A handshake named a prekey that this device lacks, so the server may hold more such.
    void distrustStock(Tx tx);

private:
    void noteLogin(Tx tx, const protocol::LoginReply& login);
    void handleEvent(const QString& event, const QJsonObject& fields);
    void restock();
    std::optional<protocol::PublishPrekeysRequest> prepare(Tx tx);
    void handlePublished(const Result<QJsonObject>& reply, bool replaced);

    const Context& m_context;
    Session& m_session;
    PrekeyRing m_ring;
    QTimer m_timer;
    protocol::PrekeyStock m_stock;
    bool m_publishing = false;
};

} // namespace sotto::core
