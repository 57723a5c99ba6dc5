#pragma once

#include "client/core/api/types.h"
#include "client/store/transaction.h"
#include "common/protocol/ids.h"

#include <QElapsedTimer>
#include <QHash>
#include <QObject>

namespace sotto::e2ee {
struct TypingNotice;
} // namespace sotto::e2ee

namespace sotto::store {
struct Peer;
} // namespace sotto::store

namespace sotto::core {

class PersonaExchange;
class Channels;
class Composer;
class Session;
struct Context;

/// Who is typing. It reaches only devices that are online, and is never stored.
class Typing : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<store::PeerStore>;

    /// Show someone as typing for this long after the last signal, or until their message comes.
    static constexpr auto Duration = 6s;

    Typing(const Context& context, Session& session, Channels& channels, Composer& composer,
           PersonaExchange& personas);

    /// Call it at every key press; it sends at most every few seconds, and only if the user allows it.
    void notify(const QString& conversation);

Q_SIGNALS:
    void typing(const QString& conversation, const QString& name);

private:
    void send(Tx tx, const store::Peer& reader, const e2ee::TypingNotice& notice);
    void receive(ByteView envelope);

    const Context& m_context;
    Session& m_session;
    Channels& m_channels;
    Composer& m_composer;
    PersonaExchange& m_personas;
    QString m_lastConversation;
    QElapsedTimer m_sinceLast;
    /// The time in each device's latest notice, against replays.
    QHash<protocol::DeviceAddress, WallTime> m_latest;
};

} // namespace sotto::core
