#pragma once

#include "client/core/types.h"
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

class Cards;
class Channels;
class Composer;
class Session;
struct Context;

/// Who is typing. It reaches only devices that are online, and is never stored.
class Typing : public QObject {
    Q_OBJECT

public:
    /// Show someone as typing for this long after the last signal, or until their message comes.
    static constexpr auto Duration = 6s;

    Typing(const Context& context, Session& session, Channels& channels, Composer& composer, Cards& cards);

    /// Call it at every key press; it sends at most every few seconds, and only if the user allows it.
    void notify(const QString& conversation);

Q_SIGNALS:
    void typing(const QString& conversation, const QString& name);

private:
    void send(const store::Peer& reader, const e2ee::TypingNotice& notice);
    void receive(ByteView envelope);

    const Context& m_context;
    Session& m_session;
    Channels& m_channels;
    Composer& m_composer;
    Cards& m_cards;
    QString m_lastConversation;
    QElapsedTimer m_sinceLast;
    /// The time in each device's latest notice, against replays.
    QHash<protocol::DeviceAddress, WallTime> m_latest;
};

} // namespace sotto::core
