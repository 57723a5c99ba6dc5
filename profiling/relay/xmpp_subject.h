#pragma once

#include "profiling/relay/load.h"

namespace sotto::bench {

/// An XMPP server that compare_peers.py has started on loopback, with direct TLS and the users u0@localhost,
/// u1@localhost and so on, who share one password and one salt.
class XmppSubject final : public Subject {
public:
    XmppSubject(quint16 port, qint64 processId) : m_port(port), m_processId(processId) {}

    qint64 processId() const override { return m_processId; }
    std::unique_ptr<Talker> logIn(int user) const override;

private:
    quint16 m_port;
    qint64 m_processId;
    /// By salt and iteration count. Deriving one takes longer than the rest of a login.
    mutable QHash<QByteArray, QByteArray> m_saltedPasswords;
};

} // namespace sotto::bench
